//! Deadlines for a thread that may block.

use std::pin::Pin;
use std::sync::{Condvar, Mutex, PoisonError};
use std::task::{Poll, Waker};
use std::time::{Duration, Instant};

use super::executor::poll_caught;
use crate::engine::lock;
use crate::engine::panics::Payload;

/// How long a thread has to notice that it is late, before it counts as stuck.
const GRACE: Duration = Duration::from_secs(1);

/// One thread works and sets alarms; another [`watch`](Self::watch)es.
#[derive(Default)]
pub(crate) struct Watchdog {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    alarm: Option<Alarm>,
    waker: Option<Waker>,
    /// When the watcher wakes by itself.
    next_look: Option<Instant>,
    done: bool,
}

pub(crate) struct Alarm {
    due: Instant,
    /// What to report if it goes off.
    pub(crate) complaint: String,
    pub(crate) rang: bool,
}

impl Alarm {
    /// `None` for a limit beyond the end of time.
    pub(crate) fn after(limit: Duration, complaint: String) -> Option<Alarm> {
        Some(Alarm { due: Instant::now().checked_add(limit)?, complaint, rang: false })
    }
}

impl Watchdog {
    /// Sets or clears the alarm, and returns the one that was set.
    pub(crate) fn swap(&self, mut alarm: Option<Alarm>) -> Option<Alarm> {
        let now = Instant::now();
        let mut state = lock(&self.state);
        if let Some(alarm) = &mut alarm {
            if alarm.rang {
                alarm.due = now + GRACE;
            }
            if state.next_look.is_none_or(|next_look| alarm.due < next_look) {
                self.changed.notify_one();
            }
        }
        let mut previous = std::mem::replace(&mut state.alarm, alarm);
        // Late is late, whether or not the watcher was scheduled in time to see it.
        if let Some(previous) = &mut previous {
            previous.rang |= previous.due <= now;
        }
        previous
    }

    /// Polls `future` until it ends or panics; `None` if the alarm rings first.
    pub(crate) async fn race<T>(&self, mut future: Pin<&mut dyn Future<Output = T>>) -> Option<Result<T, Payload>> {
        std::future::poll_fn(|context| match self.has_rung(context.waker()) {
            true => Poll::Ready(None),
            false => poll_caught(future.as_mut(), context).map(Some),
        })
        .await
    }

    fn has_rung(&self, waker: &Waker) -> bool {
        let mut state = lock(&self.state);
        if state.alarm.is_some() {
            state.waker = Some(waker.clone());
        }
        state.alarm.as_ref().is_some_and(|alarm| alarm.rang)
    }

    pub(crate) fn finish(&self) {
        lock(&self.state).done = true;
        self.changed.notify_one();
    }

    /// Waits for the work to finish, or returns the complaint of the alarm that it is stuck under.
    pub(crate) fn watch(&self) -> Result<(), String> {
        let mut state = lock(&self.state);
        while !state.done {
            let now = Instant::now();
            if let Some(alarm) = state.alarm.as_mut().filter(|alarm| alarm.due <= now) {
                if alarm.rang {
                    return Err(alarm.complaint.clone());
                }
                (alarm.rang, alarm.due) = (true, now + GRACE);
                state.waker.take().into_iter().for_each(Waker::wake);
            }
            state.next_look = state.alarm.as_ref().map(|alarm| alarm.due);
            state = match state.next_look {
                Some(due) => self.changed.wait_timeout(state, due - now).unwrap_or_else(PoisonError::into_inner).0,
                None => self.changed.wait(state).unwrap_or_else(PoisonError::into_inner),
            };
        }
        Ok(())
    }
}
