//! Formatting that every report uses.

use std::error::Error;
use std::fmt::{self, Debug, Write as _};
use std::io::Write as _;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// How many bytes of a value's `Debug` text a report shows.
const SHOWN_BYTES: usize = 1000;

/// A type's name without module paths: `Arc<dyn Clock>`.
pub(crate) fn short_type(full: &str) -> String {
    let mut short = String::new();
    let mut pieces = full.split("::").peekable();
    while let Some(piece) = pieces.next() {
        short += match pieces.peek() {
            Some(_) => piece.trim_end_matches(|c: char| c.is_alphanumeric() || "_{}".contains(c)),
            None => piece,
        };
    }
    short
}

/// An error's message, then each of its causes.
pub(crate) fn with_causes(error: &dyn Error) -> String {
    let mut text = error.to_string();
    // Bounded, because an error may name itself as its source.
    for cause in std::iter::successors(error.source(), |&cause| cause.source()).take(32) {
        let cause = cause.to_string();
        if !text.contains(&cause) {
            let _ = write!(text, "\n  caused by: {cause}");
        }
    }
    text
}

/// A value's `Debug` text, truncated. Formatting stops at the limit, so huge and cyclic values are cheap.
pub(crate) fn brief(value: &dyn Debug) -> String {
    struct Bounded(String);
    impl fmt::Write for Bounded {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            let room = SHOWN_BYTES.saturating_sub(self.0.len());
            if text.len() <= room {
                self.0.push_str(text);
                return Ok(());
            }
            self.0.push_str(&text[..text.floor_char_boundary(room)]);
            Err(fmt::Error)
        }
    }
    let mut out = Bounded(String::with_capacity(128));
    // A `Debug` that panics must not fail a test that would otherwise pass.
    if !matches!(catch_unwind(AssertUnwindSafe(|| write!(out, "{value:?}"))), Ok(Ok(()))) {
        out.0.push_str("...");
    }
    out.0
}

/// Writes a line straight to stderr, bypassing libtest's capture, so that it is seen even if the test passes or aborts.
pub(crate) fn write_uncaptured(line: &str) {
    let _ = std::io::stderr().write_all(format!("{line}\n").as_bytes());
}
