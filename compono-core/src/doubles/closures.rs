//! How a rule takes closures of a method's own signature.
//!
//! Only `Fn(..)` notation handles every kind of borrowed argument, so generated code implements [`Takes`] and
//! [`Erases`] in that notation for each method. Those impls also tell the compiler the types of a closure's arguments.

use std::any::Any;
use std::sync::Mutex;

use super::call::Call;
use super::exclusive::Exclusive;
use super::methods::Method;
use crate::support::lock;

/// The kinds of closure. Generated code has these numbers too.
pub const CONDITION: u8 = 0;
#[allow(missing_docs)]
pub const FN: u8 = 1;
#[allow(missing_docs)]
pub const FN_MUT: u8 = 2;
#[allow(missing_docs)]
pub const FN_ONCE: u8 = 3;
#[allow(missing_docs)]
pub const ASYNC: u8 = 4;

/// A `Box<dyn Fn(..)>` of a method's signature.
pub struct StoredClosure(pub(super) Box<dyn Any + Send + Sync>);

impl StoredClosure {
    /// Erases the box's type.
    pub fn new<F: ?Sized + Send + Sync + 'static>(closure: Box<F>) -> StoredClosure {
        StoredClosure(Box::new(closure))
    }
}

/// Says that `F` is a closure of this kind for a double's method. `G` is the method's type arguments.
pub trait Takes<F, G, const METHOD: usize, const KIND: u8> {}

/// Boxes a condition, an async answer, or the [`ClosureSource`] of any other answer.
#[diagnostic::on_unimplemented(
    message = "this method does not take this kind of closure",
    note = "`when` needs a method with arguments, and `answers_async` an async method; otherwise write `answers`"
)]
pub trait Erases<F, G, const METHOD: usize, const KIND: u8> {
    /// The box.
    fn erase(closure: F) -> StoredClosure;
}

/// A method whose rules take `F` as a closure of this kind.
pub trait Accepts<F, const KIND: u8> {
    /// Boxes the closure.
    fn erase(closure: F) -> StoredClosure;
}

/// Holds an answer's closure, and lends it to each call.
pub trait ClosureSource: Send + Sync + 'static {
    /// `&F`, `&mut F` or `F`.
    type Closure<'a>;

    /// Gives the closure to `run`. `None` if that failed while the thread was already unwinding.
    fn answer<R>(&self, call: &Call, run: impl for<'a> FnOnce(Self::Closure<'a>) -> R) -> Option<R>;
}

/// Wraps a closure. As a trait of the closure's type, it stays unresolved while the compiler infers that type.
pub trait IntoSource<const KIND: u8> {
    /// The wrapper.
    type Source: ClosureSource;

    /// Wraps it.
    fn into_source(self) -> Self::Source;
}

macro_rules! accepts {
    ($($kind:ident)*) => {$(
        impl<D, F, G, const METHOD: usize, const IS_ASYNC: bool, const LENDS: bool> Accepts<F, $kind>
            for Method<D, G, METHOD, IS_ASYNC, LENDS>
        where
            D: Erases<F, G, METHOD, $kind>,
        {
            fn erase(closure: F) -> StoredClosure {
                D::erase(closure)
            }
        }
    )*};
}

accepts!(CONDITION ASYNC);

macro_rules! sources {
    ($($kind:ident [$($bound:tt)*] $source:ident($holder:ty = $hold:expr) -> $lent:ty;
       |$own:ident, $call:ident, $run:ident| $answer:expr;)*) => {$(
        #[allow(missing_docs)]
        pub struct $source<F>($holder);

        impl<F: $($bound)* + 'static> ClosureSource for $source<F> {
            type Closure<'a> = $lent;

            fn answer<R>(&self, $call: &Call, $run: impl for<'a> FnOnce(Self::Closure<'a>) -> R) -> Option<R> {
                let $own = &self.0;
                $answer
            }
        }

        impl<F: $($bound)* + 'static> IntoSource<$kind> for F {
            type Source = $source<F>;

            fn into_source(self) -> $source<F> {
                $source($hold(self))
            }
        }

        impl<D, F, G, const METHOD: usize, const IS_ASYNC: bool, const LENDS: bool> Accepts<F, $kind>
            for Method<D, G, METHOD, IS_ASYNC, LENDS>
        where
            F: IntoSource<$kind>,
            D: Takes<F, G, METHOD, $kind> + Erases<F::Source, G, METHOD, FN>,
        {
            fn erase(closure: F) -> StoredClosure {
                D::erase(closure.into_source())
            }
        }
    )*};
}

sources! {
    FN [Send + Sync] FnSource(F = std::convert::identity) -> &'a F;
    |closure, call, run| call.guard(|| run(closure));

    FN_MUT [Send] FnMutSource(Exclusive<F> = Exclusive::new) -> &'a mut F;
    |closure, call, run| match closure.with(|closure| call.guard(|| run(closure))) {
        Some(answer) => answer,
        None => call.refuse("its `answers_mut` closure called the same method again. Write `answers`."),
    };

    FN_ONCE [Send] FnOnceSource(Mutex<Option<F>> = (|closure| Mutex::new(Some(closure)))) -> F;
    |closure, call, run| {
        let closure = lock(closure).take();
        match closure {
            Some(closure) => call.guard(|| run(closure)),
            None => call.refuse("an earlier call used up its `answers_once` closure. Write `answers` or `answers_mut`."),
        }
    };
}
