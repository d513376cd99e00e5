//! A call under way. The generated method asks it, step by step, what to do. No lock is held while a closure runs,
//! so calls may come from many threads and from inside each other.

use std::any::Any;
use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use super::arguments::KeptArgument;
use super::handle::{DoubleCore, Handle, method_name};
use super::return_value::Unavailable;
use super::state::{Answer, CallRecord, CallRule, StoredClosure};
use crate::compose::{Node, Step, failure, sharing};
use crate::context::{TestContext, panics};
use crate::describe::{Name, Type};
use crate::seed::hash;

/// One call of a double's method.
pub struct Call<'a> {
    core: &'a DoubleCore,
    method: usize,
    label: &'static str,
    /// How many calls of this method came before.
    ordinal: usize,
    /// The latest rule whose condition has not failed, and how many rules are older.
    rule: Option<Arc<CallRule>>,
    older_rules: usize,
    is_matched: bool,
    record: Option<Arc<CallRecord>>,
    /// Whether the method should pass its arguments to [`Call::keep`].
    pub keeps: bool,
    is_strict: bool,
    /// False if the thread was already panicking, or this call has reported a failure.
    reports_panic: Cell<bool>,
}

impl Handle {
    /// Counts a call.
    pub fn call(&self, method: usize, label: &'static str) -> Call<'_> {
        // A second panic would abort the process, and the test's own failure would be lost.
        let may_panic = !thread::panicking();
        let mut state = self.0.state();
        state.call_count += 1;
        let keeps = state.call_count <= state.calls_to_keep;
        state.has_dropped_calls |= !keeps;
        let is_strict = state.is_strict && may_panic;
        let own = state.method(method);
        own.call_count += 1;
        Call {
            core: &self.0,
            method,
            label,
            ordinal: own.call_count - 1,
            rule: own.rules.last().cloned(),
            older_rules: own.rules.len().saturating_sub(1),
            is_matched: false,
            record: None,
            keeps,
            is_strict,
            reports_panic: Cell::new(may_panic),
        }
    }

    /// Fails a call of a method that cannot be configured.
    #[track_caller]
    pub fn unsupported<R>(&self, label: &'static str, why: &str) -> R {
        self.0.fail(label, &unsupported_message(label, why))
    }
}

/// Fails a call of a function that has no `self`, and so no double.
#[track_caller]
pub fn without_receiver<R>(label: &'static str) -> R {
    let message = unsupported_message(label, "it takes no `self`");
    TestContext::current().record_failure(&message);
    panic!("{message}")
}

fn unsupported_message(label: &str, why: &str) -> String {
    format!(
        "{label} was called, but a double cannot answer it: {why}. Give it a default body, or write a fake by hand."
    )
}

#[allow(missing_docs)]
impl Call<'_> {
    pub fn keep<const N: usize>(&mut self, arguments: [KeptArgument; N]) {
        let record = Arc::new(CallRecord { label: self.label, arguments: arguments.into() });
        self.core.state().history.push(self.record.insert(record).clone());
    }

    /// The condition to evaluate next, if there is one. Its result goes to [`decide`](Self::decide).
    pub fn condition(&self) -> Option<&StoredClosure> {
        match &self.rule {
            Some(rule) if !self.is_matched => rule.condition.as_ref(),
            _ => None,
        }
    }

    pub fn decide(&mut self, holds: bool) {
        self.is_matched = holds;
        if !holds {
            let previous = self.older_rules.checked_sub(1);
            self.rule = previous.map(|index| self.core.state().method(self.method).rules[index].clone());
            self.older_rules = previous.unwrap_or(0);
            if self.is_left_to_default() {
                self.core.test.add_note(&|| format!("Note: {} matched no rule's `when`.", self.describe()));
            }
        }
    }

    pub fn closure(&self) -> Option<&StoredClosure> {
        if let Answer::Closure(closure) = &self.rule.as_ref()?.answer { Some(closure) } else { None }
    }

