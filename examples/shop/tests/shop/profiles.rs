use std::sync::Arc;

use chrono::NaiveDate;
use compono::Builder;
use payments::CardToken;
use shop::{Orders, SqliteOrders, Stock, Warehouse};

use crate::ClockDouble;
use crate::fixtures::{Database, WarehouseServer};

/// Nothing could guess a `CardToken`'s prefix. One registration mends `Card`, and `Order`, which holds that.
pub fn domain(b: &mut Builder) {
    b.try_register(|c| CardToken::try_from(format!("tok_{}", c.create::<u32>())));
}

pub fn on_day(today: NaiveDate) -> impl Fn(&mut Builder) {
    move |b| {
        b.adjust(move |clock: &mut ClockDouble, _| clock.on().today().optional().returns(today));
    }
}

/// The checkout, with a real database and a real warehouse server.
pub fn wired(b: &mut Builder) {
    b.profile(domain)
        .profile(on_day(NaiveDate::from_ymd_opt(2030, 3, 1).unwrap()))
        .register(|c| -> Arc<dyn Orders> { Arc::new(SqliteOrders(c.fixture::<Database>().pool.clone())) })
        .register(|c| -> Arc<dyn Stock> { Arc::new(Warehouse::new(&c.fixture::<WarehouseServer>().url).unwrap()) });
}
