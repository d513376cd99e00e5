//! The test that the current thread runs: its name, its seed, and faults noticed on its behalf.

use std::any::Any;
use std::backtrace::Backtrace;
use std::cell::RefCell;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread::{self, ThreadId};

use super::seed::env::Env;
use super::seed::{self, hash, replay};
use super::state::Origin;
use super::type_map::Index;
use super::{lock, panics, unheard};

/// How many faults one test keeps, and how many remarks.
const MAX_KEPT: usize = 10;

thread_local! {
    static CURRENT: RefCell<Option<Arc<TestInfo>>> = const { RefCell::new(None) };
}

pub(crate) struct TestInfo {
    name: Option<Arc<str>>,
    thread: ThreadId,
    /// Set by a composed test, whose runner does the reporting. The engine does not look inside.
    pub(crate) runner: Option<Arc<dyn Any + Send + Sync>>,
    pub(crate) seed: OnceLock<u64>,
    seeding: Seeding,
    composers: AtomicU64,
    doubles: AtomicU64,
    failed_to_compose: AtomicBool,
    /// Whether a double had no rule, and could not compose its answer.
    pub(crate) unanswered: AtomicBool,
    panicked_after_a_fault: AtomicBool,
    any_fault: AtomicBool,
    faults: Mutex<Vec<String>>,
    remarks: Mutex<Vec<String>>,
}

/// Where an unpinned seed comes from.
#[derive(Clone, Copy)]
pub(crate) enum Seeding {
    /// The test's own, which `COMPONO_SEED` replays.
    Test,
    /// The run seed and the name, for what outlasts one seed: a row source or a shared fixture.
    Run,
    /// The run seed and a count, for a spawned thread, since nothing tells which test it belongs to.
    Thread,
}

impl TestInfo {
    pub(crate) fn new(
        name: Option<Arc<str>>,
        runner: Option<Arc<dyn Any + Send + Sync>>,
        seeding: Seeding,
    ) -> TestInfo {
        TestInfo {
            seeding,
            name,
            thread: thread::current().id(),
            // A composed test's own composer is its first.
            composers: AtomicU64::new(u64::from(runner.is_some())),
            doubles: AtomicU64::new(0),
            runner,
            seed: OnceLock::new(),
            failed_to_compose: AtomicBool::new(false),
            unanswered: AtomicBool::new(false),
            panicked_after_a_fault: AtomicBool::new(false),
            any_fault: AtomicBool::new(false),
            faults: Mutex::new(Vec::new()),
            remarks: Mutex::new(Vec::new()),
        }
    }

    pub(crate) fn current() -> Arc<TestInfo> {
        CURRENT.with(|current| match &mut *current.borrow_mut() {
            Some(test) => test.clone(),
            unknown => unknown.insert(TestInfo::of_this_thread()).clone(),
        })
    }

    fn of_this_thread() -> Arc<TestInfo> {
        let name = thread_test_name().map(Arc::from);
        // A doctest, or a program, runs on the main thread.
        let is_test = name.is_some() || thread::current().name() == Some("main");
        Arc::new(TestInfo::new(name, None, if is_test { Seeding::Test } else { Seeding::Thread }))
    }

    pub(crate) fn replace_current(test: Option<Arc<TestInfo>>) -> Option<Arc<TestInfo>> {
        CURRENT.replace(test)
    }

    pub(crate) fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The seed that this test's unpinned composers and doubles follow from.
    pub(crate) fn own_seed(&self, env: &Env) -> u64 {
        *self.seed.get_or_init(|| {
            let name_hash = hash::text(self.name().unwrap_or_default());
            match self.seeding {
                Seeding::Test => {}
                Seeding::Run => return seed::of_run(env, name_hash),
                Seeding::Thread => {
                    let seed = hash::nth(seed::of_run(env, name_hash), earlier_namesakes(name_hash));
                    eprintln!(
                        "A spawned thread composes with the seed {seed}. To replay that, pin it with `seed(..)`."
                    );
                    return seed;
                }
            }
            let seed = match (seed::unpinned(env, name_hash, 0, 0), earlier_namesakes(name_hash)) {
                (seed, 0) => seed,
                (seed, later) => hash::nth(seed, later),
            };
            // A plain test may fail by returning `Err`, which nothing here can see. So this is printed
            // now, where the runner shows it only on failure.
            if self.runner.is_none() {
                eprintln!("Seed: {seed}");
                if let Some(name) = self.name() {
                    eprintln!("Replay: {}", replay::command(name, Some(seed), None));
                }
            }
            seed
        })
    }

    /// A number for the next double that stands alone.
    #[inline]
    pub(crate) fn next_double(&self) -> u64 {
        // Only the test's own thread counts these.
        let number = self.doubles.load(Relaxed);
        self.doubles.store(number + 1, Relaxed);
        number
    }

