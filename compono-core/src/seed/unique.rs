//! Remembers which numbers a composer has given out, so that they do not repeat.

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

use super::{Key, hash};
use crate::support::maps::NumberIndex;

/// One pool for each kind of number. They are atomic, so that doubles on other threads draw from their test's pools.
pub(crate) struct UsedNumbers {
    pub(crate) integers: NumberPool<[AtomicU64; 157]>,
    pub(crate) sizes: NumberPool<[AtomicU64; 2]>,
    pub(crate) floats: NumberPool<[AtomicU64; 157]>,
    pub(crate) durations: NumberPool<[AtomicU64; 16]>,
    #[cfg(any(feature = "chrono", feature = "jiff", feature = "time"))]
    pub(crate) days: NumberPool<[AtomicU64; 29]>,
    pub(crate) addresses: NumberPool<[AtomicU64; 12]>,
}

impl UsedNumbers {
    pub(crate) const MAX_INTEGER: u32 = 10_000;
    pub(crate) const MAX_SIZE: u32 = 100;

    pub(crate) const fn new() -> UsedNumbers {
        const {
            UsedNumbers {
                integers: NumberPool::new(UsedNumbers::MAX_INTEGER),
                sizes: NumberPool::new(UsedNumbers::MAX_SIZE),
                floats: NumberPool::new(UsedNumbers::MAX_INTEGER),
                durations: NumberPool::new(999),
                #[cfg(any(feature = "chrono", feature = "jiff", feature = "time"))]
                days: NumberPool::new(1827),
                addresses: NumberPool::new(3 * 254),
            }
        }
    }
}

/// The numbers from 1 to `size`, as a bit set of those that are taken.
pub(crate) struct NumberPool<Words: ?Sized = [AtomicU64]> {
    pub(crate) size: u32,
    taken: AtomicU32,
    words: Words,
}

impl<const N: usize> NumberPool<[AtomicU64; N]> {
    const fn new(size: u32) -> Self {
        assert!(size.div_ceil(64) as usize == N);
        let mut words = [const { AtomicU64::new(0) }; N];
        // The bits past the end count as taken.
        words[N - 1] = AtomicU64::new(u64::MAX << (size % 64));
        NumberPool { size, taken: AtomicU32::new(0), words }
    }
}

impl NumberPool {
    /// The number that `key` draws, or the next free one. Once all are taken, they may repeat.
    #[inline]
    pub(crate) fn draw(&self, key: Key) -> u64 {
        let drawn = key.below(self.size as u64);
        1 + if self.taken.load(Relaxed) >= self.size { drawn } else { self.take_from(drawn) }
    }

    fn take_from(&self, start: u64) -> u64 {
        let (mut word, mut skipped_bits) = ((start / 64) as usize, (1 << (start % 64)) - 1);
        let mut words_left = self.words.len() + 1;
        while words_left > 0 {
            let free = !(self.words[word].load(Relaxed) | skipped_bits);
            if free == 0 {
                (word, skipped_bits, words_left) = ((word + 1) % self.words.len(), 0, words_left - 1);
                continue;
            }
            let bit = free.trailing_zeros();
            if self.words[word].fetch_or(1 << bit, Relaxed) & (1 << bit) == 0 {
                self.taken.fetch_add(1, Relaxed);
                return word as u64 * 64 + bit as u64;
            }
        }
        start
    }
}

/// The numbers given to fields and parameters that are named like an id.
pub(crate) struct UsedIds {
    root_key: Key,
    /// Which call of `create` is under way, or zero for a parameter.
    pub(crate) ordinal: u64,
    /// The 31-bit ids, and the slots of the parameters' 52-bit ids.
    lasting: NumberIndex,
    /// The slots taken by call number `slots_ordinal`. Other calls differ by their ordinal, so theirs are not kept.
    slots: NumberIndex,
    slots_ordinal: u64,
}

impl UsedIds {
    pub(crate) fn new(root_key: Key) -> UsedIds {
        let (lasting, slots) = Default::default();
        UsedIds { root_key, ordinal: 0, lasting, slots, slots_ordinal: 0 }
    }

    /// A positive id of 31 bits.
    pub(crate) fn narrow(&mut self, key: Key) -> u64 {
        loop {
            if let id @ 1.. = take_next_free(&mut self.lasting, key.bits() >> 33, (1 << 31) - 1) {
                return id;
            }
        }
    }

    /// A positive id of 52 bits: a keyed permutation of the ordinal and of a slot that is unique for that ordinal.
    pub(crate) fn wide(&mut self, key: Key) -> u64 {
        const SLOT_BITS: u32 = 27;
        const SLOT_MASK: u64 = (1 << SLOT_BITS) - 1;
        const ID_MASK: u64 = (1 << 52) - 1;
        let drawn = key.bits() >> (64 - SLOT_BITS);
        let slot = if self.ordinal == 0 {
            // The extra bit keeps these apart from narrow ids.
            take_next_free(&mut self.lasting, drawn | 1 << 31, SLOT_MASK) & SLOT_MASK
        } else {
            if std::mem::replace(&mut self.slots_ordinal, self.ordinal) != self.ordinal {
                // Clearing takes time in step with capacity, which one large value may have raised.
                if self.slots.capacity() > 256 { self.slots = NumberIndex::default() } else { self.slots.clear() }
            }
            take_next_free(&mut self.slots, drawn, SLOT_MASK)
        };
        // Each step is a bijection on 52 bits.
        let mut id = ((self.ordinal << SLOT_BITS | slot) ^ self.root_key.bits()) & ID_MASK;
        id = id.wrapping_mul(hash::SPREAD) & ID_MASK;
        id = (id ^ id >> 26).wrapping_mul(hash::SPREAD) & ID_MASK;
        1 + (id ^ id >> 26)
    }
}

/// Takes `number` or else the next free one, counting only in the bits of `mask`. The map serves as a set.
fn take_next_free(taken: &mut NumberIndex, mut number: u64, mask: u64) -> u64 {
    while taken.insert(number, 0).is_some() {
        number = number & !mask | (number + 1) & mask;
    }
    number
}
