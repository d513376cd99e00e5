//! Utilities that know nothing about composing.

pub(crate) mod env;
pub(crate) mod error;
pub(crate) mod exit;
pub(crate) mod maps;
pub(crate) mod signals;
pub(crate) mod text;
pub(crate) mod threads;
pub(crate) mod type_id;
#[cfg(windows)]
mod windows_exit;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Any error, as returned by fallible factories and by fixtures.
pub type BoxError = Box<dyn std::error::Error + Send + Sync>;

/// Locks a mutex even if it is poisoned. Tests panic routinely, and one test must not fail the next.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
