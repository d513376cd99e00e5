//! What a method with no rule returns, where its type has a value that says "nothing".

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};

use crate::describe::Probe;

/// A type with a value that says "nothing". Unlike `Default`, users' own types do not have one.
pub trait Neutral {
    /// That value.
    const NEUTRAL: fn() -> Self;
}

macro_rules! by_default {
    ($([$($generics:tt)*] $neutral:ty),* $(,)?) => {$(
        impl<$($generics)*> Neutral for $neutral {
            const NEUTRAL: fn() -> Self = Self::default;
        }
    )*};
}

by_default! {
    [] (), [] bool, [] f32, [] f64, [] usize, [] isize,
    [] u8, [] u16, [] u32, [] u64, [] u128, [] i8, [] i16, [] i32, [] i64, [] i128,
    [] String, [] &'static str, [] Box<str>, [] Cow<'static, str>,
    [T] Option<T>, [T] Vec<T>, [T] &'static [T], [T] &'static mut [T], [T] Box<[T]>, [T: Clone] Cow<'static, [T]>,
    [T] std::vec::IntoIter<T>, [T] VecDeque<T>, [T] LinkedList<T>, [T: Ord] BinaryHeap<T>, [T] BTreeSet<T>, [K, V] BTreeMap<K, V>,
    [T, S: Default] HashSet<T, S>, [K, V, S: Default] HashMap<K, V, S>,
}

impl<T: Neutral, E> Neutral for Result<T, E> {
    const NEUTRAL: fn() -> Self = || Ok((T::NEUTRAL)());
}

impl<T: 'static> Neutral for Box<dyn Iterator<Item = T>> {
    const NEUTRAL: fn() -> Self = || Box::new(std::iter::empty());
}

impl<T: 'static> Neutral for Box<dyn Iterator<Item = T> + Send> {
    const NEUTRAL: fn() -> Self = || Box::new(std::iter::empty());
}

impl<T: Neutral> Probe<T> {
    /// Makes the neutral value.
    pub const NEUTRAL: Option<fn() -> T> = Some(T::NEUTRAL);
}

/// What [`Probe`] answers for a type with no neutral value.
#[allow(missing_docs)]
pub trait NotNeutral<T> {
    const NEUTRAL: Option<fn() -> T> = None;
}

impl<T> NotNeutral<T> for Probe<T> {}
