//! How `discover!` describes types that its crate does not own.
//!
//! The orphan rule allows `impl Discovered<Marker> for other::Type` if the marker is local, so each call defines one.
//! [`Found`] lets the compiler infer it.

use std::fmt::Debug;
use std::marker::PhantomData;
use std::rc::Rc;
use std::str::FromStr;
use std::sync::Arc;

use super::probe::Provided;
use super::types::Variant;
use super::unsize::{unsize_arc, unsize_box, unsize_rc};
use super::{Container, Described, Probe, Shape, Type};
use crate::Compose;
use crate::compose::Node;
use crate::compose::routes::{self, Refusal, RouteResult};

/// A type that the `discover!` with this marker serves.
#[allow(missing_docs)]
pub trait Discovered<Marker>: Sized + 'static {
    const __SHAPE: &'static Shape;
    const __PARTS: &'static [&'static Type] = &[];

    /// Not written for a type that is left out, as the compiler refuses any function that returns some such types.
    fn __make(node: &Node<'_>) -> Self {
        routes::fail_left_out(node, Self::__SHAPE)
    }
}

pub(crate) const fn described<T: Discovered<M>, M>() -> &'static Type {
    fn shape<T: Discovered<M>, M>() -> &'static Shape {
        T::__SHAPE
    }
    const { &Type::with_maker(T::__make, shape::<T, M>, T::__PARTS) }
}

macro_rules! pointers_to_doubles {
    ($($pointer:ty => |$whole:ident| $value:expr;)*) => {$(
        impl<T: ?Sized + Described<M>, M> Discovered<M> for $pointer {
            const __SHAPE: &'static Shape = Shape::WRAPPER;
            const __PARTS: &'static [&'static Type] = &[T::TYPE];

            #[inline]
            fn __make(node: &Node<'_>) -> Self {
                let $whole = node.inner(T::TYPE).value();
                $value
            }
        }
    )*};
}

pointers_to_doubles! {
    Box<T> => |whole| unsize_box::<T, M>(Box::new(whole));
    Rc<T> => |whole| unsize_rc::<T, M>(Rc::new(whole));
    Arc<T> => |whole| unsize_arc::<T, M>(Arc::new(whole));
    &'static T => |whole| Box::leak(unsize_box::<T, M>(Box::new(whole)));
    &'static mut T => |whole| Box::leak(unsize_box::<T, M>(Box::new(whole)));
}

/// A std container of a discovered type, for the path form of `construct!`, which sees no spelling.
pub trait HoldsDiscovered<Marker>: 'static {
    /// Describes it.
    const TYPE: &'static Type;
}

macro_rules! holders {
    ($($holder:ident),*) => {$(
        impl<T: Discovered<M>, M> HoldsDiscovered<M> for $holder<T> {
            const TYPE: &'static Type = &container::<Self>().with_parts(&[described::<T, M>()]);
        }
    )*};
}
holders!(Option, Vec, Box, Rc, Arc);

const fn container<T: Container>() -> &'static Type {
    Probe::<T>::CONTAINER
}

/// Asks whether some `discover!` serves `T`. It works as [`Probe`] does.
pub struct Found<T: ?Sized, Marker>(PhantomData<Marker>, PhantomData<T>);

#[allow(missing_docs)]
impl<T: Discovered<M>, M> Found<T, M> {
    pub const TYPE: &'static Type = described::<T, M>();
    pub const IS_FOUND: Yes = Yes;
}

/// What [`Found`] answers for other types.
#[allow(missing_docs)]
pub trait NotFound<T: ?Sized + 'static> {
    const TYPE: &'static Type = Probe::<T>::LOOKUP;
    const IS_FOUND: No = No;
    const IS_AMBIGUOUS: No = No;
}

impl<T: ?Sized + 'static> NotFound<T> for Found<T, ()> {}

/// An answer that bounds can depend on.
pub struct Yes;
/// The other.
pub struct No;

#[allow(missing_docs)]
impl<T: Compose> Probe<T> {
    pub const IS_COMPOSE: Yes = Yes;
}

/// Holds for the answers to "is it `Compose`?" and "is it discovered?" if `T` needs no configuration.
pub trait Provides<T: ?Sized> {}
impl<T: ?Sized, Any> Provides<T> for (Yes, Any) {}
impl<T: ?Sized> Provides<T> for (No, Yes) {}
impl<T: ?Sized + Provided> Provides<T> for (No, No) {}

