//! What `construct!` and `#[compono(with = ..)]` call: composing a constructor's arguments.

use std::cell::Cell;
use std::fmt::{self, Debug, Display};
use std::marker::PhantomData;
use std::ops::Deref;

use super::BoxError;
use super::compose::{Compose, Container};
use super::describe::Type;
use super::frame::{Ask, Composer, Step};
use super::name::Name;
use super::probe::Probe;
use super::seed::hash;

/// How many times a constructor that fails gets new arguments.
const MAX_DRAWS: u64 = 1000;

/// One attempt at a constructor's arguments.
pub struct Draw<'a> {
    c: &'a Composer,
    key: u64,
    position: Cell<u64>,
}

impl<'a> Draw<'a> {
    /// The closure form's argument of this name.
    pub fn named<T: 'static>(&self, name: &Name, ty: &'static Type) -> T {
        let (key, step) = (hash::child(self.key, name.hash), Step::Argument { named: true });
        self.c.request(Ask { ty, name, key, step, walk: self.c.fresh_walk(ty) })
    }

    /// The path form's next argument.
    pub fn next<T: 'static>(&self, ty: &'static Type) -> T {
        let key = hash::nth(self.key, self.position.replace(self.position.get() + 1));
        let step = Step::Argument { named: false };
        self.c.request(Ask { ty, name: self.c.name(), key, step, walk: self.c.fresh_walk(ty) })
    }

    /// The composer, for a constructor that takes one.
    pub fn composer(&self) -> &'a Composer {
        self.c
    }
}

/// Describes the name of a constructor's argument.
pub const fn name(text: &'static str) -> Name {
    Name::new(text)
}

/// Fixes a closure's signature as a factory's.
pub fn factory<T, F: Fn(&Composer) -> T>(factory: F) -> F {
    factory
}

/// A constructor, to be called with composed arguments. Which `call` applies depends on what it returns.
pub struct Call<'a, R>(&'a Composer, &'a dyn Fn(&Draw<'_>) -> R);

impl<'a, R> Call<'a, R> {
    /// Wraps a constructor.
    pub fn new(c: &'a Composer, constructor: &'a dyn Fn(&Draw<'_>) -> R) -> Self {
        Call(c, constructor)
    }

    fn draw(&self, attempt: u64) -> R {
        // Each call takes its turn with `create`, so that a factory may run two constructors.
        let c = self.0;
        let turn = c.created.replace(c.created.get() + 1);
        let widening = &c.state().widening;
        // Where small numbers keep being refused, later draws try larger ones.
        let before = widening.replace(widening.get().max((attempt / 100).saturating_sub(2) as u32));
        let made = self.1(&Draw { c, key: hash::nth(!c.key, turn), position: Cell::new(0) });
        widening.set(before);
        made
    }
}

impl<T, E> Call<'_, Result<T, E>> {
    /// Draws until the constructor accepts. Gives its last error otherwise.
    pub fn call(&self) -> Attempted<Result<T, E>> {
        let mut result = self.draw(0);
        for attempt in 1..MAX_DRAWS {
            if result.is_ok() {
                break;
            }
            result = self.draw(attempt);
        }
        Attempted(Cell::new(Some(result)))
    }
}

/// `call` for a constructor that cannot fail.
pub trait CallOnce<R> {
    /// Draws once.
    fn call(&self) -> Attempted<R>;
}

impl<R> CallOnce<R> for Call<'_, R> {
    fn call(&self) -> Attempted<R> {
        Attempted(Cell::new(Some(self.draw(0))))
    }
}

/// What a constructor returned. Each `settle` below needs one `&` fewer than the one before, so the first
/// whose bounds hold is chosen.
pub struct Attempted<R>(Cell<Option<R>>);

impl<R> Attempted<R> {
    fn take(&self) -> R {
        self.0.take().expect("it is settled once")
    }
}

macro_rules! settle {
    ($($name:ident for $receiver:ty where [$($bounds:tt)*] |$error:pat_param| $cause:expr;)*) => {$(
        /// Turns a constructor's error, whatever it implements, into one that can be shown.
        pub trait $name<T> {
            /// Gives the factory's result.
            fn settle(&self) -> Result<T, Refused>;
        }

        impl<T, $($bounds)*> $name<T> for $receiver {
            fn settle(&self) -> Result<T, Refused> {
                self.take().map_err(|$error| Refused($cause))
            }
        }
    )*};
}

settle! {
    SettleError for &&&&Attempted<Result<T, E>> where [E: Into<BoxError>] |error| error.into();
    SettleDisplay for &&&Attempted<Result<T, E>> where [E: Display] |error| error.to_string().into();
    SettleDebug for &&Attempted<Result<T, E>> where [E: Debug] |error| format!("{error:?}").into();
    SettleOpaque for &Attempted<Result<T, E>> where [E] |_| std::any::type_name::<E>().into();
}

