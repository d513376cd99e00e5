//! Maps keyed by `TypeId` and by name hash. They serve look-up only: no value depends on these hashes.

use std::any::TypeId;
use std::hash::{Hash, Hasher};

/// The bits of a `TypeId`, which are a hash already.
#[inline(always)]
pub(crate) fn bits(id: &TypeId) -> u64 {
    struct Bits(u64);
    impl Hasher for Bits {
        fn finish(&self) -> u64 {
            self.0
        }
        fn write(&mut self, bytes: &[u8]) {
            for byte in bytes {
                self.0 = self.0.rotate_left(8) ^ u64::from(*byte);
            }
        }
        #[inline(always)]
        fn write_u64(&mut self, bits: u64) {
            self.0 ^= bits;
        }
    }
    let mut hasher = Bits(0);
    id.hash(&mut hasher);
    hasher.0
}

/// Finds positions in a list by hash; the caller checks each candidate.
///
/// Not a `HashMap`: unoptimised, that is ten times slower, and each use adds to the build.
#[derive(Clone, Default)]
pub(crate) struct Index {
    /// Each holds a hash and a position plus one; zero marks a free slot.
    slots: Vec<(u64, usize)>,
    len: usize,
}

impl Index {
    pub(crate) fn insert(&mut self, hash: u64, position: usize) {
        if self.len * 2 >= self.slots.len() {
            let larger = vec![(0, 0); (self.slots.len() * 4).max(8)];
            self.len = 0;
            for (hash, stored) in std::mem::replace(&mut self.slots, larger) {
                if stored != 0 {
                    self.insert(hash, stored - 1);
                }
            }
        }
        let mask = self.slots.len() - 1;
        let mut at = hash as usize & mask;
        while self.slots[at].1 != 0 {
            at = (at + 1) & mask;
        }
        self.slots[at] = (hash, position + 1);
        self.len += 1;
    }

    /// The first position stored under `hash` that `matches`.
    #[inline]
    pub(crate) fn find(&self, hash: u64, matches: &dyn Fn(usize) -> bool) -> Option<usize> {
        if self.len == 0 {
            return None;
        }
        let slots = self.slots.as_slice();
        let mask = slots.len() - 1;
        let mut at = hash as usize & mask;
        loop {
            match slots[at] {
                (_, 0) => return None,
                (found, stored) if found == hash && matches(stored - 1) => return Some(stored - 1),
                _ => at = (at + 1) & mask,
            }
        }
    }
}
