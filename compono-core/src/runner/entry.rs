//! The functions that generated `#[test]`s call. Bodies arrive as function pointers, so that a user's build
//! instantiates these once for each return type, not once for each test.

use std::panic::resume_unwind;
use std::pin::pin;
use std::rc::Rc;
use std::sync::Arc;

use super::executor::caught;
use super::outcome::Outcome;
use super::report::Failure;
use super::rows::table::Table;
use super::run::Run;
use super::session::{Session, TestBody};
use super::test::{RowSource, Test};
use crate::context::panics;

/// Runs a test that has no options.
pub fn run_plain<R: Outcome + 'static>(module: &'static str, name: &'static str, body: fn(&Run) -> R) {
    run_test(Test::new(module, name), None, body);
}

/// Runs a test, and fails the calling thread if it failed.
pub fn run_test<R: Outcome + 'static>(test: Test, source: Option<fn(&Table<'_>)>, body: fn(&Run) -> R) {
    execute(test, source, Box::new(move |run| body(run).failure()));
}

/// As [`run_test`], for a body under another macro, which finds its run itself. A closure would cost each test more to build.
pub fn run_nested<R: Outcome + 'static>(test: Test, source: Option<fn(&Table<'_>)>, body: fn() -> R) {
    execute(test, source, Box::new(move |_| body().failure()));
}

fn execute(test: Test, source: Option<fn(&Table<'_>)>, body: Box<TestBody<'static>>) {
    fail_on_error(test.execute(source.map(|source| Box::new(source) as RowSource), body));
}

/// Runs a body that rstest calls, which can be neither repeated nor moved to another thread.
pub fn run_in_place<R: Outcome>(test: Test, body: impl FnOnce(&Run) -> R) {
    let Some((session, run)) = open_in_place(test) else { return };
    let (mut body, mut failure) = (Some(body), None);
    let result = panics::catch(&mut || failure = body.take().and_then(|body| body(&run).failure()));
    session.finish_run(run, result.map(|()| failure));
    fail_on_error(session.close());
}

/// As [`run_in_place`], for an async body.
pub async fn run_async_in_place<R: Outcome>(test: Test, body: impl AsyncFnOnce(&Run) -> R) {
    let Some((session, run)) = open_in_place(test) else { return };
    let result = caught(pin!(run.__drive(Box::new(body(&run))))).await;
    session.finish_run(run, result.map(|outcome| outcome.failure()));
    fail_on_error(session.close());
}

fn open_in_place(test: Test) -> Option<(Arc<Session>, Rc<Run>)> {
    let session = Session::open(test, false, false).map_err(|failure| fail_on_error(Err(failure))).ok()?;
    let Some(row) = session.admit(session.own_row()) else {
        fail_on_error(session.close());
        return None;
    };
    Some((session.clone(), session.start_run(&row, 0, None)))
}

fn fail_on_error(result: Result<(), Failure>) {
    if let Err(failure) = result {
        eprintln!("\n{failure}");
        // Not `panic!`, whose message and backtrace would bury the report.
        resume_unwind(Box::new(failure.to_string()));
    }
}
