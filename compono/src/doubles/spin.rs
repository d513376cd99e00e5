//! A lock for a few instructions' work. Unoptimised, a `Mutex` costs as much as the rest of a call.

#![allow(unsafe_code)]

use std::cell::UnsafeCell;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};

pub(super) struct SpinLock<T> {
    locked: AtomicBool,
    value: UnsafeCell<T>,
}

// SAFETY: one thread at a time gets the value.
unsafe impl<T: Send> Sync for SpinLock<T> {}

pub(super) struct Guard<'a, T> {
    locked: &'a AtomicBool,
    value: *mut T,
}

impl<T> Deref for Guard<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: the guard holds the lock.
        unsafe { &*self.value }
    }
}

impl<T> DerefMut for Guard<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: the guard holds the lock.
        unsafe { &mut *self.value }
    }
}

impl<T> Drop for Guard<'_, T> {
    #[inline(always)]
    fn drop(&mut self) {
        self.locked.store(false, Release);
    }
}

impl<T> SpinLock<T> {
    #[inline(always)]
    pub(super) const fn new(value: T) -> SpinLock<T> {
        SpinLock { locked: const { AtomicBool::new(false) }, value: UnsafeCell::new(value) }
    }

    #[inline(always)]
    pub(super) fn lock(&self) -> Guard<'_, T> {
        while self.locked.swap(true, Acquire) {
            std::thread::yield_now();
        }
        Guard { locked: &self.locked, value: self.value.get() }
    }
}
