//! Why something could not be composed.

use std::fmt;

use super::BoxError;

/// What kind of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Nothing provides a type.
    Missing,
    /// Two registrations, rules, shares or seeds claim the same thing.
    Conflict,
    /// A type, factory or profile leads back to itself without end.
    Cycle,
    /// A factory, constructor, hook, provider or profile failed or panicked.
    Factory,
    /// A constraint has no value, such as an empty range.
    Constraint,
    /// A value would be larger than the limits allow.
    TooLarge,
    /// A `COMPONO_*` variable is malformed.
    Environment,
    /// A fixture could not be set up.
    Fixture,
}

/// A failure to configure or to compose. `Debug` prints the same report as `Display`.
///
/// ```
/// use compono::{Compose, Composer};
///
/// struct Socket;
/// #[derive(Compose)]
/// struct Client { socket: Socket }
///
/// let error = Composer::builder().seed(7).build().try_create::<Client>().err().unwrap();
/// assert_eq!(error.path(), ["Client", "socket: Socket"]);
/// assert_eq!(error.seed(), Some(7));
/// ```
pub struct Error(pub(crate) Box<ErrorDetails>);

pub(crate) struct ErrorDetails {
    pub(crate) kind: ErrorKind,
    pub(crate) headline: String,
    pub(crate) path: Vec<String>,
    pub(crate) explanation: String,
    pub(crate) stages: Vec<&'static str>,
    pub(crate) hints: Vec<String>,
    pub(crate) seed: Option<u64>,
    pub(crate) source: Option<BoxError>,
    /// Whether a discovered type refused values that no configuration had a say in. An enum may then take another variant.
    #[cfg(feature = "discover")]
    pub(crate) is_refusal: bool,
}

impl Error {
    /// An error with no path, for a failure outside any request.
    pub(crate) fn new(kind: ErrorKind, headline: &str, explanation: String) -> Error {
        Error(Box::new(ErrorDetails {
            kind,
            headline: headline.to_owned(),
            path: Vec::new(),
            explanation,
            stages: Vec::new(),
            hints: Vec::new(),
            seed: None,
            source: None,
            #[cfg(feature = "discover")]
            is_refusal: false,
        }))
    }

    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The requests from the outermost to the one that failed, such as `["Checkout", "fees: FeeTable"]`.
    pub fn path(&self) -> &[String] {
        &self.0.path
    }

    /// The stages of resolution that were tried without success, in order. Empty unless the kind is `Missing`.
    pub fn stages(&self) -> &[&'static str] {
        &self.0.stages
    }

    /// The seed in use, if one had been chosen.
    pub fn seed(&self) -> Option<u64> {
        self.0.seed
    }

    /// The report without hints and seed, which a test's own report adds.
    pub(crate) fn cause(&self) -> String {
        /// How many lines of a long path are shown at each end.
        const ENDS: usize = 12;
        let ErrorDetails { headline, path, explanation, .. } = &*self.0;
        let mut text = format!("{headline}{}", if path.is_empty() { ":\n" } else { "\n\n" });
        let mut depth = 0;
        for (at, line) in path.iter().enumerate() {
            let is_cut = path.len() > 2 * ENDS + 1 && at >= ENDS && at < path.len() - ENDS;
            if is_cut && at > ENDS {
                continue;
            }
            if depth > 0 {
                text += &format!("{:1$}└── ", "", 4 * (depth - 1));
            }
            text += if is_cut { "..." } else { line };
            text += if at + 1 == path.len() { "\n\n" } else { "\n" };
            depth += 1;
        }
        text + explanation
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause())?;
        for hint in &self.0.hints {
            write!(f, "\n\n{hint}")?;
        }
        match self.0.seed {
            Some(seed) => write!(f, "\n\nSeed: {seed}"),
            None => Ok(()),
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.source.as_deref().map(|source| source as _)
    }
}

// An error is read, never changed, so no panic can leave it half-updated.
impl std::panic::UnwindSafe for Error {}
impl std::panic::RefUnwindSafe for Error {}
