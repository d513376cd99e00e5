//! The field options `range`, `len` and `one_of`, and string literals given for other types.

use std::borrow::Cow;
use std::fmt::Debug;
use std::num::NonZero;
use std::ops::{Bound, RangeBounds};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use super::strings::random_text;
use crate::ErrorKind;
use crate::compose::size_limit;
use crate::compose::{Node, failure, recursion};
use crate::config::check_collection_size;
use crate::describe::{Probe, Type};
use crate::seed::Key;

/// How far a range with no end reaches.
const OPEN_SPAN: u128 = 9_999;

/// A type that `#[compono(range = ..)]` applies to.
#[diagnostic::on_unimplemented(
    message = "`range` does not apply to `{Self}`",
    label = "not a number, character or time",
    note = "use `len` for the length of a string or collection, or `with = |node| ..` for anything else"
)]
pub trait InRange: Sized {
    /// The type of the range's ends.
    type End: Debug;

    /// A value in the range, or `None` if it is empty.
    fn within(key: Key, start: Bound<&Self::End>, end: Bound<&Self::End>) -> Option<Self>;
}

/// Picks among positions on a line from 0 to `last`. A range with no start begins at `one`, if it can.
pub(crate) fn position_within(key: Key, start: Bound<u128>, end: Bound<u128>, one: u128, last: u128) -> Option<u128> {
    let start = match start {
        Bound::Included(start) => Some(start),
        Bound::Excluded(start) => Some(start.checked_add(1)?),
        Bound::Unbounded => None,
    };
    let end = match end {
        Bound::Included(end) => end,
        Bound::Excluded(end) => end.checked_sub(1)?,
        Bound::Unbounded => start.unwrap_or(one).saturating_add(OPEN_SPAN).min(last),
    };
    let start = start.unwrap_or(if end >= one { one } else { end.saturating_sub(OPEN_SPAN) });
    let random = key.wide_bits();
    Some(start + end.checked_sub(start)?.checked_add(1).map_or(random, |count| random % count))
}

macro_rules! integer_ranges {
    ($($int:ty),*) => {$(
        impl InRange for $int {
            type End = $int;

            #[inline]
            fn within(key: Key, start: Bound<&$int>, end: Bound<&$int>) -> Option<$int> {
                let position = |number: &$int| number.abs_diff(<$int>::MIN) as u128;
                let found = position_within(key, start.map(position), end.map(position), position(&1), position(&<$int>::MAX))?;
                Some(<$int>::MIN.wrapping_add(found as $int))
            }
        }

        impl InRange for NonZero<$int> {
            type End = $int;

            #[inline]
            fn within(key: Key, start: Bound<&$int>, end: Bound<&$int>) -> Option<Self> {
                (0..64).find_map(|attempt| Self::new(<$int>::within(key.nth(attempt), start, end)?))
            }
        }
    )*};
}
integer_ranges!(u8, i8, u16, i16, u32, i32, u64, i64, u128, i128, usize, isize);

macro_rules! float_ranges {
    ($($float:ty),*) => {$(
        impl InRange for $float {
            type End = $float;

            #[inline]
            fn within(key: Key, start: Bound<&$float>, end: Bound<&$float>) -> Option<$float> {
                let fits = |number: &$float| number.is_finite() && (start, end).contains(number);
                float_candidates(key, start.map(|n| f64::from(*n)), end.map(|n| f64::from(*n))).into_iter().map(|n| n as $float).find(fits)
            }
        }
    )*};
}
float_ranges!(f32, f64);

