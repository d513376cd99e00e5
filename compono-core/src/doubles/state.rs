//! A double's rules and calls. They are in `Arc`s, so that the user's code runs on them with no lock held.

use std::any::Any;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use super::SourceLine;
use super::closures::StoredClosure;
use super::count::Count;
use super::history::{CallRecord, HistoryBudget};
use super::methods::MethodId;
use super::return_value::ReturnValue;
use super::sequence::SequenceStep;
use crate::context::TestContext;

pub(super) struct DoubleState {
    pub(super) name: DoubleName,
    /// The test that made the double, or that last configured it.
    pub(super) owner: Arc<TestContext>,
    /// Where it was made strict, other than through its test.
    pub(super) strict_at: Option<SourceLine>,
    /// Whether a rule that no call used fails, as after `strict_doubles`.
    pub(super) must_use_rules: bool,
    pub(super) budget: HistoryBudget,
    /// Only those that were called or configured.
    pub(super) methods: Vec<MethodState>,
}

pub(super) enum DoubleName {
    /// A parameter, or the fields that lead to the double.
    Path(String),
    MadeAt(SourceLine),
}

pub(super) struct MethodState {
    pub(super) id: MethodId,
    /// Since the last checkpoint.
    pub(super) call_count: usize,
    pub(super) calls_ever: usize,
    /// How many calls ever got the default answer.
    pub(super) default_calls: usize,
    pub(super) history: Vec<Arc<CallRecord>>,
    /// Oldest first.
    pub(super) rules: Arc<Vec<Arc<CallRule>>>,
    /// Whether any rule [is a limit](CallRule::is_limit).
    pub(super) has_limits: bool,
}

impl DoubleState {
    pub(super) fn method(&mut self, id: MethodId) -> &mut MethodState {
        let mut position = 0;
        while position < self.methods.len() && self.methods[position].id.0 != id.0 {
            position += 1;
        }
        if position == self.methods.len() {
            let (history, rules) = (Vec::new(), Arc::new(Vec::new()));
            let method =
                MethodState { id, call_count: 0, calls_ever: 0, default_calls: 0, history, rules, has_limits: false };
            self.methods.push(method);
        }
        &mut self.methods[position]
    }
}

pub(super) struct CallRule {
    pub(super) method: MethodId,
    pub(super) set_at: SourceLine,
    pub(super) condition: Option<StoredClosure>,
    /// The arguments of `with`, as text.
    pub(super) expected: Option<String>,
    pub(super) count: Option<Count>,
    pub(super) answer: Answer,
    pub(super) step: Option<SequenceStep>,
    /// False if a profile, a fixture or a row set it.
    pub(super) is_set_by_test: bool,
    /// The method's `default_calls` when the rule was set.
    pub(super) default_calls_before: usize,
    /// The calls that matched it, including those whose future is not polled yet.
    pub(super) calls_matched: AtomicUsize,
    pub(super) calls_made: AtomicUsize,
    /// Whether a test's end has checked it.
    pub(super) is_checked: AtomicBool,
}

impl CallRule {
    pub(super) fn max_calls(&self) -> usize {
        if let Some(count) = &self.count { count.max } else { usize::MAX }
    }

    /// Whether it only sets an upper limit, as `with(7).never()` does. A later rule for all calls would let it pass
    /// unseen, so it still counts those. Such a rule does replace a plain `never()`.
    pub(super) fn is_limit(&self) -> bool {
        matches!(self.count, Some(Count { min: 0, max }) if max < usize::MAX && (max > 0 || self.condition.is_some()))
    }
}

impl fmt::Display for CallRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.method.1)?;
        match (&self.expected, &self.condition) {
            (Some(expected), _) => write!(f, " with({expected})")?,
            (None, Some(_)) => write!(f, " when(..)")?,
            (None, None) => {}
        }
        write!(f, " at {}", self.set_at)
    }
}

pub(super) type MakeValue = Box<dyn Fn() -> Box<dyn Any> + Send + Sync>;

pub(super) enum Answer {
    /// What a call with no rule gets.
    Default,
    /// Each value in turn, and then the last one again.
    Values(Vec<ReturnValue>),
    Made(MakeValue),
    Closure(StoredClosure),
    Pending,
    Panic(String),
}
