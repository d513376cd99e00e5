//! The result of one run, and how `#[should_panic]` affects it.

use crate::Error;
use crate::context::failures::RecordedFailure;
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

    /// The body's failure, and those that its doubles recorded. Only the body's own panic can satisfy `should_panic`.
    pub(super) fn causes(self, mut recorded: Vec<RecordedFailure>, should_panic: Option<&str>) -> Vec<String> {
        let own = match (self, should_panic) {
            (BodyResult::Failed(cause), _) => {
                recorded.retain(|failure| !cause.contains(&failure.report));
                Some(cause)
            }
            (BodyResult::Returned, Some(_)) => Some("did not panic, as #[should_panic] requires".to_owned()),
            (BodyResult::Panicked { message, location }, _) => {
                let same = recorded.iter().rposition(|failure| failure.panic.as_ref() == Some(&message));
                let report = same.map_or(message.clone(), |position| recorded.remove(position).report);
                let at = location.map(|location| format!(" at {location}")).unwrap_or_default();
                match should_panic {
                    Some(expected) if message.contains(expected) => None,
                    Some(expected) => {
                        Some(format!("panicked{at}: {report}\n#[should_panic] expected a message with {expected:?}"))
                    }
                    None => Some(format!("panicked{at}: {report}")),
                }
            }
            _ => None,
        };
        let mut causes = Vec::from_iter(own);
        for failure in recorded {
            let is_caught = failure.panic.is_some();
            causes.push(format!("{}{}", if is_caught { "A double's panic was caught: " } else { "" }, failure.report));
        }
        causes
    }
}
