//! The result of one run, and how `#[should_panic]` affects it.

use crate::Error;
use crate::context::panics::{self, EarlyExit, Payload};

pub(super) enum Verdict {
    Passed,
    Skipped(String),
    Failed(FailureDetails),
}

#[derive(Default)]
pub(super) struct FailureDetails {
    /// The test's own failure first.
    pub(super) causes: Vec<String>,
    /// Hints that may explain the failure.
    pub(super) hints: Vec<String>,
    pub(super) arguments: Vec<(&'static str, String)>,
    pub(super) seed: Option<u64>,
    pub(super) timed_out: bool,
}

/// How the test's body ended.
pub(super) enum BodyResult {
    Returned,
    Panicked {
        message: String,
        location: Option<String>,
    },
    /// Returned `Err`, or failed in a way that `should_panic` does not excuse.
    Failed(String),
    Skipped(String),
    /// Timed out. The watchdog has the message.
    Cancelled,
}

impl BodyResult {
    /// `arranging` means that the arguments were still being made, so a panic is not the body's own.
    pub(super) fn of(result: Result<Option<String>, &Payload>, arranging: bool) -> BodyResult {
        let payload = match result {
            Ok(failure) => return failure.map_or(BodyResult::Returned, BodyResult::Failed),
            Err(payload) => payload,
        };
        match (payload.downcast_ref::<EarlyExit>(), payload.downcast_ref::<Error>()) {
            (Some(EarlyExit::Skip(reason)), _) => BodyResult::Skipped(reason.clone()),
            (Some(EarlyExit::TimedOut), _) => BodyResult::Cancelled,
            (_, Some(error)) => BodyResult::Failed(error.cause()),
            _ if arranging => {
                BodyResult::Failed(format!("panicked while its values were being made: {}", panics::message(payload)))
            }
            _ => {
                let message = panics::message(payload);
                BodyResult::Panicked { location: panics::location_of(&message), message }
            }
        }
    }

    /// The body's failure and the `recorded` from other threads or tasks, except those that `should_panic` expects.
    pub(super) fn causes(self, mut recorded: Vec<String>, should_panic: Option<&str>) -> Vec<String> {
        let is_expected = |message: &str| should_panic.is_some_and(|expected| message.contains(expected));
        let faults_before = recorded.len();
        recorded.retain(|failure| !is_expected(failure));
        // A panic on another thread reaches the body with a different message, or not at all.
        let panicked_elsewhere = recorded.len() < faults_before;
        let own = match (self, should_panic) {
            (BodyResult::Failed(cause), _) => Some(cause),
            (BodyResult::Returned, Some(_)) if !panicked_elsewhere => {
                Some("did not panic, as #[should_panic] requires".to_owned())
            }
            (BodyResult::Panicked { message, location }, _) if !panicked_elsewhere && !is_expected(&message) => {
                let at = location.map(|location| format!(" at {location}")).unwrap_or_default();
                let wanted =
                    should_panic.map(|expected| format!("\n#[should_panic] expected a message with {expected:?}"));
                Some(format!("panicked{at}: {message}{}", wanted.unwrap_or_default()))
            }
            _ => None,
        };
        let mut causes = Vec::from_iter(own);
        for failure in &recorded {
            causes.push(format!("On another thread or task: {failure}"));
        }
        causes
    }
}
