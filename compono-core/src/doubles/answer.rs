//! The value that a call returns: its rule's, or else the default one.

use std::any::Any;
use std::cell::Cell;
use std::panic::resume_unwind;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use super::call::{Call, CallState, end_process};
use super::return_value::{ReturnValue, Unavailable};
use super::state::Answer;
use crate::compose::{Node, Step, failure, sharing};
use crate::context::panics::{self, EarlyExit};
use crate::describe::{Name, Type};
use crate::seed::hash;

/// How many composed answers may be made inside each other, as when a constructor calls a double.
const MAX_NESTED_ANSWERS: u32 = 8;

thread_local! {
    static ANSWERS_IN_PROGRESS: Cell<u32> = const { Cell::new(0) };
}

/// Restores the count of answers in progress.
struct AnswerInProgress(u32);

impl Drop for AnswerInProgress {
    fn drop(&mut self) {
        ANSWERS_IN_PROGRESS.set(self.0);
    }
}

#[allow(missing_docs)]
impl Call {
    /// The rule's closure, or `()` if it has none.
    pub fn closure(&self) -> &dyn Any {
        match self.get().answer() {
            Answer::Closure(closure) => &*closure.0,
            _ => &(),
        }
    }

    /// The rule's value, or else the neutral one.
    #[track_caller]
    pub fn value<R: 'static>(&self, neutral: Option<fn() -> R>) -> R {
        match (self.value_of_rule(), neutral) {
            (Some(value), _) => *value.downcast().expect("a value is stored under its method's return type"),
            (None, Some(neutral)) => neutral(),
            (None, None) => self.get().fail_without_value("its return type has no neutral value."),
        }
    }

    /// The rule's value, or else the neutral one, or else a composed one.
    #[track_caller]
    pub fn value_or_composed<R: 'static>(&self, neutral: Option<fn() -> R>, ty: &'static Type) -> R {
        match (self.value_of_rule(), neutral) {
            (Some(value), _) => *value.downcast().expect("a value is stored under its method's return type"),
            (None, Some(neutral)) => neutral(),
            (None, None) => {
                let mut value = None;
                self.get().compose(ty, &mut |node| value = Some(node.value()));
                value.expect("it was composed")
            }
        }
    }

    /// `None` if the rule gives no value, or failed to while the thread was unwinding.
    #[track_caller]
    fn value_of_rule(&self) -> Option<Box<dyn Any>> {
        let call = self.get();
        match call.answer() {
            Answer::Default | Answer::Pending => None,
            Answer::Closure(_) => call.take_awaited(),
            Answer::Made(make) => self.guard(make),
            Answer::Panic(_) if thread::panicking() => None,
            Answer::Panic(message) => {
                call.is_running.store(false, Relaxed);
                panics::raise_accounted(message.clone())
            }
            Answer::Values(_) => match call.stored_value().map(ReturnValue::get) {
                Some(Ok(value)) => Some(value),
                Some(Err(why)) => self.refuse(&call.explain(why)),
                None => self.refuse("its rule's sequence is empty. Give `returns_in_order` a value."),
            },
        }
    }

    /// Runs the user's code. A panic there fails the test, and goes on unless the thread was already unwinding.
    pub(super) fn guard<R>(&self, work: impl FnOnce() -> R) -> Option<R> {
        let (mut work, mut result) = (Some(work), None);
        self.get().guard(&mut || result = work.take().map(|work| work()));
        result
    }

    /// Fails the call. It returns only if the thread is already unwinding.
    #[track_caller]
    pub(super) fn refuse<R>(&self, why: &str) -> Option<R> {
        self.get().fail(why);
        None
    }
}

impl CallState {
    pub(super) fn answer(&self) -> &Answer {
        if let Some(rule) = &self.rule { &rule.answer } else { &Answer::Default }
    }

    /// The value of the rule's sequence that is this call's.
    pub(super) fn stored_value(&self) -> Option<&ReturnValue> {
        let (Answer::Values(values), Some((_, position))) = (self.answer(), self.ordinals) else { return None };
        if position < values.len() { Some(&values[position]) } else { values.last() }
    }

    pub(super) fn guard(&self, work: &mut dyn FnMut()) {
        let was_unwinding = thread::panicking();
        let Err(payload) = panics::catch(work) else { return };
        self.is_running.store(false, Relaxed);
        if !payload.is::<EarlyExit>() {
            self.record_panic(panics::message(&payload), !was_unwinding);
        }
        if !was_unwinding {
            resume_unwind(payload);
        }
    }

    #[track_caller]
    fn compose(&self, ty: &'static Type, resolve: &mut dyn FnMut(&mut Node<'_>)) {
        if ANSWERS_IN_PROGRESS.get() >= MAX_NESTED_ANSWERS {
            self.fail_without_value("composing its answer calls a double for such an answer again, without end.");
        }
        let ((shared, key), label) = (self.core.composer_state(), self.method.path());
        let mut ordinal = self.ordinals.map_or(0, |(ordinal, _)| ordinal as u64);
        // Pinned seeds depend on a generic method's calls being numbered together, whatever their types.
        if label.len() < self.method.1.len() {
            for other in
                self.core.state().methods.iter().filter(|other| other.id.0 != self.method.0 && other.id.path() == label)
            {
                ordinal += other.calls_ever as u64;
            }
        }
        let c = sharing::composer_for_answer(shared, key.child(hash::text(label)).nth(ordinal), &self.core.scopes);
        let (root, name) = (c.node(), Name::new(label.rsplit(':').next().unwrap_or(label)));
        let in_progress = AnswerInProgress(ANSWERS_IN_PROGRESS.replace(ANSWERS_IN_PROGRESS.get() + 1));
        let result = failure::attempt(&root, &mut || resolve(&mut root.parameter(ty, &name, Step::Parameter, None)));
        drop(in_progress);
        if let Err(error) = result {
            self.core.test().failed_to_answer.store(true, Relaxed);
            self.fail_without_value(&format!("its answer cannot be composed.\n\n{}\n", error.cause()));
        }
    }

    pub(super) fn explain(&self, why: Unavailable) -> String {
        let problem = match why {
            Unavailable::AlreadyTaken => "cannot be cloned, and an earlier call took it",
            Unavailable::OtherThread => "is not `Send`, and was set on another thread",
            Unavailable::BeingCloned => "is not `Sync`, and its `Clone` called the same method",
            Unavailable::Lent => "is lent mutably through another clone of the double, until that clone is dropped",
        };
        let line = self.rule.as_ref().map(|rule| format!(" at {}", rule.set_at)).unwrap_or_default();
        let (name, leak) =
            (self.method.name(), if let Unavailable::Lent = why { "Box::leak(Box::new(..))" } else { ".." });
        format!(
            "the value of its rule{line} {problem}. Make one for each call:\n    double.on().{name}().returns_with(|| {leak})"
        )
    }

    #[track_caller]
    fn fail_without_value(&self, why: &str) -> ! {
        self.fail(&format!(
            "no rule gives it a value, and {why}\nAdd one:\n    double.on().{}().returns(..)",
            self.method.name()
        ));
        end_process(self.method.1)
    }
}
