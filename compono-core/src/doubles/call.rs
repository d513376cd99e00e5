//! A call under way: which rule takes it, and whether it is allowed. The generated method asks, step by step, what to
//! do. No lock is held while the user's code runs, so calls may come from many threads and from inside each other.

use std::any::Any;
use std::fmt::Write;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::thread;

use super::SourceLine;
use super::futures::AwaitedAnswer;
use super::handle::{self, DoubleCore, Handle};
use super::history::{CallRecord, HistoryBudget, KeptArgument, LISTED_CALLS, describe_call};
use super::methods::MethodId;
use super::state::{Answer, CallRule};
use crate::context::{TestContext, panics};
use crate::support::{exit, text};

/// How long a call may be as text, and still open a report.
const HEADLINE_BYTES: usize = 120;

/// One call of a double's method. It holds a `CallState`, erased to keep its debug information out of users' modules.
pub struct Call(Box<dyn Any + Send + Sync>);

pub(super) struct CallState {
    pub(super) core: Arc<DoubleCore>,
    pub(super) method: MethodId,
    /// `None` if the history has no room for this call.
    pub(super) budget: Option<HistoryBudget>,
    pub(super) kept_bytes: usize,
    /// They move into `record` when the call begins.
    pub(super) arguments: Vec<KeptArgument>,
    record: Option<Arc<CallRecord>>,
    rules: Arc<Vec<Arc<CallRule>>>,
    /// How many of `rules`, from the oldest, are yet to be considered.
    rules_left: usize,
    has_limits: bool,
    pub(super) rule: Option<Arc<CallRule>>,
    is_within_count: bool,
    /// Whether it got its step of a sequence after the method's earlier steps were taken. Such calls may be concurrent,
    /// and begin in any order.
    was_next: bool,
    /// Older rules that count this call too.
    limits: Vec<Arc<CallRule>>,
    /// How many calls of the method, and of its rule, came before. `None` until the call begins.
    pub(super) ordinals: Option<(usize, usize)>,
    pub(super) awaited: Mutex<AwaitedAnswer>,
    /// Whether a panic that drops this call came from inside it.
    pub(super) is_running: AtomicBool,
}

impl Handle {
    /// Starts a call, which counts only once it [begins](Call::begin).
    pub fn call(&self, method: MethodId) -> Call {
        let core = self.core();
        let mut state = core.state();
        let budget = if state.budget.has_room() { Some(state.budget) } else { None };
        let own = state.method(method);
        let (rules, has_limits) = (own.rules.clone(), own.has_limits);
        drop(state);
        let mut call = CallState {
            core,
            method,
            budget,
            kept_bytes: size_of::<CallRecord>(),
            arguments: Vec::new(),
            record: None,
            rules_left: rules.len(),
            rules,
            has_limits,
            rule: None,
            is_within_count: false,
            was_next: false,
            limits: Vec::new(),
            ordinals: None,
            awaited: Mutex::new(AwaitedAnswer::None),
            is_running: AtomicBool::new(!thread::panicking()),
        };
        call.advance();
        Call(Box::new(call))
    }

    /// Fails a call of a method that cannot be configured.
    #[track_caller]
    pub fn unsupported<R>(&self, method: MethodId, why: &str) -> R {
        self.core().fail(method, &unsupported_message(method.1, why));
        end_process(method.1)
    }
}

/// Fails a call of a function that has no `self`, and so no double.
#[track_caller]
pub fn without_receiver<R>(label: &'static str) -> R {
    handle::fail(&TestContext::current(), unsupported_message(label, "it takes no `self`"));
    end_process(label)
}

fn unsupported_message(label: &str, why: &str) -> String {
    format!(
        "{label} was called, but a double cannot answer it: {why}. Give it a default body, or write a fake by hand."
    )
}

