//! The test that the current thread runs: its name, its seed, and the failures recorded for it.

mod exit_check;
pub(crate) mod panics;

use std::any::Any;
use std::backtrace::Backtrace;
use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, OnceLock};
use std::thread::{self, ThreadId};

use crate::seed::{self, hash, replay};
use crate::support::env::Env;
use crate::support::lock;
use crate::support::maps::NumberIndex;

/// How many failures one test keeps, and how many notes.
const MAX_KEPT: usize = 10;

thread_local! {
    static CURRENT: RefCell<Option<Arc<TestContext>>> = const { RefCell::new(None) };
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
    /// If the test itself panicked after a failure was recorded, that failure is not reported again at exit.
    panicked_after_failure: AtomicBool,
    failures: Mutex<Vec<String>>,
    notes: Mutex<Vec<String>>,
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
            panicked_after_failure: AtomicBool::new(false),
            failures: Mutex::new(Vec::new()),
            notes: Mutex::new(Vec::new()),
        }
    }

    pub(crate) fn current() -> Arc<TestContext> {
        CURRENT.with_borrow_mut(|current| current.get_or_insert_with(TestContext::of_this_thread).clone())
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

    /// Records a failure that is about to panic on a thread or task whose panic the test may never see.
    pub(crate) fn record_failure(self: &Arc<Self>, message: &str) {
        if lock(&self.failures).len() < MAX_KEPT && !self.is_on_own_task() {
            lock(&self.failures).push(message.to_owned());
            if self.runner.is_none() {
                panics::install_hook();
                exit_check::register(self);
            }
        }
    }

    /// Called by the panic hook.
    fn note_panic() {
        let test = CURRENT.try_with(|current| current.try_borrow().ok()?.clone());
        if let Ok(Some(test)) = test
            && test.has_failures()
            && test.is_on_own_task()
        {
            test.panicked_after_failure.store(true, Relaxed);
        }
    }

    fn has_failures(&self) -> bool {
        !lock(&self.failures).is_empty()
    }

    pub(crate) fn take_failures(&self) -> Vec<String> {
        std::mem::take(&mut lock(&self.failures))
    }

    /// Panics if a plain test has recorded failures. A composed test's runner reports them itself.
    pub(crate) fn raise_failures(&self) {
        if self.runner.is_none() && self.has_failures() && self.is_on_own_task() {
            let report = self.take_failures().join("\n\n");
            match thread::panicking() {
                true => eprintln!("Also, on another thread or task: {report}"),
                false => panic!("On another thread or task: {report}"),
            }
        }
    }

    /// Adds a note to the report, in case a composed test fails.
    pub(crate) fn add_note(&self, text: &dyn Fn() -> String) {
        if self.runner.is_some() && lock(&self.notes).len() < MAX_KEPT {
            let text = text();
            lock(&self.notes).push(text);
        }
    }

    pub(crate) fn take_notes(&self) -> Vec<String> {
        std::mem::take(&mut lock(&self.notes))
    }

    /// Whether a panic here unwinds into the test's body.
    fn is_on_own_task(&self) -> bool {
        if thread::current().id() != self.thread {
            return false;
        }
        // A single-threaded runtime polls spawned tasks on this thread and swallows their panics. Only the stack
        // shows that: async-task polls from `task::raw`, and tokio from `runtime::task`. A stack with no symbols
        // counts as another task.
        let stack = Backtrace::force_capture().to_string();
        stack.contains("compono_core::") && !stack.contains("task::raw::") && !stack.contains("runtime::task::")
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
