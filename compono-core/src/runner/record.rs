//! What has happened in a run so far. It is kept apart from the `Run`, so that another thread can report it
//! if the run's own thread is stuck.

use std::sync::{Arc, Mutex};

use super::fixtures::fallback::FallbackTeardown;
use super::session::Row;
use super::verdict::{BodyResult, FailureDetails, Verdict};
use crate::context::TestContext;
use crate::support::lock;

pub(super) struct RunRecord {
    pub(super) row: Arc<Row>,
    /// Which of the row's seeds this is, from zero.
    pub(super) repeat: u64,
    pub(super) test: Arc<TestContext>,
    pub(super) log: Mutex<RunLog>,
}

#[derive(Default)]
pub(super) struct RunLog {
    pub(super) arguments: Vec<(&'static str, String)>,
    /// `None` while the body runs.
    pub(super) body_result: Option<BodyResult>,
    /// Shared parameters that nothing requested. They fail a run that would otherwise pass.
    pub(super) unused_shares: Vec<String>,
    pub(super) hints: Vec<String>,
    /// Failures while dropping shared values and tearing down fixtures.
    pub(super) clean_up_failures: Vec<String>,
    /// One for each `Test` fixture that is set up and not yet torn down.
    pub(super) fallbacks: Vec<FallbackTeardown>,
}

impl RunRecord {
    pub(super) fn seed(&self) -> Option<u64> {
        self.test.seed.get().copied()
    }

    /// Fails a run whose thread is stuck, and tears down those of its fixtures that this thread can.
    pub(super) fn abandon(&self, message: &str) -> Verdict {
        let log = std::mem::take(&mut *lock(&self.log));
        let mut causes = log.body_result.unwrap_or(BodyResult::Cancelled).causes(self.test.end().failures, None);
        causes.push(format!("{message}; its thread is blocked, and was left behind"));
        causes.extend(log.clean_up_failures);
        causes.extend(log.fallbacks.into_iter().rev().filter_map(FallbackTeardown::run));
        let (arguments, seed) = (log.arguments, self.seed());
        Verdict::Failed(FailureDetails {
            causes,
            hints: Vec::from_iter(self.test.end_logs(true)),
            arguments,
            seed,
            timed_out: true,
        })
    }
}
