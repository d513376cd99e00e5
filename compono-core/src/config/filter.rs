//! Tells cheaply that no configuration applies to a request, as is true of most requests.

use std::cell::Cell;

use super::{Config, RuleTarget};
use crate::describe::{Name, Type};
use crate::support::maps::type_hash;

/// A Bloom filter of the hashes of configured types and names. It has false positives, but no false negatives.
#[derive(Default)]
pub(crate) struct RequestFilter {
    bits: [Cell<u64>; 32],
    is_in_use: Cell<bool>,
    /// How many values the current outermost request has made. It is here because every request has this at hand.
    pub(crate) values_made: Cell<i64>,
}

impl RequestFilter {
    pub(crate) fn of(config: &Config) -> RequestFilter {
        let filter = RequestFilter::default();
        filter.is_in_use.set(config.collection_size.is_some() || !config.providers.is_empty());
        if !config.providers.is_empty() {
            filter.bits.iter().for_each(|word| word.set(u64::MAX));
        }
        for rule in config.rules() {
            filter.insert(match rule.target {
                RuleTarget::Named(name_hash) | RuleTarget::Field(_, name_hash) => name_hash,
                _ => type_hash(&rule.id),
            });
        }
        filter
    }

    pub(crate) fn insert(&self, hash: u64) {
        let word = &self.bits[(hash >> 6 & 31) as usize];
        word.set(word.get() | 1 << (hash & 63));
        self.is_in_use.set(true);
    }

    /// Whether nothing at all is configured.
    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        !self.is_in_use.get()
    }

    #[inline]
    pub(crate) fn may_match(&self, name: &Name, ty: &Type) -> bool {
        self.may_contain(name.hash) || self.may_contain(type_hash(&ty.id))
    }

    #[inline(always)]
    fn may_contain(&self, hash: u64) -> bool {
        self.bits[(hash >> 6 & 31) as usize].get() >> (hash & 63) & 1 == 1
    }
}
