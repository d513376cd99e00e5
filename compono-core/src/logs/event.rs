//! What is kept of an event, and of the spans around it.

use std::borrow::Cow;
use std::fmt::{self, Debug};
use std::sync::Arc;

use tracing::Level;
use tracing::field::{Field, Visit};

/// Fields as text, in the order recorded.
#[derive(Clone, Default)]
pub(super) struct Fields(pub(super) Vec<(&'static str, String)>);

impl Fields {
    fn get(&self, name: &str) -> Option<&str> {
        Some(&self.0.iter().find(|(known, _)| *known == name)?.1)
    }

    pub(super) fn take(&mut self, name: &str) -> Option<String> {
        Some(self.0.remove(self.0.iter().position(|(known, _)| *known == name)?).1)
    }

    /// A name may repeat, as when a field is called `message`.
    fn add(&mut self, field: &Field, value: String) {
        self.0.push((field.name().trim_start_matches("r#"), value));
    }

    fn bytes(&self) -> usize {
        self.0
            .iter()
            .fold(self.0.capacity() * size_of::<(&str, String)>(), |sum, (_, value)| sum + value.capacity() + 16)
    }
}

impl Visit for Fields {
    fn record_debug(&mut self, field: &Field, value: &dyn Debug) {
        self.add(field, format!("{value:?}"));
    }

    fn record_str(&mut self, field: &Field, value: &str) {
        self.add(field, value.to_owned());
    }
}

impl fmt::Display for Fields {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(name, value)| write!(f, " {name}={value}"))
    }
}

/// A span, as it was when an event happened inside it.
#[derive(Clone)]
pub struct Span(pub(super) Arc<(&'static str, Fields)>);

impl Span {
    /// Its name.
    pub fn name(&self) -> &'static str {
        self.0.0
    }

    /// The text of one of its fields.
    pub fn field(&self, name: &str) -> Option<&str> {
        self.0.1.get(name)
    }
}

impl Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.0 {
            (name, fields) if fields.0.is_empty() => f.write_str(name),
            (name, fields) => write!(f, "{name}{{{}}}", fields.to_string().trim_start()),
        }
    }
}

/// One event of `tracing`, or one record of `log`. `Debug` and `Display` both show it on a line.
#[derive(Clone)]
pub struct Event {
    pub(super) level: Level,
    pub(super) target: Cow<'static, str>,
    pub(super) message: String,
    pub(super) fields: Fields,
    pub(super) spans: Vec<Span>,
}

impl Event {
    /// Its level.
    pub fn level(&self) -> Level {
        self.level
    }

    /// Its target, which is usually its module's path.
    pub fn target(&self) -> &str {
        &self.target
    }

    /// Its message, which is empty if it has only fields.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The text of its field of this name, or else of the innermost span's that has one.
    pub fn field(&self, name: &str) -> Option<&str> {
        self.fields.get(name).or_else(|| self.spans.iter().rev().find_map(|span| span.field(name)))
    }

    /// Its own fields other than the message, as names and text.
    pub fn fields(&self) -> impl Iterator<Item = (&str, &str)> {
        self.fields.0.iter().map(|(name, value)| (*name, &**value))
    }

    /// The spans around it, outermost first.
    pub fn spans(&self) -> &[Span] {
        &self.spans
    }

    /// Every value of that name, its own and its spans'.
    pub(super) fn values<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        let all = self.fields.0.iter().chain(self.spans.iter().flat_map(|span| &span.0.1.0));
        all.filter(move |(known, _)| *known == name).map(|(_, value)| &**value)
    }

    /// An estimate of its memory. A span counts for each of its events, since a later `record` copies it.
    pub(super) fn bytes(&self) -> usize {
        let own = 2 * size_of::<Event>() + self.target.len() + self.message.capacity() + self.fields.bytes() + 48;
        self.spans.iter().fold(own, |sum, span| sum + 80 + span.0.1.bytes())
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:>5} ", self.level)?;
        self.spans.iter().try_for_each(|span| write!(f, "{span:?}: "))?;
        write!(f, "{}: {}{}", self.target, self.message, self.fields)
    }
}

impl Debug for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
