//! Turns the value of `rows` into an iterator of cases.
//!
//! The expansion calls `awaited`, `tried`, `iterated` and `explained` in that order. Each is an inherent method of
//! [`SourceAdapter`] for a future, a `Result`, a stream or `Result` rows. For any other type, the call resolves to
//! [`PassThrough`].
#![allow(missing_docs)]

use std::fmt::{self, Debug, Display};
use std::future::poll_fn;

use futures_core::Stream;

use super::case::Case;
use super::table::Table;

/// Wraps a row source while it is converted to an iterator.
pub struct SourceAdapter<T>(pub T);

impl<F: Future> SourceAdapter<F> {
    pub fn awaited(self, table: &Table<'_>) -> SourceAdapter<F::Output> {
        SourceAdapter(table.block_on(self.0))
    }
}

impl<T, E: Debug> SourceAdapter<Result<T, E>> {
    pub fn tried(self, _: &Table<'_>) -> SourceAdapter<T> {
        SourceAdapter(self.0.unwrap_or_else(|error| Table::fail(&error)))
    }
}

impl<S: Stream> SourceAdapter<S> {
    pub fn iterated(self, table: &Table<'_>) -> impl Iterator<Item = S::Item> {
        let mut stream = Box::pin(self.0);
        std::iter::from_fn(move || table.block_on(poll_fn(|context| stream.as_mut().poll_next(context))))
    }
}

impl<T, E: Debug + Display, I: IntoIterator<Item = Result<T, E>>> SourceAdapter<I> {
    pub fn explained(self) -> impl Iterator<Item = Result<T, Explained<E>>> {
        self.0.into_iter().map(|row| row.map_err(Explained))
    }
}

/// An error whose `Debug` also gives its message, which `ParseIntError { kind: InvalidDigit }` does not.
pub struct Explained<E>(E);

impl<E: Debug + Display> Debug for Explained<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (details, message) = (format!("{:?}", self.0), self.0.to_string());
        if details.contains(&message) { f.write_str(&details) } else { write!(f, "{message} ({details})") }
    }
}

/// The conversions that leave the source unchanged.
pub trait PassThrough<T>: Sized {
    fn awaited(self, _: &Table<'_>) -> Self {
        self
    }

    fn tried(self, _: &Table<'_>) -> Self {
        self
    }

    fn iterated(self, _: &Table<'_>) -> T;

    fn explained(self) -> T;
}

impl<T> PassThrough<T> for SourceAdapter<T> {
    fn iterated(self, _: &Table<'_>) -> T {
        self.0
    }

    fn explained(self) -> T {
        self.0
    }
}

/// A value that a `#[case]` parameter of type `T` takes.
#[diagnostic::on_unimplemented(
    message = "this row gives a `{Self}` where its `#[case]` parameter is a `{T}`",
    label = "expected `{T}`",
    note = "rows are not converted, except a string literal: to a `String`, and in an attribute to any `FromStr` type"
)]
pub trait CaseArgument<T> {
    /// Converts the value to the parameter's type.
    fn into_argument(self) -> T;
}

#[diagnostic::do_not_recommend]
impl<T> CaseArgument<T> for T {
    fn into_argument(self) -> T {
        self
    }
}

#[diagnostic::do_not_recommend]
impl CaseArgument<String> for &'static str {
    fn into_argument(self) -> String {
        self.to_owned()
    }
}

/// An item of a row source, for `#[case]` parameters of the types in the tuple `Values`: a tuple, a
/// single value, or a [`Case`], `Result` or reference of one. `How` is inferred.
#[diagnostic::on_unimplemented(
    message = "a row of type `{Self}` does not fit the `#[case]` parameters `{Values}`",
    label = "these rows do not fit",
    note = "give one value for each `#[case]` parameter, in order: a tuple, a single value, or a `Case` of one"
)]
pub trait IntoRow<Values, How> {
    #[doc(hidden)]
    fn into_row(self) -> Case<Values>;
}

/// Markers that keep the implementations of [`IntoRow`] from overlapping.
pub mod how {
    pub struct Single;
    pub struct Tuple;
    pub struct InCase<How>(How);
    pub struct InResult<How>(How);
    pub struct Borrowed<How>(How);
}

#[diagnostic::do_not_recommend]
impl<T, Item: CaseArgument<T>> IntoRow<(T,), how::Single> for Item {
    fn into_row(self) -> Case<(T,)> {
        Case::new((self.into_argument(),))
    }
}

#[diagnostic::do_not_recommend]
impl<Values, How, Item: IntoRow<Values, How>> IntoRow<Values, how::InCase<How>> for Case<Item> {
    fn into_row(self) -> Case<Values> {
        Case { values: self.values.into_row().values, settings: self.settings }
    }
}

#[diagnostic::do_not_recommend]
impl<Values, How, Item: IntoRow<Values, How>, E: Debug> IntoRow<Values, how::InResult<How>> for Result<Item, E> {
    fn into_row(self) -> Case<Values> {
        self.unwrap_or_else(|error| Table::fail(&error)).into_row()
    }
}

#[diagnostic::do_not_recommend]
impl<Values, How, Item: IntoRow<Values, How> + Clone> IntoRow<Values, how::Borrowed<How>> for &Item {
    fn into_row(self) -> Case<Values> {
        Item::into_row(self.clone())
    }
}

macro_rules! tuples {
    () => {};
    ($first:ident $first_item:ident $($value:ident $item:ident)*) => {
        tuples!(@one $first $first_item $($value $item)*);
        tuples!($($value $item)*);
    };
    (@one $($value:ident $item:ident)*) => {
        #[diagnostic::do_not_recommend]
        impl<$($value, $item: CaseArgument<$value>),*> IntoRow<($($value,)*), how::Tuple> for ($($item,)*) {
            #[allow(non_snake_case)]
            fn into_row(self) -> Case<($($value,)*)> {
                let ($($item,)*) = self;
                Case::new(($($item.into_argument(),)*))
            }
        }
    };
}
tuples!(A A1 B B1 C C1 D D1 E E1 F F1 G G1 H H1 I I1 J J1 K K1 L L1);
