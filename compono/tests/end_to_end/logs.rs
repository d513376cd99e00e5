//! Captured logs, beside other tests and other subscribers.

use crate::runner::{Runner, runners};

#[test]
fn parallel_tests_see_exactly_their_own_events() {
    for runner in runners() {
        runner.all("logs::parallel::").passes().says(&["200 passed"]);
    }
}

#[test]
fn a_failed_check_lists_the_events() {
    for runner in runners() {
        let seen = runner.one("logs::a_wrong_check").fails();
        seen.says(&[
            "expected exactly 1 event with order_id=7, but got 0",
            "INFO failing::logs: the disk is full order_id=8",
            "Replay:",
        ]);
    }
}

#[test]
fn a_million_events_stay_within_the_limit_and_fail_what_cannot_be_answered() {
    for runner in runners() {
        let seen =
            runner.one("logs::a_million_events").fails().says(&["cannot be answered", "more that were not kept"]);
        assert!(seen.events.iter().all(|peak_kib| peak_kib.parse::<u32>().unwrap() < 48 << 10), "{:?}", seen.events);
    }
}

#[test]
fn another_subscriber_works_with_our_layer_or_fails_the_test() {
    for runner in runners() {
        let run = |test| runner.one(&format!("logs::installed::{test}"));
        run("with_our_layer").passes();
        run("without_our_layer").fails().says(&["another `tracing` subscriber", "compono::logs::layer()"]);
        run("with_a_filter").fails().says(&["cannot be captured at every level"]);
        run("with_another_logger").fails().says(&["another logger is installed"]);
    }
}

#[test]
fn cases_do_not_share_the_logs_of_tracing_test() {
    Runner::Cargo.all("logs::installed::traced").passes().says(&["2 passed"]);
}
