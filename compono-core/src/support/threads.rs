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
pub(crate) fn outside_any_test(mut work: Work<'_>) -> io::Result<()> {
    on_native_thread(&mut work)
}

type Work<'a> = &'a mut (dyn FnMut() + Send);

#[cfg(unix)]
#[inline]
fn on_native_thread(work: &mut Work<'_>) -> io::Result<()> {
    extern "C" fn run(work: *mut libc::c_void) -> *mut libc::c_void {
        // SAFETY: it is the pointer that is passed below.
        unsafe { (*work.cast::<Work<'_>>())() };
        std::ptr::null_mut()
    }
    // SAFETY: the thread gets the only pointer to `work`, which is `Send`, and is joined before that borrow ends. A
    // panic would abort at the `extern` boundary.
    unsafe {
        let mut thread = std::mem::zeroed();
        match libc::pthread_create(&raw mut thread, std::ptr::null(), run, std::ptr::from_mut(work).cast()) {
            0 => libc::pthread_join(thread, std::ptr::null_mut()),
            code => return Err(io::Error::from_raw_os_error(code)),
        };
    }
    Ok(())
}

#[cfg(windows)]
fn on_native_thread(work: &mut Work<'_>) -> io::Result<()> {
    use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle, RawHandle};

    type Start = extern "system" fn(*mut u8) -> u32;
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn CreateThread(
            security: usize,
            stack: usize,
            start: Start,
            work: *mut u8,
            flags: u32,
            id: usize,
        ) -> HandleOrNull;
        fn WaitForSingleObject(thread: RawHandle, milliseconds: u32) -> u32;
    }
    extern "system" fn run(work: *mut u8) -> u32 {
        // SAFETY: it is the pointer that is passed below.
        unsafe { (*work.cast::<Work<'_>>())() };
        0
    }
    // SAFETY: the thread gets the only pointer to `work`, which is `Send`, and is waited for without limit before that
    // borrow ends. A panic would abort at the `extern` boundary. Zero asks for each default.
    unsafe {
        let thread = CreateThread(0, 0, run, std::ptr::from_mut(work).cast(), 0, 0);
        let thread = OwnedHandle::try_from(thread).map_err(|_| io::Error::last_os_error())?;
        WaitForSingleObject(thread.as_raw_handle(), u32::MAX);
    }
    Ok(())
}

#[cfg(not(any(unix, windows)))]
fn on_native_thread(work: &mut Work<'_>) -> io::Result<()> {
    work();
    Ok(())
}
