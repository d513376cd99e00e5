//! Which test answers for a double.

use std::sync::{Arc, Weak};
use std::thread;

use super::{SeedSource, TestContext, exit_check};
use crate::support::lock;

/// A double, as the test that owns it sees it.
pub(crate) trait OwnedDouble: Send + Sync {
    /// Drops the copies of arguments, if `test` still owns the double.
    fn release_arguments(&self, test: &TestContext);
    /// Records the rules that were not met, if `test` still owns the double.
    fn check_rules(&self, test: &TestContext);
}

impl TestContext {
    /// Whether this is one run of a composed test.
    pub(crate) fn is_composed(&self) -> bool {
        self.runner.is_some() && matches!(self.seed_source, SeedSource::Test)
    }

    pub(crate) fn is_row_source(&self) -> bool {
        self.runner.is_some() && matches!(self.seed_source, SeedSource::Run)
    }

    fn is_plain_test(&self) -> bool {
        self.runner.is_none() && matches!(self.seed_source, SeedSource::Test)
    }

    fn is_running_composed(&self) -> bool {
        self.is_composed() && !lock(&self.log).has_ended
    }

    /// Whether a panic here unwinds into the body of a plain `#[test]`, as far as can be known.
    pub(super) fn is_plain_test_body(&self) -> bool {
        #[cfg(feature = "tokio")]
        if tokio::task::try_id().is_some() {
            return false;
        }
        self.is_plain_test() && thread::current().id() == self.thread
    }

    /// The test that answers for what a double of this owner does now, on this thread.
    pub(crate) fn responsible(self: &Arc<Self>) -> Arc<TestContext> {
        let running = TestContext::existing().filter(|test| test.is_running_composed());
        running.or_else(|| lock(&self.current_row).upgrade()).unwrap_or_else(|| self.clone())
    }

    /// The test that takes a double over from this owner, by configuring it on this thread.
    pub(crate) fn successor(self: &Arc<Self>) -> Option<Arc<TestContext>> {
        let current = TestContext::current();
        // A named worker thread looks like a plain test, so that takes nothing from a composed one.
        let takes_over = !Arc::ptr_eq(self, &current)
            && (current.is_running_composed() || current.is_plain_test() && !self.is_running_composed());
        takes_over.then_some(current)
    }

    pub(crate) fn add_double(&self, double: Weak<dyn OwnedDouble>) {
        let mut doubles = lock(&self.doubles);
        if doubles.len() == doubles.capacity() {
            doubles.retain(|double| double.strong_count() > 0);
            let room = doubles.len();
            doubles.reserve(room);
        }
        doubles.push(double);
    }

    /// Makes sure that counts are checked even if a double is never dropped.
    pub(crate) fn expect_calls(self: &Arc<Self>) {
        if self.runner.is_none() {
            exit_check::register(self);
        }
    }

    pub(crate) fn release_arguments(&self) {
        self.for_each_double(&|double| double.release_arguments(self));
    }

    pub(crate) fn check_doubles(&self) {
        self.for_each_double(&|double| double.check_rules(self));
    }

    fn for_each_double(&self, work: &dyn Fn(&dyn OwnedDouble)) {
        let doubles = lock(&self.doubles).clone();
        for double in doubles {
            if let Some(double) = double.upgrade() {
                work(&*double);
            }
        }
    }
}
