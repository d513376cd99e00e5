//! Verifying the calls that were made.

use std::cell::Cell;
use std::thread;

use super::arguments::Argument;
use super::book::Record;
use super::handle::{Core, Handle, method_name};

/// The calls of one method, to be counted.
#[must_use = "nothing is verified until `once`, `never`, `times`, `at_least` or `at_most`"]
pub struct Check<'a> {
    core: &'a Core,
    method: usize,
    label: &'static str,
    /// The calls that `when` let through; `None` for all.
    matching: Option<Vec<&'a Record>>,
    concluded: Cell<bool>,
}

impl Handle {
    /// Starts a verification.
    #[inline]
    pub fn check(&self, method: usize, label: &'static str) -> Check<'_> {
        Check { core: &self.0, method, label, matching: None, concluded: const { Cell::new(false) } }
    }
}

/// Judges a call by the copies of its arguments; `None` if one of them was not kept.
pub type Filter<'a> = &'a mut dyn FnMut(&[Argument]) -> Option<bool>;

impl<'a> Check<'a> {
    #[doc(hidden)]
    #[track_caller]
    pub fn __when(&mut self, filter: Filter<'_>) {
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
    fn records(&self) -> Vec<&'a Record> {
        if let Some(matching) = &self.matching {
            return matching.clone();
        }
        let (mut records, _, any_unkept) = self.core.book.history();
        records.retain(|record| record.label == self.label);
        if any_unkept && self.core.book.calls_of(self.method) > records.len() {
            self.fail(&format!(
                "The arguments of {} are known only for the double's first calls. \
                 Before the calls, write `double.keep_calls(n)`.",
                self.label
            ));
        }
        records
    }

    /// How many calls there were.
    #[inline]
    #[must_use]
    pub fn count(&self) -> usize {
        self.concluded.set(true);
        match &self.matching {
            Some(matching) => matching.len(),
            None => self.core.book.calls_of(self.method),
        }
    }

    /// Each call as text, such as `Orders::find(3)`. An argument that is not `Debug` is `_`.
    #[must_use]
    #[track_caller]
    pub fn calls(&self) -> Vec<String> {
        self.concluded.set(true);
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
        self.concluded.set(true);
        self.core.fail(self.label, problem)
    }
}

impl Drop for Check<'_> {
    #[inline]
    fn drop(&mut self) {
        if !self.concluded.get() && !thread::panicking() {
            let method = method_name(self.label);
            self.fail(&format!(
                "`verify().{method}()` checked nothing. End it with `once()`, `never()` or `times(n)`."
            ));
        }
    }
}
