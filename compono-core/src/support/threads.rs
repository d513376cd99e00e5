//! The one place that starts threads, since each call of `spawn` with another closure adds to users' builds.
#![allow(unsafe_code)]

use std::io;
use std::thread::{Builder, JoinHandle};

pub(crate) fn spawn(
    name: String,
    stack_size: Option<usize>,
    work: Box<dyn FnOnce() + Send>,
) -> io::Result<JoinHandle<()>> {
    let builder = Builder::new().name(name);
    if let Some(size) = stack_size { builder.stack_size(size) } else { builder }.spawn(work)
}

/// Runs `work` where the threads that it spawns belong to no test.
///
/// A thread inherits the output capture of the test that spawns it, and what it prints after that test is lost. Stable
/// Rust cannot turn that off, but a thread that std did not start has none to pass on. `work` must not panic.
#[inline]
pub(crate) fn outside_any_test(work: &mut (dyn FnMut() + Send)) -> io::Result<()> {
    #[cfg(unix)]
    // SAFETY: the thread gets the only pointer to `work`, which is `Send`, and is joined before that borrow ends. A
    // panic would abort at the `extern "C"` boundary.
    unsafe {
        #[allow(improper_ctypes_definitions, reason = "only Rust reads the pointer")]
        extern "C" fn run(work: &mut &mut (dyn FnMut() + Send)) -> *mut libc::c_void {
            work();
            std::ptr::null_mut()
        }
        type Start = extern "C" fn(*mut libc::c_void) -> *mut libc::c_void;
        let mut work = work;
        let (mut thread, start) = (std::mem::zeroed(), std::mem::transmute::<*const (), Start>(run as *const ()));
        match libc::pthread_create(&raw mut thread, std::ptr::null(), start, (&raw mut work).cast()) {
            0 => libc::pthread_join(thread, std::ptr::null_mut()),
            code => return Err(io::Error::from_raw_os_error(code)),
        };
    }
    #[cfg(not(unix))]
    work();
    Ok(())
}
