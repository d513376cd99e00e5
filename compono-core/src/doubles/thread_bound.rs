//! A value that may move between threads, but is usable only on one.

use std::fmt;
use std::ops::Deref;

use send_wrapper::SendWrapper;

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
pub struct ThreadBound<T>(Option<SendWrapper<T>>);

impl<T: 'static> ThreadBound<T> {
    /// Binds `value` to the current thread. If this is dropped on another, the value is leaked.
    pub fn new(value: T) -> ThreadBound<T> {
        ThreadBound(Some(SendWrapper::new(value)))
    }

    /// `None` on another thread.
    pub(super) fn get_mut(&mut self) -> Option<&mut T> {
        self.0.as_mut().filter(|value| value.valid()).map(|value| &mut **value)
    }

    pub(super) fn into_inner(mut self) -> T {
        self.0.take().expect("it is taken only here").take()
    }
}

impl<T> ThreadBound<T> {
    pub(super) fn is_on_own_thread(&self) -> bool {
        self.0.as_ref().is_some_and(SendWrapper::valid)
    }
}

impl<T: 'static> Deref for ThreadBound<T> {
    type Target = T;

    #[track_caller]
    fn deref(&self) -> &T {
        let value = self.0.as_ref().filter(|value| value.valid());
        value.expect("a `ThreadBound` value was used on another thread than the one that made it")
    }
}

impl<T> Drop for ThreadBound<T> {
    fn drop(&mut self) {
        if !self.is_on_own_thread() {
            std::mem::forget(self.0.take());
        }
    }
}

impl<T> fmt::Debug for ThreadBound<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ThreadBound").finish_non_exhaustive()
    }
}
