//! The failures of a test's doubles. Each is recorded as well as raised, because anyone may catch its panic.
//!
//! A composed test's runner reads them when the test ends. A plain test has no runner, so they are raised again when it
//! drops a double, and whatever is left fails the process at exit.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use super::{TestContext, exit_check};
use crate::support::lock;

/// How many failures one test keeps, and how many calls that got a default answer.
const MAX_KEPT: usize = 10;

pub(crate) struct RecordedFailure {
    pub(crate) report: String,
    /// The message of the panic that it caused, if it caused one.
    pub(crate) panic: Option<String>,
    /// Whether its panic is the latest on a plain test's own thread, and so may be the one that ends the test.
    may_end_test: bool,
}

pub(crate) struct UnmetRule {
    pub(crate) problem: String,
    /// The list of its double's calls.
    pub(crate) calls: String,
}

/// A paragraph for each rule. It lists the calls unless an earlier one has, of these or of `shown`.
pub(crate) fn describe_unmet(rules: Vec<UnmetRule>, shown: &[String]) -> Vec<String> {
    let mut paragraphs: Vec<String> = Vec::new();
    for UnmetRule { problem, calls } in rules {
        let is_shown = |earlier: &[String]| earlier.iter().any(|paragraph| paragraph.ends_with(&calls));
        paragraphs.push(if is_shown(shown) || is_shown(&paragraphs) { problem } else { format!("{problem}\n{calls}") });
    }
    paragraphs
}

#[derive(Default)]
pub(super) struct FailureLog {
    /// The first ones, and the latest.
    failures: Vec<RecordedFailure>,
    has_panicked_since_failure: bool,
    /// Rules that were not met. They fail only a test that would otherwise pass.
    unmet_rules: Vec<UnmetRule>,
    default_calls: Vec<String>,
    pub(super) has_ended: bool,
}

/// What a test's doubles have to report.
#[derive(Default)]
pub(crate) struct DoublesReport {
    pub(crate) failures: Vec<RecordedFailure>,
    pub(crate) unmet_rules: Vec<UnmetRule>,
    pub(crate) default_calls: Option<String>,
}

impl TestContext {
    /// `panic` is the message with which the caller is about to panic, or is panicking.
    pub(crate) fn record_failure(self: &Arc<Self>, report: String, panic: Option<String>) {
        let may_end_test = panic.is_some() && self.is_plain_test_body();
        let mut log = lock(&self.log);
        if may_end_test {
            log.failures.iter_mut().for_each(|earlier| earlier.may_end_test = false);
        }
        log.failures.truncate(MAX_KEPT - 1);
        log.failures.push(RecordedFailure { report, panic, may_end_test });
        log.has_panicked_since_failure = false;
        self.has_failures.store(true, Relaxed);
        let has_runner = self.is_composed() && !log.has_ended;
        drop(log);
        if !has_runner {
            exit_check::register(self);
        }
    }

    pub(crate) fn record_unmet_rule(self: &Arc<Self>, rule: UnmetRule) {
        let mut log = lock(&self.log);
        if self.is_composed() && !log.has_ended {
            log.unmet_rules.truncate(MAX_KEPT - 1);
            return log.unmet_rules.push(rule);
        }
        drop(log);
        // A row source's doubles end unused if their row does not run.
        let is_cut_short_by_a_double = thread::panicking() && self.has_failures.load(Relaxed);
        if !self.is_row_source() && !is_cut_short_by_a_double {
            self.record_failure(format!("{}\n{}", rule.problem, rule.calls), None);
        }
    }

    pub(crate) fn record_default_call(&self, describe: &dyn Fn() -> String) {
        let count = self.default_call_count.fetch_add(1, Relaxed);
        if count < MAX_KEPT {
            let call = describe();
            lock(&self.log).default_calls.push(call);
        }
    }

    fn take_default_calls(&self) -> Option<String> {
        let calls = std::mem::take(&mut lock(&self.log).default_calls);
        let more = match self.default_call_count.load(Relaxed).saturating_sub(MAX_KEPT) {
            0 => String::new(),
            count => format!("\n    ... and {count} more"),
        };
        (!calls.is_empty()).then(|| format!("Calls that got a default answer:\n    {}{more}", calls.join("\n    ")))
    }

    /// How many failures are recorded, and how many unmet rules.
    pub(crate) fn count_failures(&self) -> (usize, usize) {
        let log = lock(&self.log);
        (log.failures.len(), log.unmet_rules.len())
    }

    pub(crate) fn has_recorded_panic(&self, message: &str) -> bool {
        lock(&self.log).failures.iter().any(|failure| failure.panic.as_deref() == Some(message))
    }

    /// Ends the test. Later failures are reported at exit.
    pub(crate) fn end(&self) -> DoublesReport {
        let (default_calls, mut log) = (self.take_default_calls(), lock(&self.log));
        log.has_ended = true;
        let (failures, unmet_rules) = (std::mem::take(&mut log.failures), std::mem::take(&mut log.unmet_rules));
        DoublesReport { failures, unmet_rules, default_calls }
    }

    /// The failures that no runner has reported.
    pub(super) fn take_unreported(&self) -> Vec<String> {
        let failures = std::mem::take(&mut lock(&self.log).failures);
        failures.into_iter().filter(|failure| !failure.may_end_test).map(|failure| failure.report).collect()
    }

    /// Called by the panic hook. If a plain test panics with another message, it had caught its doubles' panics.
    pub(super) fn note_panic(message: Option<&str>) {
        let Some(test) = TestContext::failed_plain_test() else { return };
        let mut log = lock(&test.log);
        if log.failures.last().is_some_and(|last| last.panic.as_deref() != message) {
            log.has_panicked_since_failure = true;
            log.failures.iter_mut().for_each(|failure| failure.may_end_test = false);
        }
    }

    /// Called when a double or a composer is dropped. Panics if this is a plain test that has recorded failures.
    pub(crate) fn raise_failures() {
        if thread::panicking() {
            return TestContext::note_unwinding();
        }
        let Some(test) = TestContext::failed_plain_test() else { return };
        let mut log = lock(&test.log);
        let reports: Vec<&str> = log.failures.iter().map(|failure| &*failure.report).collect();
        let report = reports.join("\n\n");
        log.failures =
            vec![RecordedFailure { report: report.clone(), panic: Some(report.clone()), may_end_test: true }];
        drop(log);
        panic!("{report}");
    }

    fn note_unwinding() {
        let Some(test) = TestContext::existing().filter(|test| test.is_plain_test_body()) else { return };
        if let Some(calls) = test.take_default_calls() {
            eprintln!("{calls}");
        }
        // With no panic of its own, the test has resumed another thread's.
        let log = &mut *lock(&test.log);
        if let Some(last) = log.failures.last_mut().filter(|_| !log.has_panicked_since_failure) {
            last.may_end_test |= last.panic.is_some();
        }
    }

    fn failed_plain_test() -> Option<Arc<TestContext>> {
        TestContext::existing().filter(|test| test.has_failures.load(Relaxed) && test.is_plain_test_body())
    }
}
