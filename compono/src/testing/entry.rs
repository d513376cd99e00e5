//! Where generated `#[test]` functions enter. Each instantiation here is paid for by users' builds, so
//! bodies arrive as function pointers.

use std::panic::resume_unwind;
use std::pin::pin;
use std::rc::Rc;

use super::executor::caught;
use super::outcome::Outcome;
use super::report::Failure;
use super::rows::table::Table;
use super::run::Run;
use super::session::Session;
use super::test::{Source, Test};
use crate::engine::panics;

/// Runs a test that has no options.
pub fn run_plain<R: Outcome + 'static>(module: &'static str, name: &'static str, body: fn(&Run) -> R) {
    run_test(Test::new(module, name), None, body);
}

/// Runs a test, and fails the calling thread if it failed.
pub fn run_test<R: Outcome + 'static>(test: Test, source: Option<fn(&Table<'_>)>, body: fn(&Run) -> R) {
    conclude(test.execute(boxed(source), Box::new(move |run| body(run).failure())));
}

fn boxed(source: Option<fn(&Table<'_>)>) -> Option<Source> {
    Some(Box::new(source?))
}

/// Runs a body that rstest calls, which can be neither repeated nor moved to another thread.
pub fn run_in_place<R: Outcome>(test: Test, body: impl FnOnce(&Run) -> R) {
    let Some((session, run)) = open_in_place(test) else { return };
    let (mut body, mut failure) = (Some(body), None);
    let result = panics::catch(&mut || failure = body.take().and_then(|body| body(&run).failure()));
    session.finish_run(run, result.map(|()| failure));
    conclude(session.close());
}

/// As [`run_in_place`], for an async body.
pub async fn run_async_in_place<R: Outcome>(test: Test, body: impl AsyncFnOnce(&Run) -> R) {
    let Some((session, run)) = open_in_place(test) else { return };
    let result = caught(pin!(run.drive(body(&run)))).await;
    session.finish_run(run, result.map(|outcome| outcome.failure()));
    conclude(session.close());
}

fn open_in_place(test: Test) -> Option<(std::sync::Arc<Session>, Rc<Run>)> {
    let session = Session::open(test, false, false).map_err(|failure| conclude(Err(failure))).ok()?;
    match session.admit(session.own_row()) {
        Some(row) => {
            let run = session.start_run(&row, 0, None);
            Some((session, run))
        }
        None => {
            conclude(session.close());
            None
        }
    }
}

fn conclude(result: Result<(), Failure>) {
    if let Err(failure) = result {
        eprintln!("\n{failure}");
        // Not `panic!`, whose message and backtrace would bury the report.
        resume_unwind(Box::new(failure.to_string()));
    }
}
