//! What `construct!` and `#[compono(with = ..)]` call: composing a constructor's arguments.

use std::cell::Cell;
use std::fmt::{self, Debug, Display};

use super::{Composer, Node, Step, failure, size_limit};
use crate::BoxError;
use crate::describe::{Name, Probe, Type};
use crate::seed::Key;
use crate::values::wide::Wide;

/// How many times a constructor that fails gets new default arguments, before wider ones.
const HARMLESS_ATTEMPTS: u64 = 1000;
const FIRST_WIDENED_ATTEMPT: u64 = 300;
const MAX_ATTEMPTS: u64 = HARMLESS_ATTEMPTS + Wide::DRAWS;

/// Composes the arguments for one call of a constructor.
pub struct ArgumentSource<'a> {
    c: &'a Composer,
    key: Key,
    position: Cell<u64>,
}

impl<'a> ArgumentSource<'a> {
    /// The closure form's argument of this name.
    pub fn named<T: 'static>(&self, name: &Name, ty: &'static Type) -> T {
        self.c.node().request_from_code(ty, name, self.key.child(name.hash), Step::Argument { named: true }).value()
    }

    /// The path form's next argument.
    pub fn next<T: 'static>(&self, ty: &'static Type) -> T {
        let (node, key) = (self.c.node(), self.key.nth(self.position.replace(self.position.get() + 1)));
        node.request_from_code(ty, node.name, key, Step::Argument { named: false }).value()
    }

    /// The composer, for a constructor that takes one.
    pub(super) fn composer(&self) -> &'a Composer {
        self.c
    }
}

#[allow(missing_docs)]
impl Probe<Composer> {
    /// The closure form's argument `&Composer`, if that is ours.
    pub fn argument<'a>(source: &ArgumentSource<'a>, _: &Name, _: &'static Type) -> &'a Composer {
        source.composer()
    }
}

/// What [`Probe`] answers for another type of that name.
#[allow(missing_docs)]
pub trait OtherComposer<T: 'static> {
    fn argument(source: &ArgumentSource<'_>, name: &Name, ty: &'static Type) -> T {
        source.named(name, ty)
    }
}

impl<T: 'static> OtherComposer<T> for Probe<T> {}

/// Describes the name of a constructor's argument.
pub const fn name(text: &'static str) -> Name {
    Name::new(text)
}

/// Fixes a closure's signature as a factory's.
pub fn factory<T, F: Fn(&Composer) -> T>(factory: F) -> F {
    factory
}

/// A constructor, to be called with composed arguments. Which `call` applies depends on what it returns.
pub struct ConstructorCall<'a, R>(&'a Composer, &'a dyn Fn(&ArgumentSource<'_>) -> R);

impl<'a, R> ConstructorCall<'a, R> {
    /// Wraps a constructor.
    pub fn new(c: &'a Composer, constructor: &'a dyn Fn(&ArgumentSource<'_>) -> R) -> Self {
        ConstructorCall(c, constructor)
    }

    fn attempt(&self, attempt: u64) -> R {
        let c = self.0;
        // Each call counts as a `create`, so that two constructors in one factory get different arguments.
        let mut key = c.node().key.inverted().nth(c.created.replace(c.created.get() + 1));
        let _outer = RestoreWidening(c, c.widening.get(), c.wide.get());
        if attempt < HARMLESS_ATTEMPTS {
            // If small numbers keep being refused, later attempts try larger ones.
            c.widening.set(c.widening.get().max((attempt / 100).saturating_sub(2) as u32));
        } else {
            let wide;
            (wide, key) = Wide::draw(attempt - HARMLESS_ATTEMPTS, key);
            c.wide.set(wide);
        }
        self.1(&ArgumentSource { c, key, position: Cell::new(0) })
    }
}

/// Restores a composer's widening, also if the constructor panics.
struct RestoreWidening<'a>(&'a Composer, u32, Wide);

impl Drop for RestoreWidening<'_> {
    fn drop(&mut self) {
        self.0.widening.set(self.1);
        self.0.wide.set(self.2);
    }
}