/// `settle` for a constructor that cannot fail.
pub trait SettleValue<R> {
    /// Gives the value.
    fn settle(&self) -> R;
}

impl<R> SettleValue<R> for Attempted<R> {
    fn settle(&self) -> R {
        self.take()
    }
}

/// A constructor refused every draw.
#[derive(Debug)]
pub struct Refused(BoxError);

impl Display for Refused {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "the constructor refused {MAX_DRAWS} draws of its arguments; the last error: {}\n\
             Build valid arguments in the closure form: construct!(|name: String| Type::try_new(..))",
            self.0
        )
    }
}

impl std::error::Error for Refused {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(&*self.0)
    }
}

/// What the constructor in a type's `with` may return.
#[diagnostic::on_unimplemented(
    message = "this constructor returns `{Self}`, not `{T}` or a `Result` of it",
    label = "does not construct `{T}`"
)]
pub trait Constructed<T> {
    /// The value, or a failure to compose.
    fn value(self, c: &Composer) -> T;
}

impl<T> Constructed<T> for T {
    fn value(self, _: &Composer) -> T {
        self
    }
}

impl<T> Constructed<T> for Result<T, Refused> {
    fn value(self, c: &Composer) -> T {
        self.unwrap_or_else(|refused| c.fail_with_cause("its constructor", refused.into()))
    }
}

/// Runs a type's own constructor.
pub fn constructed<T, R: Constructed<T>>(c: &Composer, factory: impl Fn(&Composer) -> R) -> T {
    let mut made = None;
    c.guard(&|| "its constructor".to_owned(), &mut || made = Some(factory(c)));
    made.expect("the constructor returned").value(c)
}

/// An argument whose type was inferred. `argument` is found on the first level whose bounds hold:
/// the composer and padding, `Compose`, `Deserialize` with and without `Debug`, a container, and look-up alone.
pub struct Inferred<T, const LEVEL: u8 = 0>(PhantomData<fn() -> T>);

macro_rules! levels {
    ($($level:literal => $next:literal),*) => {$(
        impl<T> Deref for Inferred<T, $level> {
            type Target = Inferred<T, $next>;

            fn deref(&self) -> &Self::Target {
                &Inferred(PhantomData)
            }
        }
    )*};
}
levels!(0 => 1, 1 => 2, 2 => 3, 3 => 4, 4 => 5);

#[allow(missing_docs)]
impl Inferred<&Composer> {
    pub fn argument<'a>(&self, draw: &Draw<'a>) -> &'a Composer {
        draw.composer()
    }
}

#[allow(missing_docs)]
impl Inferred<Unused> {
    pub fn argument(&self, _: &Draw<'_>) -> Unused {
        Unused
    }
}

#[allow(missing_docs)]
impl<T: Compose> Inferred<T, 1> {
    pub fn argument(&self, draw: &Draw<'_>) -> T {
        draw.next(T::TYPE)
    }
}

#[allow(missing_docs)]
impl<T: Container> Inferred<T, 4> {
    pub fn argument(&self, draw: &Draw<'_>) -> T {
        draw.next(Probe::<T>::CONTAINER)
    }
}

#[allow(missing_docs)]
impl<T: 'static> Inferred<T, 5> {
    pub fn argument(&self, draw: &Draw<'_>) -> T {
        draw.next(Probe::<T>::LOOKUP)
    }
}

/// Pads a constructor's arguments to twelve.
pub struct Unused;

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
    /// An `Inferred` for each of those.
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
            type Probes = ($(Inferred<$argument>,)* $(Inferred<constructors!(@unused $next)>, $(Inferred<constructors!(@unused $padding)>,)*)?);
            const PROBES: Self::Probes = constructors!(@probes a b c d e f g h i j k l);

            fn construct(&self, ($($value,)* ..): Self::Padded) -> Output {
                self($($value),*)
            }
        }
        constructors!(@more [$($argument $value)*] $($next $next_value [$($padding $padding_value)*])?);
    };
    (@more [$($done:tt)*]) => {};
    (@more [$($done:tt)*] $next:ident $next_value:ident $rest:tt) => { constructors!([$($done)* $next $next_value] $rest); };
    (@unused $any:ident) => { Unused };
    (@probe $any:ident) => { Inferred(PhantomData) };
    (@probes $($any:ident)*) => { ($(constructors!(@probe $any),)*) };
}
constructors!([] [A a B b C c D d E e F f G g H h I i J j K k L l]);
