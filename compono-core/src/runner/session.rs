//! Runs one `#[test]` function: decides which rows run and how often, and holds the permits that they need.
//! A plain test, an inline case and a row from a source all take the same path through here.

use std::any::Any;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::fixtures::TestIdentity;
use super::permits::{ExecutionPermit, GroupPermit};
use super::record::RunRecord;
use super::report::{Failure, TestReport};
use super::rows::case::RowSettings;
use super::run::Run;
use super::test::Test;
use super::verdict::Verdict;
use super::watchdog::{Deadline, Watchdog};
use crate::context::panics::{self, Payload};
use crate::context::{SeedSource, TestContext, thread_test_name};
use crate::seed::{self, hash};
use crate::support::env::{self, Env, MAX_RUNS};
use crate::support::{lock, text, threads};

/// Runs a row. Returns the failure if it returned one; a panic unwinds.
pub(crate) type TestBody<'a> = dyn Fn(&Run) -> Option<String> + Send + 'a;

pub(crate) struct Row {
    pub(crate) index: u64,
    pub(crate) settings: RowSettings,
    /// How many rows follow, if the source can tell.
    pub(crate) rows_left: Option<usize>,
}

pub(crate) struct Session {
    pub(super) test: Test,
    pub(super) name: Arc<str>,
    pub(super) env: &'static Env,
    pub(super) identity: Arc<TestIdentity>,
    pub(super) watchdog: Arc<Watchdog>,
    /// Whether a thread watches the deadlines.
    watched: AtomicBool,
    runs: u64,
    /// Whether this test runs inside another composed test, whose permit covers it.
    nested: bool,
    progress: Mutex<SessionProgress>,
}

/// Locked, so that the watching thread can finish the session if the test's own thread is stuck.
struct SessionProgress {
    report: TestReport,
    current: Option<Arc<RunRecord>>,
    permit: Option<ExecutionPermit>,
    group_permit: Option<GroupPermit>,
    stopped: bool,
}

impl Session {
    /// `watched` means that the caller will watch the deadlines itself.
    pub(super) fn open(test: Test, reads_source: bool, watched: bool) -> Result<Arc<Session>, Failure> {
        super::fixtures::serve_if_owner();
        let name: Arc<str> = full_name(&test).into();
        let cannot_run = |problem: &str| Failure(format!("{name} cannot run: {problem}"));
        let env = env::get().map_err(cannot_run)?;
        warn_of_narrowing_variables(env);
        // Now, before a row source can start a fixture, so that the locks outlast that.
        super::lock_files::run_to_take_turns_in(env);
        let runs = env.runs.or(test.runs).unwrap_or(1);
        if !(1..=MAX_RUNS).contains(&runs) {
            return Err(cannot_run(&format!("`runs` is {runs}. Set it to a number from 1 to {MAX_RUNS}.")));
        }
        let runs = if env.seed.is_some() { 1 } else { runs };
        let nested = Run::current().is_some();
        let group_permit =
            test.group.as_deref().filter(|_| !nested).map(|group| GroupPermit::acquire(env, group)).transpose();
        let group_permit = group_permit.map_err(|error| cannot_run(&format!("cannot lock its group: {error}")))?;
        let report = TestReport::new(&test, name.clone(), env, reads_source, runs);
        Ok(Arc::new(Session {
            identity: Arc::new(TestIdentity { name: name.clone(), module: test.module, group: test.group.clone() }),
            progress: Mutex::new(SessionProgress { report, current: None, permit: None, group_permit, stopped: false }),
            watchdog: Arc::default(),
            watched: AtomicBool::new(watched),
            runs,
            test,
            name,
            env,
            nested,
        }))
    }

    pub(super) fn test_info(&self, seed_source: SeedSource) -> TestContext {
        TestContext::new(Some(self.name.clone()), Some(self.identity.clone()), seed_source)
    }

    pub(super) fn unpinned_seed(&self, record: &RunRecord) -> u64 {
        seed::unpinned(self.env, hash::text(&self.name), record.row.index, record.repeat)
    }

    /// The one row of a plain test or an inline case.
    pub(super) fn own_row(&self) -> Row {
        let (index, settings) = self.test.inline.clone().unwrap_or_default();
        Row { index: index as u64, settings, rows_left: Some(0) }
    }

    /// Runs a row with each of its seeds. Returns whether to go on to the next.
    pub(crate) fn run_row(self: &Arc<Self>, row: Row, mut values: Option<Box<dyn Any>>, body: &TestBody<'_>) -> bool {
        let repeats = match values.as_ref().map(|_| lock(&self.progress).report.pass) {
            Some(pass) => pass..pass + 1,
            None => 0..self.runs,
        };
        if let Some(row) = self.admit(row) {
            for repeat in repeats {
                let run = self.start_run(&row, repeat, values.take());
                let mut failure = None;
                let result = panics::catch(&mut || failure = body(&run));
                if !self.finish_run(run, result.map(|()| failure)) {
                    break;
                }
            }
        }
        !lock(&self.progress).stopped
    }

    /// A run consumes its row's values, so `runs` reads the source once for each seed.
    /// Returns whether to read it again.
    pub(super) fn next_pass(&self) -> bool {
        let mut progress = lock(&self.progress);
        !progress.stopped && progress.report.pass + 1 < self.runs && progress.report.next_pass()
    }

