//! One test's events, within a limit on their memory.

use std::fmt::Write;
use std::sync::{Mutex, Weak};

use tracing::Level;

use super::Event;
use crate::context::TestContext;
use crate::support::{lock, text};

/// Each level has its own room, so that a flood of `TRACE` does not cost a test its warnings.
pub(super) const MAX_BYTES_PER_LEVEL: usize = 16 << 20;
/// How many of the latest events a report lists.
const LISTED_EVENTS: usize = 50;

pub(super) const LEVELS: [Level; 5] = [Level::ERROR, Level::WARN, Level::INFO, Level::DEBUG, Level::TRACE];

pub(crate) struct Capture {
    pub(super) test: Weak<TestContext>,
    pub(super) state: Mutex<CaptureState>,
}

#[derive(Default)]
pub(super) struct CaptureState {
    pub(super) events: Vec<Event>,
    /// By the index in [`LEVELS`].
    bytes: [usize; 5],
    pub(super) dropped: [usize; 5],
    /// Why its events cannot be trusted, if they cannot.
    pub(super) problem: Option<&'static str>,
    pub(super) has_ended: bool,
    /// Whether a failed check has listed them.
    was_listed: bool,
}

fn index(level: Level) -> usize {
    LEVELS.iter().position(|known| *known == level).unwrap_or_default()
}

impl Capture {
    pub(super) fn new(test: Weak<TestContext>) -> Capture {
        Capture { test, state: Mutex::default() }
    }

    /// `make` runs the user's `Debug` code, so no lock is held for it.
    pub(super) fn add(&self, level: Level, make: &dyn Fn() -> Event) {
        let level = index(level);
        let has_room = lock(&self.state).dropped[level] == 0;
        let event = has_room.then(make);
        let mut state = lock(&self.state);
        state.bytes[level] += event.as_ref().map_or(0, Event::bytes);
        match event {
            _ if state.has_ended => {}
            Some(event) if state.bytes[level] <= MAX_BYTES_PER_LEVEL => state.events.push(event),
            _ => state.dropped[level] += 1,
        }
    }

    pub(super) fn describe(&self) -> String {
        let mut state = lock(&self.state);
        state.was_listed = true;
        let (earlier, dropped) =
            (state.events.len().saturating_sub(LISTED_EVENTS), state.dropped.iter().sum::<usize>());
        let mut report = if state.events.len() + dropped == 0 { "Nothing was logged." } else { "Logged:" }.to_owned();
        if earlier > 0 {
            let _ = write!(report, "\n    ... {earlier} earlier events");
        }
        for event in &state.events[earlier..] {
            let _ = write!(report, "\n    {}", text::brief(event).replace('\n', "\n        "));
        }
        if dropped > 0 {
            let _ = write!(report, "\n    ... {dropped} more that were not kept");
        }
        report
    }

    /// The list of events for a failing test's report, unless a check has given it.
    pub(crate) fn for_report(&self) -> Option<String> {
        let was_listed = lock(&self.state).was_listed;
        (!was_listed).then(|| self.describe())
    }

    /// Frees the events, and takes no more.
    pub(crate) fn end(&self) {
        let problem = Some("the test that these logs belong to has ended");
        *lock(&self.state) = CaptureState { has_ended: true, problem, ..CaptureState::default() };
        super::routing::remove_runtimes(self);
    }
}
