//! Tells at a glance that no configuration concerns a request, as is true of most.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A set of the hashes of types and names. It may hold more than was put in, but never less.
pub(crate) struct Sieve([AtomicU64; 32]);

impl Default for Sieve {
    fn default() -> Sieve {
        const { Sieve([const { AtomicU64::new(0) }; 32]) }
    }
}

impl Sieve {
    pub(crate) fn insert(&self, hash: u64) {
        self.0[(hash >> 6 & 31) as usize].fetch_or(1 << (hash & 63), Relaxed);
    }

    pub(crate) fn insert_all(&self) {
        for word in &self.0 {
            word.store(u64::MAX, Relaxed);
        }
    }

    #[inline(always)]
    pub(crate) fn may_hold(&self, hash: u64) -> bool {
        self.0[(hash >> 6 & 31) as usize].load(Relaxed) >> (hash & 63) & 1 == 1
    }
}
