#![cfg(test)]

use other::{Compose, Composer, compose, construct, create, double, field};

#[double(crate = other)]
trait Base {}

#[double(crate = other)]
trait Clock: Base {
    fn now(&self) -> u8;
}

#[derive(Compose)]
#[compono(crate = other)]
struct Timer {
    clock: Box<dyn Clock>,
    start: u8,
}

struct Port(u16);

#[compose(crate = other, profile = |b| { b.field(field!(Timer.start), |_| 1).register(construct!(Port)); })]
fn every_macro_works(#[shared] clock: ClockDouble, timer: Timer, c: &Composer) {
    clock.on().now().returns(3);
    assert_eq!(timer.clock.now() - timer.start, 2);
    assert!(create!(c, Port).0 > 0);
}
