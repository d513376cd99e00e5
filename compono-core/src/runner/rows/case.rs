//! A row with settings of its own.

use std::panic::Location;
use std::time::Duration;

/// A row's values, with settings. Each setting is also an option of `#[compose]`. If both are set, the row's wins.
///
/// ```test_harness
/// use compono::{Case, compose};
///
/// fn squares() -> Vec<Case<(u32, u32)>> {
///     vec![
///         Case::new((2, 4)).label("small"),
///         Case::new((60_000, 3_600_000_000)).tag("large").serial(),
///     ]
/// }
///
/// #[compose(rows = squares())]
/// fn squares_a_number(#[case] number: u32, #[case] square: u32) {
///     assert_eq!(number * number, square);
/// }
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Case<T> {
    pub(crate) values: T,
    pub(crate) settings: RowSettings,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct RowSettings {
    pub(crate) label: Option<String>,
    /// The reason, and whether it applies.
    pub(crate) skip: Option<(String, bool)>,
    pub(crate) timeout: Option<Duration>,
    pub(crate) explicit: bool,
    pub(crate) tags: Vec<String>,
    pub(crate) serial: bool,
    /// For a `#[case]`, its own `#[should_panic]`.
    pub(crate) should_panic: Option<&'static str>,
    pub(crate) seed: Option<(u64, &'static Location<'static>)>,
}

impl<T> Case<T> {
    /// A row of these values: a tuple, or a single value.
    pub fn new(values: T) -> Case<T> {
        Case { values, settings: RowSettings::default() }
    }

    /// Names the row in reports and for `COMPONO_ROW`.
    pub fn label(mut self, label: impl Into<String>) -> Case<T> {
        self.settings.label = Some(label.into());
        self
    }

    /// Skips the row.
    pub fn skip(self, reason: impl Into<String>) -> Case<T> {
        self.skip_when(reason, true)
    }

    /// Skips the row if `condition` holds. Either way, this replaces the test's own skip.
    pub fn skip_when(mut self, reason: impl Into<String>, condition: bool) -> Case<T> {
        self.settings.skip = Some((reason.into(), condition));
        self
    }

    /// Skips the row unless `condition` holds. Either way, this replaces the test's own skip.
    pub fn skip_unless(self, reason: impl Into<String>, condition: bool) -> Case<T> {
        self.skip_when(reason, !condition)
    }

    /// Fails the row if it takes longer, even if it blocks. The rows after it are then not run.
    pub fn timeout(mut self, limit: Duration) -> Case<T> {
        self.settings.timeout = Some(limit);
        self
    }

    /// Runs the row only when `COMPONO_ROW` selects it.
    pub fn explicit(mut self) -> Case<T> {
        self.settings.explicit = true;
        self
    }

    /// Adds a tag for `COMPONO_ROW` to select.
    pub fn tag(mut self, tag: impl Into<String>) -> Case<T> {
        self.settings.tags.push(tag.into());
        self
    }

    /// Runs the row while no other composed test runs, under nextest too.
    pub fn serial(mut self) -> Case<T> {
        self.settings.serial = true;
        self
    }

    /// Pins the row's seed.
    #[track_caller]
    pub fn seed(mut self, seed: u64) -> Case<T> {
        self.settings.seed = Some((seed, Location::caller()));
        self
    }

    #[doc(hidden)]
    pub fn __should_panic(mut self, expected: &'static str) -> Case<T> {
        self.settings.should_panic = Some(expected);
        self
    }
}

impl RowSettings {
    /// Takes the test's value for each setting that the row does not set. Tags add up.
    pub(crate) fn inherit(&mut self, test: &RowSettings) {
        self.label = self.label.take().or_else(|| test.label.clone());
        self.skip = self.skip.take().or_else(|| test.skip.clone());
        self.tags.extend_from_slice(&test.tags);
        self.timeout = self.timeout.or(test.timeout);
        self.seed = self.seed.or(test.seed);
        self.explicit |= test.explicit;
        self.serial |= test.serial;
    }

    pub(crate) fn is_selected(&self, index: u64, selector: &str) -> bool {
        selector.parse() == Ok(index)
            || self.label.as_deref() == Some(selector)
            || self.tags.iter().any(|tag| tag == selector)
    }
}