/// For a call that can neither return nor panic. Unlike an abort, this shows why, and tears fixtures down.
pub(super) fn end_process(label: &str) -> ! {
    let cause = panics::last_message().map(|message| format!("\nThat panic was: {message}")).unwrap_or_default();
    let test = TestContext::current();
    text::write_uncaptured(&format!(
        "compono: FAILED {}\n{label} was called while a panic unwound, and has no value to return. Give it a rule.{cause}",
        test.name().unwrap_or("a thread")
    ));
    exit::fail_process()
}

#[allow(missing_docs)]
impl Call {
    pub(super) fn state(&mut self) -> &mut CallState {
        self.0.downcast_mut().expect("it holds a `CallState`")
    }

    pub(super) fn get(&self) -> &CallState {
        self.0.downcast_ref().expect("it holds a `CallState`")
    }

    /// The condition to evaluate next, or `()` if there is none. Its result goes to [`decide`](Self::decide).
    pub fn condition(&self) -> &dyn Any {
        let call = self.get();
        match call.rules_left {
            0 => &(),
            left => &*call.rules[left - 1].condition.as_ref().expect("selection stops only at a condition").0,
        }
    }

    /// Runs the user's condition. One that panics while the thread already unwinds does not hold.
    pub fn holds(&self, condition: &dyn Fn() -> bool) -> bool {
        let mut holds = false;
        self.get().guard(&mut || holds = condition());
        holds
    }

    pub fn decide(&mut self, holds: bool) {
        let call = self.state();
        call.consider(holds);
        call.advance();
    }

    /// Counts the call, and fails it if it is not allowed.
    #[track_caller]
    pub fn begin(&mut self) {
        self.state().begin();
    }

    /// Whether the call goes to the trait's default body. If so, a panic there is not the double's.
    pub fn runs_default_body(&self) -> bool {
        let call = self.get();
        let runs = matches!(call.answer(), Answer::Default);
        call.is_running.fetch_and(!runs, Relaxed);
        runs
    }
}

impl CallState {
    /// Considers rules, latest first, until the search ends or one has a condition to evaluate.
    fn advance(&mut self) {
        while self.rules_left > 0 {
            let next = &*self.rules[self.rules_left - 1];
            let is_candidate = match &self.rule {
                None => true,
                // A rule that is used up leaves the call to an older one that still expects calls.
                Some(rule) if !self.is_within_count && rule.max_calls() > 0 => {
                    next.count.is_some_and(|count| !count.is_any() && next.calls_matched.load(Relaxed) < count.max)
                }
                Some(rule) if self.has_limits && self.is_within_count && rule.condition.is_none() => {
                    next.is_limit() && (next.condition.is_some() || rule.count.is_none())
                }
                Some(_) => return self.rules_left = 0,
            };
            if is_candidate && next.condition.is_some() {
                return;
            }
            self.consider(is_candidate);
        }
    }

    fn consider(&mut self, matches: bool) {
        self.rules_left -= 1;
        if !matches {
            return;
        }
        let rule = self.rules[self.rules_left].clone();
        if self.is_within_count {
            return self.limits.push(rule);
        }
        self.is_within_count = rule.calls_matched.fetch_add(1, Relaxed) < rule.max_calls();
        self.was_next = self.is_within_count && rule.step.as_ref().is_some_and(|step| step.is_next_of(&self.rules));
        if let Some(used_up) = self.rule.replace(rule) {
            used_up.calls_matched.fetch_sub(1, Relaxed);
        }
    }

