//! A small order service. Its unit tests use derives and doubles that exist only under `cfg(test)`. Those in
//! `tests/` cannot see these, and use `discover!` instead.

mod checkout;
mod email;
mod order;
mod pricing;
mod stock;
mod store;

pub use checkout::{Checkout, CheckoutError};
pub use email::Email;
pub use order::{Line, Order};
pub use pricing::{Clock, Pricer};
pub use stock::{Stock, Warehouse};
pub use store::{Orders, SqliteOrders};
