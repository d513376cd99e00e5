//! Tests from outside the crate, where no derive is visible: data comes through serde, services through
//! their constructors, and doubles from restated traits.

mod checkout;
mod fixtures;
#[cfg(unix)]
mod postgres;
mod pricing;
mod profiles;
mod siblings;
mod store;
