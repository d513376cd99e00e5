//! One `#[test]` function's life: which rows run, how often, and under which locks.
//! A plain test, an inline case and a row from a source all take the same path through here.

use std::any::Any;
use std::rc::Rc;
use std::sync::{Arc, Mutex, Once};

use super::exclusion::{GroupTurn, Turn};
use super::fixtures::Place;
use super::report::{Failure, Report};
use super::rows::case::Settings;
use super::run::{Run, RunRecord};
use super::test::Test;
use super::verdict::Verdict;
use super::watchdog::{Alarm, Watchdog};
use crate::engine::panics::{self, Payload};
use crate::engine::seed::env::{self, Env, MAX_RUNS};
use crate::engine::seed::hash;
use crate::engine::test_info::{Seeding, TestInfo, thread_test_name};
use crate::engine::threads;
use crate::engine::{lock, text};

/// Runs a row, and says why it failed if it did so without a panic.
pub(crate) type Body<'a> = dyn Fn(&Run) -> Option<String> + Send + 'a;

pub(crate) struct Row {
    pub(crate) index: u64,
    pub(crate) settings: Settings,
    /// How many rows follow, if the source can tell.
    pub(crate) rows_left: Option<usize>,
}

pub(crate) struct Session {
    pub(super) test: Test,
    pub(super) name: Arc<str>,
    pub(super) name_hash: u64,
    pub(super) env: &'static Env,
    pub(super) place: Arc<Place>,
    pub(super) watchdog: Arc<Watchdog>,
    watching: Once,
    runs: u64,
    /// Whether this test runs inside another composed test, whose turn it shares.
    nested: bool,
    progress: Mutex<Progress>,
}

/// What the watching thread needs if it has to go on alone.
struct Progress {
    report: Report,
    current: Option<Arc<RunRecord>>,
    turn: Option<Turn>,
    group_turn: Option<GroupTurn>,
    stopped: bool,
}

impl Session {
    pub(super) fn open(test: Test, reads_source: bool, watched: bool) -> Result<Arc<Session>, Failure> {
        let name: Arc<str> = full_name(&test).into();
        let refuse = |problem: &str| Failure::new(format!("{name} cannot run: {problem}"));
        let env = env::get().map_err(refuse)?;
        let runs = env.runs.or(test.runs).unwrap_or(1);
        if !(1..=MAX_RUNS).contains(&runs) {
            return Err(refuse(&format!("`runs` is {runs}. Set it to a number from 1 to {MAX_RUNS}.")));
        }
        let runs = if env.seed.is_some() { 1 } else { runs };
        let nested = Run::current().is_some();
        let group_turn = test.group.as_deref().filter(|_| !nested).map(|group| GroupTurn::take(env, group)).transpose();
        let group_turn = group_turn.map_err(|error| refuse(&format!("cannot lock its group: {error}")))?;
        let report = Report::new(&test, name.clone(), env, reads_source, runs);
        let session = Session {
            name_hash: hash::text(&name),
            place: Arc::new(Place { test: name.clone(), module: test.module, group: test.group.clone() }),
            progress: Mutex::new(Progress { report, current: None, turn: None, group_turn, stopped: false }),
            watchdog: Arc::default(),
            watching: Once::new(),
            runs,
            test,
            name,
            env,
            nested,
        };
        if watched {
            session.watching.call_once(|| ());
        }
        Ok(Arc::new(session))
    }

    pub(super) fn test_info(&self, seeding: Seeding) -> TestInfo {
        TestInfo::new(Some(self.name.clone()), Some(self.place.clone()), seeding)
    }

    /// The one row of a plain test or an inline case.
    pub(super) fn own_row(&self) -> Row {
        let index = self.test.inline_index;
        let settings = index.map(|index| self.test.inline[index].clone()).unwrap_or_default();
        Row { index: index.unwrap_or(0) as u64, settings, rows_left: Some(0) }
    }

    pub(super) fn run_alone(self: &Arc<Self>, body: &Body<'_>) {
        self.run_row(self.own_row(), None, body);
    }

