//! Maps from a key to a position in a list. Without feature `serde` there are only these two, because each
//! instantiation of `HashMap` adds to every user's build. No composed value depends on these hashes.

use std::any::TypeId;
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hash, Hasher};

/// Keyed by a type and the hash of a name, or zero where there is no name.
pub(crate) type TypeIndex = HashMap<(TypeId, u64), usize, BuildHasherDefault<IdHasher>>;
pub(crate) type NumberIndex = HashMap<u64, usize, BuildHasherDefault<IdHasher>>;

/// For keys that are mostly hashes already. Unoptimised, std's default hasher would dominate composing.
#[derive(Default)]
pub(crate) struct IdHasher(u64);

impl Hasher for IdHasher {
    fn finish(&self) -> u64 {
        self.0.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(26)
    }

    fn write(&mut self, bytes: &[u8]) {
        for byte in bytes {
            self.0 = self.0.rotate_left(8) ^ u64::from(*byte);
        }
    }

    #[inline(always)]
    fn write_u64(&mut self, number: u64) {
        self.0 ^= number;
    }
}

#[inline(always)]
pub(crate) fn type_hash(id: &TypeId) -> u64 {
    let mut hasher = IdHasher(0);
    id.hash(&mut hasher);
    hasher.0
}
