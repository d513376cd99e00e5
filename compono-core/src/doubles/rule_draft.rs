//! A rule that is being written. It takes effect as a whole, at its answer or at the end of its statement, so that a
//! call on another thread never meets half of it.

use std::any::Any;
use std::cell::{Cell, RefCell, RefMut};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::SourceLine;
use super::closures::StoredClosure;
use super::count::Count;
use super::handle::{DoubleCore, Handle};
use super::methods::MethodId;
use super::return_value::ReturnValue;
use super::sequence::SequenceStep;
use super::state::{Answer, CallRule};
use crate::context::FACTORY_DEPTH;

/// A `Draft`, erased to keep its debug information out of users' modules.
pub struct RuleDraft(Box<dyn Any>);

struct Draft {
    core: Arc<DoubleCore>,
    method: MethodId,
    /// `None` once it has taken effect.
    rule: RefCell<Option<CallRule>>,
    calls_before: usize,
    allows_no_call: Cell<bool>,
}

impl RuleDraft {
    pub(super) fn new(handle: &Handle, method: MethodId, set_at: SourceLine) -> RuleDraft {
        let core = handle.adopt();
        let (test, mut state) = (core.test(), core.state());
        let own = state.method(method);
        let rule = CallRule {
            method,
            set_at,
            condition: None,
            expected: None,
            count: None,
            answer: Answer::Default,
            step: SequenceStep::next(),
            is_set_by_test: (test.runner.is_none() || test.is_ready.load(Relaxed)) && FACTORY_DEPTH.get() == 0,
            default_calls_before: own.default_calls,
            calls_matched: AtomicUsize::new(0),
            calls_made: AtomicUsize::new(0),
            is_checked: AtomicBool::new(false),
        };
        let calls_before = own.calls_ever;
        drop(state);
        RuleDraft(Box::new(Draft {
            core,
            method,
            rule: RefCell::new(Some(rule)),
            calls_before,
            allows_no_call: Cell::new(false),
        }))
    }

    fn draft(&self) -> &Draft {
        self.0.downcast_ref().expect("it holds a `Draft`")
    }

    /// The rule, unless `is_mistake` holds for it. Then this fails with `advice`.
    #[track_caller]
    fn without(&self, is_mistake: fn(&CallRule) -> bool, advice: &str) -> Option<RefMut<'_, CallRule>> {
        let Draft { core, method, rule, .. } = self.draft();
        if rule.borrow().as_ref().is_none_or(is_mistake) {
            rule.take();
            core.fail(*method, &format!("A rule of {} {advice}", method.1));
        }
        RefMut::filter_map(rule.borrow_mut(), Option::as_mut).ok()
    }

    #[track_caller]
    pub(super) fn set_condition(&self, condition: StoredClosure, expected: Option<Vec<String>>) {
        let advice = "takes one `when` or `with`, before its count. Join the conditions with `&&` in one `when`.";
        if let Some(mut rule) = self.without(|rule| rule.condition.is_some(), advice) {
            (rule.condition, rule.expected) = (Some(condition), expected.map(|texts| texts.join(", ")));
        }
    }

    #[track_caller]
    pub(super) fn set_count(&self, count: Count) {
        let advice = "takes one count. For a range, write `at_most(n)` here and `at_least(m)` after `verify()`.";
        if let Some(mut rule) = self.without(|rule| rule.count.is_some(), advice) {
            rule.count = Some(count);
        }
        if count.min != count.max {
            self.without(
                |rule| rule.step.is_some(),
                "in `in_sequence` takes an exact count. Set it outside the sequence.",
            );
        }
        // No call can meet half of this rule, as none may meet it at all.
        if count.max == 0 {
            self.draft().allows_no_call.set(true);
            self.draft().publish();
        }
    }

    pub(super) fn set_answer(&self, answer: Answer) {
        if self.draft().allows_no_call.get() {
            return;
        }
        if let Some(mut rule) = self.without(|_| false, "takes one answer. Start another rule with `on()`.") {
            rule.answer = answer;
        }
        self.draft().publish();
    }

    pub(super) fn set_value(&self, value: ReturnValue) {
        self.set_answer(Answer::Values(vec![value]));
    }

    pub(super) fn set_closure(&self, closure: StoredClosure) {
        self.set_answer(Answer::Closure(closure));
    }
}

impl Draft {
    fn publish(&self) {
        let Some(mut rule) = self.rule.take() else { return };
        if let Some(step) = &rule.step {
            step.expect(rule.count.get_or_insert(Count::exactly(1)).min, format!("{rule} on {}", self.core.name()));
        }
        let mut state = self.core.state();
        let must_be_checked = state.must_use_rules || rule.count.is_some_and(|count| count.min > 0);
        let (owner, method) = (state.owner.clone(), state.method(self.method));
        method.has_limits |= rule.is_limit();
        // The last rule is tried first, so those of one sequence are kept in reverse. A `never()` with a condition goes
        // above them all, and one with none goes below them all.
        let (forbids, has_condition) = (rule.max_calls() == 0, rule.condition.is_some());
        let follows =
            |step: &SequenceStep| method.rules.iter().position(|other| step.earlier_position(other).is_some());
        let position = rule.step.as_ref().filter(|_| !(forbids && has_condition)).and_then(follows);
        let position = position.unwrap_or(method.rules.len());
        rule.step.take_if(|_| forbids && !has_condition);
        Arc::make_mut(&mut method.rules).insert(position, Arc::new(rule));
        drop(state);
        if must_be_checked {
            owner.expect_calls();
        }
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        // A rule that needs calls fails anyway if it missed them.
        let limited_at = self.rule.get_mut().as_ref().filter(|rule| rule.is_limit()).map(|rule| rule.set_at);
        match limited_at {
            _ if std::thread::panicking() => {}
            Some(line) if self.core.state().method(self.method).calls_ever > self.calls_before => {
                let problem = format!(
                    "The rule of {} at {line} missed calls, as it takes effect only at the end of its statement. \
                     Do not keep it in a variable.",
                    self.method.1
                );
                self.core.fail(self.method, &problem);
            }
            _ => self.publish(),
        }
    }
}