    /// Decides whether a row runs, and if so waits for a permit.
    pub(super) fn admit(&self, mut row: Row) -> Option<Arc<Row>> {
        row.settings.inherit(&self.test.defaults);
        let mut progress = lock(&self.progress);
        if !progress.report.admit(&row) {
            return None;
        }
        if !self.nested && progress.permit.as_ref().is_none_or(|permit| permit.serial != row.settings.serial) {
            progress.permit = None;
            match ExecutionPermit::acquire(self.env, row.settings.serial) {
                Ok(permit) => progress.permit = Some(permit),
                Err(error) => {
                    progress.report.fail_test(&format!("cannot lock the file that keeps serial tests apart: {error}"));
                    progress.stopped = true;
                    return None;
                }
            }
        }
        Some(Arc::new(row))
    }

    pub(super) fn start_run(self: &Arc<Self>, row: &Arc<Row>, repeat: u64, values: Option<Box<dyn Any>>) -> Rc<Run> {
        let info = self.test_info(SeedSource::Test);
        if let Some((seed, _)) = row.settings.seed {
            info.seed.get_or_init(|| seed);
        }
        if let Some(location) = self.test.strict_at {
            info.strict_at.get_or_init(|| location);
        }
        let record = Arc::new(RunRecord { row: row.clone(), repeat, test: Arc::new(info), log: Mutex::default() });
        let mut progress = lock(&self.progress);
        progress.current = Some(record.clone());
        // Among many runs, only the first panic prints its message and backtrace. The report lists the others.
        let quiet = progress.report.has_many_runs().then(|| progress.report.saw_panic);
        drop(progress);
        if let Some(limit) = row.settings.timeout {
            self.watchdog.swap(Deadline::after(limit, format!("timed out after {limit:?}")));
        }
        Run::enter(self.clone(), record, values, quiet)
    }

    /// Returns whether the row should run again with another seed.
    pub(super) fn finish_run(&self, run: Rc<Run>, result: Result<Option<String>, Payload>) -> bool {
        let (panicked, pinned) = (result.is_err(), run.has_pinned_seed());
        let record = run.state().record.clone();
        let verdict = Run::leave(run, result);
        let mut progress = lock(&self.progress);
        // The watching thread has already reported this run as stuck.
        if progress.current.take().is_none() {
            return false;
        }
        progress.report.saw_panic |= panicked;
        progress.stopped = matches!(&verdict, Verdict::Failed(details) if details.timed_out);
        let again = matches!(verdict, Verdict::Passed) && !pinned;
        progress.report.record(&record, verdict, again);
        again
    }

    /// Fails the test because its thread is stuck.
    pub(super) fn abandon(&self, message: String) {
        let mut progress = lock(&self.progress);
        progress.stopped = true;
        match progress.current.take() {
            Some(record) => progress.report.record(&record, record.abandon(&message), false),
            None => progress.report.fail_test(&message),
        }
    }

    /// Starts a thread to watch the deadlines, if none does. That thread cannot fail the test, so if the test gets
    /// stuck, it ends the process.
    pub(super) fn ensure_watched(&self) {
        if !self.watched.swap(true, Relaxed) {
            let (watchdog, name) = (self.watchdog.clone(), self.name.clone());
            let watch = Box::new(move || {
                if let Err(message) = watchdog.watch() {
                    text::write_uncaptured(&format!("compono: {name} is stuck: {message}"));
                    std::process::exit(101);
                }
            });
            threads::spawn("compono-watchdog".to_owned(), None, watch).expect("compono could not start a thread");
        }
    }

    /// Runs no more rows. `explain` tells the report why.
    pub(super) fn stop(&self, explain: &dyn Fn(&mut TestReport)) {
        let mut progress = lock(&self.progress);
        progress.stopped = true;
        explain(&mut progress.report);
    }

    /// Releases the permits and finishes the report.
    pub(super) fn close(&self) -> Result<(), Failure> {
        self.watchdog.finish();
        let mut progress = lock(&self.progress);
        (progress.permit, progress.group_permit) = (None, None);
        progress.report.conclude(&self.test)
    }
}

/// One of these that was left set in a shell would shrink a suite in silence.
fn warn_of_narrowing_variables(env: &Env) {
    static WARNED: AtomicBool = AtomicBool::new(false);
    if WARNED.swap(true, Relaxed) {
        return;
    }
    if let Some(seed) = env.seed {
        text::write_uncaptured(&format!(
            "compono: COMPONO_SEED={seed} is set, so every test runs once, with that seed"
        ));
    }
    if let Some(row) = &env.row {
        text::write_uncaptured(&format!("compono: COMPONO_ROW={row:?} is set, so only the rows that it selects run"));
    }
}

/// The name under which libtest or nextest lists the test.
fn full_name(test: &Test) -> String {
    let is_ours = |name: &String| name.split("::").any(|segment| segment.trim_start_matches("r#") == test.function);
    thread_test_name().filter(is_ours).unwrap_or_else(|| match test.module.split_once("::") {
        Some((_crate, module)) => format!("{module}::{}", test.function),
        None => test.function.to_owned(),
    })
}
