//! Runs the exit clean-ups when the process is interrupted.
#![allow(unsafe_code)]

use std::io;
use std::sync::atomic::AtomicBool;
#[cfg(any(unix, windows))]
use std::sync::atomic::Ordering::Relaxed;

#[cfg(any(unix, windows))]
use crate::support::exit;

/// Set once an interrupt has started the clean-ups.
pub(crate) static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// On SIGINT, SIGTERM or SIGHUP from another process, cleans up and then dies by that signal. A second one kills at
/// once. Call this at most once.
#[cfg(unix)]
#[inline]
pub(crate) fn install_handlers() -> io::Result<()> {
    use std::io::{Read, Write};

    use exit::Termination;

    // A signal handler may not lock or allocate, so it only passes the signal's number to this thread.
    let (mut reader, writer) = io::pipe()?;
    let listen = Box::new(move || {
        let mut signal = [0];
        if reader.read_exact(&mut signal).is_ok() {
            let _exiting = exit::run_clean_ups();
            exit::terminate(Termination::Signal(signal[0].into()));
        }
    });
    crate::support::threads::spawn("compono-signals".to_owned(), None, listen)?;
    let parent = std::process::id();
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
        let writer = writer.try_clone()?;
        // SAFETY: a zeroed `sigaction` is valid, and a null action only reads the current one. The handler calls
        // only `getpid`, `write` and `terminate`, which are async-signal-safe. Both signals carry an `si_pid`.
        unsafe {
            let mut previous: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &raw mut previous);
            if previous.sa_sigaction == libc::SIG_IGN {
                continue;
            }
            let was_fatal = previous.sa_sigaction == libc::SIG_DFL;
            signal_hook_registry::register_sigaction(signal, move |info| {
                let is_forked_child = std::process::id() != parent;
                // A signal that a test sends to its own process is meant for its own listener. The registry does not
                // tell whether there is one, so the process survives either way.
                if !is_forked_child && info.si_pid() as u32 != parent {
                    match INTERRUPTED.swap(true, Relaxed) {
                        true => exit::terminate(Termination::Signal(signal)),
                        false => _ = (&writer).write(&[signal as u8]),
                    }
                } else if is_forked_child && was_fatal {
                    exit::terminate(Termination::Signal(signal));
                }
            })?;
        }
    }
    Ok(())
}

/// On Ctrl-C or any other console event, cleans up and lets the process end. Call this at most once.
#[cfg(windows)]
pub(crate) fn install_handlers() -> io::Result<()> {
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn SetConsoleCtrlHandler(handler: extern "system" fn(u32) -> i32, add: i32) -> i32;
    }

    /// Windows calls this on a new thread. Returning zero passes the event on to the earlier handlers.
    extern "system" fn handle(_event: u32) -> i32 {
        INTERRUPTED.store(true, Relaxed);
        drop(exit::run_clean_ups());
        0
    }

    // SAFETY: `handle` has the signature that Windows expects, and lives as long as the process.
    if unsafe { SetConsoleCtrlHandler(handle, 1) } == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// Other platforms have no signals.
#[cfg(not(any(unix, windows)))]
pub(crate) fn install_handlers() -> io::Result<()> {
    Ok(())
}
