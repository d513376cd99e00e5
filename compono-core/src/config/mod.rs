//! Configuration: what a builder collects, and what a composer then reads.

mod builder;
mod filter;
pub(crate) mod profile;
mod provider;
mod rules;

pub use builder::{Builder, FieldRef};
pub(crate) use filter::RequestFilter;
pub use profile::Profile;
pub use provider::{Provider, Request};
pub(crate) use rules::{CloneSingleton, Config, ConfigRule, RuleAction, RuleTarget};

use crate::{Error, ErrorKind};

/// The most items in one collection, multiplied by the lengths of the collections around it.
pub(crate) const MAX_ITEMS: usize = 10_000_000;

pub(crate) fn check_collection_size(len: usize) -> Result<(), String> {
    match len {
        0..=MAX_ITEMS => Ok(()),
        _ => Err(format!("A collection size of {len} is over the limit of {MAX_ITEMS} items. Ask for fewer.")),
    }
}

pub(crate) fn build_error(kind: ErrorKind, explanation: String) -> Error {
    Error::new(kind, "cannot build the composer", explanation)
}
