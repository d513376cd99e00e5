//! The steps of a check of the events.

use std::cell::Cell;
use std::fmt::{self, Debug, Display};
use std::panic::Location;

use tracing::Level;

use super::capture::{Capture, LEVELS, MAX_BYTES_PER_LEVEL};
use super::{Event, layer};
use crate::context::TestContext;
use crate::doubles::count::Count;
use crate::doubles::handle;
use crate::support::lock;

enum Condition {
    Level(Level),
    Containing(String),
    Target(String),
    InSpan(String),
    /// The name, and each text that the value may have been recorded as.
    Field(String, Vec<String>),
}

impl Condition {
    fn holds(&self, event: &Event) -> bool {
        match self {
            Condition::Level(level) => event.level == *level,
            Condition::Containing(text) => {
                event.message.contains(text) || event.fields.0.iter().any(|(_, value)| value.contains(text))
            }
            Condition::Target(path) => {
                event.target.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
            }
            Condition::InSpan(name) => event.spans.iter().any(|span| span.name() == name),
            Condition::Field(name, texts) => event.values(name).any(|value| texts.iter().any(|text| text == value)),
        }
    }
}

impl Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Condition::Level(level) => write!(f, " at {level}"),
            Condition::Containing(text) => write!(f, " containing {text:?}"),
            Condition::Target(path) => write!(f, " from `{path}`"),
            Condition::InSpan(name) => write!(f, " in the span `{name}`"),
            Condition::Field(name, texts) => write!(f, " with {name}={}", texts[0]),
        }
    }
}

/// What [`Logs::verify`](super::Logs::verify) returns. It takes any conditions, and must end in a count.
#[must_use = "nothing is verified until `once`, `never`, `times`, `at_least` or `at_most`"]
pub struct LogCheck<'a> {
    capture: &'a Capture,
    conditions: Vec<Condition>,
    started_at: &'static Location<'static>,
    is_finished: Cell<bool>,
}

impl<'a> LogCheck<'a> {
    #[track_caller]
    pub(super) fn new(capture: &'a Capture) -> LogCheck<'a> {
        LogCheck { capture, conditions: Vec::new(), started_at: Location::caller(), is_finished: Cell::new(false) }
    }

    fn and(mut self, condition: Condition) -> Self {
        self.conditions.push(condition);
        self
    }

    /// Counts only the events of exactly this level.
    pub fn level(self, level: Level) -> Self {
        self.and(Condition::Level(level))
    }

    /// Counts only the events with this text in their message, or in one of their own fields.
    pub fn containing(self, text: impl AsRef<str>) -> Self {
        self.and(Condition::Containing(text.as_ref().to_owned()))
    }

    /// Counts only the events whose target is this module or one inside it.
    pub fn target(self, path: &str) -> Self {
        self.and(Condition::Target(path.to_owned()))
    }

    /// Counts only the events inside a span of this name.
    pub fn in_span(self, name: &str) -> Self {
        self.and(Condition::InSpan(name.to_owned()))
    }

    /// Counts only the events where a field of their own or of a span has this value, whether it was logged with `%`, `?` or
    /// neither. For a type that is only `Debug`, pass `format!("{value:?}")`.
    pub fn field(self, name: &str, value: impl Display + Debug) -> Self {
        let text = value.to_string();
        let mut texts = vec![text.clone(), format!("{value:?}"), format!("{text:?}")];
        // `tracing` widens an `f32`, which shows more digits.
        let is_f32 = std::any::type_name_of_val(&value).trim_start_matches('&') == "f32";
        texts.extend(text.parse::<f32>().ok().filter(|_| is_f32).map(|number| format!("{:?}", f64::from(number))));
        self.and(Condition::Field(name.to_owned(), texts))
    }

    /// Fails unless there was exactly one such event.
    #[track_caller]
    pub fn once(&self) {
        self.expect(Count::exactly(1));
    }

    /// Fails if there was such an event.
    #[track_caller]
    pub fn never(&self) {
        self.expect(Count::exactly(0));
    }

    /// Fails unless there were exactly this many.
    #[track_caller]
    pub fn times(&self, events: usize) {
        self.expect(Count::exactly(events));
    }

    /// Fails if there were fewer.
    #[track_caller]
    pub fn at_least(&self, events: usize) {
        self.expect(Count::at_least(events));
    }

    /// Fails if there were more.
    #[track_caller]
    pub fn at_most(&self, events: usize) {
        self.expect(Count::at_most(events));
    }

    /// How many there were.
    #[must_use]
    #[track_caller]
    pub fn count(&self) -> usize {
        let mut count = 0;
        if self.for_each(&mut |_| count += 1) > 0 {
            self.fail_unanswerable();
        }
        count
    }

    /// Those events, oldest first.
    #[must_use]
    #[track_caller]
    pub fn events(&self) -> Vec<Event> {
        let mut events = Vec::new();
        if self.for_each(&mut |event| events.push(event.clone())) > 0 {
            self.fail_unanswerable();
        }
        events
    }

    /// Visits the events that match. Returns how many of those that were not kept may have.
    #[track_caller]
    fn for_each(&self, visit: &mut dyn FnMut(&Event)) -> usize {
        self.is_finished.set(true);
        let problem = lock(&self.capture.state).problem;
        if let Some(problem) = problem.or(layer::check_capture().err()) {
            self.fail(&format!("logs: this check cannot be answered: {problem}"));
        }
        let state = lock(&self.capture.state);
        state
            .events
            .iter()
            .filter(|event| self.conditions.iter().all(|condition| condition.holds(event)))
            .for_each(visit);
        let may_match = |level: &Level| {
            !self.conditions.iter().any(|condition| matches!(condition, Condition::Level(wanted) if wanted != level))
        };
        LEVELS.iter().zip(state.dropped).filter(|(level, _)| may_match(level)).map(|(_, dropped)| dropped).sum()
    }

    #[track_caller]
    fn expect(&self, count: Count) {
        let mut found = 0;
        let unknown = self.for_each(&mut |_| found += 1);
        if found > count.max || found + unknown < count.min {
            let conditions: String = self.conditions.iter().map(Condition::to_string).collect();
            self.fail(&format!("logs: expected {}{conditions}, but got {found}.", count.of("event")));
        } else if found < count.min || found.saturating_add(unknown) > count.max {
            self.fail_unanswerable();
        }
    }

    #[track_caller]
    fn fail_unanswerable(&self) {
        self.fail(&format!(
            "logs: this check cannot be answered, as only the first {} MiB of events of each level are kept. \
             Give it a `level(..)` that has fewer, or use `at_least`.",
            MAX_BYTES_PER_LEVEL >> 20
        ));
    }

    #[track_caller]
    fn fail(&self, problem: &str) {
        let test = self.capture.test.upgrade().unwrap_or_else(TestContext::current);
        handle::fail(&test, format!("{problem}\nThe check is at {}.\n{}", self.started_at, self.capture.describe()));
    }
}

impl Drop for LogCheck<'_> {
    fn drop(&mut self) {
        if !self.is_finished.get() && !std::thread::panicking() {
            self.fail("logs: a `verify()` ended in no check. End it with a count, such as `once()`.");
        }
    }
}

impl Debug for LogCheck<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("LogCheck").field(&self.started_at).finish()
    }
}
