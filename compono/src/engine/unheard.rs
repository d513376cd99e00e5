//! Fails the process for a plain test's faults that nothing was left to raise: its double went to another thread or
//! task, and no clone or composer dropped on its own.

use std::sync::{Arc, Mutex};

use super::test_info::TestInfo;
use super::text::write_uncaptured;
use super::{exit, lock};

static TESTS: Mutex<Vec<Arc<TestInfo>>> = Mutex::new(Vec::new());

pub(super) fn check_at_exit(test: &Arc<TestInfo>) {
    let mut tests = lock(&TESTS);
    tests.push(test.clone());
    if tests.len() == 1 {
        exit::on_exit(none_is_left).expect("compono could not register an exit hook");
    }
}

fn none_is_left() -> bool {
    let mut none = true;
    for test in lock(&TESTS).iter().filter(|test| !test.panicked_after_a_fault()) {
        for fault in test.take_faults() {
            let name = test.name().unwrap_or("a test");
            write_uncaptured(&format!("compono: FAILED {name}\nOn another thread or task: {fault}"));
            none = false;
        }
    }
    none
}
