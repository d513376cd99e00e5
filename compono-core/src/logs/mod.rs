//! The events that one test logs through `tracing` or `log`.

mod capture;
mod check;
mod event;
mod layer;
pub(crate) mod routing;

use std::any::TypeId;
use std::fmt;
use std::sync::Arc;

pub use check::LogCheck;
pub use event::{Event, Span};
pub use layer::layer;
pub use routing::Attached;
pub use tracing::Level;

pub(crate) use self::capture::Capture;
use crate::compose::failure;
use crate::context::TestContext;
use crate::describe::Type;
use crate::{ErrorKind, Generate};

/// The events of one test or row: those of its own thread, of its tokio runtime, and of the spans that it opened.
///
/// ```test_harness
/// use compono::{Logs, compose, logs::Level};
///
/// #[compose]
/// fn warns(order_id: u64, logs: Logs) {
///     tracing::warn!(order_id, "the disk is full");
///     logs.verify().level(Level::WARN).containing("disk is full").field("order_id", order_id).once();
/// }
/// ```
#[derive(Clone)]
pub struct Logs(Arc<Capture>);

impl Logs {
    /// Starts a check of the events so far.
    #[track_caller]
    pub fn verify(&self) -> LogCheck<'_> {
        LogCheck::new(&self.0)
    }

    /// The events so far, oldest first.
    ///
    /// # Panics
    /// If some were not kept or could not be captured.
    #[track_caller]
    pub fn events(&self) -> Vec<Event> {
        self.verify().events()
    }

    /// Gives this test the current thread's events, until the guard is dropped.
    ///
    /// ```test_harness
    /// #[compono::compose]
    /// fn sees_its_worker(logs: compono::Logs) {
    ///     std::thread::scope(|scope| {
    ///         scope.spawn(|| {
    ///             let _attached = logs.attach();
    ///             tracing::info!("working");
    ///         });
    ///     });
    ///     logs.verify().containing("working").once();
    /// }
    /// ```
    pub fn attach(&self) -> Attached {
        routing::attach(&self.0)
    }

    /// Starts to capture for a test, unless that has begun.
    fn start(test: &Arc<TestContext>) -> Result<Logs, &'static str> {
        layer::install()?;
        let capture = test.logs.get_or_init(|| Arc::new(Capture::new(Arc::downgrade(test))));
        routing::add_current_runtime(capture);
        Ok(Logs(capture.clone()))
    }
}

/// Starts to capture if a parameter of this type is `Logs`, or holds one near its top. Making that parameter reports any
/// problem.
pub(crate) fn start_if_wanted(test: &Arc<TestContext>, ty: &'static Type) {
    fn holds_logs(ty: &Type, depth: u8) -> bool {
        ty.id == TypeId::of::<Logs>()
            || depth > 0 && ty.children().into_iter().any(|child| holds_logs(child, depth - 1))
    }
    if holds_logs(ty, 2) {
        let _ = Logs::start(test);
    }
}

impl Generate for Logs {
    crate::__make_with!(|node| {
        Logs::start(&node.cross_thread_state().test)
            .unwrap_or_else(|problem| failure::fail(node, ErrorKind::Conflict, problem.to_owned()))
    });
}

impl fmt::Debug for Logs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Logs")
    }
}
