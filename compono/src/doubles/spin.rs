//! A lock for a few instructions' work. Unoptimised, a `Mutex` costs as much as the rest of a call.

#![allow(unsafe_code)]

use std::cell::UnsafeCell;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};

pub(super) struct SpinLock<T> {
    locked: AtomicBool,
    value: UnsafeCell<T>,
}

// SAFETY: one thread at a time gets the value.
unsafe impl<T: Send> Sync for SpinLock<T> {}

struct Unlock<'a>(&'a AtomicBool);

impl Drop for Unlock<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.store(false, Release);
    }
}

impl<T> SpinLock<T> {
    #[inline(always)]
    pub(super) const fn new(value: T) -> SpinLock<T> {
        SpinLock { locked: const { AtomicBool::new(false) }, value: UnsafeCell::new(value) }
    }

    #[inline(always)]
    pub(super) fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        while self.locked.swap(true, Acquire) {
            std::thread::yield_now();
        }
        let _unlock = Unlock(&self.locked);
        // SAFETY: the lock is held until `work` has returned, and the borrow cannot outlast that.
        work(unsafe { &mut *self.value.get() })
    }
}