/// Numbers that may be in the range, best first: few digits survive a trip through JSON.
fn float_candidates(key: Key, start: Bound<f64>, end: Bound<f64>) -> [f64; 4] {
    let finite = |bound| match bound {
        Bound::Included(number) | Bound::Excluded(number) => Some(number).filter(|n: &f64| n.is_finite()),
        Bound::Unbounded => None,
    };
    let span = OPEN_SPAN as f64;
    let (low, high) = match (finite(start), finite(end)) {
        (Some(low), Some(high)) => (low, high),
        (Some(low), None) => (low, low + span),
        (None, Some(high)) => (if high > 0.0 { 0.0 } else { high - span }, high),
        (None, None) => (0.0, span),
    };
    let share = (key.bits() >> 11) as f64 / (1_u64 << 53) as f64;
    let exact = low * (1.0 - share) + high * share;
    [format!("{exact:.6e}").parse().unwrap_or(exact), exact, low / 2.0 + high / 2.0, low]
}

impl InRange for char {
    type End = char;

    fn within(key: Key, start: Bound<&char>, end: Bound<&char>) -> Option<char> {
        let position = |character: &char| *character as u128;
        // A position among the surrogates is no character.
        (0..100_000).find_map(|attempt| {
            let found =
                position_within(key.nth(attempt), start.map(position), end.map(position), 32, char::MAX as u128);
            found.map_or(Some(None), |found| char::from_u32(found as u32).map(Some))
        })?
    }
}

impl InRange for Duration {
    type End = Duration;

    fn within(key: Key, start: Bound<&Duration>, end: Bound<&Duration>) -> Option<Duration> {
        let (first, last) = (start.map(Duration::as_millis), end.map(Duration::as_millis));
        let whole =
            position_within(key, first, last, 1, u64::MAX.into()).map(|millis| Duration::from_millis(millis as u64));
        whole.filter(|whole| RangeBounds::<Duration>::contains(&(start, end), whole)).or_else(|| {
            let (first, last) = (start.map(Duration::as_nanos), end.map(Duration::as_nanos));
            let nanos = position_within(key, first, last, 1, Duration::MAX.as_nanos())?;
            Some(Duration::new((nanos / 1_000_000_000) as u64, (nanos % 1_000_000_000) as u32))
        })
    }
}

impl InRange for SystemTime {
    type End = SystemTime;

    fn within(key: Key, start: Bound<&SystemTime>, end: Bound<&SystemTime>) -> Option<SystemTime> {
        let base = match start {
            Bound::Included(start) | Bound::Excluded(start) => SystemTime::UNIX_EPOCH.min(*start),
            Bound::Unbounded => SystemTime::UNIX_EPOCH,
        };
        let since = |time: &SystemTime| time.duration_since(base).unwrap_or_default();
        let time = base + Duration::within(key, start.map(since).as_ref(), end.map(since).as_ref())?;
        (start, end).contains(&time).then_some(time)
    }
}

impl<T: InRange> InRange for Option<T> {
    type End = T::End;

    fn within(key: Key, start: Bound<&T::End>, end: Bound<&T::End>) -> Option<Self> {
        T::within(key, start, end).map(Some)
    }
}

