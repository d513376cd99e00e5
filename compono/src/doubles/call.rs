//! A call under way. The generated method asks it, step by step, what to do, and holds no lock meanwhile,
//! so calls may come from many threads and from inside each other.

use std::any::Any;
use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use super::arguments::Argument;
use super::handle::{Action, Answer, Core, Handle, Record, method_name};
use super::held::Unavailable;
use crate::Composer;
use crate::engine::describe::Type;
use crate::engine::erased::{unbox, view};
use crate::engine::frame::Step;
use crate::engine::panics;
use crate::engine::seed::hash;
use crate::engine::state::State;

/// One call of a double's method.
pub struct Call<'a> {
    core: &'a Core,
    label: &'static str,
    /// How many calls of this method came before.
    ordinal: usize,
    /// The latest rule that has not been ruled out.
    rule: Option<Arc<Answer>>,
    accepted: bool,
    record: Option<Arc<Record>>,
    /// Whether the method should pass its arguments to [`Call::keep`].
    pub keeps: bool,
    strict: bool,
    /// Whether a panic that unwinds through this call is news.
    watching: Cell<bool>,
}

impl Handle {
    /// Counts a call.
    pub fn call(&self, label: &'static str) -> Call<'_> {
        let mut book = self.0.book();
        let keeps = book.calls < book.keep;
        book.calls += 1;
        // A second panic would abort the process, and take the test's own failure with it.
        let watching = !thread::panicking();
        let strict = book.strict && watching;
        let method = book.method(label);
        method.calls += 1;
        let (ordinal, rule) = (method.calls - 1, method.latest.clone());
        Call {
            core: &self.0,
            label,
            ordinal,
            rule,
            accepted: false,
            record: None,
            keeps,
            strict,
            watching: Cell::new(watching),
        }
    }

    /// Fails a call of a method that cannot be configured.
    pub fn unsupported<R>(&self, label: &'static str, why: &str) -> R {
        self.0.fail(label, &unsupported_message(label, why))
    }
}

/// Fails a call of a function that has no `self`, and so no double.
pub fn without_receiver<R>(label: &'static str) -> R {
    let message = unsupported_message(label, "it takes no `self`");
    crate::engine::test_info::TestInfo::current().note_fault(&message);
    panic!("{message}")
}

fn unsupported_message(label: &str, why: &str) -> String {
    format!(
        "{label} was called, but a double cannot answer it: {why}. Give it a default body, or write a fake by hand."
    )
}

#[allow(missing_docs)]
impl Call<'_> {
    pub fn keep(&mut self, arguments: &mut [Option<Argument>]) {
        let mut kept = Vec::with_capacity(arguments.len());
        for argument in arguments {
            if let Some(argument) = argument.take() {
                kept.push(argument);
            }
        }
        let record = Arc::new(Record { label: self.label, arguments: kept });
        self.core.book().history.push(record.clone());
        self.record = Some(record);
    }

    /// Whether a rule's condition is to be checked, and [`decide`](Self::decide) told the result.
    pub fn is_undecided(&self) -> bool {
        !self.accepted && matches!(&self.rule, Some(rule) if rule.condition.is_some())
    }

    pub fn condition<F: ?Sized + 'static>(&self) -> &F {
        view::<Box<F>>(self.erased_condition())
    }

    fn erased_condition(&self) -> &dyn Any {
        self.rule.as_ref().and_then(|rule| rule.condition.as_deref()).expect("the call is undecided")
    }

    pub fn decide(&mut self, holds: bool) {
        self.accepted = holds;
        if !holds {
            self.rule = self.rule.as_ref().and_then(|rule| rule.earlier.clone());
        }
    }

    pub fn has_closure(&self) -> bool {
        matches!(self.rule.as_deref(), Some(Answer { action: Action::Closure(_), .. }))
    }

    pub fn closure<F: ?Sized + 'static>(&self) -> &F {
        view::<Box<F>>(self.erased_closure())
    }

    fn erased_closure(&self) -> &dyn Any {
        match self.rule.as_deref() {
            Some(Answer { action: Action::Closure(closure), .. }) => &**closure,
            _ => unreachable!("the call has a closure"),
        }
    }

    /// Whether the trait's own default body is to run.
    pub fn is_left_to_default(&self) -> bool {
        self.rule.is_none() && !self.strict
    }

    /// The rule's value, or else the neutral one.
    pub fn value<R: 'static>(&self, neutral: Option<fn() -> R>) -> R {
        match (self.ruled_value(), neutral) {
            (Some(value), _) => unbox(value),
            (None, Some(neutral)) => neutral(),
            (None, None) => self.fail_without_rule("it has no rule, and its return type has no neutral value."),
        }
    }

    /// The rule's value, or else the neutral one, or else a composed one.
    pub fn value_or_composed<R: 'static>(&self, neutral: Option<fn() -> R>, ty: &'static Type) -> R {
        if self.rule.is_some() || self.strict || neutral.is_some() {
            return self.value(neutral);
        }
        let mut value = None;
        self.compose(&mut |c| value = Some(c.named(method_name(self.label), ty, Step::Parameter, None)));
        value.expect("it was composed")
    }

    fn compose(&self, make: &mut dyn FnMut(&Composer)) {
        let key = hash::nth(hash::child(self.core.key, hash::text(self.label)), self.ordinal as u64);
        let c = Composer::root(State::keyed(self.core.origin(), key));
        if let Err(error) = c.attempt(&mut || make(&c)) {
            self.fail_without_rule(&format!(
                "it has no rule, and its answer cannot be composed.\n\n{}\n",
                error.cause()
            ));
        }
    }

    fn ruled_value(&self) -> Option<Box<dyn Any>> {
        let Some(Answer { action: Action::Values { values, given, copy }, .. }) = self.rule.as_deref() else {
            if self.strict {
                self.fail_without_rule("the double is strict, and no rule matches.");
            }
            return None;
        };
        let method = method_name(self.label);
        let Some(last) = values.len().checked_sub(1) else {
            self.fail("its rule's sequence is empty. Give `returns_in_order` a value.");
        };
        match values[given.fetch_add(1, Relaxed).min(last)].give(*copy) {
            Ok(value) => Some(value),
            Err(Unavailable::GivenAway) => self.fail(&format!(
                "its rule's value cannot be cloned, and an earlier call took it. \
                 Make one for each call:\n    double.on().{method}().answers(|..| ..)"
            )),
            Err(Unavailable::OtherThread) => self.fail(&format!(
                "its rule's value is not `Send`, and was set on another thread. \
                 Make it where it is needed:\n    double.on().{method}().answers(|..| ..)"
            )),
        }
    }

    fn describe(&self) -> String {
        self.record.as_ref().map_or_else(|| format!("{}(..)", self.label), ToString::to_string)
    }

    fn fail_without_rule(&self, why: &str) -> ! {
        self.fail(&format!("{why}\nAdd a rule:\n    double.on().{}().returns(..)", method_name(self.label)))
    }

    fn fail(&self, why: &str) -> ! {
        self.watching.set(false);
        self.core.fail(self.label, &format!("{} failed: {why}", self.describe()))
    }
}

impl Drop for Call<'_> {
    fn drop(&mut self) {
        if self.watching.get() && thread::panicking() {
            let cause = panics::last_message().map(|message| format!(": {message}")).unwrap_or_default();
            let calls = self.core.describe_calls(self.label);
            self.core.test.note_fault(&format!("{} panicked in its rule{cause}\n{calls}", self.describe()));
        }
    }
}
