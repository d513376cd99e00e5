//! Lets a double be `Send + Sync` whatever it holds: a value that is not stays bound to its thread.
#![allow(unsafe_code)]

use std::fmt;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::thread::{self, ThreadId};

use super::rule::Rule;
use super::small::Small;
use super::spin::SpinLock;

/// A value that only its `home` thread may touch, if it has one.
struct Bound {
    value: ManuallyDrop<Small>,
    home: Option<ThreadId>,
}

impl Bound {
    #[inline(always)]
    fn new(value: Small, home: Option<ThreadId>) -> Bound {
        Bound { value: ManuallyDrop::new(value), home }
    }

    #[inline(always)]
    fn get(&self) -> Option<&Small> {
        match self.home {
            Some(home) if home != thread::current().id() => None,
            _ => Some(&self.value),
        }
    }
}

impl Drop for Bound {
    #[inline]
    fn drop(&mut self) {
        // On another thread it can only be leaked.
        if let Some(_here) = self.get() {
            // SAFETY: the value is not used after this.
            unsafe { ManuallyDrop::drop(&mut self.value) }
        }
    }
}

/// Lets a double's `when` or `answers` closure capture a value that is not `Send + Sync`.
///
/// It dereferences to the value on the thread that made it, and panics on any other.
///
/// ```
/// use std::{cell::RefCell, rc::Rc};
/// use compono::{ThreadBound, double};
///
/// #[double]
/// trait Log { fn write(&self, line: &str); }
///
/// let (log, lines) = (LogDouble::new(), Rc::new(RefCell::new(Vec::new())));
/// let seen = ThreadBound::new(lines.clone());
/// log.on().write().answers(move |line| seen.borrow_mut().push(line.to_owned()));
///
/// log.write("started");
/// assert_eq!(*lines.borrow(), ["started"]);
/// ```
pub struct ThreadBound<T>(Bound, PhantomData<fn(T) -> T>);

// SAFETY: no other thread reaches or drops the value.
unsafe impl<T> Send for ThreadBound<T> {}
// SAFETY: as above.
unsafe impl<T> Sync for ThreadBound<T> {}

impl<T: 'static> ThreadBound<T> {
    /// Binds `value` to the current thread. If this is dropped on another, the value is leaked.
    pub fn new(value: T) -> ThreadBound<T> {
        ThreadBound(Bound::new(Small::new(value), Some(thread::current().id())), PhantomData)
    }
}

impl<T: 'static> Deref for ThreadBound<T> {
    type Target = T;

    #[track_caller]
    fn deref(&self) -> &T {
        self.0.get().expect("a `ThreadBound` value was used on another thread than the one that made it").get()
    }
}

impl<T> fmt::Debug for ThreadBound<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ThreadBound").finish_non_exhaustive()
    }
}

// SAFETY: with no home, the value was `Send`. With one, no other thread reaches or drops it.
unsafe impl Send for Bound {}

/// A value to return. It need not be `Sync`, so a lock guards it.
pub(super) struct HeldValue(SpinLock<Option<Bound>>);

/// Copies a value, if that one can be copied.
pub(super) type Copier = fn(&Small) -> Option<Small>;

pub(super) enum Unavailable {
    OtherThread,
    GivenAway,
}

impl HeldValue {
    #[inline(always)]
    fn new(value: Small, home: Option<ThreadId>) -> HeldValue {
        HeldValue(SpinLock::new(Some(Bound::new(value, home))))
    }

    pub(super) fn sendable<T: Send + 'static>(value: T) -> HeldValue {
        HeldValue::new(Small::new(value), None)
    }

    pub(super) fn local<T: 'static>(value: T) -> HeldValue {
        HeldValue::new(Small::new(value), Some(thread::current().id()))
    }

    /// An `Ok` that is sendable, though its type is not for the sake of the error.
    pub(super) fn ok<T: Send + 'static, E: 'static>(value: T) -> HeldValue {
        HeldValue::new(Small::new(Ok::<T, E>(value)), None)
    }

    /// A copy, or else the value itself.
    #[inline]
    pub(super) fn give(&self, copy: Copier) -> Result<Small, Unavailable> {
        let held = &mut *self.0.lock();
        let Some(bound) = held else { return Err(Unavailable::GivenAway) };
        let Some(value) = bound.get() else { return Err(Unavailable::OtherThread) };
        if let Some(copy) = copy(value) {
            return Ok(copy);
        }
        let value = std::mem::replace(&mut *bound.value, Small::new(()));
        *held = None;
        Ok(value)
    }
}

macro_rules! levels {
    ($($level:literal => $next:literal),*) => {$(
        impl<'a, R> Deref for Rule<'a, R, $level> {
            type Target = Rule<'a, R, $next>;

            #[inline(always)]
            fn deref(&self) -> &Self::Target {
                // SAFETY: every `Rule` is a transparent wrapper of the same type.
                unsafe { &*(self as *const Self as *const Self::Target) }
            }
        }
    )*};
}
levels!(0 => 1, 1 => 2, 2 => 3, 3 => 4, 4 => 5, 5 => 6, 6 => 7);
