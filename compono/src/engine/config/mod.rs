//! Configuration: what a builder collects, and what a composer then reads.

mod builder;
pub(crate) mod profile;
pub(crate) mod provider;
pub(crate) mod rules;
mod sieve;

pub use builder::{Builder, FieldRef};
pub use profile::Profile;
pub(crate) use rules::Config;
