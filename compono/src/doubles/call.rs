//! A call under way. The generated method asks it, step by step, what to do, and holds no lock around a closure,
//! so calls may come from many threads and from inside each other.

use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use super::arguments::Argument;
use super::book::{Action, Answer, Opening, Record};
use super::handle::{Core, Handle, method_name};
use super::held::Unavailable;
use super::small::Small;
use crate::Composer;
use crate::engine::describe::Type;
use crate::engine::frame::{Step, request};
use crate::engine::panics;
use crate::engine::seed::hash;

/// One call of a double's method.
pub struct Call<'a> {
    core: &'a Core,
    label: &'static str,
    /// How many calls of this method came before.
    ordinal: usize,
    /// The latest rule that has not been ruled out.
    rule: Option<&'a Answer>,
    accepted: bool,
    record: Option<&'a Record>,
    /// Whether the method should pass its arguments to [`Call::keep`].
    pub keeps: bool,
    strict: bool,
    /// Whether a panic that unwinds through this call is news.
    watching: Cell<bool>,
}

impl Handle {
    /// Counts a call.
    #[inline]
    pub fn call(&self, method: usize, label: &'static str) -> Call<'_> {
        let core = &*self.0;
        let Opening { ordinal, rule, keeps, strict } = core.book.count_call(method);
        // A second panic would abort the process, and take the test's own failure with it.
        let is_calm = !thread::panicking();
        let (strict, watching) = (strict && is_calm, Cell::new(is_calm));
        Call { core, label, ordinal, rule, accepted: false, record: None, keeps, strict, watching }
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
    crate::engine::test_info::TestInfo::current().note_fault(&message);
    panic!("{message}")
}

fn compose_answer<T: 'static>(c: &Composer, name: &'static str, ty: &'static Type) -> T {
    let step = Step::Parameter;
    request!(c, @fill_named(name, ty, step))
}

fn unsupported_message(label: &str, why: &str) -> String {
    format!(
        "{label} was called, but a double cannot answer it: {why}. Give it a default body, or write a fake by hand."
    )
}

#[allow(missing_docs)]
impl Call<'_> {
    #[inline]
    pub fn keep<const N: usize>(&mut self, arguments: [Argument; N]) {
        self.record = Some(self.core.book.record(self.label, arguments));
    }

    /// The condition to check next, if there is one. [`decide`](Self::decide) is told the result.
    #[inline]
    pub fn condition(&self) -> Option<&Small> {
        match self.rule {
            Some(Answer { condition: Some(condition), .. }) if !self.accepted => Some(condition.value()),
            _ => None,
        }
    }

    pub fn decide(&mut self, holds: bool) {
        self.accepted = holds;
        if !holds {
            self.rule = self.rule.and_then(Answer::earlier);
            if self.is_left_to_default() {
                self.core.test.remark(&|| format!("Note: {} matched no rule's `when`.", self.describe()));
            }
        }
    }

    #[inline]
    pub fn closure(&self) -> Option<&Small> {
        if let Some(Answer { action: Action::Closure(closure), .. }) = self.rule { Some(closure.value()) } else { None }
    }

    /// Whether the trait's own default body is to run.
    #[inline]
    pub fn is_left_to_default(&self) -> bool {
        matches!(self, Call { rule: None, strict: false, .. })
    }

    /// The rule's value, or else the neutral one.
    #[track_caller]
    pub fn value<R: 'static>(&self, neutral: Option<fn() -> R>) -> R {
        match neutral {
            Some(neutral) if self.is_left_to_default() => neutral(),
            _ => self.ruled_value().take(),
        }
    }

    /// The rule's value, or else the neutral one, or else a composed one.
    #[track_caller]
    pub fn value_or_composed<R: 'static>(&self, neutral: Option<fn() -> R>, ty: &'static Type) -> R {
        if !self.is_left_to_default() || neutral.is_some() {
            return self.value(neutral);
        }
        let mut value = None;
        self.compose(&mut |c| value = Some(compose_answer(c, method_name(self.label), ty)));
        value.expect("it was composed")
    }

    #[track_caller]
    fn compose(&self, make: &mut dyn FnMut(&Composer)) {
        let (origin, key) = self.core.origin();
        let key = hash::nth(hash::child(key, hash::text(self.label)), self.ordinal as u64);
        let c = Composer::for_answer(origin, key);
        if let Err(error) = c.attempt(&mut || make(&c)) {
            self.core.test.unanswered.store(true, Relaxed);
            self.fail_without_rule(&format!(
                "it has no rule, and its answer cannot be composed.\n\n{}\n",
                error.cause()
            ));
        }
    }

    #[inline]
    #[track_caller]
    fn ruled_value(&self) -> Small {
        let given = match self.rule {
            Some(Answer { action: Action::Value(value, copy), .. }) => value.give(*copy),
            Some(Answer { action: Action::Values(values, given, copy), .. }) => match values.len().checked_sub(1) {
                Some(last) => values[given.fetch_add(1, Relaxed).min(last)].give(*copy),
                None => self.fail("its rule's sequence is empty. Give `returns_in_order` a value."),
            },
            _ if self.strict => self.fail_without_rule("the double is strict, and no rule matches."),
            _ => self.fail_without_rule("it has no rule, and its return type has no neutral value."),
        };
        match given {
            Ok(value) => value,
            Err(why) => self.fail_unavailable(why),
        }
    }

    #[track_caller]
    fn fail_unavailable(&self, why: Unavailable) -> ! {
        let method = method_name(self.label);
        match why {
            Unavailable::GivenAway => self.fail(&format!(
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
        self.record.map_or_else(|| format!("{}(..)", self.label), ToString::to_string)
    }

    #[track_caller]
    fn fail_without_rule(&self, why: &str) -> ! {
        self.fail(&format!("{why}\nAdd a rule:\n    double.on().{}().returns(..)", method_name(self.label)))
    }

    #[cold]
    fn note_panic(&self) {
        let cause = panics::last_message().map(|message| format!(": {message}")).unwrap_or_default();
        let calls = self.core.describe_calls(self.label);
        self.core.test.note_fault(&format!("{} panicked in its rule{cause}\n{calls}", self.describe()));
    }

    #[track_caller]
    fn fail(&self, why: &str) -> ! {
        self.watching.set(false);
        self.core.fail(self.label, &format!("{} failed: {why}", self.describe()))
    }
}

impl Drop for Call<'_> {
    #[inline]
    fn drop(&mut self) {
        if thread::panicking() && self.watching.get() {
            self.note_panic();
        }
    }
}
