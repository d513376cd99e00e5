//! What generated code needs of a `#[case]` or `#[values]` argument whose type it cannot name or know.

use std::any::type_name;
use std::fmt::Debug;
use std::marker::PhantomData;
use std::str::FromStr;

use super::source::CaseArgument;
use crate::runner::Run;

/// Turns a string literal into a `T`: by `FromStr`, or else as a row of `rows` would be.
pub struct Literal<T>(PhantomData<T>);

impl<T: FromStr<Err: Debug>> Literal<T> {
    /// Parses it.
    #[track_caller]
    pub fn convert(text: &str) -> T {
        match text.parse() {
            Ok(value) => value,
            Err(error) => panic!("{text:?} is not a valid `{}`: {error:?}", type_name::<T>()),
        }
    }
}

#[allow(missing_docs)]
pub trait NotParsed<T> {
    fn convert(text: impl CaseArgument<T>) -> T {
        text.into_argument()
    }
}

impl<T> NotParsed<T> for Literal<T> {}

/// Shows an argument in the report if it is `Debug`. Unlike a probe, it needs neither a named type nor `'static`.
pub struct Shown<'a, T>(pub &'a T);

#[allow(missing_docs)]
impl<T: Debug> Shown<'_, T> {
    pub fn show(&self, run: &Run, name: &'static str) {
        run.show(name, self.0);
    }
}

#[allow(missing_docs)]
pub trait NotShown {
    fn show(&self, run: &Run, name: &'static str) {
        run.show_if_debug(name, None);
    }
}

impl<T> NotShown for Shown<'_, T> {}

/// Runs some of a test's many cases in a stack frame of their own.
pub fn own_frame<R>(cases: impl FnOnce() -> R) -> R {
    cases()
}
