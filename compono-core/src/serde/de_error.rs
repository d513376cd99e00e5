//! The deserializer's error type. During a trial, each error that is constructed also logs a hint, so inference sees
//! even those that an untagged enum discards.

use std::cell::RefCell;
use std::fmt::{self, Display};

use serde_core::de::{self, Expected, Unexpected};

/// Used instead of [`Plan::Invalid`](super::plan::Plan::Invalid) where only JSON-like values get through.
pub(super) const INVALID_FLOAT: f64 = -0.7312;
const INVALID_VALUE_TEXTS: [&str; 3] = ["newtype struct", "floating point `-0.7312`", "boolean `true`"];

/// What an error says about the input that would have been accepted.
#[derive(Clone, PartialEq)]
pub(super) enum ErrorHint {
    /// A visitor refused the deliberately invalid value, and expects this.
    Expects(String),
    Missing(&'static str),
    Duplicate(&'static str),
    Variants(Vec<&'static str>),
    Fields(Vec<&'static str>),
    Length(usize),
    Other(String),
}

thread_local! {
    static HINTS: RefCell<Option<Vec<ErrorHint>>> = const { RefCell::new(None) };
}

/// Runs `work`, which must not unwind, and returns the hints of the errors that it constructed.
pub(super) fn collect_hints(work: &mut dyn FnMut()) -> Vec<ErrorHint> {
    let outer = HINTS.replace(Some(Vec::new()));
    work();
    HINTS.replace(outer).unwrap_or_default()
}

pub(super) type DeResult<T> = Result<T, DeError>;

pub(super) struct DeError(pub(super) Box<DeErrorData>);

#[derive(Default)]
pub(super) struct DeErrorData {
    pub(super) message: String,
    pub(super) recovery: Recovery,
    /// The parts that it has been returned through, innermost first: a label and a type's name.
    pub(super) path: Vec<(String, &'static str)>,
    /// The field names down to the refused value, if serde buffers it and so hides its type.
    pub(super) hidden_path: Option<Vec<&'static str>>,
    pub(super) missing: Option<&'static str>,
    pub(super) is_cycle: bool,
    /// The plan was inferred for another type than the one that was asked for.
    pub(super) is_mismatch: bool,
}

/// What the nearest retry loop does about an error.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Recovery {
    /// The type refused its input: draw new input.
    #[default]
    Redraw,
    /// A choice that led to it is now ruled out: repeat the same draw.
    Repeat,
    /// A retry loop further in has given up, or no retry can help.
    GiveUp,
}

impl DeError {
    pub(super) fn new(message: String, recovery: Recovery) -> DeError {
        DeError(Box::new(DeErrorData { message, recovery, ..DeErrorData::default() }))
    }

    /// Ends a trial that has nothing more to show.
    pub(super) fn end_trial() -> DeError {
        DeError::new(String::new(), Recovery::GiveUp)
    }

    fn with_hint(message: String, hint: &dyn Fn(&str) -> ErrorHint) -> DeError {
        HINTS.with_borrow_mut(|hints| {
            if let Some(hints) = hints {
                hints.push(hint(&message));
            }
        });
        DeError::new(message, Recovery::Redraw)
    }
}

/// Parses serde's wording, because an error that passed through another format keeps only its text.
fn parse_hint(message: &str) -> ErrorHint {
    let quoted = || message.split('`').skip(1).step_by(2).map(leak_word);
    let refusal = message.strip_prefix("invalid type: ").and_then(|rest| rest.split_once(", expected "));
    match refusal {
        Some((given, expected)) if INVALID_VALUE_TEXTS.contains(&given) => ErrorHint::Expects(expected.to_owned()),
        _ if message.contains("missing field `") => ErrorHint::Missing(quoted().last().unwrap_or_default()),
        _ if message.starts_with("unknown variant `") => ErrorHint::Variants(quoted().skip(1).collect()),
        _ => ErrorHint::Other(message.to_owned()),
    }
}

/// Leaks a word, so that a plan can hold it. Only inference calls this, and its work is capped.
pub(super) fn leak_word(word: &str) -> &'static str {
    word.to_owned().leak()
}

impl de::Error for DeError {
    fn custom<T: Display>(message: T) -> DeError {
        DeError::with_hint(message.to_string(), &parse_hint)
    }

    fn invalid_type(given: Unexpected<'_>, expected: &dyn Expected) -> DeError {
        DeError::custom(format!("invalid type: {given}, expected {expected}"))
    }

    fn invalid_length(len: usize, expected: &dyn Expected) -> DeError {
        DeError::with_hint(format!("invalid length {len}, expected {expected}"), &|_| ErrorHint::Length(len))
    }

    fn unknown_variant(given: &str, known: &'static [&'static str]) -> DeError {
        DeError::with_hint(format!("unknown variant `{given}`"), &|_| ErrorHint::Variants(known.to_vec()))
    }

    fn unknown_field(given: &str, known: &'static [&'static str]) -> DeError {
        DeError::with_hint(format!("unknown field `{given}`"), &|_| ErrorHint::Fields(known.to_vec()))
    }

    fn missing_field(name: &'static str) -> DeError {
        let mut error = DeError::with_hint(format!("missing field `{name}`"), &|_| ErrorHint::Missing(name));
        error.0.missing = Some(name);
        error
    }

    fn duplicate_field(name: &'static str) -> DeError {
        DeError::with_hint(format!("duplicate field `{name}`"), &|_| ErrorHint::Duplicate(name))
    }
}

impl Display for DeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl fmt::Debug for DeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl std::error::Error for DeError {}
