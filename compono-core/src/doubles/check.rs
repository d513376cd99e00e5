//! Verifying the calls that were made.

use std::cell::Cell;
use std::sync::Arc;
use std::thread;

use super::arguments::KeptArgument;
use super::handle::{DoubleCore, Handle, method_name};
use super::state::CallRecord;

/// The calls of one method, to be counted.
#[must_use = "nothing is verified until `once`, `never`, `times`, `at_least` or `at_most`"]
pub struct Check<'a> {
    core: &'a DoubleCore,
    method: usize,
    label: &'static str,
    /// The calls that `when` let through; `None` for all.
    matching: Option<Vec<Arc<CallRecord>>>,
    is_finished: Cell<bool>,
}

impl Handle {
    /// Starts a verification.
    pub fn check(&self, method: usize, label: &'static str) -> Check<'_> {
        Check { core: &self.0, method, label, matching: None, is_finished: Cell::new(false) }
    }
}

/// Decides whether a call matches, from the copies of its arguments; `None` if one of them was not kept.
pub type CallFilter<'a> = &'a mut dyn FnMut(&[KeptArgument]) -> Option<bool>;

impl Check<'_> {
    #[doc(hidden)]
    #[track_caller]
    pub fn __when(&mut self, filter: CallFilter<'_>) {
        let mut matching = Vec::new();
        for record in self.records() {
            match filter(&record.arguments) {
                Some(true) => matching.push(record),
                Some(false) => {}
                None => self.fail(&format!(
                    "`when` cannot see the past calls of {}: an argument borrows inside, or is not known to be \
                     `Clone + Send + Sync` (of a type parameter, only its bounds are known). \
                     Check the arguments as they arrive:\n    double.on().{}().answers(|..| {{ assert!(..); .. }})",
                    self.label,
                    method_name(self.label)
                )),
            }
        }
        self.matching = Some(matching);
    }

    #[track_caller]
    fn records(&self) -> Vec<Arc<CallRecord>> {
        if let Some(matching) = &self.matching {
            return matching.clone();
        }
        let mut state = self.core.state();
        let mut records = state.history.clone();
        records.retain(|record| record.label == self.label);
        let is_incomplete = state.has_dropped_calls && state.method(self.method).call_count > records.len();
        drop(state);
        if is_incomplete {
            self.fail(&format!(
                "The arguments of {} are known only for the double's first calls. \
                 Before the calls, write `double.keep_calls(n)`.",
                self.label
            ));
        }
        records
    }

    /// How many calls there were.
    #[must_use]
    pub fn count(&self) -> usize {
        self.is_finished.set(true);
        match &self.matching {
            Some(matching) => matching.len(),
            None => self.core.state().method(self.method).call_count,
        }
    }

    /// Each call as text, such as `Orders::find(3)`. An argument that is not `Debug` is `_`.
    #[must_use]
    #[track_caller]
    pub fn calls(&self) -> Vec<String> {
        self.is_finished.set(true);
        self.records().iter().map(ToString::to_string).collect()
    }

    /// Fails unless there was exactly one call.
    #[track_caller]
    pub fn once(&self) {
        self.times(1);
    }

    /// Fails if there was a call.
    #[track_caller]
    pub fn never(&self) {
        self.times(0);
    }

    /// Fails unless there were exactly this many calls.
    #[track_caller]
    pub fn times(&self, expected: usize) {
        self.expect("exactly", expected, usize::eq);
    }

    /// Fails if there were fewer calls.
    #[track_caller]
    pub fn at_least(&self, expected: usize) {
        self.expect("at least", expected, usize::ge);
    }

    /// Fails if there were more calls.
    #[track_caller]
    pub fn at_most(&self, expected: usize) {
        self.expect("at most", expected, usize::le);
    }

    #[track_caller]
    fn expect(&self, relation: &str, expected: usize, holds: fn(&usize, &usize) -> bool) {
        let count = self.count();
        if !holds(&count, &expected) {
            let matching = if self.matching.is_some() { " with matching arguments" } else { "" };
            let plural = if expected == 1 { "" } else { "s" };
            self.fail(&format!(
                "{}: expected {relation} {expected} call{plural}{matching}, but got {count}.",
                self.label
            ));
        }
    }

    #[track_caller]
    fn fail(&self, problem: &str) -> ! {
        self.is_finished.set(true);
        self.core.fail(self.label, problem)
    }
}

impl Drop for Check<'_> {
    fn drop(&mut self) {
        if !self.is_finished.get() && !thread::panicking() {
            let method = method_name(self.label);
            self.fail(&format!(
                "`verify().{method}()` checked nothing. End it with `once()`, `never()` or `times(n)`."
            ));
        }
    }
}
