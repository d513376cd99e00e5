use std::sync::Arc;

use chrono::NaiveDate;
use compono::{Builder, construct, double};
use payments::{Card, CardToken, Declined, Limits};
use shop::{Checkout, Clock, Orders, Pricer, SqliteOrders, Stock, Warehouse};

use crate::fixtures::{Database, WarehouseServer};

#[double(remote = payments::Gateway)]
#[async_trait::async_trait]
pub trait Gateway {
    async fn charge(&self, card: &Card, cents: u64) -> Result<(), Declined>;
}

struct FixedClock(NaiveDate);

impl Clock for FixedClock {
    fn today(&self) -> NaiveDate {
        self.0
    }
}

/// One registration for the validated `CardToken` mends `Card`, and `Order`, which holds that.
pub fn domain(b: &mut Builder) {
    b.try_register(|c| CardToken::try_from(format!("tok_{}", c.create::<u32>())))
        .try_register(construct!(Limits::try_new));
}

pub fn on_day(today: NaiveDate) -> impl Fn(&mut Builder) {
    move |b| {
        b.register(move |_| -> Arc<dyn Clock> { Arc::new(FixedClock(today)) }).register(construct!(Pricer::new));
    }
}

/// The checkout, with a real database and a real warehouse server.
pub fn wired(b: &mut Builder) {
    b.profile(domain)
        .profile(on_day(NaiveDate::from_ymd_opt(2030, 3, 1).unwrap()))
        .double::<GatewayDouble>()
        .register(|c| -> Arc<dyn Orders> { Arc::new(SqliteOrders(c.fixture::<Database>().pool.clone())) })
        .register(|c| -> Arc<dyn Stock> { Arc::new(Warehouse::new(&c.fixture::<WarehouseServer>().url).unwrap()) })
        .register(construct!(Checkout::new));
}