    #[track_caller]
    fn begin(&mut self) {
        assert!(self.rules_left == 0, "a condition is stored under its method's signature");
        self.is_running.store(!thread::panicking(), Relaxed);
        let (test, mut state) = (self.rule.is_none().then(|| self.core.test()), self.core.state());
        if self.budget.is_some() && state.budget.has_room() {
            state.budget.spend(self.kept_bytes);
            self.record = Some(Arc::new(CallRecord::new(self.method, std::mem::take(&mut self.arguments))));
        }
        let strict_at = test.as_ref().and_then(|test| state.strict_at.or(test.strict_at.get().copied()));
        let gets_default = strict_at.is_none() && matches!(self.answer(), Answer::Default);
        let method = state.method(self.method);
        if let Some(record) = &self.record {
            method.history.push(record.clone());
        }
        let ordinal = method.calls_ever;
        (method.call_count, method.calls_ever) = (method.call_count + 1, ordinal + 1);
        method.default_calls += gets_default as usize;
        drop(state);
        self.ordinals = Some((ordinal, 0));
        if self.has_limits {
            self.limits.iter().for_each(|limit| _ = self.count_in(limit));
        }
        if let Some(rule) = &self.rule {
            self.ordinals = Some((ordinal, self.count_in(rule)));
        } else if let Some(test) = test {
            self.begin_without_rule(&test, strict_at);
        }
    }

    /// Returns how many calls the rule had before.
    #[track_caller]
    fn count_in(&self, rule: &CallRule) -> usize {
        let before = rule.calls_made.fetch_add(1, Relaxed);
        let under_way = if self.was_next { &self.rules[..] } else { &[] };
        if let Some(count) = &rule.count
            && before >= count.max
        {
            self.fail(&format!("the rule {rule} expected {count}, but got {}.", before + 1));
        } else if let Some(due) = rule.step.as_ref().and_then(|step| step.count_call(under_way)) {
            self.fail(&format!("it came too early for the rule {rule}. Next in the sequence is {due}."));
        }
        before
    }

    #[track_caller]
    fn begin_without_rule(&self, test: &TestContext, strict_at: Option<SourceLine>) {
        let Some(line) = strict_at else {
            return test.record_default_call(&|| format!("{} on {}", self.describe(), self.core.name()));
        };
        let mut why = format!("no rule matches, and the double was made strict at {line}.");
        for rule in self.rules.iter().rev().take(LISTED_CALLS) {
            let _ = write!(why, "\nThere is the rule {rule}.");
        }
        self.fail(&format!("{why}\nAdd a rule:\n    double.on().{}().returns(..)", self.method.name()));
    }

    fn describe(&self) -> String {
        match (&self.record, self.budget) {
            (Some(record), _) => record.to_string(),
            (None, Some(_)) => describe_call(self.method, &self.arguments),
            (None, None) => format!("{}(..)", self.method.1),
        }
    }

    /// Records the failure and panics, unless the thread is already unwinding.
    #[track_caller]
    pub(super) fn fail(&self, why: &str) {
        self.is_running.store(false, Relaxed);
        self.core.fail(self.method, &self.headed(&format!("failed: {why}")));
    }

    /// The call, its double, and what happened. Long arguments come last, or they would bury that.
    fn headed(&self, what: &str) -> String {
        let (call, name) = (self.describe(), self.core.name());
        match call.len() > HEADLINE_BYTES {
            true => format!("{}(..) on {name} {what}\nThe call was:\n    {call}", self.method.1),
            false => format!("{call} on {name} {what}"),
        }
    }

    /// Records a panic of the user's code inside this call. `unwinds` says whether it goes on to the caller.
    pub(super) fn record_panic(&self, message: String, unwinds: bool) {
        self.is_running.store(false, Relaxed);
        if panics::account_for(&message) {
            let evaluated = self.rules_left.checked_sub(1).map(|position| &self.rules[position]);
            let rule = evaluated.or(self.rule.as_ref()).map(|rule| format!(" in its rule at {}", rule.set_at));
            let headed = self.headed(&format!("panicked{}: {message}", rule.unwrap_or_default()));
            let report = format!("{headed}\n{}", self.core.describe_calls(self.method));
            self.core.test().record_failure(report, unwinds.then_some(message));
        }
    }
}

impl Drop for CallState {
    fn drop(&mut self) {
        if let (None, Some(rule)) = (self.ordinals, &self.rule) {
            rule.calls_matched.fetch_sub(1, Relaxed);
        }
        if thread::panicking() && *self.is_running.get_mut() {
            self.record_panic(panics::last_message().unwrap_or_default(), true);
        }
    }
}
