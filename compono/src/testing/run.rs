//! One run of one row: its seed, its composer, and its end.

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::fmt;
use std::panic::resume_unwind;
use std::pin::pin;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::executor::Executor;
use super::fixtures::local::{LocalFixtures, Rescue};
use super::outcome::Outcome;
use super::session::{Row, Session};
use super::verdict::{Details, Ending, Verdict};
use crate::engine::config::Config;
use crate::engine::erased::view;
use crate::engine::panics::{self, Payload, Signal};
use crate::engine::state::{Origin, State};
use crate::engine::test_info::TestInfo;
use crate::engine::{lock, seed};
use crate::{Builder, Composer, Profile};

thread_local! {
    static CURRENT: RefCell<Option<Rc<Run>>> = const { RefCell::new(None) };
}

/// One run of one row of a [`Test`](crate::runner::Test). Its body arranges its arguments through this,
/// calls [`ready`](Self::ready), and then tests.
pub struct Run {
    /// Erased, or each module of tests would repeat the debug information of all that a run holds.
    parts: Box<dyn Any>,
}

pub(super) struct Parts {
    pub(super) session: Arc<Session>,
    pub(super) record: Arc<RunRecord>,
    pub(super) values: Cell<Option<Box<dyn Any>>>,
    pub(super) fixtures: LocalFixtures,
    /// For the `Test` fixtures of a sync test.
    pub(super) executor: OnceCell<Executor>,
    composer: OnceCell<Composer>,
    arranging: Cell<bool>,
    findings: RefCell<Option<Findings>>,
    outer: Cell<Option<Outer>>,
}

/// What this thread had before the run.
struct Outer {
    run: Option<Rc<Run>>,
    test: Option<Arc<TestInfo>>,
    quiet: Option<bool>,
}

/// What the composer had to say before its values were dropped.
#[derive(Default)]
struct Findings {
    unasked: Vec<String>,
    near_misses: Vec<String>,
}

/// The part of a run that can be reported while its thread is stuck.
pub(crate) struct RunRecord {
    pub(super) row: Arc<Row>,
    pub(super) repeat: u64,
    test: Arc<TestInfo>,
    pinned: AtomicBool,
    timed_out: AtomicBool,
    pub(super) notes: Mutex<Notes>,
}

#[derive(Default)]
pub(super) struct Notes {
    pub(super) arguments: Vec<(&'static str, String)>,
    ending: Option<Ending>,
    /// Failures of dropping and tearing down.
    pub(super) late_failures: Vec<String>,
    pub(super) rescues: Vec<Rescue>,
}

impl RunRecord {
    pub(super) fn new(row: Arc<Row>, repeat: u64, test: Arc<TestInfo>) -> RunRecord {
        let (pinned, timed_out) = (AtomicBool::new(false), AtomicBool::new(false));
        RunRecord { row, repeat, test, pinned, timed_out, notes: Mutex::default() }
    }

    pub(super) fn seed(&self) -> Option<u64> {
        self.test.seed.get().copied()
    }

    fn unpinned_seed(&self, session: &Session) -> u64 {
        seed::unpinned(session.env, session.name_hash, self.row.index, self.repeat)
    }

    pub(super) fn is_pinned(&self) -> bool {
        self.pinned.load(Relaxed)
    }

    pub(super) fn timed_out(&self) -> bool {
        self.timed_out.load(Relaxed)
    }

    /// The verdict on a run whose thread did not come back.
    pub(super) fn stuck(&self, complaint: String) -> Verdict {
        self.timed_out.store(true, Relaxed);
        let notes = std::mem::take(&mut *lock(&self.notes));
        let mut causes = notes.ending.unwrap_or(Ending::Cancelled).causes(self.test.take_faults(), None);
        causes.push(format!("{complaint}; its thread is blocked, and was left behind"));
        causes.extend(notes.late_failures);
        causes.extend(notes.rescues.into_iter().rev().filter_map(Rescue::tear_down));
        Verdict::Failed(Details { causes, notes: Vec::new(), arguments: notes.arguments, seed: self.seed() })
    }
}

impl Run {
    pub(super) fn parts(&self) -> &Parts {
        view(&*self.parts)
    }

    /// The run on this thread. For a body that another attribute has wrapped, and that so takes no `&Run`.
    pub fn current() -> Option<Rc<Run>> {
        CURRENT.with_borrow(Clone::clone)
    }

    /// Applies a profile.
    ///
    /// # Panics
    /// If anything was composed before.
    pub fn profile(&self, profile: impl Profile) {
        let mut builder = Builder::default();
        builder.profile(profile);
        self.configure(builder);
    }

    fn configure(&self, mut builder: Builder) {
        assert!(self.parts().composer.get().is_none(), "a run takes one profile, before it composes anything");
        if let Some((seed, location)) = self.parts().record.row.settings.seed {
            builder.seed_at(seed, location);
        }
        let config = builder.config().unwrap_or_else(|error| resume_unwind(Box::new(error)));
        self.parts().composer.get_or_init(|| self.compose_with(config));
    }

    /// The run's composer.
    pub fn composer(&self) -> &Composer {
        if let Some(composer) = self.parts().composer.get() {
            return composer;
        }
        let mut config = Config::default();
        config.seed = self.parts().record.row.settings.seed.map(|(seed, _)| seed);
        self.parts().composer.get_or_init(|| self.compose_with(config))
    }

