//! One run of one row: its seed, its composer, and its verdict.

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::fmt;
use std::panic::resume_unwind;
use std::pin::pin;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::executor::Executor;
use super::fixtures::local::LocalFixtures;
use super::outcome::Outcome;
use super::record::RunRecord;
use super::session::Session;
use super::verdict::{BodyResult, FailureDetails, Verdict};
use crate::compose::sharing::doubles::SharedDouble;
use crate::compose::{CrossThreadState, hints, sharing};
use crate::config::Config;
use crate::context::TestContext;
use crate::context::failures;
use crate::context::panics::{self, EarlyExit, Payload};
use crate::describe::Type;
use crate::support::lock;
use crate::{Builder, Composer, Profile};

thread_local! {
    static CURRENT: RefCell<Option<Rc<Run>>> = const { RefCell::new(None) };
}

/// One run of one row of a [`Test`](crate::runner::Test). Its body gets its arguments through this,
/// calls [`ready`](Self::ready), and then runs the test itself.
pub struct Run {
    /// A [`RunState`]. The type is erased, or each module of a user's tests would repeat its debug information.
    state: Box<dyn Any>,
}

pub(super) struct RunState {
    pub(super) session: Arc<Session>,
    pub(super) record: Arc<RunRecord>,
    /// The row's values, until the body takes them.
    pub(super) values: Cell<Option<Box<dyn Any>>>,
    pub(super) fixtures: LocalFixtures,
    /// For the `Test` fixtures of a sync test.
    pub(super) executor: OnceCell<Executor>,
    composer: OnceCell<Composer>,
    /// The names and types of the composed parameters.
    pub(super) parameters: RefCell<Vec<(&'static str, &'static Type)>>,
    /// The parameters that are doubles.
    pub(super) doubles: RefCell<Vec<SharedDouble>>,
    /// The thread-locals to restore when the run ends, since runs may nest.
    previous_run: Option<Rc<Run>>,
    previous_test: Option<Arc<TestContext>>,
    previous_quiet: Option<bool>,
}

impl Run {
    pub(super) fn state(&self) -> &RunState {
        self.state.downcast_ref().expect("a run holds a `RunState`")
    }

    /// The run on this thread. For a body that another attribute has wrapped, and that so takes no `&Run`.
    pub fn current() -> Option<Rc<Run>> {
        CURRENT.with_borrow(Clone::clone)
    }

    /// Applies a profile.
    ///
    /// # Panics
    /// Panics if the run already has a profile, or has composed a value.
    pub fn profile(&self, profile: impl Profile) {
        let mut builder = Builder::default();
        builder.profile(profile);
        self.configure(builder);
    }

    fn configure(&self, mut builder: Builder) {
        assert!(self.state().composer.get().is_none(), "a run takes one profile, before it composes anything");
        if let Some((seed, location)) = self.state().record.row.settings.seed {
            builder.seed_at(seed, location);
        }
        let config = builder.config().unwrap_or_else(|error| resume_unwind(Box::new(error)));
        if let Some(location) = config.strict_at {
            self.state().record.test.strict_at.get_or_init(|| location);
        }
        self.state().composer.get_or_init(|| self.compose_with(config));
    }

    /// The run's composer.
    pub fn composer(&self) -> &Composer {
        self.state().composer.get_or_init(|| {
            let mut config = Config::default();
            config.seed = self.state().record.row.settings.seed.map(|(seed, _)| seed);
            self.compose_with(config)
        })
    }

    pub(super) fn has_pinned_seed(&self) -> bool {
        self.state().composer.get().is_some_and(|composer| composer.state.shared.config.seed.is_some())
    }

    fn compose_with(&self, config: Config) -> Composer {
        let RunState { session, record, .. } = self.state();
        // A composer made before this one, by a row's own expression, may have chosen the seed.
        let chosen = *record.test.seed.get_or_init(|| config.seed.unwrap_or_else(|| session.unpinned_seed(record)));
        let composer =
            Composer::root(CrossThreadState::new(config.seed.unwrap_or(chosen), config, record.test.clone()));
        composer.state.is_catching.set(!record.test.is_ready.load(Relaxed));
        composer
    }