    /// The seed of the next composer that has none pinned.
    pub(crate) fn next_seed(&self, env: &Env) -> u64 {
        let test_seed = self.own_seed(env);
        match self.composers.fetch_add(1, Relaxed) {
            0 => test_seed,
            later => hash::nth(!test_seed, later),
        }
    }

    /// The seed that replays a composer: its test's, if its own was derived from that.
    pub(crate) fn replay_seed(&self, origin: &Origin) -> u64 {
        match self.seed.get() {
            Some(test_seed) if origin.config.seed.is_none() => *test_seed,
            _ => origin.seed,
        }
    }

    pub(super) fn announce_pinned(&self, origin: &Origin) {
        if self.runner.is_none() && origin.config.seed.is_some() {
            eprintln!("Seed: {} (pinned)", origin.seed);
        }
    }

    pub(super) fn note_failure_to_compose(&self) {
        self.failed_to_compose.store(true, Relaxed);
    }

    pub(crate) fn failed_to_compose(&self) -> bool {
        self.failed_to_compose.load(Relaxed)
    }

    /// Keeps a failure that is about to unwind somewhere the test may never hear of it.
    pub(crate) fn note_fault(self: &Arc<Self>, message: &str) {
        if lock(&self.faults).len() < MAX_KEPT && !self.is_on_own_task() {
            lock(&self.faults).push(message.to_owned());
            if !self.any_fault.swap(true, Release) && self.runner.is_none() {
                panics::watch();
                unheard::check_at_exit(self);
            }
        }
    }

    /// Notes a panic on this thread. A test that panics, on purpose or not, has heard enough of its faults.
    pub(super) fn note_panic() {
        let test = CURRENT.try_with(|current| current.try_borrow().ok()?.clone());
        if let Ok(Some(test)) = test
            && test.any_fault.load(Acquire)
            && test.is_on_own_task()
        {
            test.panicked_after_a_fault.store(true, Relaxed);
        }
    }

    pub(super) fn panicked_after_a_fault(&self) -> bool {
        self.panicked_after_a_fault.load(Relaxed)
    }

    /// Keeps something that may explain a composed test's failure.
    pub(crate) fn remark(&self, text: &dyn Fn() -> String) {
        if self.runner.is_some() && lock(&self.remarks).len() < MAX_KEPT {
            let text = text();
            lock(&self.remarks).push(text);
        }
    }

    pub(crate) fn take_remarks(&self) -> Vec<String> {
        std::mem::take(&mut lock(&self.remarks))
    }

    pub(crate) fn take_faults(&self) -> Vec<String> {
        match self.any_fault.swap(false, Acquire) {
            true => std::mem::take(&mut lock(&self.faults)),
            false => Vec::new(),
        }
    }

    /// Fails a plain test that has faults. A composed test's runner does that for itself.
    #[inline]
    pub(crate) fn raise_faults(&self) {
        if self.any_fault.load(Acquire) {
            self.raise_noted_faults();
        }
    }

    fn raise_noted_faults(&self) {
        if self.runner.is_none() && self.is_on_own_task() {
            let report = self.take_faults().join("\n\n");
            match thread::panicking() {
                true => eprintln!("Also, on another thread or task: {report}"),
                false => panic!("On another thread or task: {report}"),
            }
        }
    }

    /// Whether a panic here unwinds into the test's body.
    fn is_on_own_task(&self) -> bool {
        if thread::current().id() != self.thread {
            return false;
        }
        // A single-threaded runtime polls spawned tasks on this thread and swallows their panics, and
        // only the stack shows that. async-task polls from `task::raw`, and tokio from `runtime::task`. A stack with no
        // names proves nothing, so it counts as another task.
        let stack = Backtrace::force_capture().to_string();
        stack.contains("compono::") && !stack.contains("task::raw::") && !stack.contains("runtime::task::")
    }
}

/// Both runners name a test's thread after the test.
pub(crate) fn thread_test_name() -> Option<String> {
    let is_path = |name: &&str| name.chars().all(|c| !c.is_ascii() || c.is_alphanumeric() || "_:#".contains(c));
    thread::current().name().filter(|name| *name != "main").filter(is_path).map(str::to_owned)
}

/// How many threads of this name came before: workers share a name, but must not share values.
fn earlier_namesakes(name_hash: u64) -> u64 {
    static SEEN: Mutex<Option<(Index, Vec<u64>)>> = Mutex::new(None);
    let mut seen = lock(&SEEN);
    let (index, counts) = seen.get_or_insert_default();
    let at = index.find(name_hash, &|_| true).unwrap_or_else(|| {
        index.insert(name_hash, counts.len());
        counts.push(0);
        counts.len() - 1
    });
    counts[at] += 1;
    counts[at] - 1
}
