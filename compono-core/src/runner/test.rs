//! A composed test's description, and the threads that run it.

use std::panic::Location;
use std::thread;

use super::outcome::Outcome;
use super::report::Failure;
use super::rows::case::{Case, RowSettings};
use super::rows::table::Table;
use super::run::Run;
use super::session::{Session, TestBody};
use crate::context::panics;
use crate::support::threads;

pub(super) type RowSource = Box<dyn Fn(&Table<'_>) + Send>;

/// For each `#[case]` attribute that has settings, its index and a function that gives them.
type CaseSettings = &'static [(usize, fn() -> Case<()>)];

/// One composed test. `#[compose]` expands to this, and any other runner may call it too.
///
/// ```
/// use compono::runner::Test;
///
/// let result = Test::new(module_path!(), "greets").run(|run| {
///     let name: String = run.parameter("name");
///     run.show("name", &name);
///     run.ready();
///     assert!(name.starts_with("name_"));
/// });
/// assert!(result.is_ok());
/// ```
#[derive(Debug)]
#[must_use]
pub struct Test {
    pub(super) module: &'static str,
    pub(super) function: &'static str,
    pub(super) defaults: RowSettings,
    pub(super) group: Option<String>,
    pub(super) runs: Option<u64>,
    /// The text that each row's panic must contain. It may be empty.
    pub(super) should_panic: Option<&'static str>,
    pub(super) strict_at: Option<&'static Location<'static>>,
    /// The name of each `#[case]` attribute, which may be empty.
    pub(super) case_labels: &'static [&'static str],
    case_settings: CaseSettings,
    /// Which `#[case]` attribute this test is, and its settings.
    pub(super) inline: Option<(usize, RowSettings)>,
    /// Its index among the tests of its function.
    pub(super) instance: usize,
    /// The `rows` expression, as written.
    pub(super) source_text: Option<&'static str>,
    pub(super) has_source: bool,
    pub(super) watched: bool,
}

impl Test {
    /// A test in `module`, which is what `module_path!()` gives.
    pub fn new(module: &'static str, name: &'static str) -> Test {
        Test {
            module,
            function: name,
            defaults: RowSettings::default(),
            group: None,
            runs: None,
            should_panic: None,
            strict_at: None,
            case_labels: &[],
            case_settings: &[],
            inline: None,
            instance: 0,
            source_text: None,
            has_source: false,
            watched: false,
        }
    }

    /// The settings of each row that does not set its own, as in `Case::new(()).seed(7)`.
    pub fn settings(mut self, settings: Case<()>) -> Test {
        self.defaults = settings.settings;
        self
    }

    /// Joins a group, whose tests run one at a time and share `Group` fixtures.
    pub fn group(mut self, name: impl Into<String>) -> Test {
        self.group = Some(name.into());
        self
    }

    /// Runs each unpinned row with this many seeds.
    pub fn runs(mut self, count: u64) -> Test {
        self.runs = Some(count);
        self
    }

    /// Requires each row to panic, with a message that contains `expected`.
    pub fn should_panic(mut self, expected: &'static str) -> Test {
        self.should_panic = Some(expected);
        self
    }

    /// Makes every double strict, as [`Builder::strict_doubles`](crate::Builder::strict_doubles) does.
    #[track_caller]
    pub fn strict(mut self) -> Test {
        self.strict_at = Some(Location::caller());
        self
    }

    /// Runs the test. With a timeout, `body` runs on another thread.
    pub fn run<R: Outcome>(self, body: impl Fn(&Run) -> R + Send + 'static) -> Result<(), Failure> {
        self.execute(None, Box::new(move |run| body(run).failure()))
    }

