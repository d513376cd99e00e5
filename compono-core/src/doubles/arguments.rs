//! A method's arguments as types, for `with`, `args` and a check's `when`.
//!
//! Generated code names each argument by one of the kinds here, and a method's arguments by a tuple of them.

use std::borrow::Borrow;
use std::fmt::Debug;
use std::marker::PhantomData;

use super::check::Check;
use super::checked_calls::CheckedCalls;
use super::closures::{Accepts, CONDITION};
use super::conversions::IntoExpected;
use super::history::{KeptArgument, KeptForm, NotCopied};
use super::keepers::Copyable;
use super::rule::Rule;
use crate::support::text;

/// An argument of type `T` or `&T`. `BORROWS` says that `T` has a lifetime, which is written `'static` here.
pub struct Direct<T: ?Sized, const BORROWS: bool = false>(PhantomData<T>);

/// An argument of type `Option<&T>`.
pub struct Optional<T: ?Sized>(PhantomData<T>);

/// What a closure gets in place of an argument of a generic type that is not `'static`.
#[derive(Clone, Debug, PartialEq)]
pub struct GenericArgument;

/// Hides the type of an argument that was converted, so that a default body can convert it again.
pub fn convertible<T>(value: T) -> impl Into<T> {
    value
}

/// A kind of argument.
pub trait Argument: 'static {
    /// What a condition gets a reference to.
    type View<'a>: ?Sized;
    /// The same, made from the copy.
    type Recalled<'a>: Borrow<Self::View<'a>>;

    /// Views the copy that was kept.
    fn recall(kept: &KeptArgument) -> Result<Self::Recalled<'_>, NotCopied>;
}

impl<T: ?Sized + 'static, const BORROWS: bool> Argument for Direct<T, BORROWS> {
    type View<'a> = T;
    type Recalled<'a> = &'a T;

    fn recall(kept: &KeptArgument) -> Result<&T, NotCopied> {
        if let Some(copy) = kept.copy()?.downcast_ref::<Box<T>>() { Ok(copy) } else { Err(NotCopied::Impossible) }
    }
}

impl<T: ?Sized + 'static> Argument for Optional<T> {
    type View<'a> = Option<&'a T>;
    type Recalled<'a> = Option<&'a T>;

    fn recall(kept: &KeptArgument) -> Result<Option<&T>, NotCopied> {
        let KeptForm::Optional(Some(inner)) = &kept.0 else { return Ok(None) };
        Ok(Some(Direct::<T>::recall(inner)?))
    }
}

impl Argument for GenericArgument {
    type View<'a> = GenericArgument;
    type Recalled<'a> = GenericArgument;

    fn recall(_: &KeptArgument) -> Result<GenericArgument, NotCopied> {
        Ok(GenericArgument)
    }
}

/// An argument that `args` can give as a value.
pub trait OwnedArgument {
    /// `String` for a `&str`, and so on.
    type Owned;

    /// A clone of the copy that was kept.
    fn to_owned(kept: &KeptArgument) -> Result<Self::Owned, NotCopied>;
}

impl<T: ?Sized + ToOwned + 'static, const BORROWS: bool> OwnedArgument for Direct<T, BORROWS> {
    type Owned = T::Owned;

    fn to_owned(kept: &KeptArgument) -> Result<T::Owned, NotCopied> {
        Ok(Self::recall(kept)?.to_owned())
    }
}

impl<T: ?Sized + ToOwned + 'static> OwnedArgument for Optional<T> {
    type Owned = Option<T::Owned>;

    fn to_owned(kept: &KeptArgument) -> Result<Self::Owned, NotCopied> {
        Ok(Self::recall(kept)?.map(T::to_owned))
    }
}

impl OwnedArgument for GenericArgument {
    type Owned = GenericArgument;

    fn to_owned(kept: &KeptArgument) -> Result<GenericArgument, NotCopied> {
        Self::recall(kept)
    }
}

type Comparison<A> = Box<dyn for<'a> Fn(&<A as Argument>::View<'a>) -> bool + Send + Sync>;

/// A value that `with` can compare an argument of kind `A` with.
#[diagnostic::on_unimplemented(
    message = "`with` cannot compare this argument with a `{Self}`",
    note = "it takes a value of the argument's type, which must be `PartialEq + Debug + Send + Sync` and borrow nothing inside",
    note = "otherwise write the comparison in a rule: `on().method().when(|..| ..)`"
)]
pub trait Expected<A: Argument> {
    /// The comparison. The value's text is added to `texts`.
    fn comparison(self, texts: &mut Vec<String>) -> Comparison<A>;
}

#[diagnostic::do_not_recommend]
impl<T: ?Sized + PartialEq + Debug + Send + Sync + 'static, E: IntoExpected<T>> Expected<Direct<T>> for E {
    fn comparison(self, texts: &mut Vec<String>) -> Comparison<Direct<T>> {
        let expected = self.into_expected();
        texts.push(text::brief(&expected));
        Box::new(move |actual| *actual == *expected)
    }
}

