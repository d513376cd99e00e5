//! Deadlines for a thread that may block.

use std::pin::Pin;
use std::sync::{Condvar, Mutex, PoisonError};
use std::task::{Poll, Waker};
use std::time::{Duration, Instant};

use super::executor::poll_caught;
use crate::context::panics::Payload;
use crate::support::lock;

/// How long a thread may keep running after its deadline before it counts as stuck.
const GRACE: Duration = Duration::from_secs(1);

/// The working thread sets deadlines, and another thread enforces them in [`watch`](Self::watch).
#[derive(Default)]
pub(crate) struct Watchdog {
    state: Mutex<WatchdogState>,
    changed: Condvar,
}

#[derive(Default)]
struct WatchdogState {
    deadline: Option<Deadline>,
    /// Wakes the future in [`Watchdog::race`] when the deadline expires.
    waker: Option<Waker>,
    done: bool,
    /// Set when the process is interrupted.
    is_body_cancelled: bool,
}

pub(crate) struct Deadline {
    due: Instant,
    /// The failure to report if it expires.
    pub(crate) message: String,
    pub(crate) expired: bool,
}

impl Deadline {
    /// `None` if the limit is too large for an `Instant`.
    pub(crate) fn after(limit: Duration, message: String) -> Option<Deadline> {
        Some(Deadline { due: Instant::now().checked_add(limit)?, message, expired: false })
    }
}

impl Watchdog {
    /// Sets or clears the deadline, and returns the one that was set.
    pub(crate) fn swap(&self, mut deadline: Option<Deadline>) -> Option<Deadline> {
        let now = Instant::now();
        let mut state = lock(&self.state);
        // An expired deadline that is put back after a teardown gets a new grace period.
        if let Some(deadline) = deadline.as_mut().filter(|deadline| deadline.expired) {
            deadline.due = now + GRACE;
        }
        self.changed.notify_one();
        let mut previous = std::mem::replace(&mut state.deadline, deadline);
        // The watching thread may not have been scheduled since the deadline passed.
        if let Some(previous) = &mut previous {
            previous.expired |= previous.due <= now;
        }
        previous
    }

    /// Runs `wait` with the deadline put off by as long as that takes.
    pub(crate) fn pause(&self, wait: &mut dyn FnMut()) {
        let (mut deadline, start) = (self.swap(None), Instant::now());
        wait();
        if let Some(deadline) = &mut deadline {
            deadline.due = deadline.due.checked_add(start.elapsed()).unwrap_or(deadline.due);
        }
        self.swap(deadline);
    }

    /// Ends the [`race`](Self::race) of an async test's body, but not those of its teardowns.
    pub(crate) fn cancel_body(&self) {
        let mut state = lock(&self.state);
        state.is_body_cancelled = true;
        state.waker.take().into_iter().for_each(Waker::wake);
    }

    /// Polls `future` until it ends or panics; `None` if the deadline expires first.
    pub(crate) async fn race<T>(
        &self,
        mut future: Pin<&mut dyn Future<Output = T>>,
        is_body: bool,
    ) -> Option<Result<T, Payload>> {
        std::future::poll_fn(|context| match self.has_expired(context.waker(), is_body) {
            true => Poll::Ready(None),
            false => poll_caught(future.as_mut(), context).map(Some),
        })
        .await
    }

    fn has_expired(&self, waker: &Waker, is_body: bool) -> bool {
        let mut state = lock(&self.state);
        state.waker = Some(waker.clone());
        is_body && state.is_body_cancelled || state.deadline.as_ref().is_some_and(|deadline| deadline.expired)
    }

    /// Tells the watching thread that the work is done.
    pub(crate) fn finish(&self) {
        lock(&self.state).done = true;
        self.changed.notify_one();
    }

    /// Waits for the work to finish. If it is stuck past a deadline, returns that deadline's message.
    pub(crate) fn watch(&self) -> Result<(), String> {
        let mut state = lock(&self.state);
        while !state.done {
            let now = Instant::now();
            if let Some(deadline) = state.deadline.as_mut().filter(|deadline| deadline.due <= now) {
                if deadline.expired {
                    return Err(deadline.message.clone());
                }
                (deadline.expired, deadline.due) = (true, now + GRACE);
                state.waker.take().into_iter().for_each(Waker::wake);
            }
            state = match state.deadline.as_ref().map(|deadline| deadline.due) {
                Some(due) => self.changed.wait_timeout(state, due - now).unwrap_or_else(PoisonError::into_inner).0,
                None => self.changed.wait(state).unwrap_or_else(PoisonError::into_inner),
            };
        }
        Ok(())
    }
}