    /// Runs the test for each row that `source` feeds to its table. Both run on another thread.
    /// With [`runs`](Self::runs), the source is read once for each.
    ///
    /// ```
    /// use compono::runner::Test;
    ///
    /// let failure = Test::new(module_path!(), "is_even")
    ///     .run_rows(
    ///         |table| table.feed::<(u32,), _>([2, 3, 4]),
    ///         |run| {
    ///             let (number,): (u32,) = run.row();
    ///             run.ready();
    ///             assert_eq!(number % 2, 0);
    ///         },
    ///     )
    ///     .unwrap_err();
    /// assert!(failure.to_string().contains("2 passed, 1 failed"));
    /// ```
    pub fn run_rows<R: Outcome>(
        self,
        source: impl Fn(&Table<'_>) + Send + 'static,
        body: impl Fn(&Run) -> R + Send + 'static,
    ) -> Result<(), Failure> {
        self.execute(Some(Box::new(source)), Box::new(move |run| body(run).failure()))
    }

    /// The settings of the `#[case]` attribute at `index`.
    pub(super) fn settings_of_case(&self, index: usize) -> RowSettings {
        let own = self.case_settings.iter().find(|(own, _)| *own == index);
        let mut settings = own.map(|(_, settings)| settings().settings).unwrap_or_default();
        let name = Some(self.case_labels[index]).filter(|name| !name.is_empty());
        settings.label = settings.label.or(name.map(str::to_owned));
        settings
    }

    pub(super) fn execute(mut self, source: Option<RowSource>, body: Box<TestBody<'static>>) -> Result<(), Failure> {
        self.has_source |= source.is_some();
        let own_timeout = self.inline.as_ref().and_then(|(_, settings)| settings.timeout);
        let may_get_stuck = source.is_some() || self.watched || own_timeout.or(self.defaults.timeout).is_some();
        let session = Session::open(self, source.is_some(), may_get_stuck)?;
        if !may_get_stuck {
            session.run_row(session.own_row(), None, &*body);
            return session.close();
        }
        let worker_session = session.clone();
        let work = Box::new(move || {
            let session = worker_session;
            let result = panics::catch(&mut || match &source {
                Some(source) => Table::run_source(&session, &*body, &**source),
                None => _ = session.run_row(session.own_row(), None, &*body),
            });
            session.watchdog.finish();
            result.unwrap_or_else(|payload| std::panic::resume_unwind(payload));
        });
        let worker = threads::spawn(session.name.to_string(), None, work)
            .map_err(|error| Failure(format!("cannot start a thread for {}: {error}", session.name)))?;
        match session.watchdog.watch() {
            Ok(()) => worker.join().map_err(|_| Failure(format!("the thread of {} panicked", session.name)))?,
            Err(message) => session.abandon(message),
        }
        session.close()
    }
}

/// What generated code calls.
#[doc(hidden)]
impl Test {
    pub fn __cases(mut self, labels: &'static [&'static str], settings: CaseSettings) -> Test {
        (self.case_labels, self.case_settings) = (labels, settings);
        self
    }

    /// Makes this one of its function's tests: each case has `combinations` of them, and then `rows` has.
    pub fn __select(mut self, instance: usize, combinations: usize) -> Test {
        let case = instance / combinations;
        self.instance = instance;
        self.inline = (case < self.case_labels.len()).then(|| (case, self.settings_of_case(case)));
        self.should_panic = self.inline.as_ref().and_then(|(_, own)| own.should_panic).or(self.should_panic);
        self
    }

    pub fn __source(mut self, text: &'static str) -> Test {
        (self.source_text, self.has_source) = (Some(text), true);
        self
    }

    /// Runs the body on a watched thread, because a fixture's teardown may block.
    pub fn __watched(mut self) -> Test {
        self.watched = true;
        self
    }

    /// `should_panic`, but only if this test is rstest's case of that number.
    #[inline]
    pub fn __should_panic_in(self, number: usize, expected: &'static str) -> Test {
        let number_in = |segment: &str| segment.strip_prefix("case_")?.split('_').next()?.parse::<usize>().ok();
        let name = thread::current().name().unwrap_or_default().to_owned();
        let mut below_function = name.split("::").skip_while(|segment| *segment != self.function).skip(1);
        if below_function.any(|segment| number_in(segment) == Some(number)) {
            self.should_panic(expected)
        } else {
            self
        }
    }
}
