use std::collections::BTreeSet;

use crate::runner::{Runner, runners};

const UP: &str = "up Server, up Schema, up Table";
const SHARED_DOWN: &str = "down Schema, drop Schema, down Server, drop Server";

fn whole_life() -> String {
    format!("{UP}, up Row, body, down Row, drop Row, down Table, drop Table, {SHARED_DOWN}")
}

/// Each runner, with the sync and the async form of a test.
fn forms(name: &str) -> Vec<(Runner, String)> {
    let both = |runner: &Runner| ["blocking", "on_tokio"].map(|form| (*runner, format!("fixtures::{form}::{name}")));
    runners().iter().flat_map(both).collect()
}

#[test]
fn teardown_follows_a_pass_and_a_filtered_run_starts_nothing_else() {
    for (runner, test) in forms("passes") {
        runner.one(&test).passes().logged(&whole_life());
    }
    Runner::Cargo.all("fixtures::").arg("--list").passes().logged("");
}

#[test]
fn teardown_follows_a_panic_and_an_err() {
    for (runner, test) in [forms("panics"), forms("returns_err")].concat() {
        runner.one(&test).fails().says(&["its own failure"]).logged(&whole_life());
    }
}

#[test]
fn teardown_follows_a_timeout() {
    for runner in runners() {
        runner.one("fixtures::awaits_for_good").fails().says(&["timed out"]).logged(&whole_life());
    }
    // A thread that blocks for good still holds its fixtures, so they cannot drop.
    for (runner, test) in forms("blocks") {
        let life = format!("{UP}, up Row, body, down Row, down Table, {SHARED_DOWN}");
        runner.one(&test).fails().says(&["timed out"]).logged(&life);
    }
    let out_of_reach = Runner::Cargo.one("fixtures::blocking::blocks_with_a_dependency").fails();
    out_of_reach.says(&["fixture `Table` was not torn down", "#[fixture] parameter"]);
}

#[test]
fn teardown_follows_a_failed_later_set_up() {
    for (runner, test) in forms("later_set_up_fails") {
        let life = format!("{UP}, up Broken, down Table, drop Table, {SHARED_DOWN}");
        runner.one(&test).fails().says(&["cannot set up fixture `Broken`", "no disk"]).logged(&life);
    }
}

#[test]
fn each_row_has_its_own_test_fixtures() {
    let row = "up Table, body, down Table, drop Table";
    Runner::Cargo
        .one("fixtures::two_rows")
        .passes()
        .logged(&format!("up Server, up Schema, {row}, {row}, {SHARED_DOWN}"));
}

#[test]
fn a_teardown_that_goes_wrong_fails_the_run_and_the_others_still_happen() {
    let hung = "timed out after 1s";
    for (how, why) in
        [("Fails", "failed: still busy"), ("Panics", "panicked: still busy"), ("Hangs", hung), ("Blocks", hung)]
    {
        for scope in ["Alone", "Shared"] {
            for (runner, test) in forms(&format!("{how}_{scope}").to_lowercase()) {
                let seen = runner.one(&test).env("COMPONO_TEARDOWN_SECONDS", "1").fails();
                let events = seen.says(&[&format!("the teardown of fixture `{how}{scope}` {why}")]).events;
                let count = |step: &str| events.iter().filter(|event| event.starts_with(step)).count();
                assert_eq!(count("up"), count("down"), "{test}: {events:?}");
            }
        }
    }
}

#[test]
fn a_failed_teardown_never_hides_the_tests_own_failure() {
    for (runner, test) in forms("fails_twice") {
        runner.one(&test).fails().says(&["FAILED fixtures", "its own failure", "still busy"]);
    }
}

#[test]
fn a_failed_set_up_runs_once_and_every_test_shows_its_cause() {
    let seen = Runner::Cargo.all("fixtures::unreachable").fails().logged("up Unreachable").lacks(&["oison"]);
    assert_eq!(seen.values("panicked: no route").len(), 3, "{}", seen.text);
}

#[test]
fn a_set_up_may_skip_the_tests_that_need_it() {
    for (runner, test) in forms("is_skipped") {
        runner.one(&test).passes().logged("up Absent");
        runner.one(&test).env("COMPONO_FAIL_ON_SKIP", "1").fails().says(&["no GPU"]);
    }
    Runner::Cargo.one("fixtures::blocking::is_skipped").passes().says(&["SKIPPED", "no GPU"]);
}