    fn compose_with(&self, config: Config) -> Composer {
        let (session, record) = (&*self.parts().session, &*self.parts().record);
        record.pinned.store(config.seed.is_some(), Relaxed);
        // A composer made before this one, by a row's own expression, may have settled the seed.
        let settled = *record.test.seed.get_or_init(|| config.seed.unwrap_or_else(|| record.unpinned_seed(session)));
        let state = State::new(Origin::new(config.seed.unwrap_or(settled), config, record.test.clone()));
        state.catching.set(u32::from(self.parts().arranging.get()));
        Composer::root(state)
    }

    /// Ends the arranging. Only a panic after this satisfies `should_panic`.
    pub fn ready(&self) {
        self.parts().arranging.set(false);
        let c = self.composer();
        c.state().catching.set(0);
        c.publish_made();
    }

    /// Awaits an async body, which must arrange inside it. The run's shared values are then dropped, and its
    /// `Test` fixtures torn down, on the same runtime.
    pub async fn drive<R: Outcome>(&self, body: impl Future<Output = R>) -> R {
        let result = {
            let body = pin!(body);
            self.parts().session.watchdog.race(body).await.unwrap_or_else(|| Err(Box::new(Signal::TimedOut)))
        };
        self.wind_down(result.as_ref().map(R::failure));
        self.tear_down().await;
        result.unwrap_or_else(|payload| resume_unwind(payload))
    }

    /// Notes how the body ended, and drops the shared values.
    fn wind_down(&self, result: Result<Option<String>, &Payload>) {
        if self.parts().findings.borrow().is_some() {
            return;
        }
        let test = &self.parts().record.test;
        // A double's failure to compose counts as expected only if `should_panic` gives its words.
        let unanswered = self.parts().session.test.should_panic == Some("") && test.unanswered.load(Relaxed);
        let arranging = self.parts().arranging.get() || test.failed_to_compose() || unanswered;
        lock(&self.parts().record.notes).ending = Some(Ending::of(result, arranging));
        let mut findings = Findings::default();
        if let Some(composer) = self.parts().composer.get().filter(|composer| !composer.state().is_plain()) {
            findings = Findings { unasked: composer.unasked_shares(), near_misses: composer.state().near_misses() };
            if let Err(payload) = panics::catch(&mut || composer.state().release_shares()) {
                let failure = format!("dropping its shared values panicked: {}", panics::message(&payload));
                lock(&self.parts().record.notes).late_failures.push(failure);
            }
        }
        self.parts().findings.replace(Some(findings));
    }

    pub(super) fn enter(
        session: Arc<Session>,
        record: Arc<RunRecord>,
        values: Option<Box<dyn Any>>,
        quiet: Option<bool>,
    ) -> Rc<Run> {
        let test = TestInfo::replace_current(Some(record.test.clone()));
        let parts = Box::new(Parts {
            session,
            record,
            values: Cell::new(values),
            fixtures: LocalFixtures::default(),
            executor: OnceCell::new(),
            composer: OnceCell::new(),
            arranging: Cell::new(true),
            findings: RefCell::new(None),
            outer: Cell::new(None),
        });
        let run = Rc::new(Run { parts });
        let quiet = quiet.map(panics::set_quiet);
        run.parts().outer.set(Some(Outer { run: CURRENT.replace(Some(run.clone())), test, quiet }));
        run
    }

    pub(super) fn leave(run: Rc<Run>, result: Result<Option<String>, Payload>) -> Verdict {
        let wound_down = run.parts().findings.borrow().is_some();
        run.wind_down(result.as_ref().map(Clone::clone));
        if !run.parts().fixtures.is_empty() {
            run.parts().executor.get_or_init(Executor::private).block_on(pin!(run.tear_down()));
        }
        if let Some(outer) = run.parts().outer.take() {
            CURRENT.set(outer.run);
            TestInfo::replace_current(outer.test);
            outer.quiet.map(panics::set_quiet);
        }
        let (session, record) = (run.parts().session.clone(), run.parts().record.clone());
        let findings = run.parts().findings.take().unwrap_or_default();
        let arranging = run.parts().arranging.get();
        drop(run);

        let notes = std::mem::take(&mut *lock(&record.notes));
        let ending = match notes.ending {
            // An attribute around an async body may fail after it.
            Some(Ending::Returned) if wound_down => Ending::of(result.as_ref().map(Clone::clone), arranging),
            ending => ending.unwrap_or(Ending::Cancelled),
        };
        let skipped = if let Ending::Skipped(reason) = &ending { Some(reason.clone()) } else { None };
        let mut causes = ending.causes(record.test.take_faults(), session.test.should_panic);
        if record.row.settings.timeout.is_some()
            && let Some(alarm) = session.watchdog.swap(None).filter(|alarm| alarm.rang)
        {
            record.timed_out.store(true, Relaxed);
            causes.push(alarm.complaint);
        }
        causes.extend(notes.late_failures);
        if causes.is_empty() {
            match skipped {
                Some(reason) => return Verdict::Skipped(reason),
                None if findings.unasked.is_empty() => return Verdict::Passed,
                None => causes = findings.unasked,
            }
        }
        let seed = record.seed().or_else(|| Some(record.unpinned_seed(&session)));
        let mut remarks = findings.near_misses;
        remarks.append(&mut record.test.take_remarks());
        Verdict::Failed(Details { causes, notes: remarks, arguments: notes.arguments, seed })
    }
}

impl fmt::Debug for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Run")
            .field("test", &self.parts().session.name)
            .field("row", &self.parts().record.row.index)
            .finish_non_exhaustive()
    }
}
