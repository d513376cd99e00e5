use std::sync::{Arc, Mutex};

use super::Order;
use crate::ports::{Clock, Counter, Orders as Store};

pub struct Checkout {
    orders: Arc<dyn Store>,
    clock: Box<dyn Clock + Send>,
    counter: Arc<Mutex<dyn Counter>>,
}

impl Checkout {
    pub fn new(orders: Arc<dyn Store>, clock: impl Clock + Send + 'static, counter: Arc<Mutex<dyn Counter>>) -> Self {
        Checkout { orders, clock: Box::new(clock), counter }
    }

    pub fn place(&self, order: &Order) -> Option<u64> {
        self.counter.lock().unwrap().add_two();
        self.orders.save_if_new(order).ok().map(|_| self.clock.now())
    }
}