#[diagnostic::do_not_recommend]
impl<T: ?Sized + Copyable + PartialEq + Debug + Send + Sync> Expected<Optional<T>> for Option<&T> {
    fn comparison(self, texts: &mut Vec<String>) -> Comparison<Optional<T>> {
        texts.push(text::brief(&self));
        let expected: Option<Box<T>> = self.map(|expected| expected.to_owned().into());
        Box::new(move |actual| *actual == expected.as_deref())
    }
}

/// The arguments of a method, of which `F` is a condition.
#[diagnostic::on_unimplemented(
    message = "a check's `when` takes a method with 1 to 12 arguments",
    note = "with more, count the calls in a rule: `on().method().when(|..| ..).once()`"
)]
pub trait Filter<F> {
    /// Whether a past call meets the condition.
    fn holds(condition: &F, kept: &[KeptArgument]) -> Result<bool, NotCopied>;
}

/// The arguments of a method, as `args` gives them.
pub trait OwnedArguments {
    /// The one argument, or a tuple of several.
    type Owned;

    /// Clones of the copies that were kept.
    fn to_owned(kept: &[KeptArgument]) -> Result<Self::Owned, NotCopied>;
}

/// `?` without its conversion, which takes long to compile this many times.
macro_rules! try_recall {
    ($result:expr) => {
        match $result {
            Ok(value) => value,
            Err(why) => return Err(why),
        }
    };
}

macro_rules! arity {
    ($(#[$on_rule:meta])* ; $(#[$on_check:meta])* ; $($index:tt $value:ident $kind:ident $life:lifetime)*) => {
        impl<$($kind: Argument,)* Condition> Filter<Condition> for ($($kind,)*)
        where
            Condition: for<'v> Fn($(&$kind::View<'v>),*) -> bool,
        {
            fn holds(condition: &Condition, kept: &[KeptArgument]) -> Result<bool, NotCopied> {
                Ok(condition($(try_recall!($kind::recall(&kept[$index])).borrow()),*))
            }
        }

        #[allow(unused_parens)]
        impl<$($kind: OwnedArgument),*> OwnedArguments for ($($kind,)*) {
            type Owned = ($($kind::Owned),*);

            fn to_owned(kept: &[KeptArgument]) -> Result<Self::Owned, NotCopied> {
                Ok(($(try_recall!($kind::to_owned(&kept[$index]))),*))
            }
        }

        #[allow(clippy::too_many_arguments)]
        impl<M, $($kind: Argument,)* R> Rule<M, ($($kind,)*), R> {
            $(#[$on_rule])*
            #[track_caller]
            pub fn with(self, $($value: impl Expected<$kind>),*) -> Self
            where
                M: Accepts<Box<dyn for<$($life),*> Fn($(&$kind::View<$life>),*) -> bool + Send + Sync>, CONDITION>,
            {
                let mut texts = Vec::new();
                let equal = ($($value.comparison(&mut texts),)*);
                let condition = M::erase(Box::new(move |$($value),*| $(equal.$index($value))&&*));
                self.draft.set_condition(condition, Some(texts));
                self
            }
        }

        #[allow(clippy::too_many_arguments)]
        impl<$($kind: Argument),*> Check<'_, ($($kind,)*)> {
            $(#[$on_check])*
            pub fn with(mut self, $($value: impl Expected<$kind>),*) -> Self {
                $(compare::<$kind>(&mut self.calls, $index, $value);)*
                self
            }
        }
    };
}

fn compare<A: Argument>(calls: &mut CheckedCalls<'_>, index: usize, expected: impl Expected<A>) {
    let equal = expected.comparison(&mut calls.expected);
    calls.filters.push(Box::new(move |kept| Ok(equal(A::recall(&kept[index])?.borrow()))));
}

arity! {
    /// Limits the rule to calls whose arguments equal these. It takes one value for each argument, up to 12.
    ///
    /// For a `&T` give a `T` or a `&T`, and for a `String` also a `&str`.
    ///
    /// ```
    /// #[compono::double]
    /// trait Stock { fn reserve(&self, sku: &str, count: u32) -> bool; }
    ///
    /// let stock = StockDouble::new();
    /// stock.on().reserve().with("tea", 2).returns(true);
    /// assert!(stock.reserve("tea", 2) && !stock.reserve("tea", 3));
    /// ```
    ;
    /// Counts only the calls whose arguments equal these, as [`Rule::with`] compares them.
    ///
    /// ```
    /// #[compono::double]
    /// trait Stock { fn reserve(&self, sku: &str, count: u32); }
    ///
    /// let stock = StockDouble::new();
    /// stock.reserve("tea", 2);
    /// stock.verify().reserve().with("tea", 2).once();
    /// stock.verify().reserve().with("jam", 2).never();
    /// ```
    ;
    0 argument A 'a
}

macro_rules! wider_arities {
    ([$($done:tt)*]) => {};
    ([$($done:tt)*] $index:tt $value:ident $kind:ident $life:lifetime $($rest:tt)*) => {
        arity!(#[doc(hidden)]; #[doc(hidden)]; $($done)* $index $value $kind $life);
        wider_arities!([$($done)* $index $value $kind $life] $($rest)*);
    };
}

wider_arities!([0 a A 'a] 1 b B 'b 2 c C 'c 3 d D 'd 4 e E 'e 5 f F 'f 6 g G 'g 7 h H 'h 8 i I 'i 9 j J 'j 10 k K 'k 11 l L 'l);
