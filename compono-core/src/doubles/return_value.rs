//! A value that a rule returns. A double is `Send + Sync` whatever these are.

use std::any::Any;
use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::exclusive::Exclusive;
use super::thread_bound::ThreadBound;

/// Makes a call's value from the stored one, if that particular value can be cloned.
pub(super) type CloneValue = fn(&dyn Any) -> Option<Box<dyn Any>>;

pub(super) struct ReturnValue {
    stored: StoredValue,
    clone: CloneValue,
    is_lent: AtomicBool,
}

/// `None` once a call has taken it.
enum StoredValue {
    Shared(Box<dyn Any + Send + Sync>),
    /// In a lock, because it is not `Sync`.
    Sendable(Exclusive<Option<Box<dyn Any + Send>>>),
    Local(ThreadBound<RefCell<Option<Box<dyn Any>>>>),
}

/// A value that was taken out of its rule.
pub(super) enum TakenValue {
    Sendable(Box<dyn Any + Send>),
    Local(ThreadBound<Box<dyn Any>>),
}

#[derive(Clone, Copy)]
pub(super) enum Unavailable {
    OtherThread,
    AlreadyTaken,
    BeingCloned,
    Lent,
}

impl ReturnValue {
    fn new(stored: StoredValue, clone: CloneValue) -> ReturnValue {
        ReturnValue { stored, clone, is_lent: AtomicBool::new(false) }
    }

    pub(super) fn shared(value: Box<dyn Any + Send + Sync>, clone: CloneValue) -> ReturnValue {
        ReturnValue::new(StoredValue::Shared(value), clone)
    }

    #[inline]
    pub(super) fn sendable(value: Box<dyn Any + Send>, clone: CloneValue) -> ReturnValue {
        ReturnValue::new(StoredValue::Sendable(Exclusive::new(Some(value))), clone)
    }

    #[inline]
    pub(super) fn local(value: Box<dyn Any>, clone: CloneValue) -> ReturnValue {
        ReturnValue::new(StoredValue::Local(ThreadBound::new(RefCell::new(Some(value)))), clone)
    }

    /// A clone, or else the value itself.
    pub(super) fn get(&self) -> Result<Box<dyn Any>, Unavailable> {
        let cloned = match &self.stored {
            StoredValue::Shared(value) => (self.clone)(&**value),
            StoredValue::Sendable(value) => {
                value.with(|value| (self.clone)(&**value.as_ref()?)).ok_or(Unavailable::BeingCloned)?
            }
            StoredValue::Local(value) if value.is_on_own_thread() => value.borrow().as_deref().and_then(self.clone),
            StoredValue::Local(_) => None,
        };
        match cloned {
            Some(value) => Ok(value),
            None => match self.take()? {
                TakenValue::Sendable(value) => Ok(value),
                TakenValue::Local(value) => Ok(value.into_inner()),
            },
        }
    }

    fn take(&self) -> Result<TakenValue, Unavailable> {
        let taken = match &self.stored {
            StoredValue::Shared(_) => None,
            StoredValue::Sendable(value) => value.with(Option::take).flatten().map(TakenValue::Sendable),
            StoredValue::Local(value) if value.is_on_own_thread() => {
                value.take().map(ThreadBound::new).map(TakenValue::Local)
            }
            StoredValue::Local(_) => return Err(Unavailable::OtherThread),
        };
        taken.ok_or(if self.is_lent.load(Relaxed) { Unavailable::Lent } else { Unavailable::AlreadyTaken })
    }

    /// Takes the value until it is [given back](Self::give_back). `None` if every call gets a clone of it.
    #[inline]
    pub(super) fn lend(&self) -> Option<Result<TakenValue, Unavailable>> {
        let taken = (!matches!(self.stored, StoredValue::Shared(_))).then(|| self.take());
        self.is_lent.store(true, Relaxed);
        taken
    }

    #[inline]
    pub(super) fn give_back(&self, value: TakenValue) {
        match (&self.stored, value) {
            (StoredValue::Sendable(slot), TakenValue::Sendable(value)) => _ = slot.with(|slot| *slot = Some(value)),
            (StoredValue::Local(slot), TakenValue::Local(value)) if value.is_on_own_thread() => {
                slot.replace(Some(value.into_inner()));
            }
            _ => {}
        }
    }
}
