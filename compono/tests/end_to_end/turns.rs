use std::collections::BTreeSet;

use crate::runner::{Runner, runners};

#[test]
fn our_lock_and_serial_tests_neither_deadlock_nor_count_as_time() {
    Runner::Cargo.all("turns::beside_serial_test").passes().says(&["7 passed"]);
}

#[test]
fn a_test_may_run_its_own_binary() {
    for runner in runners() {
        runner.one("turns::reruns_itself").passes();
    }
}

#[test]
fn a_shared_set_up_is_not_timed_and_its_threads_output_is_not_lost() {
    let job = crate::runner::cargo("test -p failing -- --test-threads 1 turns::slow");
    job.passes().says(&["the server's own cause"]);
}

#[test]
fn under_nextest_a_turn_lasts_through_teardown_and_each_process_composes_its_own_values() {
    if runners().contains(&Runner::Nextest) {
        let events = Runner::Nextest.all("turns::group_fixture").passes().events;
        assert!(events.chunks(2).all(|life| life[0].starts_with("up ") && life[1] == "down"), "{events:?}");
        assert_eq!(events.iter().collect::<BTreeSet<_>>().len(), 4, "{events:?}");
    }
}

#[test]
fn each_stress_iteration_has_its_own_values() {
    if runners().contains(&Runner::Nextest) {
        let events = crate::runner::cargo("nextest run -p failing --stress-count 2 turns::ordinary").passes().events;
        assert_ne!(events[0], events[1]);
    }
}

#[test]
fn only_a_test_that_takes_turns_needs_a_folder_for_locks() {
    if runners().contains(&Runner::Nextest) {
        Runner::Nextest.one("turns::ordinary").passes();
        Runner::Nextest.one("turns::ordinary").env("TMPDIR", "/nonexistent").passes();
        Runner::Nextest.one("turns::reruns_itself").env("TMPDIR", "/nonexistent").fails().says(&["cannot lock"]);
    }
}

#[test]
fn a_variable_that_narrows_the_suite_is_announced_once() {
    let seen = Runner::Cargo.all("turns::group_fixture").env("COMPONO_SEED", "7").env("COMPONO_ROW", "0").passes();
    assert_eq!(
        [seen.text.matches("COMPONO_SEED=7 is set").count(), seen.text.matches("COMPONO_ROW=\"0\" is set").count()],
        [1, 1]
    );
}
