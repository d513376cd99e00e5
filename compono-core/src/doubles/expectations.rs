//! Finds the rules that were not met, when a test ends, a double is dropped, or the test asks.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::handle::{self, Double, DoubleCore};
use super::state::CallRule;
use crate::context::TestContext;
use crate::context::failures::{UnmetRule, describe_unmet};
use crate::context::ownership::OwnedDouble;

/// Checks the counts of a double's rules now, and forgets its calls. The rules that have a count end here; the others
/// stay.
///
/// ```
/// #[compono::double]
/// trait Store { fn save(&self, id: u64); }
///
/// let store = StoreDouble::new();
/// store.on().save().once();
/// store.save(1);
/// compono::checkpoint(&store);
///
/// store.save(2);
/// store.verify().save().once();
/// ```
#[track_caller]
#[inline]
pub fn checkpoint(double: &impl Double) {
    double.__handle().adopt().checkpoint();
}

impl DoubleCore {
    #[track_caller]
    #[inline]
    fn checkpoint(&self) {
        let unmet = self.unmet_rules(&self.test(), |rule| rule.count.is_some());
        let (mut state, mut dropped) = (self.state(), Vec::new());
        state.budget.refill();
        for method in &mut state.methods {
            let staying = method.rules.iter().filter(|rule| rule.count.is_none_or(|count| count.is_any())).cloned();
            let staying = Arc::new(staying.collect());
            dropped.push((std::mem::take(&mut method.history), std::mem::replace(&mut method.rules, staying)));
            (method.call_count, method.has_limits) = (0, false);
        }
        drop(state);
        if !unmet.is_empty() {
            handle::fail(&self.test(), describe_unmet(unmet, &[]).join("\n\n"));
        }
    }

    /// A report for each rule that `is_due` and was not met. A rule is checked only once.
    fn unmet_rules(&self, test: &TestContext, is_due: fn(&CallRule) -> bool) -> Vec<UnmetRule> {
        let (state, mut methods, mut reports) = (self.state(), Vec::new(), Vec::new());
        let must_use_rules = state.must_use_rules || test.strict_at.get().is_some();
        // A plain test may have caught its failure, and then only an unmet rule would show it.
        let has_failed = test.has_failures.load(Relaxed) && test.is_composed();
        for method in &state.methods {
            methods.push((method.rules.clone(), method.default_calls));
        }
        drop(state);
        for (rules, default_calls) in methods {
            for rule in &*rules {
                if !is_due(rule) || rule.is_checked.swap(true, Relaxed) {
                    continue;
                }
                let calls = rule.calls_made.load(Relaxed);
                let missed_calls = rule.condition.is_some() && default_calls > rule.default_calls_before;
                let is_unreached = calls == 0 && (rule.step.is_some() || rule.count.is_none() && !missed_calls);
                let problem = match rule.count {
                    // A failure explains why the calls after it did not come.
                    _ if has_failed && is_unreached => continue,
                    Some(count) if calls < count.min => format!("expected {count}, but got {calls}."),
                    None if calls > 0 || !rule.is_set_by_test => continue,
                    None if missed_calls && test.is_composed() => "matched no call, while calls of its method got the \
                        default answer. If their arguments are right, add `optional()` before its answer."
                        .to_owned(),
                    None if must_use_rules => "was never used, and the test is strict. \
                        If it need not be, add `optional()` before its answer."
                        .to_owned(),
                    _ => continue,
                };
                let takes_all = |last: &Arc<CallRule>| last.condition.is_none() && last.step.is_none();
                let is_hidden = rules.last().is_some_and(|last| takes_all(last) && !Arc::ptr_eq(last, rule));
                let hint = if is_hidden { " A later rule takes all calls of this method." } else { "" };
                let (problem, calls) = (format!("The rule {rule} {problem}{hint}"), self.describe_calls(rule.method));
                reports.push(UnmetRule { problem, calls });
            }
        }
        reports
    }

    fn record_unmet_rules(&self, test: &Arc<TestContext>) {
        for rule in self.unmet_rules(test, |_| true) {
            test.record_unmet_rule(rule);
        }
    }

    fn owner_if(&self, test: &TestContext) -> Option<Arc<TestContext>> {
        Some(self.state().owner.clone()).filter(|owner| std::ptr::eq(&**owner, test))
    }
}

impl OwnedDouble for DoubleCore {
    fn release_arguments(&self, test: &TestContext) {
        if self.owner_if(test).is_some() {
            self.release_copies();
        }
    }

    fn check_rules(&self, test: &TestContext) {
        if let Some(owner) = self.owner_if(test) {
            self.record_unmet_rules(&owner);
        }
    }
}

impl Drop for DoubleCore {
    fn drop(&mut self) {
        self.record_unmet_rules(&self.test());
        TestContext::raise_failures();
    }
}
