//! What a row source feeds its rows to.

use std::any::Any;
use std::cell::{Cell, OnceCell};
use std::fmt::{self, Debug};
use std::panic::resume_unwind;
use std::pin::pin;
use std::sync::Arc;

use super::case::RowSettings;
use super::source::IntoRow;
use crate::context::panics::{self, EarlyExit};
use crate::context::{SeedSource, TestContext};
use crate::runner::executor::Executor;
use crate::runner::fixtures::{self, Fixtures};
use crate::runner::session::{Row, Session, TestBody};

/// Takes rows from a source, and runs each at once. See [`Test::run_rows`](crate::runner::Test::run_rows).
pub struct Table<'a> {
    session: &'a Arc<Session>,
    body: &'a TestBody<'a>,
    next_index: Cell<u64>,
    fixtures: Fixtures,
    executor: OnceCell<Executor>,
}

/// The error that a source returned instead of rows.
struct SourceError(String);

impl<'a> Table<'a> {
    /// Runs the rows of `source`, which is read again for each further seed.
    pub(crate) fn run_source(session: &'a Arc<Session>, body: &'a TestBody<'a>, source: &dyn Fn(&Table<'_>)) {
        if let Some((reason, true)) = &session.test.defaults.skip {
            return session.stop(&|report| report.skip_test(reason));
        }
        loop {
            let (fixtures, executor) = (Fixtures::new(Some(session.identity.clone()), None), OnceCell::new());
            Table { session, body, next_index: Cell::new(0), fixtures, executor }.read(source);
            if !session.next_pass() {
                break;
            }
        }
    }

    /// Reads `source` once, and stops the session if the source fails or skips the test.
    fn read(&self, source: &dyn Fn(&Table<'_>)) {
        TestContext::replace_current(Some(Arc::new(self.session.test_info(SeedSource::Run))));
        let Err(payload) = panics::catch(&mut || source(self)) else { return };
        // A source may wrap or unwrap a fixture's error, so `Fixtures` also remembers a skip.
        let cause =
            payload.downcast_ref().map_or_else(|| panics::message(&payload), |SourceError(error)| error.clone());
        let skipped = self.fixtures.take_skip_reason().filter(|reason| fixtures::tells_of_skip(&cause, reason));
        self.session.stop(&|report| match (payload.downcast_ref(), &skipped, payload.downcast_ref()) {
            (Some(EarlyExit::Skip(reason)), ..) | (_, Some(reason), _) => report.skip_test(reason),
            (.., Some(SourceError(error))) => report.fail_source(&format!("returned Err: {error}")),
            _ => report.fail_source(&format!("panicked: {}", fixtures::with_tokio_hint(panics::message(&payload)))),
        });
    }

    /// Runs the test once for each of `rows`. `Values` is the tuple that [`Run::row`](crate::runner::Run::row) takes.
    pub fn feed<Values: 'static, How>(&self, rows: impl IntoIterator<Item: IntoRow<Values, How>>) {
        let mut rows = rows.into_iter();
        while let Some(item) = rows.next() {
            let case = item.into_row();
            if !self.run(Box::new(case.values), case.settings, rows.size_hint()) {
                break;
            }
        }
    }

    fn run(&self, values: Box<dyn Any>, settings: RowSettings, (least, most): (usize, Option<usize>)) -> bool {
        let index = self.next_index.replace(self.next_index.get() + 1);
        let rows_left = most.filter(|most| *most == least);
        self.session.run_row(Row { index, settings, rows_left }, Some(values), self.body)
    }

    /// Runs a source that reads shared fixtures.
    pub fn with_fixtures<'t, T>(&'t self, source: impl AsyncFnOnce(&'t Fixtures) -> T) -> T {
        // A connection that the source opens in a fixture's pool must outlive the source.
        self.executor.get_or_init(Executor::shared).block_on(pin!(source(&self.fixtures)))
    }

    /// Waits for a future, outside any row's runtime.
    pub fn block_on<T>(&self, future: impl Future<Output = T>) -> T {
        self.executor.get_or_init(Executor::private).block_on(pin!(future))
    }

    pub(super) fn fail(error: &dyn Debug) -> ! {
        resume_unwind(Box::new(SourceError(format!("{error:?}"))))
    }
}

impl Debug for Table<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").field("rows_read", &self.next_index.get()).finish_non_exhaustive()
    }
}
