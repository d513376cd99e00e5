//! The only source of randomness. Every random choice is one of a key's draws.

use super::hash;

/// All the randomness of one value: a hash of the seed and of the path to the value.
///
/// A key has no state, so a draw always gives the same result. For a second choice, derive another key.
#[derive(Clone, Copy, PartialEq)]
pub struct Key(u64);

/// Deriving keys.
impl Key {
    pub(crate) const fn new(bits: u64) -> Key {
        Key(bits)
    }

    /// The key of the part whose name has this hash.
    #[inline(always)]
    pub(crate) fn child(self, name_hash: u64) -> Key {
        Key(hash::child(self.0, name_hash))
    }

    /// The key of the part at this index.
    #[inline(always)]
    pub(crate) fn nth(self, index: u64) -> Key {
        Key(hash::nth(self.0, index))
    }

    /// A key whose parts differ from this one's, such as for a map's values beside its keys.
    #[inline(always)]
    pub(crate) fn salted(self, salt: u64) -> Key {
        Key(self.0 ^ salt)
    }

    /// [`salted`](Self::salted) with the usual salt.
    #[inline(always)]
    pub(crate) fn inverted(self) -> Key {
        Key(!self.0)
    }

    /// A key whose draws are independent of this one's.
    #[inline(always)]
    pub(crate) fn mixed(self) -> Key {
        Key(hash::mix(self.0))
    }
}

/// Drawing values.
impl Key {
    #[inline(always)]
    pub(crate) fn bits(self) -> u64 {
        self.0
    }

    pub(crate) fn wide_bits(self) -> u128 {
        u128::from(self.bits()) << 64 | u128::from(self.nth(0).bits())
    }

    /// A uniform choice from `0..count`.
    #[inline(always)]
    pub(crate) fn below(self, count: u64) -> u64 {
        ((self.bits() as u128 * count as u128) >> 64) as u64
    }

    #[inline(always)]
    pub(crate) fn coin(self) -> bool {
        self.bits() >> 63 == 1
    }
}
