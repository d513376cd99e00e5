//! A double's rules and call history. They are in `Arc`s, so that the user's code runs on them with no lock held.

use std::any::Any;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use super::arguments::KeptArgument;
use super::return_value::{CloneValue, ReturnValue};

/// For how many calls a double keeps the arguments by default. It counts them all.
const KEPT_CALLS: usize = 100_000;

pub(super) struct DoubleState {
    pub(super) is_strict: bool,
    pub(super) calls_to_keep: usize,
    pub(super) call_count: usize,
    pub(super) has_dropped_calls: bool,
    pub(super) history: Vec<Arc<CallRecord>>,
    methods: Vec<MethodState>,
}

#[derive(Default)]
pub(super) struct MethodState {
    pub(super) call_count: usize,
    /// Oldest first.
    pub(super) rules: Vec<Arc<CallRule>>,
}

impl DoubleState {
    pub(super) const NEW: DoubleState = DoubleState {
        is_strict: false,
        calls_to_keep: KEPT_CALLS,
        call_count: 0,
        has_dropped_calls: false,
        history: Vec::new(),
        methods: Vec::new(),
    };

    pub(super) fn method(&mut self, number: usize) -> &mut MethodState {
        while self.methods.len() <= number {
            self.methods.push(MethodState::default());
        }
        &mut self.methods[number]
    }
}

pub(super) struct CallRule {
    pub(super) condition: Option<StoredClosure>,
    pub(super) answer: Answer,
}

pub(super) enum Answer {
    /// Each value in turn, and then the last one again.
    Values {
        values: Vec<ReturnValue>,
        given: AtomicUsize,
        clone: CloneValue,
    },
    Closure(StoredClosure),
}

/// A `Box<dyn Fn(..)>` of a method's signature.
pub struct StoredClosure(pub(super) Box<dyn Any + Send + Sync>);

impl StoredClosure {
    /// The box, which must be an `F`.
    pub fn get<F: 'static>(&self) -> &F {
        self.0.downcast_ref().expect("a closure is stored under its method's signature")
    }
}

/// A call that was made.
pub(super) struct CallRecord {
    pub(super) label: &'static str,
    pub(super) arguments: Vec<KeptArgument>,
}

impl fmt::Display for CallRecord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let arguments: Vec<String> = self.arguments.iter().map(KeptArgument::text).collect();
        write!(f, "{}({})", self.label, arguments.join(", "))
    }
}