/// A type that `#[compono(len = ..)]` applies to.
#[diagnostic::on_unimplemented(
    message = "`len` does not apply to `{Self}`",
    label = "not a string or collection",
    note = "use `range` for a number, or `with = |node| ..` for anything else"
)]
pub trait WithLen: Sized + 'static {
    /// Its parts, where nothing more is known of them than their types.
    const UNKNOWN_PARTS: &'static [&'static Type] = &[];

    /// A value of this length, or of the usual one.
    fn with_len(node: &Node<'_>, parts: &'static [&'static Type], len: Option<usize>) -> Self;
}

fn at_node<T: WithLen>(node: &Node<'_>, len: Option<usize>) -> T {
    T::with_len(node, if node.ty.parts.is_empty() { T::UNKNOWN_PARTS } else { node.ty.parts }, len)
}

impl<T: WithLen> WithLen for Option<T> {
    const UNKNOWN_PARTS: &'static [&'static Type] = &[Probe::<T>::LOOKUP];

    fn with_len(node: &Node<'_>, parts: &'static [&'static Type], len: Option<usize>) -> Self {
        if recursion::must_stay_empty(node, parts) {
            return None;
        }
        let mut inner = node.inner(parts[0]);
        recursion::take_budget(&mut inner);
        Some(at_node(&inner, len))
    }
}

/// The argument of `len`: a number or a range.
#[diagnostic::on_unimplemented(message = "`len` takes a `usize` or a range of them, not `{Self}`")]
pub trait Length: Debug {
    /// The least and the most.
    fn limits(&self) -> (Bound<&usize>, Bound<&usize>);
}

impl Length for usize {
    fn limits(&self) -> (Bound<&usize>, Bound<&usize>) {
        (Bound::Included(self), Bound::Included(self))
    }
}

macro_rules! lengths {
    ($($range:ident),*) => {$(
        impl Length for std::ops::$range<usize> {
            fn limits(&self) -> (Bound<&usize>, Bound<&usize>) {
                (self.start_bound(), self.end_bound())
            }
        }
    )*};
}
lengths!(Range, RangeInclusive, RangeFrom, RangeTo, RangeToInclusive);

/// A type that a field's option may give a string literal for.
#[diagnostic::on_unimplemented(message = "a string literal is no `{Self}`", label = "write an expression of that type")]
pub trait FromLiteral {
    /// Converts it.
    fn from_literal(text: &'static str) -> Self;
}

impl<T: FromLiteral> FromLiteral for Option<T> {
    fn from_literal(text: &'static str) -> Self {
        Some(T::from_literal(text))
    }
}

impl FromLiteral for &'static str {
    fn from_literal(text: &'static str) -> Self {
        text
    }
}

macro_rules! owned_text {
    ($($text:ty),*) => {$(
        impl FromLiteral for $text {
            #[inline]
            fn from_literal(text: &'static str) -> Self {
                text.into()
            }
        }

        impl WithLen for $text {
            #[inline]
            fn with_len(node: &Node<'_>, _: &'static [&'static Type], len: Option<usize>) -> Self {
                let len = len.unwrap_or_default();
                size_limit::count(node, (len / 64) as i64);
                random_text(node.key, len).into()
            }
        }
    )*};
}
owned_text!(String, Box<str>, Rc<str>, Arc<str>, Cow<'static, str>, PathBuf);

/// What derived code calls for a field's option.
impl Node<'_> {
    /// A value in `range`.
    pub fn range<T: InRange>(&self, range: impl RangeBounds<T::End> + Debug) -> T {
        T::within(self.key, range.start_bound(), range.end_bound()).unwrap_or_else(|| fail_empty(self, "range", &range))
    }

    /// A string or collection of this length.
    pub fn with_len<T: WithLen>(&self, length: impl Length) -> T {
        at_node(self, Some(choose_len(self, &length)))
    }

    /// An index below `count`.
    pub fn one_of(&self, count: usize) -> usize {
        if count == 0 {
            failure::fail(self, ErrorKind::Constraint, "The list of `one_of` is empty. Give it a value.".to_owned());
        }
        self.key.below(count as u64) as usize
    }
}

fn choose_len(node: &Node<'_>, length: &dyn Length) -> usize {
    let (min, max) = match length.limits() {
        // A length with no end stays near its start.
        (min @ Bound::Included(start), Bound::Unbounded) => (min, Bound::Included(start.saturating_add(3))),
        (min, max) => (min, max.cloned()),
    };
    if let Bound::Included(max) | Bound::Excluded(max) = max
        && let Err(excess) = check_collection_size(max)
    {
        failure::fail(node, ErrorKind::TooLarge, excess);
    }
    usize::within(node.key.inverted().mixed(), min, max.as_ref()).unwrap_or_else(|| fail_empty(node, "len", &length))
}

#[cold]
fn fail_empty(node: &Node<'_>, option: &str, range: &dyn Debug) -> ! {
    let explanation = format!("`{option} = {range:?}` is an empty range. Give it at least one value.");
    failure::fail(node, ErrorKind::Constraint, explanation)
}
