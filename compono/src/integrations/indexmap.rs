//! indexmap's sets and maps, which follow the rules of std's.

use std::hash::{BuildHasher, Hash};

use indexmap::{IndexMap, IndexSet};

use crate::engine::values::collections::{map, set};

set!(IndexSet<T, S>, [T: Eq + Hash, S: BuildHasher + Default + 'static], |len| Self::with_capacity_and_hasher(len, S::default()));
map!(IndexMap<K, V, S>, [K: Eq + Hash, V, S: BuildHasher + Default + 'static], |len| Self::with_capacity_and_hasher(len, S::default()));
