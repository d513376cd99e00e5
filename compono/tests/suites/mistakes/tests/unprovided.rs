use std::sync::Arc;

use compono::{Composer, compose};

struct Socket;
trait Clock {}

#[compose]
fn plain(_socket: Socket) {} //~ `Socket` #[derive(Compose)]

#[compose]
fn borrowed(_socket: &Socket) {} //~ `Socket` register it in a profile

#[compose]
fn object(_clock: Arc<dyn Clock>) {} //~ `Arc<dyn` `#[double]` to the trait

fn by_hand(c: &Composer) {
    c.create::<Socket>(); //~ `Socket` create!(c, Type)
}
