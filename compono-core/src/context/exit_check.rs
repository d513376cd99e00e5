//! Fails the process at exit for each failure of a double that no test has reported.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use super::TestContext;
use crate::support::text::write_uncaptured;
use crate::support::{exit, lock};

static TESTS: Mutex<Vec<Arc<TestContext>>> = Mutex::new(Vec::new());

pub(super) fn register(test: &Arc<TestContext>) {
    if test.is_checked_at_exit.swap(true, Relaxed) {
        return;
    }
    let mut tests = lock(&TESTS);
    tests.push(test.clone());
    if tests.len() == 1 {
        exit::on_exit(report_failures).expect("compono could not register an exit hook");
    }
}

/// Returns whether there were none.
fn report_failures() -> bool {
    let (tests, mut all_passed) = (lock(&TESTS).clone(), true);
    for test in tests {
        test.check_doubles();
        for report in test.take_unreported() {
            let when = if test.is_composed() { ", after it had ended" } else { "" };
            write_uncaptured(&format!("compono: FAILED {}{when}\n{report}", test.name().unwrap_or("a thread")));
            all_passed = false;
        }
    }
    all_passed
}
