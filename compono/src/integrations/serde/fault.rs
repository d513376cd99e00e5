//! The deserializer's error. While a type is being learned, each one that is constructed leaves a clue,
//! even if an untagged enum then swallows it.

use std::cell::RefCell;
use std::fmt::{self, Display};

use serde_core::de::{self, Expected, Unexpected};

/// Where only JSON-like values get through, these stand in for [`Plan::Bait`](super::plan::Plan::Bait).
pub(super) const REAL_BAIT: f64 = -0.7312;
const BAIT_TEXTS: [&str; 3] = ["newtype struct", "floating point `-0.7312`", "boolean `true`"];

/// What an error says about the input that would have been accepted.
#[derive(Clone, PartialEq)]
pub(super) enum Clue {
    /// A visitor refused bait, and expects this.
    Expects(String),
    Missing(&'static str),
    Duplicate(&'static str),
    Variants(Vec<&'static str>),
    Fields(Vec<&'static str>),
    Length(usize),
    Other(String),
}

thread_local! {
    static CLUES: RefCell<Option<Vec<Clue>>> = const { RefCell::new(None) };
}

/// The clues left by `work`, which must not unwind.
pub(super) fn gather(work: &mut dyn FnMut()) -> Vec<Clue> {
    let outer = CLUES.replace(Some(Vec::new()));
    work();
    CLUES.replace(outer).unwrap_or_default()
}

pub(super) struct Fault(pub(super) Box<Details>);

#[derive(Default)]
pub(super) struct Details {
    pub(super) message: String,
    pub(super) stage: Stage,
    /// The slots that it has passed, innermost first: a label and a type's name.
    pub(super) path: Vec<(String, &'static str)>,
    /// The names down to the leaf, where serde hides its type.
    pub(super) hidden: Option<Vec<&'static str>>,
    pub(super) missing: Option<&'static str>,
    pub(super) is_cycle: bool,
    /// The plan was learned for another type than the one that turned up.
    pub(super) is_mismatch: bool,
}

/// What the nearest slot is to do about a fault.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Stage {
    /// Its own type refused: draw again.
    #[default]
    Fresh,
    /// A choice that led to it is now ruled out: repeat the same draw.
    Avoidable,
    /// A slot further in has given up.
    Final,
}

impl Fault {
    pub(super) fn new(message: String, stage: Stage) -> Fault {
        Fault(Box::new(Details { message, stage, ..Details::default() }))
    }

    /// Ends a trial that has nothing more to show.
    pub(super) fn halt() -> Fault {
        Fault::new(String::new(), Stage::Final)
    }

    fn with_clue(message: String, clue: &dyn Fn(&str) -> Clue) -> Fault {
        CLUES.with_borrow_mut(|clues| {
            if let Some(clues) = clues {
                clues.push(clue(&message));
            }
        });
        Fault::new(message, Stage::Fresh)
    }
}

/// Reads serde's wording, which is all that is left of an error that came by way of another format.
fn read(message: &str) -> Clue {
    let quoted = || message.split('`').skip(1).step_by(2).map(keep);
    let refusal = message.strip_prefix("invalid type: ").and_then(|rest| rest.split_once(", expected "));
    match refusal {
        Some((given, expected)) if BAIT_TEXTS.contains(&given) => Clue::Expects(expected.to_owned()),
        _ if message.contains("missing field `") => Clue::Missing(quoted().last().unwrap_or_default()),
        _ if message.starts_with("unknown variant `") => Clue::Variants(quoted().skip(1).collect()),
        _ => Clue::Other(message.to_owned()),
    }
}

/// Keeps a word for as long as the plan that may hold it. Only learning, whose work is capped, calls this.
pub(super) fn keep(word: &str) -> &'static str {
    word.to_owned().leak()
}

impl de::Error for Fault {
    fn custom<T: Display>(message: T) -> Fault {
        Fault::with_clue(message.to_string(), &read)
    }

    fn invalid_type(given: Unexpected<'_>, expected: &dyn Expected) -> Fault {
        Fault::custom(format!("invalid type: {given}, expected {expected}"))
    }

    fn invalid_length(len: usize, expected: &dyn Expected) -> Fault {
        Fault::with_clue(format!("invalid length {len}, expected {expected}"), &|_| Clue::Length(len))
    }

    fn unknown_variant(given: &str, known: &'static [&'static str]) -> Fault {
        Fault::with_clue(format!("unknown variant `{given}`"), &|_| Clue::Variants(known.to_vec()))
    }

    fn unknown_field(given: &str, known: &'static [&'static str]) -> Fault {
        Fault::with_clue(format!("unknown field `{given}`"), &|_| Clue::Fields(known.to_vec()))
    }

    fn missing_field(name: &'static str) -> Fault {
        let mut fault = Fault::with_clue(format!("missing field `{name}`"), &|_| Clue::Missing(name));
        fault.0.missing = Some(name);
        fault
    }

    fn duplicate_field(name: &'static str) -> Fault {
        Fault::with_clue(format!("duplicate field `{name}`"), &|_| Clue::Duplicate(name))
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl fmt::Debug for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl std::error::Error for Fault {}
