//! Runs clean-ups before the process ends.
#![allow(unsafe_code)]

use std::io;
use std::sync::{Mutex, MutexGuard};

use crate::support::lock;

struct CleanUp {
    /// The process that registered it. A forked child skips it, having none of the threads that own fixtures.
    process: u32,
    run: fn() -> bool,
}

static CLEAN_UPS: Mutex<Vec<CleanUp>> = Mutex::new(Vec::new());
/// Held by the thread that is ending the process.
static EXITING: Mutex<()> = Mutex::new(());

/// Runs `clean_up` when the process exits. If it returns false, the exit status is that of a failed test.
pub(crate) fn on_exit(clean_up: fn() -> bool) -> io::Result<()> {
    lock(&CLEAN_UPS).push(CleanUp { process: std::process::id(), run: clean_up });
    register(at_exit)
}

#[cfg(any(unix, windows))]
fn register(hook: extern "C" fn()) -> io::Result<()> {
    #[cfg(windows)]
    super::windows_exit::before_exit_process(hook)?;
    // SAFETY: the hook is a plain function that lives as long as the process and does not unwind.
    if unsafe { libc::atexit(hook) } == 0 { Ok(()) } else { Err(io::Error::other("cannot register an exit hook")) }
}

#[cfg(not(any(unix, windows)))]
fn register(_: extern "C" fn()) -> io::Result<()> {
    Err(io::Error::other("this platform has no exit hooks"))
}

/// Runs the remaining clean-ups, newest first, and returns whether all succeeded. Until the guard is dropped,
/// any other thread that exits waits here.
pub(crate) fn run_clean_ups() -> (bool, MutexGuard<'static, ()>) {
    let (exiting, mut succeeded) = (lock(&EXITING), true);
    loop {
        let Some(clean_up) = lock(&CLEAN_UPS).pop() else { return (succeeded, exiting) };
        succeeded &= clean_up.process != std::process::id() || (clean_up.run)();
    }
}

extern "C" fn at_exit() {
    // An interrupted process ends by its signal, even if its tests have ended first.
    while super::signals::INTERRUPTED.load(std::sync::atomic::Ordering::Relaxed) && cfg!(unix) {
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    if !run_clean_ups().0 {
        terminate(Termination::Status(101));
    }
}

/// Runs the clean-ups, and exits with the status of a failed test.
pub(crate) fn fail_process() -> ! {
    drop(run_clean_ups());
    std::process::exit(101)
}

/// What the parent process sees.
pub(crate) enum Termination {
    Status(i32),
    #[cfg(unix)]
    Signal(i32),
}

/// Ends the process without running exit hooks. `std::process::exit` would run them, so a hook may not call it.
/// Inside the handler of the same signal, the process ends when the handler returns.
#[cfg(any(unix, windows))]
pub(crate) fn terminate(termination: Termination) {
    // SAFETY: these calls take no pointers, have no preconditions, and are async-signal-safe.
    unsafe {
        match termination {
            Termination::Status(status) => libc::_exit(status),
            #[cfg(unix)]
            Termination::Signal(signal) => {
                libc::signal(signal, libc::SIG_DFL);
                libc::raise(signal);
            }
        }
    }
}

#[cfg(not(any(unix, windows)))]
pub(crate) fn terminate(Termination::Status(status): Termination) {
    std::process::exit(status)
}
