//! Fails the process at exit if a plain test has a recorded failure that was never raised. That happens when its
//! double moved to another thread or task, and no clone or composer was dropped on the test's own.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use super::TestContext;
use crate::support::text::write_uncaptured;
use crate::support::{exit, lock};

static TESTS: Mutex<Vec<Arc<TestContext>>> = Mutex::new(Vec::new());

pub(super) fn register(test: &Arc<TestContext>) {
    let mut tests = lock(&TESTS);
    tests.push(test.clone());
    if tests.len() == 1 {
        exit::on_exit(report_failures).expect("compono could not register an exit hook");
    }
}

/// Returns whether there were none.
fn report_failures() -> bool {
    let mut all_passed = true;
    for test in lock(&TESTS).iter().filter(|test| !test.panicked_after_failure.load(Relaxed)) {
        for failure in test.take_failures() {
            let name = test.name().unwrap_or("a test");
            write_uncaptured(&format!("compono: FAILED {name}\nOn another thread or task: {failure}"));
            all_passed = false;
        }
    }
    all_passed
}