/// Compiles if `T` can be made with no configuration.
pub const fn provided<T: ?Sized, Answers: Provides<T>>(_: &Answers) {}

/// No marker implements it. So a bound on it rules out a marker that was inferred, but not an ambiguous one.
pub trait Undecided {}

#[allow(missing_docs)]
impl<T: Discovered<M>, M: Undecided> Found<T, M> {
    pub const IS_AMBIGUOUS: Yes = Yes;
}

/// Holds for the answer that only one marker serves `T`.
#[diagnostic::on_unimplemented(
    message = "two `discover!` calls reach `{T}`",
    label = "this is one of them",
    note = "name everything in one call, and import its doubles where they are needed",
    note = "or list the type or trait in `skip(..)` of one call, which then uses the other's"
)]
pub trait ServedOnce<T> {}
#[diagnostic::do_not_recommend]
impl<T> ServedOnce<T> for No {}

/// Compiles if one call serves `T`.
pub const fn served_once<T>(_: &impl ServedOnce<T>) {}

/// A way to make a `T` from an `A` that a type may lack.
pub struct Conversion<A, T>(Option<fn(A) -> RouteResult<T>>);

#[allow(missing_docs)]
impl<A, T> Conversion<A, T> {
    pub const fn or(self, other: Self) -> Self {
        if self.0.is_some() { self } else { other }
    }

    /// `route`, which is absent if this conversion is.
    pub const fn route(self, route: Variant) -> Variant {
        Variant { is_absent: self.0.is_none(), ..route }
    }

    pub fn run(self, argument: A) -> RouteResult<T> {
        self.0.expect("an absent route is never taken")(argument)
    }
}

/// Asks for the traits that make a `T` from an `A`. That finds them also where a macro wrote them.
pub struct Converts<A, T>(PhantomData<fn(A) -> T>);

#[allow(missing_docs)]
impl<A, T: TryFrom<A, Error: Debug>> Converts<A, T> {
    pub const FROM: Conversion<A, T> = Conversion(Some(|value| T::try_from(value).map_err(Refusal::debug)));
}

#[allow(missing_docs)]
impl<T: for<'a> TryFrom<&'a str, Error: Debug>> Converts<String, T> {
    pub const FROM_REFERENCE: Conversion<String, T> =
        Conversion(Some(|text| T::try_from(&text).map_err(Refusal::debug)));
}

#[allow(missing_docs)]
impl<T: FromStr<Err: Debug>> Converts<String, T> {
    pub const PARSE: Conversion<String, T> = Conversion(Some(|text| text.parse().map_err(Refusal::debug)));
}

#[allow(missing_docs)]
impl<Item, T: FromIterator<Item>> Converts<Vec<Item>, T> {
    pub const COLLECT: Conversion<Vec<Item>, T> = Conversion(Some(|items| Ok(T::from_iter(items))));
}

#[allow(missing_docs)]
impl<T: Default> Converts<(), T> {
    pub const DEFAULT: Conversion<(), T> = Conversion(Some(|()| Ok(T::default())));
}

/// What [`Converts`] answers for a trait that the type lacks.
#[allow(missing_docs)]
pub trait DoesNotConvert<A, T> {
    const FROM: Conversion<A, T> = Conversion(None);
    const FROM_REFERENCE: Conversion<A, T> = Conversion(None);
    const PARSE: Conversion<A, T> = Conversion(None);
    const COLLECT: Conversion<A, T> = Conversion(None);
    const DEFAULT: Conversion<A, T> = Conversion(None);
}

impl<A, T> DoesNotConvert<A, T> for Converts<A, T> {}

#[allow(missing_docs)]
impl Variant {
    /// This route, which is absent if `ty` has no maker.
    pub const fn through(self, ty: &Type) -> Variant {
        Variant { is_absent: ty.maker.is_none(), ..self }
    }
}

#[allow(missing_docs)]
impl Shape {
    /// Marks the shape as discovered. `reason` says why the type is left out, should it have no variant or route.
    pub const fn discovered(self, reason: &'static str) -> Shape {
        Shape { left_out_because: Some(reason), ..self }
    }

    pub const fn has_route(&self) -> bool {
        let mut rest = self.variants;
        while let [Variant { is_absent: true, .. }, others @ ..] = rest {
            rest = others;
        }
        !rest.is_empty()
    }
}
