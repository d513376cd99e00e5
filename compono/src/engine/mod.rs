//! Turns a seed, a configuration and a type into a value. Imports nothing from the folders beside it.

pub(crate) mod compose;
mod composer;
pub(crate) mod config;
pub(crate) mod construct;
pub(crate) mod describe;
pub(crate) mod erased;
pub(crate) mod error;
pub(crate) mod exit;
mod failure;
pub(crate) mod frame;
mod hints;
#[cfg(feature = "serde")]
pub(crate) mod holders;
pub(crate) mod lending;
pub(crate) mod name;
pub(crate) mod panics;
pub(crate) mod probe;
mod recursion;
pub(crate) mod resolve;
pub(crate) mod seed;
pub(crate) mod shares;
pub(crate) mod state;
pub(crate) mod test_info;
pub(crate) mod text;
pub(crate) mod threads;
pub(crate) mod type_map;
mod unasked;
mod unheard;
pub(crate) mod values;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Any error, as returned by fallible factories and by fixtures.
pub type BoxError = Box<dyn std::error::Error + Send + Sync>;

/// Locks past poison: tests panic as a matter of course, and one must not fail the next.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
