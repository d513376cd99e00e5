//! Lists, sets and maps.

use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::hash::{BuildHasher, Hash};

use super::size::Filling;
use crate::Composer;
use crate::engine::describe::Type;
use crate::engine::seed::hash;

/// After this many repeated keys in a row, the range of numbers in the keys grows fourfold.
const MISSES_TO_WIDEN: usize = 24;
/// Enough levels to take the narrowest range past the most items.
const MAX_WIDENING: u32 = 12;

#[inline]
pub(crate) fn list<T: 'static>(c: &Composer, parts: &'static [&'static Type], len: Option<usize>) -> Vec<T> {
    let filling = c.start_filling(parts, size_of::<T>(), len);
    let mut items = Vec::with_capacity(filling.len);
    let mut index = 0;
    while index < filling.len {
        items.push(c.item(parts[0], index, filling.len));
        index += 1;
    }
    c.end_filling(filling);
    items
}

/// Draws the keys of a set or map until it is full, or its key type has no more to give.
pub(crate) struct Distinct<'a> {
    c: &'a Composer,
    parts: &'static [&'static Type],
    filling: Filling,
    found: usize,
    attempts: u64,
    misses: usize,
    widening: u32,
    outer_widening: u32,
}

impl<'a> Distinct<'a> {
    pub(crate) fn new(c: &'a Composer, parts: &'static [&'static Type], item_size: usize, len: Option<usize>) -> Self {
        let filling = c.start_filling(parts, item_size, len);
        let outer_widening = c.state().widening.get();
        Distinct { c, parts, filling, found: 0, attempts: 0, misses: 0, widening: outer_widening, outer_widening }
    }

    pub(crate) fn len(&self) -> usize {
        self.filling.len
    }

    /// Whether to draw another key, now that the collection holds `len`.
    pub(crate) fn wants_more(&mut self, len: usize) -> bool {
        if len > self.found {
            (self.found, self.misses) = (len, 0);
        } else if self.attempts > 0 {
            self.misses += 1;
            if self.misses >= MISSES_TO_WIDEN && self.widening < MAX_WIDENING {
                (self.widening, self.misses) = (self.widening + 1, 0);
            }
        }
        // Were there one more value, this many misses would have had a chance of one in a billion.
        len < self.filling.len && self.misses < 21 * (len + 1).max(2)
    }

    pub(crate) fn key<K: 'static>(&mut self) -> K {
        let widening = &self.c.state().widening;
        widening.set(self.widening);
        let key = self.c.keyed_item(self.parts[0], self.found, self.filling.len, hash::nth(self.c.key, self.attempts));
        widening.set(self.outer_widening);
        self.attempts += 1;
        key
    }

    pub(crate) fn value<V: 'static>(&self) -> V {
        self.c.keyed_item(self.parts[1], self.found, self.filling.len, hash::nth(!self.c.key, self.found as u64))
    }

    pub(crate) fn finish(self) {
        self.c.end_filling(self.filling);
    }
}

/// Implements the traits of a collection, given how to fill it.
macro_rules! collection {
    ($collection:ty, [$($part:ident),*], [$($bounds:tt)*], |$c:ident, $parts:ident, $len:ident| $fill:expr) => {
        impl<$($bounds)*> $crate::engine::values::constraints::WithLen for $collection where $($part: 'static),* {
            const UNKNOWN_PARTS: &'static [&'static $crate::engine::describe::Type] = &[$($crate::engine::probe::Probe::<$part>::LOOKUP),*];

            #[inline]
            fn with_len($c: &$crate::Composer, $parts: &'static [&'static $crate::engine::describe::Type], $len: Option<usize>) -> Self {
                $fill
            }
        }

        impl<$($bounds)*> $crate::engine::compose::Container for $collection where $($part: 'static),* {
            const SHAPE: &'static $crate::engine::describe::Shape = $crate::engine::describe::Shape::OPTIONAL;
            const PARTS: &'static [&'static $crate::engine::describe::Type] =
                <Self as $crate::engine::values::constraints::WithLen>::UNKNOWN_PARTS;

            #[inline]
            fn assemble(c: &$crate::Composer, parts: &'static [&'static $crate::engine::describe::Type]) -> Self {
                $crate::engine::values::constraints::WithLen::with_len(c, parts, None)
            }
        }

        $crate::engine::values::generate_container!([$($bounds)*] $collection, [$($part),*]);
    };
}

/// Implements a set, given how to make an empty one with room for `len`.
macro_rules! set {
    ($set:ty, [$($bounds:tt)*], |$len:pat_param| $empty:expr) => {
        $crate::engine::values::collections::collection!($set, [T], [$($bounds)*], |c, parts, len| {
            let mut keys = $crate::engine::values::collections::Distinct::new(c, parts, size_of::<T>(), len);
            let $len = keys.len();
            let mut set: Self = $empty;
            while keys.wants_more(set.len()) {
                set.insert(keys.key());
            }
            keys.finish();
            set
        });
    };
}

/// Implements a map, given how to make an empty one with room for `len`.
macro_rules! map {
    ($map:ty, [$($bounds:tt)*], |$len:pat_param| $empty:expr) => {
        $crate::engine::values::collections::collection!($map, [K, V], [$($bounds)*], |c, parts, len| {
            let mut keys = $crate::engine::values::collections::Distinct::new(c, parts, size_of::<(K, V)>(), len);
            let $len = keys.len();
            let mut map: Self = $empty;
            while keys.wants_more(map.len()) {
                map.entry(keys.key()).or_insert_with(|| keys.value());
            }
            keys.finish();
            map
        });
    };
}

pub(crate) use {collection, map, set};

collection!(Vec<T>, [T], [T], |c, parts, len| list(c, parts, len));
collection!(VecDeque<T>, [T], [T], |c, parts, len| list(c, parts, len).into());
collection!(LinkedList<T>, [T], [T], |c, parts, len| list(c, parts, len).into_iter().collect());
collection!(BinaryHeap<T>, [T], [T: Ord], |c, parts, len| list(c, parts, len).into());
collection!(Box<[T]>, [T], [T], |c, parts, len| list(c, parts, len).into());
collection!(std::rc::Rc<[T]>, [T], [T], |c, parts, len| list(c, parts, len).into());
collection!(std::sync::Arc<[T]>, [T], [T], |c, parts, len| list(c, parts, len).into());
collection!(&'static [T], [T], [T], |c, parts, len| list(c, parts, len).leak());
collection!(&'static mut [T], [T], [T], |c, parts, len| list(c, parts, len).leak());

self::set!(BTreeSet<T>, [T: Ord], |_| Self::new());
self::map!(BTreeMap<K, V>, [K: Ord, V], |_| Self::new());
self::set!(HashSet<T, S>, [T: Eq + Hash, S: BuildHasher + Default + 'static], |len| Self::with_capacity_and_hasher(len, S::default()));
self::map!(HashMap<K, V, S>, [K: Eq + Hash, V, S: BuildHasher + Default + 'static], |len| Self::with_capacity_and_hasher(len, S::default()));