    /// Runs a row with each of its seeds. Returns whether to go on to the next.
    pub(crate) fn run_row(self: &Arc<Self>, row: Row, mut values: Option<Box<dyn Any>>, body: &Body<'_>) -> bool {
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

    /// Decides whether a row runs, and if so waits for its turn.
    pub(super) fn admit(&self, mut row: Row) -> Option<Arc<Row>> {
        row.settings.inherit(&self.test.defaults);
        let mut progress = lock(&self.progress);
        if !progress.report.admit(&row) {
            return None;
        }
        if !self.nested && progress.turn.as_ref().is_none_or(|turn| turn.serial != row.settings.serial) {
            progress.turn = None;
            match Turn::take(self.env, row.settings.serial) {
                Ok(turn) => progress.turn = Some(turn),
                Err(error) => {
                    progress.report.fail_whole(&format!("cannot take its turn among the tests: {error}"));
                    progress.stopped = true;
                    return None;
                }
            }
        }
        Some(Arc::new(row))
    }

    pub(super) fn start_run(self: &Arc<Self>, row: &Arc<Row>, repeat: u64, values: Option<Box<dyn Any>>) -> Rc<Run> {
        let info = self.test_info(Seeding::Test);
        if let Some((seed, _)) = row.settings.seed {
            info.seed.get_or_init(|| seed);
        }
        let record = Arc::new(RunRecord::new(row.clone(), repeat, Arc::new(info)));
        let mut progress = lock(&self.progress);
        progress.current = Some(record.clone());
        // The first panic shows its backtrace. The report has all that matters of the rest.
        let quiet = progress.report.has_many_runs().then(|| progress.report.saw_panic);
        drop(progress);
        if let Some(limit) = row.settings.timeout {
            self.watchdog.swap(Alarm::after(limit, format!("timed out after {limit:?}")));
        }
        Run::enter(self.clone(), record, values, quiet)
    }

    /// Returns whether the row should run again with another seed.
    pub(super) fn finish_run(&self, run: Rc<Run>, result: Result<Option<String>, Payload>) -> bool {
        let panicked = result.is_err();
        let record = run.parts().record.clone();
        let verdict = Run::leave(run, result);
        let mut progress = lock(&self.progress);
        if progress.current.take().is_none() {
            return false;
        }
        progress.report.saw_panic |= panicked;
        progress.stopped = record.timed_out();
        let again = matches!(verdict, Verdict::Passed) && !record.is_pinned();
        progress.report.record(&record, verdict, again);
        again
    }

    /// Gives up on a thread that is stuck.
    pub(super) fn abandon(&self, complaint: String) {
        let mut progress = lock(&self.progress);
        progress.stopped = true;
        match progress.current.take() {
            Some(record) => progress.report.record(&record, record.stuck(complaint), false),
            None => progress.report.fail_whole(&complaint),
        }
    }

    /// Makes sure that alarms are heard. A test that runs in place has nobody to hand its failure to.
    pub(super) fn ensure_watched(&self) {
        self.watching.call_once(|| {
            let (watchdog, name) = (self.watchdog.clone(), self.name.clone());
            let watch = Box::new(move || {
                if let Err(complaint) = watchdog.watch() {
                    text::write_uncaptured(&format!("compono: {name} is stuck: {complaint}"));
                    std::process::exit(101);
                }
            });
            threads::spawn("compono-watchdog".to_owned(), None, watch).expect("compono could not start a thread");
        });
    }

    pub(crate) fn fail_source(&self, cause: &str) {
        let mut progress = lock(&self.progress);
        progress.stopped = true;
        progress.report.fail_source(cause);
    }

    pub(crate) fn skip_all(&self, reason: &str) {
        let mut progress = lock(&self.progress);
        progress.stopped = true;
        progress.report.skip_whole(reason);
    }

    pub(super) fn close(&self) -> Result<(), Failure> {
        if self.watching.is_completed() {
            self.watchdog.finish();
        }
        let mut progress = lock(&self.progress);
        (progress.turn, progress.group_turn) = (None, None);
        progress.report.conclude(&self.test)
    }
}

/// The name that the runner knows the test by.
fn full_name(test: &Test) -> String {
    let is_ours = |name: &String| name.split("::").any(|segment| segment.trim_start_matches("r#") == test.function);
    thread_test_name().filter(is_ours).unwrap_or_else(|| match test.module.split_once("::") {
        Some((_crate, module)) => format!("{module}::{}", test.function),
        None => test.function.to_owned(),
    })
}
