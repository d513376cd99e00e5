use std::sync::Arc;

use compono::{BoxError, Compose, Fixture, Fixtures, compose, scope};

#[derive(Compose)]
struct Order {
    paid: bool,
}

#[compose]
fn not_clone(#[shared] _order: Order) {} //~ `Order` Arc<Order>

#[compose]
fn not_default(#[default] _order: Order) {} //~ `Order` Default

#[compose]
fn no_such_field(#[set(payed = true)] _order: Order) {} //~ `payed` paid

#[compose]
fn wrong_type(#[set(paid = 1)] _order: Order) {} //~ `1` expected `bool`

#[compose]
fn does_not_implement(#[shared(as Arc<dyn std::fmt::Debug>)] _order: Arc<Order>) {} //~ `Arc<dyn` doesn't implement `Debug`

#[compose]
fn not_a_fixture(#[fixture] _order: &Order) {} //~ `Order` impl compono::Fixture for Order

#[compose(profile = 5)] //~ `5` is not a profile
fn not_a_profile(_order: Order) {}

#[compose(timeout = 5)] //~ `5` expected `Duration`
fn not_a_duration(_order: Order) {}

#[compose]
fn returns_a_value(order: Order) -> bool { //~ `returns_a_value` a test cannot return `bool`
    order.paid
}

struct Local(std::rc::Rc<u8>);

impl Fixture for Local {
    type Scope = scope::Process; //~ `scope::Process` between threads //~ `scope::Process` between threads

    async fn set_up(_: &Fixtures) -> Result<Self, BoxError> {
        Ok(Local(1.into()))
    }
}
