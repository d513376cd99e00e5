//! Weighs all that happened in one run.

use crate::engine::error::Error;
use crate::engine::panics::{self, Payload, Signal};

pub(super) enum Verdict {
    Passed,
    Skipped(String),
    Failed(Details),
}

pub(super) struct Details {
    /// The test's own failure first.
    pub(super) causes: Vec<String>,
    pub(super) notes: Vec<String>,
    pub(super) arguments: Vec<(&'static str, String)>,
    pub(super) seed: Option<u64>,
}

impl Details {
    pub(super) fn of(cause: String) -> Details {
        Details { causes: vec![cause], notes: Vec::new(), arguments: Vec::new(), seed: None }
    }
}

/// How a run's own code ended.
#[derive(Clone)]
pub(super) enum Ending {
    Returned,
    Panicked {
        message: String,
        location: Option<String>,
    },
    /// Returned `Err`, or failed in a way that `should_panic` does not excuse.
    Failed(String),
    Skipped(String),
    /// Cancelled by its alarm, which has the complaint.
    Cancelled,
}

impl Ending {
    pub(super) fn of(result: Result<Option<String>, &Payload>, arranging: bool) -> Ending {
        let payload = match result {
            Ok(failure) => return failure.map_or(Ending::Returned, Ending::Failed),
            Err(payload) => payload,
        };
        match (payload.downcast_ref::<Signal>(), payload.downcast_ref::<Error>()) {
            (Some(Signal::Skip(reason)), _) => Ending::Skipped(reason.clone()),
            (Some(Signal::TimedOut), _) => Ending::Cancelled,
            (_, Some(error)) => Ending::Failed(error.cause()),
            _ if arranging => {
                Ending::Failed(format!("panicked while its values were being made: {}", panics::message(payload)))
            }
            _ => {
                let message = panics::message(payload);
                Ending::Panicked { location: panics::location_of(&message), message }
            }
        }
    }

    /// The failures of the run's own code and of its doubles, less those that `should_panic` asks for.
    pub(super) fn causes(self, mut faults: Vec<String>, should_panic: Option<&str>) -> Vec<String> {
        let is_expected = |message: &str| should_panic.is_some_and(|expected| message.contains(expected));
        let faults_before = faults.len();
        faults.retain(|fault| !is_expected(fault));
        // A panic on another thread reaches the body in other words, if at all.
        let met_elsewhere = faults.len() < faults_before;
        let own = match (self, should_panic) {
            (Ending::Failed(cause), _) => Some(cause),
            (Ending::Returned, Some(_)) if !met_elsewhere => {
                Some("did not panic, as #[should_panic] requires".to_owned())
            }
            (Ending::Panicked { message, location }, _) if !met_elsewhere && !is_expected(&message) => {
                let at = location.map(|location| format!(" at {location}")).unwrap_or_default();
                let wanted =
                    should_panic.map(|expected| format!("\n#[should_panic] expected a message with {expected:?}"));
                Some(format!("panicked{at}: {message}{}", wanted.unwrap_or_default()))
            }
            _ => None,
        };
        let mut causes = Vec::from_iter(own);
        for fault in &faults {
            causes.push(format!("On another thread or task: {fault}"));
        }
        causes
    }
}
