//! Starts cargo on a suite, and collects its output and the events that it logged.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::{Duration, Instant};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Runner {
    Cargo,
    Nextest,
}

/// Both runners. Only outside CI may nextest be missing.
pub fn runners() -> &'static [Runner] {
    static FOUND: OnceLock<bool> = OnceLock::new();
    let has_nextest = FOUND.get_or_init(|| {
        let found = Command::new(env!("CARGO")).args(["nextest", "--version"]).output().unwrap().status.success();
        if !found {
            assert!(std::env::var_os("CI").is_none(), "CI needs cargo-nextest");
            std::io::stderr().write_all(b"SKIPPED: the checks under cargo-nextest, which is not installed\n").unwrap();
        }
        found
    });
    if *has_nextest { &[Runner::Cargo, Runner::Nextest] } else { &[Runner::Cargo] }
}

impl Runner {
    /// Runs the tests of the `failing` suite whose names hold `filter`, all at once.
    pub fn all(self, filter: &str) -> Job {
        match self {
            Runner::Cargo => cargo("test -p failing -- --test-threads 16").arg(filter),
            Runner::Nextest => cargo("nextest run -p failing --no-fail-fast --test-threads 16 --").arg(filter),
        }
    }

    pub fn one(self, test: &str) -> Job {
        self.all(test).arg("--exact")
    }
}

pub fn cargo(arguments: &str) -> Job {
    arguments.split(' ').fold(Job::new(env!("CARGO")), Job::arg)
}

/// Runs a command as if it were pasted into a shell.
pub fn pasted(command: &str) -> Job {
    Job::new("sh").arg("-c").arg(command)
}

#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let give_up = Instant::now() + Duration::from_secs(60);
    while !holds() {
        assert!(Instant::now() < give_up, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// To the child's whole group, as a terminal sends it.
pub fn send_signal(signal: &str, child: &Child) {
    let kill = format!("kill -{signal} -{}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

pub fn suites() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/suites")
}

pub struct Job {
    pub command: Command,
    events: PathBuf,
}

impl Job {
    fn new(program: &str) -> Job {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        let scratch = Path::new(env!("CARGO_TARGET_TMPDIR"));
        let events = scratch.join(format!("events-{}-{}", std::process::id(), NEXT.fetch_add(1, Relaxed)));
        std::fs::write(&events, "").unwrap();

        let mut command = Command::new(program);
        for (name, _) in std::env::vars_os() {
            if ["COMPONO_", "NEXTEST", "RUST_TEST_"].iter().any(|ours| name.to_string_lossy().starts_with(ours)) {
                command.env_remove(name);
            }
        }
        command.current_dir(suites()).stdin(Stdio::null()).env("EVENTS", &events);
        command
            .env("CARGO_TARGET_DIR", scratch.join("suites"))
            .env("CARGO_TERM_COLOR", "never")
            .env("RUST_BACKTRACE", "0");
        Job { command, events }
    }

    pub fn arg(mut self, argument: &str) -> Job {
        self.command.arg(argument);
        self
    }

    pub fn env(mut self, name: &str, value: &str) -> Job {
        self.command.env(name, value);
        self
    }

    pub fn events(&self) -> Vec<String> {
        std::fs::read_to_string(&self.events).unwrap().lines().map(str::to_owned).collect()
    }

    pub fn finish(&self, output: std::process::Output) -> Seen {
        let (stdout, stderr) = (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
        Seen { text: stdout + &stderr, events: self.events(), succeeded: output.status.success() }
    }

    /// Starts it in a process group of its own, and returns once it has logged `event`.
    #[cfg(unix)]
    pub fn start_and_wait_for(&mut self, event: &str) -> Child {
        std::os::unix::process::CommandExt::process_group(&mut self.command, 0);
        let mut child = self.command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // With no limit, as its build may wait for others.
        while !self.events().iter().any(|logged| logged == event) && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(20));
        }
        child
    }

    pub fn run(mut self) -> Seen {
        let output = self.command.output().unwrap();
        self.finish(output)
    }

    #[track_caller]
    pub fn passes(self) -> Seen {
        let seen = self.run();
        assert!(seen.succeeded, "it failed:\n{}", seen.text);
        seen.lacks(&["running 0 tests"])
    }

    #[track_caller]
    pub fn fails(self) -> Seen {
        let seen = self.run();
        assert!(!seen.succeeded, "it passed:\n{}", seen.text);
        seen.lacks(&["could not compile", "no tests to run"])
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        let _ = std::fs::remove_file(&self.events);
    }
}

pub struct Seen {
    pub text: String,
    pub events: Vec<String>,
    pub succeeded: bool,
}

impl Seen {
    /// Checks that the output holds these, in this order.
    #[track_caller]
    pub fn says(self, parts: &[&str]) -> Seen {
        let mut rest = &*self.text;
        for part in parts {
            let Some((_, after)) = rest.split_once(part) else { panic!("{part:?} is not next in:\n{}", self.text) };
            rest = after;
        }
        self
    }

    #[track_caller]
    pub fn lacks(self, parts: &[&str]) -> Seen {
        for part in parts {
            assert!(!self.text.contains(part), "{part:?} is in:\n{}", self.text);
        }
        self
    }

    #[track_caller]
    pub fn logged(self, events: &str) -> Seen {
        assert_eq!(self.events.join(", "), events, "\n{}", self.text);
        self
    }

    /// The rest of each line that starts with `label`.
    pub fn values(&self, label: &str) -> Vec<&str> {
        self.text.lines().filter_map(|line| line.trim_start().strip_prefix(label)).collect()
    }
}
