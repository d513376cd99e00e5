use async_trait::async_trait;

use crate::model::Order;

type Outcome<T> = Result<T, std::io::Error>;

pub trait Lookup {
    fn find(&self, id: u64) -> Option<Order>;

    fn exists(&self, id: u64) -> bool {
        self.find(id).is_some()
    }
}

pub trait Orders: Lookup + Send + Sync {
    fn save(&self, order: &Order) -> Outcome<()>;

    fn save_if_new(&self, order: &Order) -> Outcome<()> {
        if is_new(self, order) { self.save(order) } else { Ok(()) }
    }
}

fn is_new(lookup: &(impl Lookup + ?Sized), order: &Order) -> bool {
    !lookup.exists(order.id)
}

pub trait Clock {
    fn now(&self) -> u64;
}

pub trait Counter: Send {
    fn add(&mut self, amount: u32);

    fn add_two(&mut self) {
        self.add(2);
    }
}

#[async_trait]
pub trait Mailer: Sync {
    async fn send(&self, to: &str, order: Option<&Order>) -> Outcome<u32>;

    async fn greet(&self, to: &str) -> Outcome<u32> {
        self.send(to, None).await
    }
}

/// Every clock has it.
pub trait Stopwatch: Clock {
    fn twice(&self) -> u64;
}

impl<T: Clock> Stopwatch for T {
    fn twice(&self) -> u64 {
        2 * self.now()
    }
}

pub trait Feed: Iterator<Item = u8> + std::fmt::Display {}

pub struct Service<C> {
    pub(crate) clock: C,
}

impl<C: Clock> Service<C> {
    pub fn new(clock: C) -> Self {
        Service { clock }
    }

    pub fn time(&self) -> u64 {
        self.clock.now()
    }
}
