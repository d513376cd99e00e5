//! A lock that tells its holder so, rather than deadlock when the user's code comes back to it.

use std::sync::Mutex;
use std::thread::{self, ThreadId};

use crate::support::lock;

pub(super) struct Exclusive<T> {
    value: Mutex<T>,
    holder: Mutex<Option<ThreadId>>,
}

/// Marks the current thread as the holder until it is dropped.
struct Holding<'a>(&'a Mutex<Option<ThreadId>>);

impl Drop for Holding<'_> {
    fn drop(&mut self) {
        *lock(self.0) = None;
    }
}

impl<T> Exclusive<T> {
    pub(super) fn new(value: T) -> Exclusive<T> {
        Exclusive { value: Mutex::new(value), holder: Mutex::new(None) }
    }

    /// `None` if this thread is using the value already.
    pub(super) fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> Option<R> {
        let this_thread = Some(thread::current().id());
        if *lock(&self.holder) == this_thread {
            return None;
        }
        let (mut value, _holding) = (lock(&self.value), Holding(&self.holder));
        *lock(&self.holder) = this_thread;
        Some(work(&mut value))
    }
}
