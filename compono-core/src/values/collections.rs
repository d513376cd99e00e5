//! Lists, sets and maps.

use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::hash::{BuildHasher, Hash};

use super::limits::{self, CollectionLimits, RepeatCounter};
use crate::compose::{Node, recursion};
use crate::describe::Type;

/// Nine levels of three items make 19,683.
const LIMITS: CollectionLimits = CollectionLimits { single_item_from: 19_683, repeats_to_widen: 24 };
/// Enough to take the narrowest range of numbers past the most items.
const MAX_WIDENING: u32 = 12;

/// A collection that is being filled.
pub(crate) struct Collection<'a> {
    node: &'a Node<'a>,
    pub(crate) len: usize,
    /// For its items.
    enclosing_items: u32,
}

impl<'a> Collection<'a> {
    /// Decides the length: `given`, or else the configured or default one.
    #[inline]
    pub(crate) fn new(node: &'a Node<'a>, parts: &[&'static Type], item_size: usize, given: Option<usize>) -> Self {
        let len = match given {
            _ if recursion::must_stay_empty(node, parts) => 0,
            Some(len) => len,
            None => LIMITS.len(node, node.enclosing_items),
        };
        // Recursion is bounded by its budget, however many collections it passes through.
        let factor = if recursion::is_recursive(node) { 1 } else { len as u64 };
        let total_items = factor.saturating_mul(node.enclosing_items as u64);
        limits::reserve(node, len, total_items, item_size);
        Collection { node, len, enclosing_items: total_items as u32 }
    }

    #[inline]
    fn item(&self, ty: &'static Type, index: usize) -> Node<'a> {
        let mut item = self.node.item(ty, index, self.len);
        item.enclosing_items = self.enclosing_items;
        item
    }
}

#[inline]
fn list<T: 'static>(node: &Node<'_>, parts: &'static [&'static Type], len: Option<usize>) -> Vec<T> {
    let list = Collection::new(node, parts, size_of::<T>(), len);
    let (mut items, mut index) = (Vec::with_capacity(list.len), 0);
    while index < list.len {
        items.push(list.item(parts[0], index).value());
        index += 1;
    }
    items
}

/// Requests the keys of a set or map until it is full, or its key type has no more distinct values.
pub(crate) struct DistinctKeys<'a> {
    collection: Collection<'a>,
    found: usize,
    attempts: u64,
    repeats: RepeatCounter,
}

impl<'a> DistinctKeys<'a> {
    pub(crate) fn new(collection: Collection<'a>) -> Self {
        DistinctKeys { collection, found: 0, attempts: 0, repeats: RepeatCounter::default() }
    }