    /// Whether the call gets the default answer: the trait's own body, or a neutral or composed value.
    pub fn is_left_to_default(&self) -> bool {
        matches!(self, Call { rule: None, is_strict: false, .. })
    }

    /// The rule's value, or else the neutral one.
    #[track_caller]
    pub fn value<R: 'static>(&self, neutral: Option<fn() -> R>) -> R {
        match neutral {
            Some(neutral) if self.is_left_to_default() => neutral(),
            _ => *self.value_of_rule().downcast().expect("a value is stored under its method's return type"),
        }
    }

    /// The rule's value, or else the neutral one, or else a composed one.
    #[track_caller]
    pub fn value_or_composed<R: 'static>(&self, neutral: Option<fn() -> R>, ty: &'static Type) -> R {
        if !self.is_left_to_default() || neutral.is_some() {
            return self.value(neutral);
        }
        let mut value = None;
        self.compose(ty, &mut |node| value = Some(node.value()));
        value.expect("it was composed")
    }

    #[track_caller]
    fn compose(&self, ty: &'static Type, resolve: &mut dyn FnMut(&mut Node<'_>)) {
        let (shared, key) = self.core.composer_state();
        let c = sharing::composer_for_answer(shared, key.child(hash::text(self.label)).nth(self.ordinal as u64));
        let (root, name) = (c.node(), Name::new(method_name(self.label)));
        if let Err(error) =
            failure::attempt(&root, &mut || resolve(&mut root.parameter(ty, &name, Step::Parameter, None)))
        {
            self.core.test.failed_to_answer.store(true, Relaxed);
            self.fail_without_rule(&format!(
                "it has no rule, and its answer cannot be composed.\n\n{}\n",
                error.cause()
            ));
        }
    }

    #[track_caller]
    fn value_of_rule(&self) -> Box<dyn Any> {
        match self.rule.as_ref().map(|rule| &rule.answer) {
            Some(Answer::Values { values, .. }) if values.is_empty() => {
                self.fail("its rule's sequence is empty. Give `returns_in_order` a value.")
            }
            Some(Answer::Values { values, given, clone }) => {
                match values[given.fetch_add(1, Relaxed).min(values.len() - 1)].get(*clone) {
                    Ok(value) => value,
                    Err(why) => self.fail_unavailable(why),
                }
            }
            _ if self.is_strict => self.fail_without_rule("the double is strict, and no rule matches."),
            _ => self.fail_without_rule("it has no rule, and its return type has no neutral value."),
        }
    }

    #[track_caller]
    fn fail_unavailable(&self, why: Unavailable) -> ! {
        let method = method_name(self.label);
        match why {
            Unavailable::AlreadyTaken => self.fail(&format!(
                "its rule's value cannot be cloned, and an earlier call took it. \
                 Make one for each call:\n    double.on().{method}().answers(|..| ..)"
            )),
            Unavailable::OtherThread => self.fail(&format!(
                "its rule's value is not `Send`, and was set on another thread. \
                 Make it where it is needed:\n    double.on().{method}().answers(|..| ..)"
            )),
        }
    }

    fn describe(&self) -> String {
        self.record.as_ref().map_or_else(|| format!("{}(..)", self.label), ToString::to_string)
    }

    #[track_caller]
    fn fail_without_rule(&self, why: &str) -> ! {
        self.fail(&format!("{why}\nAdd a rule:\n    double.on().{}().returns(..)", method_name(self.label)))
    }

    #[cold]
    fn record_panic(&self) {
        let cause = panics::last_message().map(|message| format!(": {message}")).unwrap_or_default();
        let calls = self.core.describe_calls(self.label);
        self.core.test.record_failure(&format!("{} panicked in its rule{cause}\n{calls}", self.describe()));
    }

    #[track_caller]
    fn fail(&self, why: &str) -> ! {
        self.reports_panic.set(false);
        self.core.fail(self.label, &format!("{} failed: {why}", self.describe()))
    }
}

impl Drop for Call<'_> {
    fn drop(&mut self) {
        if thread::panicking() && self.reports_panic.get() {
            self.record_panic();
        }
    }
}
