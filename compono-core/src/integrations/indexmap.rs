//! indexmap's sets and maps, which follow the rules of std's.

use std::hash::{BuildHasher, Hash};

use indexmap::{IndexMap, IndexSet};

use crate::values::collections::keyed_collection;

keyed_collection!(IndexSet<T, S>, [T], [T: Eq + Hash, S: BuildHasher + Default + 'static], |len| {
    Self::with_capacity_and_hasher(len, S::default())
});
keyed_collection!(IndexMap<K, V, S>, [K, V], [K: Eq + Hash, V, S: BuildHasher + Default + 'static], |len| {
    Self::with_capacity_and_hasher(len, S::default())
});
