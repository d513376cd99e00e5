//! Remembers which numbers a composer has given out.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use crate::engine::seed::hash;

/// Atomic, so that doubles on other threads draw from the same pools as their test.
pub(crate) struct Pools {
    pub(crate) integers: Pool<[AtomicU64; 157]>,
    pub(crate) sizes: Pool<[AtomicU64; 2]>,
    pub(crate) floats: Pool<[AtomicU64; 157]>,
    pub(crate) durations: Pool<[AtomicU64; 16]>,
    #[cfg(any(feature = "chrono", feature = "jiff", feature = "time"))]
    pub(crate) days: Pool<[AtomicU64; 29]>,
    pub(crate) addresses: Pool<[AtomicU64; 12]>,
}

impl Pools {
    pub(crate) const fn new() -> Pools {
        const {
            Pools {
                integers: Pool::new(10_000),
                sizes: Pool::new(100),
                floats: Pool::new(10_000),
                durations: Pool::new(999),
                #[cfg(any(feature = "chrono", feature = "jiff", feature = "time"))]
                days: Pool::new(1827),
                addresses: Pool::new(3 * 254),
            }
        }
    }
}

/// The numbers from 1 to `size`, as a bit set of those taken.
pub(crate) struct Pool<Words: ?Sized = [AtomicU64]> {
    pub(crate) size: u32,
    taken: AtomicU32,
    words: Words,
}

impl<const N: usize> Pool<[AtomicU64; N]> {
    const fn new(size: u32) -> Self {
        assert!(size.div_ceil(64) as usize == N);
        let mut words = [const { AtomicU64::new(0) }; N];
        // The bits past the end count as taken.
        words[N - 1] = AtomicU64::new(u64::MAX << (size % 64));
        Pool { size, taken: AtomicU32::new(0), words }
    }
}

impl Pool {
    /// The number that `key` points at, or the next free one. Once all are taken, they may repeat.
    #[inline]
    pub(crate) fn draw(&self, key: u64) -> u64 {
        let wish = hash::below(key, self.size as u64);
        1 + if self.taken.load(Relaxed) >= self.size { wish } else { self.take(wish) }
    }

    fn take(&self, wish: u64) -> u64 {
        let mut at = (wish / 64) as usize;
        let mut passed = (1 << (wish % 64)) - 1;
        let mut words_left = self.words.len() + 1;
        while words_left > 0 {
            let free = !(self.words[at].load(Relaxed) | passed);
            if free == 0 {
                (at, passed, words_left) = ((at + 1) % self.words.len(), 0, words_left - 1);
                continue;
            }
            let bit = free.trailing_zeros();
            if self.words[at].fetch_or(1 << bit, Relaxed) & (1 << bit) == 0 {
                self.taken.fetch_add(1, Relaxed);
                return at as u64 * 64 + bit as u64;
            }
        }
        wish
    }
}

/// A set of 32-bit numbers that is emptied, at no cost, by moving on to another epoch.
#[derive(Default)]
pub(crate) struct IdSet {
    /// Each holds an epoch above a number; one of another epoch is free.
    slots: Vec<u64>,
    len: usize,
    epoch: u32,
}

impl IdSet {
    /// Takes `wish` or, if that is taken, the next free number with the same bits outside `mask`.
    #[inline]
    pub(crate) fn take(&mut self, epoch: u32, mut wish: u32, mask: u32) -> u32 {
        debug_assert!(epoch != 0);
        if epoch != self.epoch {
            (self.epoch, self.len) = (epoch, 0);
        }
        if self.len * 2 >= self.slots.len() {
            self.grow();
        }
        while !self.insert(wish) {
            wish = wish & !mask | wish.wrapping_add(1) & mask;
        }
        wish
    }

    #[inline]
    fn insert(&mut self, number: u32) -> bool {
        let entry = (self.epoch as u64) << 32 | number as u64;
        let slots = self.slots.as_mut_slice();
        let mut at = number as usize & (slots.len() - 1);
        while slots[at] >> 32 == entry >> 32 {
            if slots[at] == entry {
                return false;
            }
            at = (at + 1) & (slots.len() - 1);
        }
        slots[at] = entry;
        self.len += 1;
        true
    }

    #[cold]
    fn grow(&mut self) {
        let larger = vec![0; (self.slots.len() * 2).max(32)];
        self.len = 0;
        for entry in std::mem::replace(&mut self.slots, larger) {
            if (entry >> 32) as u32 == self.epoch {
                self.insert(entry as u32);
            }
        }
    }
}
