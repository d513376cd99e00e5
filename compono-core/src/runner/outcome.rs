//! What a test may return.

use std::fmt::Debug;
use std::process::ExitCode;

/// What a composed test may return: `()`, an `ExitCode`, or a `Result` of one whose error is `Debug`.
#[diagnostic::on_unimplemented(
    message = "a test cannot return `{Self}`",
    label = "not a test's result",
    note = "return `()`, or a `Result<(), E>` where `E: Debug`"
)]
pub trait Outcome {
    /// Why the test failed, if it did.
    fn failure(&self) -> Option<String>;
}

impl Outcome for () {
    fn failure(&self) -> Option<String> {
        None
    }
}

impl Outcome for ExitCode {
    fn failure(&self) -> Option<String> {
        (*self != ExitCode::SUCCESS).then(|| format!("returned {self:?}"))
    }
}

impl<T: Outcome, E: Debug> Outcome for Result<T, E> {
    fn failure(&self) -> Option<String> {
        match self {
            Ok(inner) => inner.failure(),
            Err(error) => Some(format!("returned Err: {error:?}")),
        }
    }
}
