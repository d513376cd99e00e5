//! The path form of `construct!`, which finds the types of a function's arguments by inference.

use std::marker::PhantomData;
use std::ops::Deref;

use super::construct::ArgumentSource;
use crate::describe::{Container, Probe};
use crate::{Compose, Composer};

/// An argument whose type was inferred. `argument` is found on the first level whose bounds hold:
/// the composer and padding, `Compose`, discovery, `Deserialize` with and without `Debug`, a container, and look-up alone.
pub struct ArgumentProbe<T, const LEVEL: u8 = 0>(PhantomData<fn() -> T>);

macro_rules! levels {
    ($($level:literal => $next:literal),*) => {$(
        impl<T> Deref for ArgumentProbe<T, $level> {
            type Target = ArgumentProbe<T, $next>;

            fn deref(&self) -> &Self::Target {
                &ArgumentProbe(PhantomData)
            }
        }
    )*};
}
levels!(0 => 1, 1 => 2, 2 => 3, 3 => 4, 4 => 5, 5 => 6, 6 => 7);

#[allow(missing_docs)]
impl ArgumentProbe<&Composer> {
    pub fn argument<'a>(&self, arguments: &ArgumentSource<'a>) -> &'a Composer {
        arguments.composer()
    }
}

#[allow(missing_docs)]
impl ArgumentProbe<Padding> {
    pub fn argument(&self, _: &ArgumentSource<'_>) -> Padding {
        Padding
    }
}

#[allow(missing_docs)]
impl<T: Compose> ArgumentProbe<T, 1> {
    pub fn argument(&self, arguments: &ArgumentSource<'_>) -> T {
        arguments.next(T::TYPE)
    }
}

#[allow(missing_docs)]
impl<T: Container> ArgumentProbe<T, 6> {
    pub fn argument(&self, arguments: &ArgumentSource<'_>) -> T {
        arguments.next(Probe::<T>::CONTAINER)
    }
}

#[allow(missing_docs)]
impl<T: 'static> ArgumentProbe<T, 7> {
    pub fn argument(&self, arguments: &ArgumentSource<'_>) -> T {
        arguments.next(Probe::<T>::LOOKUP)
    }
}

/// The levels of discovery are traits, as only a trait's parameter can stand for the marker.
#[cfg(feature = "discover")]
#[allow(missing_docs)]
pub mod discovered {
    use super::{ArgumentProbe, ArgumentSource};
    use crate::describe::discovered::{Discovered, HoldsDiscovered, described};

    pub trait DiscoveredArgument<T, Marker> {
        fn argument(&self, arguments: &ArgumentSource<'_>) -> T;
    }

    impl<T: Discovered<M>, M> DiscoveredArgument<T, M> for ArgumentProbe<T, 2> {
        fn argument(&self, arguments: &ArgumentSource<'_>) -> T {
            arguments.next(described::<T, M>())
        }
    }

    impl<T: HoldsDiscovered<M>, M> DiscoveredArgument<T, M> for ArgumentProbe<T, 3> {
        fn argument(&self, arguments: &ArgumentSource<'_>) -> T {
            arguments.next(T::TYPE)
        }
    }
}

/// Pads a constructor's arguments to twelve.
pub struct Padding;

/// A function of at most twelve arguments.
#[diagnostic::on_unimplemented(
    message = "`construct!` cannot infer the arguments of `{Self}`",
    label = "not a function of at most 12 arguments",
    note = "name the arguments in a closure: `construct!(|name: String| Service::new(name))`"
)]
pub trait Constructor<Arguments> {
    /// What it returns.
    type Output;
    /// Its arguments, padded.
    type Padded;
    /// An `ArgumentProbe` for each of those.
    type Probes;
    /// The probes.
    const PROBES: Self::Probes;

    /// Calls it.
    fn construct(&self, arguments: Self::Padded) -> Self::Output;
}

/// A probe for each of a constructor's arguments.
pub fn infer<A, F: Constructor<A>>(_: &F) -> F::Probes {
    F::PROBES
}

macro_rules! constructors {
    ([$($argument:ident $value:ident)*] [$($next:ident $next_value:ident $($padding:ident $padding_value:ident)*)?]) => {
        impl<Function: Fn($($argument),*) -> Output, Output, $($argument),*> Constructor<($($argument,)*)> for Function {
            type Output = Output;
            type Padded = ($($argument,)* $(constructors!(@unused $next), $(constructors!(@unused $padding),)*)?);
            type Probes = ($(ArgumentProbe<$argument>,)* $(ArgumentProbe<constructors!(@unused $next)>, $(ArgumentProbe<constructors!(@unused $padding)>,)*)?);
            const PROBES: Self::Probes = constructors!(@probes a b c d e f g h i j k l);

            fn construct(&self, ($($value,)* ..): Self::Padded) -> Output {
                self($($value),*)
            }
        }
        constructors!(@more [$($argument $value)*] $($next $next_value [$($padding $padding_value)*])?);
    };
    (@more [$($done:tt)*]) => {};
    (@more [$($done:tt)*] $next:ident $next_value:ident $rest:tt) => { constructors!([$($done)* $next $next_value] $rest); };
    (@unused $any:ident) => { Padding };
    (@probe $any:ident) => { ArgumentProbe(PhantomData) };
    (@probes $($any:ident)*) => { ($(constructors!(@probe $any),)*) };
}
constructors!([] [A a B b C c D d E e F f G g H h I i J j K k L l]);
