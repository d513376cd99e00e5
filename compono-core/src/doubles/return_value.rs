//! A value that a rule returns. A double is `Send + Sync` whatever these are.

use std::any::Any;
use std::sync::Mutex;

use super::thread_bound::ThreadBound;
use crate::support::lock;

/// Clones a value, if that particular value can be cloned.
pub(super) type CloneValue = fn(&dyn Any) -> Option<Box<dyn Any>>;

/// In a lock, because the value need not be `Sync`. `None` once a call has taken it.
pub(super) struct ReturnValue(Mutex<Option<StoredValue>>);

enum StoredValue {
    Sendable(Box<dyn Any + Send>),
    /// An `Ok` whose error type is not `Send`, stored without its `Result`, and the function that restores that.
    SendableOk(Box<dyn Any + Send>, CloneValue),
    Local(ThreadBound<Box<dyn Any>>),
}

pub(super) enum Unavailable {
    OtherThread,
    AlreadyTaken,
}

impl ReturnValue {
    pub(super) fn sendable(value: Box<dyn Any + Send>) -> ReturnValue {
        ReturnValue(Mutex::new(Some(StoredValue::Sendable(value))))
    }

    pub(super) fn local(value: Box<dyn Any>) -> ReturnValue {
        ReturnValue(Mutex::new(Some(StoredValue::Local(ThreadBound::new(value)))))
    }

    pub(super) fn ok<T: Clone + Send + 'static, E: 'static>(value: T) -> ReturnValue {
        let clone: CloneValue = |value| Some(Box::new(Ok::<T, E>(value.downcast_ref::<T>()?.clone())));
        ReturnValue(Mutex::new(Some(StoredValue::SendableOk(Box::new(value), clone))))
    }

    /// A clone, or else the value itself.
    pub(super) fn get(&self, clone: CloneValue) -> Result<Box<dyn Any>, Unavailable> {
        let stored = &mut *lock(&self.0);
        let cloned = match &*stored {
            Some(StoredValue::Sendable(value)) => clone(&**value),
            Some(StoredValue::SendableOk(value, clone)) => clone(&**value),
            Some(StoredValue::Local(value)) if value.is_on_own_thread() => clone(&***value),
            Some(StoredValue::Local(_)) => return Err(Unavailable::OtherThread),
            None => None,
        };
        match cloned {
            Some(value) => Ok(value),
            None => match stored.take() {
                Some(StoredValue::Sendable(value)) => Ok(value),
                Some(StoredValue::Local(value)) => Ok(value.into_inner()),
                _ => Err(Unavailable::AlreadyTaken),
            },
        }
    }
}