#[test]
fn each_module_and_each_group_has_one_instance_of_its_own() {
    let events = Runner::Cargo.all("scopes::").passes().events;
    let instances: BTreeSet<&str> = events.iter().map(|event| event.rsplit(' ').next().unwrap()).collect();
    assert_eq!((events.len(), events.iter().collect::<BTreeSet<_>>().len(), instances.len()), (24, 10, 10));
    for runner in runners() {
        runner.all("scopes::").passes();
    }
}

#[cfg(unix)]
mod signals {
    use std::time::{Duration, Instant};

    use super::*;
    use crate::runner::{Job, Seen, pasted, send_signal, wait_until};

    /// Sends the signal once the body runs, and checks that the process ends within nextest's grace.
    fn interrupted(mut job: Job, signal: &str) -> Seen {
        let child = job.start_and_wait_for("body");
        let start = Instant::now();
        send_signal(signal, &child);
        let seen = job.finish(child.wait_with_output().unwrap());
        assert!(!seen.succeeded && start.elapsed() < Duration::from_secs(10), "{}", seen.text);
        seen
    }

    #[test]
    fn a_blocked_tests_fixtures_are_torn_down_or_named() {
        for (runner, test) in forms("waits_for_a_signal") {
            for signal in ["INT", "TERM", "HUP"] {
                // nextest does not show the output of a test that it has interrupted.
                let named: &[&str] = if runner == Runner::Cargo { &["fixture `Table` was not torn down"] } else { &[] };
                let seen = interrupted(runner.one(&test), signal).says(named);
                seen.logged(&format!("{UP}, up Row, body, down Row, {SHARED_DOWN}"));
            }
        }
    }

    #[test]
    fn an_async_test_is_cancelled_and_tears_down_all_its_fixtures() {
        for runner in runners() {
            interrupted(runner.one("fixtures::signals::awaits_a_signal"), "INT").logged(&whole_life());
            let only_shared = interrupted(runner.one("fixtures::signals::awaits_with_a_shared_fixture"), "INT");
            only_shared.logged("up Server, body, down Server, drop Server");
        }
    }

    #[test]
    fn a_set_up_that_hangs_does_not_hold_up_teardown_and_a_second_signal_ends_the_wait() {
        let mut job = Runner::Cargo.one("fixtures::signals::waits_for_a_set_up");
        let child = job.start_and_wait_for("up Stuck");
        let start = Instant::now();
        send_signal("INT", &child);
        wait_until("the server is gone", || job.events().contains(&"down Server".to_owned()));
        send_signal("INT", &child);
        job.finish(child.wait_with_output().unwrap()).logged("up Server, up Stuck, down Server");
        assert!(start.elapsed() < Duration::from_secs(10));
    }

    #[test]
    fn a_signal_that_was_inherited_as_ignored_stays_ignored() {
        let command = format!("trap '' HUP; exec {} test -p failing -- --exact fixtures::signals::naps", env!("CARGO"));
        let mut job = pasted(&command);
        let child = job.start_and_wait_for("body");
        send_signal("HUP", &child);
        let seen = job.finish(child.wait_with_output().unwrap());
        assert!(seen.logged("up Server, body, woke, down Server, drop Server").succeeded);
    }

    #[test]
    fn signals_are_touched_only_for_a_fixture_and_only_if_allowed() {
        let life = |handled| format!("up Server, handled {handled}, down Server, drop Server");
        Runner::Cargo.one("fixtures::signals::without_a_fixture").passes().logged("handled false");
        let with_a_fixture = || Runner::Cargo.one("fixtures::signals::with_a_fixture");
        with_a_fixture().passes().logged(&life(true));
        with_a_fixture().env("COMPONO_LEAVE_SIGNALS", "1").passes().logged(&life(false));
    }

    #[test]
    fn a_signal_that_the_test_sends_itself_tears_nothing_down() {
        Runner::Cargo
            .one("fixtures::signals::signals_itself")
            .passes()
            .logged("up Server, survived, down Server, drop Server");
    }

    #[test]
    fn a_signal_kills_a_forked_child_and_tears_nothing_down() {
        let life = "up Server, child killed true, down Server, drop Server";
        Runner::Cargo.one("fixtures::signals::forks").passes().logged(life);
    }
}
