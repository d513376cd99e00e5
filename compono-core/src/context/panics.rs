//! Catching panics, with or without the message that the panic hook would print.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use super::TestContext;
use crate::support::error::Error;

pub(crate) type Payload = Box<dyn Any + Send>;

thread_local! {
    static QUIET: Cell<bool> = const { Cell::new(false) };
    /// The location and the message of the last panic.
    static LAST: RefCell<Option<(String, String)>> = const { RefCell::new(None) };
    /// The message of the last panic, if a double has recorded it or meant it.
    static ACCOUNTED: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Panics with a message that the doubles through which it unwinds need not record.
#[track_caller]
pub(crate) fn raise_accounted(message: String) -> ! {
    /// Marks the panic only once it has started, since the hook clears the mark.
    struct Mark(String);
    impl Drop for Mark {
        fn drop(&mut self) {
            account_for(&self.0);
        }
    }
    let mark = Mark(message);
    panic!("{}", mark.0)
}

/// Marks the current panic as recorded. Returns false if it was already.
pub(crate) fn account_for(message: &str) -> bool {
    let previous = ACCOUNTED.try_with(|accounted| accounted.replace(Some(message.to_owned())));
    previous.ok().flatten().is_none_or(|previous| previous != message)
}

/// Runs `work`, catching a panic after the hook has printed it.
pub(crate) fn catch(work: &mut dyn FnMut()) -> Result<(), Payload> {
    panic::catch_unwind(AssertUnwindSafe(work))
}

/// Runs `work`, catching a panic that the hook does not print.
pub(crate) fn quietly<T>(work: impl FnOnce() -> T) -> Result<T, Payload> {
    let was_quiet = set_quiet(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    set_quiet(was_quiet);
    result
}

/// Sets whether this thread's panics go unprinted, and returns the setting that it replaces.
pub(crate) fn set_quiet(quiet: bool) -> bool {
    install_hook();
    QUIET.replace(quiet)
}

/// Wraps the panic hook, once, so that each thread's last panic is recorded.
pub(crate) fn install_hook() {
    static HOOK: Once = Once::new();
    // The hook cannot be changed while this thread unwinds.
    if !HOOK.is_completed() && !std::thread::panicking() {
        HOOK.call_once(wrap_hook);
    }
}

fn wrap_hook() {
    let previous = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if let (Some(location), Some(message)) = (info.location(), info.payload_as_str()) {
            let _ = LAST.try_with(|last| last.replace(Some((location.to_string(), message.to_owned()))));
        }
        let _ = ACCOUNTED.try_with(RefCell::take);
        TestContext::note_panic(info.payload_as_str());
        if !QUIET.get() {
            previous(info);
        }
    }));
}

/// Where this thread's last panic happened, if it had this message.
pub(crate) fn location_of(message: &str) -> Option<String> {
    LAST.with_borrow(|last| Some(last.as_ref().filter(|last| last.1 == message)?.0.clone()))
}

pub(crate) fn last_message() -> Option<String> {
    LAST.try_with(|last| Some(last.borrow().as_ref()?.1.clone())).ok()?
}

pub(crate) fn message(payload: &Payload) -> String {
    if let Some(text) = payload.downcast_ref::<&str>() {
        (*text).to_owned()
    } else if let Some(text) = payload.downcast_ref::<String>() {
        text.clone()
    } else if let Some(error) = payload.downcast_ref::<Error>() {
        error.to_string()
    } else {
        "a panic whose payload is not text".to_owned()
    }
}

/// A panic payload that ends a test early. Factories pass it on to the runner rather than report it as their failure.
pub(crate) enum EarlyExit {
    Skip(String),
    TimedOut,
}
