mod answers;
mod attributes;
mod closures;
mod counts;
mod generics;
mod history;
mod holders;
mod regressions;
mod reports;
mod returns;
mod rules;
mod sequences;
mod shapes;
mod supertraits;
mod threads;
mod wiring;

use std::sync::Arc;

use compono::{Compose, compose, double};

#[derive(Compose, Clone, Debug, PartialEq)]
pub struct Order {
    id: u64,
}

#[derive(Debug, PartialEq)]
pub struct StoreError;

#[double]
trait Orders: Send + Sync {
    fn save(&self, order: &Order) -> Result<u64, StoreError>;
    fn find(&self, id: u64) -> Option<Order>;
    fn latest(&self) -> Result<Order, StoreError>;
}

#[derive(Compose)]
struct Checkout {
    orders: Arc<dyn Orders>,
}

impl Checkout {
    fn place(&self, order: &Order) -> Result<u64, StoreError> {
        self.orders.save(order)
    }
}

#[compose]
fn saves_the_order(orders: OrdersDouble, checkout: Checkout, order: Order) {
    orders.on().save().returns(Ok(7));
    assert_eq!(checkout.place(&order), Ok(7));
    orders.verify().save().once();
}