    /// Marks the arguments as complete. Only a panic after this satisfies `should_panic`.
    pub fn ready(&self) {
        self.state().record.test.is_ready.store(true, Relaxed);
        self.adopt_doubles();
        let state = &self.composer().state;
        state.is_catching.set(false);
        sharing::export_ready_values(state);
    }

    /// Awaits an async body, which must get its arguments inside the future. The run's shared values are then
    /// dropped, and its `Test` fixtures torn down, on the same runtime.
    pub async fn drive<R: Outcome>(&self, body: impl Future<Output = R>) -> R {
        self.__drive(Box::new(body)).await
    }

    /// Not generic over the body, or an edit to one async test would compile this again for all of them.
    #[doc(hidden)]
    pub async fn __drive<R: Outcome>(&self, body: Box<dyn Future<Output = R> + '_>) -> R {
        let result = {
            let mut body = Box::into_pin(body);
            let raced = self.state().session.watchdog.race(body.as_mut(), true).await;
            raced.unwrap_or_else(|| Err(Box::new(EarlyExit::TimedOut)))
        };
        self.end_body(result.as_ref().map(R::failure));
        self.tear_down().await;
        result.unwrap_or_else(|payload| resume_unwind(payload))
    }

    /// Records how the body ended, and drops the shared values and what the doubles kept.
    /// Returns false if that was done before.
    fn end_body(&self, result: Result<Option<String>, &Payload>) -> bool {
        let RunState { session, record, composer, doubles, .. } = self.state();
        if lock(&record.log).body_result.is_some() {
            return false;
        }
        // A double's failure to compose a return value satisfies only a `should_panic` that names the message.
        let unanswered = session.test.should_panic == Some("") && record.test.failed_to_answer.load(Relaxed);
        let arranging =
            !record.test.is_ready.load(Relaxed) || record.test.failed_to_compose.load(Relaxed) || unanswered;
        lock(&record.log).body_result = Some(BodyResult::of(result, arranging));
        if let Some(composer) = composer.get().filter(|composer| composer.state.is_configured()) {
            lock(&record.log).unused_shares = sharing::unused::describe_all(&composer.state);
            lock(&record.log).hints = hints::near_misses(&composer.state);
        }
        let mut release = || {
            doubles.take();
            composer.get().inspect(|composer| sharing::release(&composer.state));
            record.test.release_arguments();
        };
        if let Err(payload) = panics::catch(&mut release) {
            let failure = format!("dropping its shared values panicked: {}", panics::message(&payload));
            lock(&record.log).clean_up_failures.push(failure);
        }
        true
    }

    /// Whether the run has failed, as far as is known before its teardown ends.
    pub(super) fn has_failed(&self) -> bool {
        let RunState { session, record, .. } = self.state();
        let (log, expected) = (lock(&record.log), session.test.should_panic);
        let (failures, unmet_rules) = record.test.count_failures();
        !log.clean_up_failures.is_empty()
            || match &log.body_result {
                None | Some(BodyResult::Skipped(_)) => failures > 0,
                Some(BodyResult::Returned) => {
                    expected.is_some() || failures + unmet_rules + log.unused_shares.len() > 0
                }
                Some(BodyResult::Panicked { message, .. }) => {
                    !expected.is_some_and(|expected| message.contains(expected))
                        || failures > usize::from(record.test.has_recorded_panic(message))
                }
                Some(BodyResult::Failed(_) | BodyResult::Cancelled) => true,
            }
    }