impl<T, E> ConstructorCall<'_, Result<T, E>> {
    /// Tries new arguments until the constructor accepts them, or else returns its last error for default ones.
    pub fn call(&self) -> ConstructorResult<Result<T, E>> {
        let (node, mut next) = (self.0.node(), None);
        let before = size_limit::Usage::of(&node);
        let mut result = self.attempt(0);
        for attempt in 1..MAX_ATTEMPTS {
            if result.is_ok() {
                break;
            }
            before.restore(&node);
            if attempt < FIRST_WIDENED_ATTEMPT {
                result = self.attempt(attempt);
                continue;
            }
            // A large or zero argument may well make it overflow or divide by zero.
            let _ = failure::catch_refusal(&node, &mut || next = Some(self.attempt(attempt)));
            result = next.take().filter(|next| next.is_ok() || attempt < HARMLESS_ATTEMPTS).unwrap_or(result);
        }
        ConstructorResult::new(result)
    }
}

/// `call` for a constructor that cannot fail.
pub trait CallOnce<R> {
    /// Calls it once.
    fn call(&self) -> ConstructorResult<R>;
}

impl<R> CallOnce<R> for ConstructorCall<'_, R> {
    fn call(&self) -> ConstructorResult<R> {
        ConstructorResult::new(self.attempt(0))
    }
}

/// What a constructor returned. Each `to_factory_result` below needs one `&` fewer than the one before, so the first
/// whose bounds hold is chosen.
pub struct ConstructorResult<R>(Cell<Option<R>>);

impl<R> ConstructorResult<R> {
    /// Wraps what a constructor returned.
    pub fn new(result: R) -> Self {
        ConstructorResult(Cell::new(Some(result)))
    }

    fn take(&self) -> R {
        self.0.take().expect("it is converted once")
    }
}

macro_rules! error_conversions {
    ($($name:ident for $receiver:ty where [$($bounds:tt)*] |$error:pat_param| $cause:expr;)*) => {$(
        /// Turns a constructor's error, whatever it implements, into one that can be shown.
        pub trait $name<T> {
            /// Gives the factory's result.
            fn to_factory_result(&self) -> Result<T, ArgumentsRefused>;
        }

        impl<T, $($bounds)*> $name<T> for $receiver {
            fn to_factory_result(&self) -> Result<T, ArgumentsRefused> {
                self.take().map_err(|$error| ArgumentsRefused($cause))
            }
        }
    )*};
}

error_conversions! {
    ViaBoxError for &&&&ConstructorResult<Result<T, E>> where [E: Into<BoxError>] |error| error.into();
    ViaDisplay for &&&ConstructorResult<Result<T, E>> where [E: Display] |error| error.to_string().into();
    ViaDebug for &&ConstructorResult<Result<T, E>> where [E: Debug] |error| format!("{error:?}").into();
    ViaTypeName for &ConstructorResult<Result<T, E>> where [E] |_| std::any::type_name::<E>().into();
}

/// `to_factory_result` for a constructor that cannot fail.
pub trait CannotFail<R> {
    /// Gives the value.
    fn to_factory_result(&self) -> R;
}

impl<R> CannotFail<R> for ConstructorResult<R> {
    fn to_factory_result(&self) -> R {
        self.take()
    }
}

/// A constructor refused every attempt.
#[derive(Debug)]
pub struct ArgumentsRefused(pub(super) BoxError);

impl Display for ArgumentsRefused {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "the constructor refused {MAX_ATTEMPTS} draws of its arguments; its error for default ones: {}\n\
             Build valid arguments in the closure form: construct!(|name: String| Type::try_new(..))",
            self.0
        )
    }
}

impl std::error::Error for ArgumentsRefused {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(&*self.0)
    }
}

/// What the constructor in a type's `with` may return.
#[diagnostic::on_unimplemented(
    message = "this constructor returns `{Self}`, not `{T}` or a `Result` of it",
    label = "does not construct `{T}`"
)]
pub trait ConstructorOutput<T> {
    /// The value, or a failure to compose.
    fn into_value(self, node: &Node<'_>) -> T;
}

impl<T> ConstructorOutput<T> for T {
    fn into_value(self, _: &Node<'_>) -> T {
        self
    }
}

impl<T> ConstructorOutput<T> for Result<T, ArgumentsRefused> {
    fn into_value(self, node: &Node<'_>) -> T {
        self.unwrap_or_else(|refused| failure::fail_with_cause(node, "its constructor", refused.into()))
    }
}

/// Runs a type's own constructor.
pub fn constructed<T, R: ConstructorOutput<T>>(node: &Node<'_>, factory: impl Fn(&Composer) -> R) -> T {
    let mut made = None;
    failure::guard(node, &|| "its constructor".to_owned(), &mut || made = Some(factory(&node.composer())));
    made.expect("the constructor returned").into_value(node)
}
