//! Methods that return `&mut T`.
//!
//! The value moves into the handle that is called, and the result borrows from there. So it keeps what the caller
//! writes, and two clones of a double can never lend it at once. It moves back when that handle is dropped.

use std::any::Any;
use std::sync::{Arc, Mutex, PoisonError};

use super::call::Call;
use super::handle::Handle;
use super::return_value::{ReturnValue, TakenValue};
use super::state::{Answer, CallRule};
use super::thread_bound::ThreadBound;
use crate::describe::Probe;

/// A handle's list of [`Loan`]s, erased as its core is.
#[derive(Default)]
pub(super) struct Loans(Option<Box<dyn Any + Send + Sync>>);

struct Loan {
    method: u64,
    source: LoanSource,
    /// Never locked. The `Mutex` only makes it `Sync`.
    value: Mutex<Option<TakenValue>>,
}

enum LoanSource {
    /// The value at this address, of this rule.
    Rule(Arc<CallRule>, usize),
    DefaultAnswer,
    /// Made for one call.
    Temporary,
}

#[inline]
fn address(value: &ReturnValue) -> usize {
    std::ptr::from_ref(value).addr()
}

impl Loan {
    #[inline]
    fn value(&mut self) -> Option<&mut dyn Any> {
        match self.value.get_mut().unwrap_or_else(PoisonError::into_inner).as_mut()? {
            TakenValue::Sendable(value) => Some(&mut **value),
            TakenValue::Local(value) => Some(&mut **value.get_mut()?),
        }
    }
}

impl Drop for Loan {
    #[inline]
    fn drop(&mut self) {
        let value = self.value.get_mut().unwrap_or_else(PoisonError::into_inner).take();
        if let (LoanSource::Rule(rule, lent), Some(value)) = (&self.source, value)
            && let Answer::Values(values) = &rule.answer
            && let Some(home) = values.iter().find(|stored| address(stored) == *lent)
        {
            home.give_back(value);
        }
    }
}

impl Handle {
    #[inline]
    fn loans(&mut self) -> &mut Vec<Loan> {
        let loans = self.loans.0.get_or_insert_with(|| Box::new(Vec::<Loan>::new()));
        loans.downcast_mut().expect("it holds loans")
    }

    /// Finds the value for this call, and returns whether there is one. If not, [`lend`](Self::lend) must follow.
    #[inline]
    pub fn find_loan(&mut self, call: &Call) -> bool {
        let (call, loans) = (call.get(), self.loans());
        loans.retain(|loan| !matches!(loan.source, LoanSource::Temporary));
        let (method, stored) = (call.method.0, call.stored_value());
        let held = loans.iter_mut().position(|loan| match loan.source {
            LoanSource::Rule(_, lent) => stored.map(address) == Some(lent) && loan.value().is_some(),
            _ => loan.method == method && matches!(call.answer(), Answer::Default) && loan.value().is_some(),
        });
        let loan = match (held, &call.rule, stored.filter(|_| held.is_none()).and_then(ReturnValue::lend)) {
            (Some(position), ..) => loans.remove(position),
            (None, Some(rule), Some(Ok(value))) => {
                let source = LoanSource::Rule(rule.clone(), stored.map_or(0, address));
                Loan { method, source, value: Mutex::new(Some(value)) }
            }
            // Asking for the value again gives the failure.
            _ => return false,
        };
        loans.push(loan);
        true
    }

    /// Holds a value that was made for this call.
    #[inline]
    pub fn lend(&mut self, call: &Call, value: Box<dyn Any>, as_sendable: AsSendable) {
        let value = match as_sendable {
            Some(as_sendable) => TakenValue::Sendable(as_sendable(value)),
            None => TakenValue::Local(ThreadBound::new(value)),
        };
        let source =
            if let Answer::Default = call.get().answer() { LoanSource::DefaultAnswer } else { LoanSource::Temporary };
        self.loans().push(Loan { method: call.get().method.0, source, value: Mutex::new(Some(value)) });
    }

    /// The value that was found or held last.
    pub fn lent<R: 'static>(&mut self) -> &mut R {
        self.last_loan().downcast_mut().expect("a value is stored under its method's return type")
    }

    #[inline]
    fn last_loan(&mut self) -> &mut dyn Any {
        self.loans().last_mut().and_then(Loan::value).expect("a value was found or held")
    }
}

/// Restores `Send` to a boxed value that has it.
pub type AsSendable = Option<fn(Box<dyn Any>) -> Box<dyn Any + Send>>;

impl<T: Send + 'static> Probe<T> {
    /// How to store a `T` for any thread.
    pub const AS_SENDABLE: AsSendable = Some(|value| value.downcast::<T>().expect("it is a `T`"));
}

/// What [`Probe`] answers for a type that is not `Send`.
#[allow(missing_docs)]
pub trait NotSendValue {
    const AS_SENDABLE: AsSendable = None;
}

impl<T> NotSendValue for Probe<T> {}
