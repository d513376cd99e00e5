//! The test that the current thread runs: its name, its seed, its doubles and their failures.

mod exit_check;
pub(crate) mod failures;
pub(crate) mod ownership;
pub(crate) mod panics;

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::panic::Location;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, OnceLock, Weak};
use std::thread::{self, ThreadId};

use self::failures::FailureLog;
use self::ownership::OwnedDouble;
use crate::seed::{self, hash, replay};
use crate::support::env::Env;
use crate::support::lock;
use crate::support::maps::NumberIndex;

thread_local! {
    static CURRENT: RefCell<Option<Arc<TestContext>>> = const { RefCell::new(None) };
    /// How many factories, hooks and providers are running. The rules that those set are not their caller's own.
    pub(crate) static FACTORY_DEPTH: Cell<u32> = const { Cell::new(0) };
}

pub(crate) struct TestContext {
    name: Option<Arc<str>>,
    thread: ThreadId,
    /// The runner's own data, if this is a composed test. The runner then does all the reporting.
    pub(crate) runner: Option<Arc<dyn Any + Send + Sync>>,
    pub(crate) seed: OnceLock<u64>,
    seed_source: SeedSource,
    composers_made: AtomicU64,
    doubles_made: AtomicU64,
    pub(crate) failed_to_compose: AtomicBool,
    /// Whether a double had no rule for a call, and could not compose an answer.
    pub(crate) failed_to_answer: AtomicBool,
    /// Whether a composed test's arguments are complete, so that its body runs.
    pub(crate) is_ready: AtomicBool,
    /// Where the test asked for all its doubles to be strict.
    pub(crate) strict_at: OnceLock<&'static Location<'static>>,
    /// What is known of the type arguments of its generic doubles.
    pub(crate) type_arguments: Mutex<Vec<Arc<dyn Any + Send + Sync>>>,
    /// For a row source, the row that is running.
    pub(crate) current_row: Mutex<Weak<TestContext>>,
    /// Its events, once it has asked for them.
    #[cfg(feature = "tracing")]
    pub(crate) logs: OnceLock<Arc<crate::logs::Capture>>,
    doubles: Mutex<Vec<Weak<dyn OwnedDouble>>>,
    log: Mutex<FailureLog>,
    pub(crate) has_failures: AtomicBool,
    default_call_count: AtomicUsize,
    is_checked_at_exit: AtomicBool,
}

/// Where an unpinned seed comes from.
#[derive(Clone, Copy)]
pub(crate) enum SeedSource {
    /// The test's own seed, which `COMPONO_SEED` replays.
    Test,
    /// The run seed and the name. For a row source or a shared fixture, which outlasts any one test's seed.
    Run,
    /// The run seed and a count. For a spawned thread, whose test is unknown.
    Thread,
}

impl TestContext {
    pub(crate) fn new(
        name: Option<Arc<str>>,
        runner: Option<Arc<dyn Any + Send + Sync>>,
        seed_source: SeedSource,
    ) -> TestContext {
        TestContext {
            seed_source,
            name,
            thread: thread::current().id(),
            // The runner makes a composed test's first composer.
            composers_made: AtomicU64::new(u64::from(runner.is_some())),
            doubles_made: AtomicU64::new(0),
            runner,
            seed: OnceLock::new(),
            failed_to_compose: AtomicBool::new(false),
            failed_to_answer: AtomicBool::new(false),
            is_ready: AtomicBool::new(false),
            strict_at: OnceLock::new(),
            type_arguments: Mutex::new(Vec::new()),
            current_row: Mutex::new(Weak::new()),
            #[cfg(feature = "tracing")]
            logs: OnceLock::new(),
            doubles: Mutex::new(Vec::new()),
            log: Mutex::default(),
            has_failures: AtomicBool::new(false),
            default_call_count: AtomicUsize::new(0),
            is_checked_at_exit: AtomicBool::new(false),
        }
    }