    /// Starts a run on this thread. `quiet`, if given, sets whether its panics go unprinted.
    pub(super) fn enter(
        session: Arc<Session>,
        record: Arc<RunRecord>,
        values: Option<Box<dyn Any>>,
        quiet: Option<bool>,
    ) -> Rc<Run> {
        let previous_test = TestContext::replace_current(Some(record.test.clone()));
        if let Some(source) = previous_test.as_ref().filter(|previous| previous.is_row_source()) {
            *lock(&source.current_row) = Arc::downgrade(&record.test);
        }
        let state = Box::new(RunState {
            previous_run: Run::current(),
            previous_test,
            previous_quiet: quiet.map(panics::set_quiet),
            session,
            record,
            values: Cell::new(values),
            fixtures: LocalFixtures::default(),
            executor: OnceCell::new(),
            composer: OnceCell::new(),
            parameters: RefCell::default(),
            doubles: RefCell::default(),
        });
        let run = Rc::new(Run { state });
        CURRENT.set(Some(run.clone()));
        run
    }

    /// Tears down the run's fixtures, drops its values, and gives the verdict.
    pub(super) fn leave(run: Rc<Run>, result: Result<Option<String>, Payload>) -> Verdict {
        let state = run.state();
        let was_driven = !run.end_body(result.as_ref().map(Clone::clone));
        if !state.fixtures.is_empty() {
            state.executor.get_or_init(Executor::private).block_on(pin!(run.tear_down()));
        }
        state.record.test.check_doubles();
        CURRENT.set(state.previous_run.clone());
        TestContext::replace_current(state.previous_test.clone());
        state.previous_quiet.map(panics::set_quiet);
        let (session, record) = (state.session.clone(), state.record.clone());
        let arranging = !record.test.is_ready.load(Relaxed);
        drop(run);

        let mut log = std::mem::take(&mut *lock(&record.log));
        let body_result = match log.body_result {
            // An attribute that wraps an async body may fail after the body has returned.
            Some(BodyResult::Returned) if was_driven => BodyResult::of(result.as_ref().map(Clone::clone), arranging),
            body_result => body_result.unwrap_or(BodyResult::Cancelled),
        };
        let was_cancelled = matches!(body_result, BodyResult::Cancelled);
        let skipped = if let BodyResult::Skipped(reason) = &body_result { Some(reason.clone()) } else { None };
        let mut doubles = record.test.end();
        // If a double's own failure was the expected panic, the calls after it could not be made.
        if session.test.should_panic.is_some() && !doubles.failures.is_empty() {
            doubles.unmet_rules.clear();
        }
        let mut causes = body_result.causes(doubles.failures, session.test.should_panic);
        let deadline = record.row.settings.timeout.and_then(|_| session.watchdog.swap(None));
        let timeout = deadline.filter(|deadline| deadline.expired).map(|deadline| deadline.message);
        let timed_out = timeout.is_some();
        causes.extend(timeout);
        if was_cancelled && !timed_out {
            causes.push("was interrupted".to_owned());
        }
        causes.extend(log.clean_up_failures);
        let would_pass =
            causes.is_empty() && (skipped.is_some() || log.unused_shares.len() + doubles.unmet_rules.len() == 0);
        let events = record.test.end_logs(!would_pass);
        let unmet_rules = failures::describe_unmet(doubles.unmet_rules, &causes);
        match (causes.is_empty(), skipped) {
            (true, Some(reason)) => return Verdict::Skipped(reason),
            (true, None) => causes = [log.unused_shares, unmet_rules].concat(),
            (false, _) => log.hints.extend(unmet_rules),
        }
        if causes.is_empty() {
            return Verdict::Passed;
        }
        let seed = record.seed().or_else(|| Some(session.unpinned_seed(&record)));
        log.hints.extend(doubles.default_calls);
        log.hints.extend(events);
        Verdict::Failed(FailureDetails { causes, hints: log.hints, arguments: log.arguments, seed, timed_out })
    }
}

impl fmt::Debug for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let RunState { session, record, .. } = self.state();
        f.debug_struct("Run").field("test", &session.name).field("row", &record.row.index).finish_non_exhaustive()
    }
}
