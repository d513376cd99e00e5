//! Lets a double be `Send + Sync` whatever it holds: a value that is not stays bound to its thread.
#![allow(unsafe_code)]

use std::any::Any;
use std::fmt;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::sync::Mutex;
use std::thread::{self, ThreadId};

use super::rule::Rule;
use crate::engine::erased::view;
use crate::engine::lock;

/// A value that only its `home` thread may touch, if it has one.
struct Bound {
    value: ManuallyDrop<Box<dyn Any>>,
    home: Option<ThreadId>,
}

impl Bound {
    fn new(value: Box<dyn Any>, home: Option<ThreadId>) -> Bound {
        Bound { value: ManuallyDrop::new(value), home }
    }

    fn get(&self) -> Option<&dyn Any> {
        self.home.is_none_or(|home| home == thread::current().id()).then_some(&**self.value)
    }
}

impl Drop for Bound {
    fn drop(&mut self) {
        // On another thread it can only be leaked.
        if self.get().is_some() {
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
        ThreadBound(Bound::new(Box::new(value), Some(thread::current().id())), PhantomData)
    }
}

impl<T: 'static> Deref for ThreadBound<T> {
    type Target = T;

    #[track_caller]
    fn deref(&self) -> &T {
        view(self.0.get().expect("a `ThreadBound` value was used on another thread than the one that made it"))
    }
}

impl<T> fmt::Debug for ThreadBound<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ThreadBound").finish_non_exhaustive()
    }
}

/// A value to return. It need not be `Sync`, so a lock guards it.
pub(super) struct HeldValue(Mutex<Bound>);

// SAFETY: with no home, the value was `Send`, and the lock gives it to one thread at a time. With one, no
// other thread reaches or drops it.
unsafe impl Send for HeldValue {}
// SAFETY: as above.
unsafe impl Sync for HeldValue {}

/// Copies a value, if that one can be copied.
pub(super) type Copier = fn(&dyn Any) -> Option<Box<dyn Any>>;

pub(super) enum Unavailable {
    OtherThread,
    GivenAway,
}

impl HeldValue {
    pub(super) fn sendable(value: Box<dyn Any + Send>) -> HeldValue {
        HeldValue(Mutex::new(Bound::new(value, None)))
    }

    pub(super) fn local(value: Box<dyn Any>) -> HeldValue {
        HeldValue(Mutex::new(Bound::new(value, Some(thread::current().id()))))
    }

    /// An `Ok` that is sendable, though its type is not for the sake of the error.
    pub(super) fn ok<T: Send + 'static, E: 'static>(value: T) -> HeldValue {
        HeldValue(Mutex::new(Bound::new(Box::new(Ok::<T, E>(value)), None)))
    }

    /// A copy, or else the value itself.
    pub(super) fn give(&self, copy: Copier) -> Result<Box<dyn Any>, Unavailable> {
        struct GivenAway;
        let mut bound = lock(&self.0);
        let value = bound.get().ok_or(Unavailable::OtherThread)?;
        if value.is::<GivenAway>() {
            return Err(Unavailable::GivenAway);
        }
        Ok(copy(value).unwrap_or_else(|| std::mem::replace(&mut *bound.value, Box::new(GivenAway))))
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