    pub(crate) fn current() -> Arc<TestContext> {
        TestContext::existing().unwrap_or_else(|| {
            let test = TestContext::of_this_thread();
            let _ = CURRENT.try_with(|current| current.replace(Some(test.clone())));
            test
        })
    }

    /// This thread's test, if anything has needed it yet and the thread is not ending.
    pub(crate) fn existing() -> Option<Arc<TestContext>> {
        CURRENT.try_with(|current| current.try_borrow().ok()?.clone()).ok()?
    }

    fn of_this_thread() -> Arc<TestContext> {
        let name = thread_test_name().map(Arc::from);
        // A doctest, or a program, runs on the main thread.
        let is_test = name.is_some() || thread::current().name() == Some("main");
        Arc::new(TestContext::new(name, None, if is_test { SeedSource::Test } else { SeedSource::Thread }))
    }

    pub(crate) fn replace_current(test: Option<Arc<TestContext>>) -> Option<Arc<TestContext>> {
        CURRENT.replace(test)
    }

    /// Stops capturing its events, and lists them if `has_failed`.
    pub(crate) fn end_logs(&self, _has_failed: bool) -> Option<String> {
        #[cfg(feature = "tracing")]
        if let Some(capture) = self.logs.get() {
            let report = _has_failed.then(|| capture.for_report());
            capture.end();
            return report.flatten();
        }
        None
    }

    pub(crate) fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The seed that this test's unpinned composers and doubles follow from.
    pub(crate) fn own_seed(&self, env: &Env) -> u64 {
        *self.seed.get_or_init(|| self.choose_seed(env))
    }

    fn choose_seed(&self, env: &Env) -> u64 {
        let name_hash = hash::text(self.name().unwrap_or_default());
        match self.seed_source {
            SeedSource::Run => seed::of_run(env, name_hash),
            SeedSource::Thread => {
                let seed = hash::nth(seed::of_run(env, name_hash), count_earlier_threads(name_hash));
                eprintln!("A spawned thread composes with the seed {seed}. To replay that, pin it with `seed(..)`.");
                seed
            }
            SeedSource::Test => {
                let seed = match (seed::unpinned(env, name_hash, 0, 0), count_earlier_threads(name_hash)) {
                    (seed, 0) => seed,
                    (seed, earlier) => hash::nth(seed, earlier),
                };
                // A plain test may fail by returning `Err`, which cannot be seen from here. So the seed is printed
                // now, and the runner shows it only on failure.
                if self.runner.is_none() {
                    eprintln!("Seed: {seed}");
                    if let Some(name) = self.name() {
                        eprintln!("Replay: {}", replay::command(name, Some(seed), None));
                    }
                }
                seed
            }
        }
    }

    /// A number for the next double that is made without a composer.
    pub(crate) fn next_double_number(&self) -> u64 {
        self.doubles_made.fetch_add(1, Relaxed)
    }

    /// The seed of the next composer that has none pinned.
    pub(crate) fn next_composer_seed(&self, env: &Env) -> u64 {
        let test_seed = self.own_seed(env);
        match self.composers_made.fetch_add(1, Relaxed) {
            0 => test_seed,
            earlier => hash::nth(!test_seed, earlier),
        }
    }
}

/// Both runners name a test's thread after the test.
pub(crate) fn thread_test_name() -> Option<String> {
    let is_path = |name: &&str| name.chars().all(|c| !c.is_ascii() || c.is_alphanumeric() || "_:#".contains(c));
    thread::current().name().filter(|name| *name != "main").filter(is_path).map(str::to_owned)
}

/// How many threads of this name have asked for a seed before. Workers share a name, but must not share values.
fn count_earlier_threads(name_hash: u64) -> u64 {
    static COUNTS: LazyLock<Mutex<NumberIndex>> = LazyLock::new(Mutex::default);
    let mut counts = lock(&COUNTS);
    let earlier = counts.get(&name_hash).copied().unwrap_or(0);
    counts.insert(name_hash, earlier + 1);
    earlier as u64
}
