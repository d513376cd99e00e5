//! Tests from outside the crate, where no derive is visible. One call serves the shop's types and traits, and
//! those of `payments`, which knows nothing of compono.

compono::discover!(shop::{Checkout, Order}, payments::Limits);

mod checkout;
mod fixtures;
#[cfg(unix)]
mod postgres;
mod pricing;
mod profiles;
mod siblings;
mod store;
