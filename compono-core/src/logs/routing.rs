//! Decides which test an event belongs to.

use std::cell::RefCell;
use std::marker::PhantomData;
use std::sync::{Arc, OnceLock, PoisonError, RwLock, Weak};

use tokio::runtime::{Handle, Id};

use super::Capture;
use crate::context::TestContext;
use crate::support::lock;

thread_local! {
    static ATTACHED: RefCell<Option<Arc<Capture>>> = const { RefCell::new(None) };
}

/// The runtimes of the tests that are running, so it stays short.
static RUNTIMES: RwLock<Vec<(Id, Weak<Capture>)>> = RwLock::new(Vec::new());

/// The runtime of shared fixtures, which is no test's.
pub(crate) static SHARED_RUNTIME: OnceLock<Id> = OnceLock::new();

/// Ties a thread to a test's [`Logs`](super::Logs) until it is dropped.
#[must_use = "the thread is attached only while this is alive"]
pub struct Attached {
    previous: Option<Arc<Capture>>,
    on_this_thread: PhantomData<*const ()>,
}

impl Drop for Attached {
    fn drop(&mut self) {
        let _ = ATTACHED.try_with(|attached| attached.replace(self.previous.take()));
    }
}

impl std::fmt::Debug for Attached {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Attached")
    }
}

pub(super) fn attach(capture: &Arc<Capture>) -> Attached {
    Attached { previous: ATTACHED.replace(Some(capture.clone())), on_this_thread: PhantomData }
}

pub(super) fn add_current_runtime(capture: &Arc<Capture>) {
    if let Ok(runtime) = Handle::try_current()
        && SHARED_RUNTIME.get() != Some(&runtime.id())
    {
        add_runtime(capture, &runtime);
    }
}

/// Gives this thread's test the events of a runtime that was started for it.
pub(crate) fn add_own_runtime(runtime: &Handle) {
    if let Some(capture) = TestContext::existing().as_ref().and_then(|test| test.logs.get()) {
        add_runtime(capture, runtime);
    }
}

fn add_runtime(capture: &Arc<Capture>, runtime: &Handle) {
    let (id, mut runtimes) = (runtime.id(), RUNTIMES.write().unwrap_or_else(PoisonError::into_inner));
    runtimes.retain(|(_, owner)| owner.strong_count() > 0);
    match runtimes.iter().find(|(known, _)| *known == id).and_then(|(_, owner)| owner.upgrade()) {
        Some(owner) if Arc::ptr_eq(&owner, capture) => {}
        Some(owner) => {
            let problem = "another running test has the same tokio runtime, so their events cannot be told apart. \
                           Give each test its own, as #[tokio::test] does";
            [&owner, capture].iter().for_each(|capture| lock(&capture.state).problem = Some(problem));
        }
        None => runtimes.push((id, Arc::downgrade(capture))),
    }
}

pub(super) fn remove_runtimes(capture: &Capture) {
    RUNTIMES.write().unwrap_or_else(PoisonError::into_inner).retain(|(_, owner)| owner.as_ptr() != capture);
}

/// The test that is attached to this thread or runs on it, else that of the current runtime, else that of the span.
pub(super) fn current(of_span: &dyn Fn() -> Option<Arc<Capture>>) -> Option<Arc<Capture>> {
    if let Ok(Some(attached)) = ATTACHED.try_with(|attached| attached.borrow().clone()) {
        return Some(attached);
    }
    if let Some(test) = TestContext::existing().filter(|test| test.is_composed() || test.logs.get().is_some()) {
        return test.logs.get().cloned();
    }
    let of_runtime = Handle::try_current().ok().and_then(|runtime| {
        let (id, runtimes) = (runtime.id(), RUNTIMES.read().unwrap_or_else(PoisonError::into_inner));
        runtimes.iter().find(|(known, _)| *known == id)?.1.upgrade()
    });
    of_runtime.or_else(of_span)
}
