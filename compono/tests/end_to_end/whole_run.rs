//! Fixtures of scope `Run`.

use std::path::PathBuf;
use std::process::Command;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::runner::{Job, Runner, Seen, cargo, runners, send_signal, wait_until};

const LIFE: &str = "up Server, down Server, drop Server";

/// A temporary folder that only one test's runs use.
struct Scratch(PathBuf);

impl Scratch {
    fn new() -> Option<Scratch> {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        runners().contains(&Runner::Nextest).then(|| {
            // Built first, so that no compiler writes there.
            cargo("test -p whole_run --no-run").run();
            let path =
                std::env::temp_dir().join(format!("whole-run-{}-{}", std::process::id(), NEXT.fetch_add(1, Relaxed)));
            std::fs::create_dir(&path).unwrap();
            Scratch(path)
        })
    }

    fn nextest(&self, arguments: &str) -> Job {
        cargo(&format!("nextest run -p whole_run {arguments}")).env("TMPDIR", self.0.to_str().unwrap())
    }

    fn files(&self) -> Vec<String> {
        let names = std::fs::read_dir(&self.0).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
        // A test that is killed leaves its empty lock files, and serial_test leaves one of its own.
        names.filter(|name| !name.ends_with(".lock") && !name.starts_with("serial-test")).collect()
    }

    /// Waits until the owners have ended and left nothing behind, and then returns what the run did.
    fn settled(&self, job: &Job, mut seen: Seen) -> Seen {
        let is_running = |process: &str| {
            let state = Command::new("sh")
                .args(["-c", &format!("kill -0 {process} && ! grep -q zombie /proc/{process}/status")])
                .output();
            state.unwrap().status.success()
        };
        let has_owner = || job.events().iter().filter_map(|event| event.strip_prefix("process ")).any(is_running);
        wait_until("nothing is left", || self.files().is_empty() && !has_owner());
        seen.events =
            job.events().into_iter().filter(|event| !event.starts_with("process ") && event != "waiting").collect();
        seen.lacks(&["LEAK", "could not compile", "no tests to run"])
    }

    fn run(&self, arguments: &str) -> Seen {
        let mut job = self.nextest(arguments);
        let output = job.command.output().unwrap();
        self.settled(&job, job.finish(output))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = std::fs::remove_dir_all(&self.0);
    }
}

#[test]
fn it_lives_once_however_the_tests_end() {
    let Some(scratch) = Scratch::new() else { return };
    for (arguments, succeeds, summary) in [
        ("-j5 passes", true, "5 passed"),
        ("-j1 passes", true, "5 passed"),
        ("--no-fail-fast fails passes", false, "5 passed, 2 failed"),
        ("-j1 --fail-fast fails passes", false, "1 failed"),
        ("--retries 2 --no-fail-fast fails", false, "TRY 3 FAIL"),
        ("--no-fail-fast aborts passes", false, "SIGABRT"),
        ("--profile impatient waits", false, "1 timed out"),
        ("is_private", true, "1 passed"),
    ] {
        assert_eq!(scratch.run(arguments).says(&[summary]).logged(LIFE).succeeded, succeeds, "{arguments}");
    }
}

#[test]
fn it_is_torn_down_after_nextest_is_interrupted_or_killed() {
    let Some(scratch) = Scratch::new() else { return };
    for signal in ["INT", "KILL"] {
        let mut job = scratch.nextest("waits");
        let child = job.start_and_wait_for("waiting");
        send_signal(signal, &child);
        let seen = job.finish(child.wait_with_output().unwrap());
        assert!(!scratch.settled(&job, seen).logged(LIFE).succeeded);
    }
}

#[test]
fn two_runs_at_once_have_one_each() {
    let Some(scratch) = Scratch::new() else { return };
    let mut jobs = [scratch.nextest("waits"), scratch.nextest("waits")];
    let children = jobs.each_mut().map(|job| job.start_and_wait_for("waiting"));
    let outputs = children.map(|child| child.wait_with_output().unwrap());
    for (job, output) in jobs.iter().zip(outputs) {
        assert!(scratch.settled(job, job.finish(output)).logged(LIFE).succeeded);
    }
}

#[test]
fn it_may_use_another_and_its_owner_repeats_nothing_of_the_test() {
    let Some(scratch) = Scratch::new() else { return };
    let life = "up Local, up Server, up Schema, down Local, down Schema, down Server, drop Server";
    assert!(scratch.run("after_others").logged(life).succeeded);
    scratch.run("too_wide").says(&["`TooWide` has scope Run, so it cannot use `Local`"]);
    scratch.run("--no-fail-fast -j4 cycle").says(&["need each other in a cycle", "4 failed"]);
}

#[test]
fn a_failed_or_skipped_set_up_happens_once() {
    let Some(scratch) = Scratch::new() else { return };
    scratch.run("--no-fail-fast broken").logged("up Broken").says(&["no disk", "no disk", "2 failed"]);
    let skipped = scratch.run("--success-output immediate absent").logged("up Absent");
    assert!(skipped.says(&["SKIPPED", "no GPU", "SKIPPED", "no GPU"]).succeeded);
}

#[test]
fn the_next_run_shows_a_failed_teardown() {
    let Some(scratch) = Scratch::new() else { return };
    scratch.nextest("stubborn").passes();
    wait_until("only the log is left", || matches!(&*scratch.files(), [log] if log.starts_with("compono-teardown-")));
    let next = scratch.run("--success-output immediate passes").logged(LIFE);
    assert!(next.says(&["a teardown failed after an earlier run", "`Stubborn` failed: still busy"]).succeeded);
}

#[test]
fn tests_fail_if_the_owner_dies_and_the_next_run_removes_its_folder() {
    let Some(scratch) = Scratch::new() else { return };
    let seen = scratch.nextest("-j1 --no-fail-fast kills_the_owner").fails();
    let seen =
        seen.says(&["is gone. Its owner process has died", "cannot set up fixture `Server`", "has died", "2 failed"]);
    let process = seen.events[0].strip_prefix("process ").unwrap();
    std::fs::remove_file(scratch.0.join(format!("server-{process}"))).unwrap();
    scratch.run("passes").logged(LIFE);
}

#[test]
fn under_cargo_test_it_lives_with_the_binary_and_tests_get_a_copy() {
    let events = cargo("test -p whole_run --test first passes").passes().events;
    assert_eq!(events[1..].join(", "), LIFE);
}