    /// The request for another key, if one is needed now that the collection holds `len`.
    pub(crate) fn next_key(&mut self, ty: &'static Type, len: usize) -> Option<Node<'a>> {
        let owner = self.collection.node;
        if len > self.found {
            self.found = len;
            self.repeats.count_new_key();
        } else if self.attempts > 0 {
            self.repeats.count_repeat(&LIMITS, MAX_WIDENING.saturating_sub(owner.widening));
        }
        // If there were one more value, this many repeats would have a chance of one in a billion.
        if len >= self.collection.len || self.repeats.repeats_at_this_range >= 21 * (len + 1).max(2) {
            return None;
        }
        let mut key = self.collection.item(ty, len);
        (key.key, key.widening) = (owner.key.nth(self.attempts), owner.widening + self.repeats.widenings);
        self.attempts += 1;
        Some(key)
    }

    /// The request for the value of the last key.
    pub(crate) fn map_value(&self, ty: &'static Type) -> Node<'a> {
        let mut value = self.collection.item(ty, self.found);
        value.key = self.collection.node.key.inverted().nth(self.found as u64);
        value
    }
}

/// Implements the traits of a collection, given how to fill it.
macro_rules! collection {
    ($collection:ty, [$($part:ident),*], [$($bounds:tt)*], |$node:ident, $parts:ident, $len:ident| $fill:expr) => {
        impl<$($bounds)*> $crate::values::constraints::WithLen for $collection where $($part: 'static),* {
            const UNKNOWN_PARTS: &'static [&'static $crate::describe::Type] = &[$($crate::describe::Probe::<$part>::LOOKUP),*];

            #[inline]
            fn with_len($node: &$crate::compose::Node<'_>, $parts: &'static [&'static $crate::describe::Type], $len: Option<usize>) -> Self {
                $fill
            }
        }

        impl<$($bounds)*> $crate::describe::Container for $collection where $($part: 'static),* {
            const SHAPE: &'static $crate::describe::Shape = $crate::describe::Shape::OPTIONAL;
            const PARTS: &'static [&'static $crate::describe::Type] =
                <Self as $crate::values::constraints::WithLen>::UNKNOWN_PARTS;

            #[inline]
            fn assemble(node: &$crate::compose::Node<'_>, parts: &'static [&'static $crate::describe::Type]) -> Self {
                $crate::values::constraints::WithLen::with_len(node, parts, None)
            }
        }

        $crate::values::generate_container!([$($bounds)*] $collection, [$($part),*]);
    };
}

/// Implements a set or a map, given how to make an empty one with room for `len`.
macro_rules! keyed_collection {
    ($collection:ty, [$key:ident $(, $value:ident)?], [$($bounds:tt)*], |$len:pat_param| $empty:expr) => {
        $crate::values::collections::collection!($collection, [$key $(, $value)?], [$($bounds)*], |node, parts, len| {
            use $crate::values::collections::{Collection, DistinctKeys};
            let collection = Collection::new(node, parts, size_of::<($key, $($value)?)>(), len);
            let $len = collection.len;
            let (mut filled, mut keys): (Self, _) = ($empty, DistinctKeys::new(collection));
            while let Some(mut key) = keys.next_key(parts[0], filled.len()) {
                $crate::values::collections::keyed_collection!(@insert filled, key.value() $(, keys.map_value(parts[1]).value::<$value>())?);
            }
            filled
        });
    };
    (@insert $set:ident, $key:expr) => { $set.insert($key) };
    (@insert $map:ident, $key:expr, $value:expr) => { $map.entry($key).or_insert_with(|| $value) };
}

pub(crate) use {collection, keyed_collection};

collection!(Vec<T>, [T], [T], |node, parts, len| list(node, parts, len));
collection!(VecDeque<T>, [T], [T], |node, parts, len| list(node, parts, len).into());
collection!(LinkedList<T>, [T], [T], |node, parts, len| list(node, parts, len).into_iter().collect());
collection!(BinaryHeap<T>, [T], [T: Ord], |node, parts, len| list(node, parts, len).into());
collection!(Box<[T]>, [T], [T], |node, parts, len| list(node, parts, len).into());
collection!(std::rc::Rc<[T]>, [T], [T], |node, parts, len| list(node, parts, len).into());
collection!(std::sync::Arc<[T]>, [T], [T], |node, parts, len| list(node, parts, len).into());
collection!(&'static [T], [T], [T], |node, parts, len| list(node, parts, len).leak());
collection!(&'static mut [T], [T], [T], |node, parts, len| list(node, parts, len).leak());

keyed_collection!(BTreeSet<T>, [T], [T: Ord], |_| Self::new());
keyed_collection!(BTreeMap<K, V>, [K, V], [K: Ord, V], |_| Self::new());
keyed_collection!(HashSet<T, S>, [T], [T: Eq + Hash, S: BuildHasher + Default + 'static], |len| {
    Self::with_capacity_and_hasher(len, S::default())
});
keyed_collection!(HashMap<K, V, S>, [K, V], [K: Eq + Hash, V, S: BuildHasher + Default + 'static], |len| {
    Self::with_capacity_and_hasher(len, S::default())
});
