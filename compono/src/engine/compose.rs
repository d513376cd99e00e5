//! The traits of types that can be composed.

use super::describe::{Shape, Type};
use super::erased::Described;
use crate::Composer;

/// A type that a [`Composer`] can make with no configuration.
///
/// Get it from `#[derive(Compose)]`, or by implementing [`Generate`], as `From` gives `Into`.
///
/// ```
/// use compono::{Compose, Composer};
///
/// #[derive(Compose)]
/// struct Order {
///     id: u64,
///     #[compono(range = 1..=5)]
///     quantity: u32,
/// }
///
/// let order: Order = Composer::new().create();
/// assert!((1..=5).contains(&order.quantity));
/// ```
#[diagnostic::on_unimplemented(
    message = "nothing provides `{Self}`: it does not implement `Compose`",
    label = "cannot be composed",
    note = "add `#[derive(Compose)]` to the type, or `#[double]` to the trait",
    note = "one behind `cfg(test)` is invisible from `tests/` and from other crates",
    note = "for another crate's type, turn on compono's feature of that crate's name, or its feature `serde`",
    note = "or register it in a profile, and use `#[compose(profile = ..)]` or `create!(c, Type)`",
    note = "to write the implementation by hand, implement `compono::Generate`"
)]
pub trait Compose: Described<Whole = Self> + Sized {}

#[diagnostic::do_not_recommend]
impl<T: Described<Whole = T>> Compose for T {}

/// Implements [`Compose`] by hand.
///
/// ```
/// use compono::{Composer, Generate};
///
/// struct Even(u32);
///
/// impl Generate for Even {
///     fn generate(c: &Composer) -> Self {
///         Even(c.create::<u32>() * 2)
///     }
/// }
///
/// assert_eq!(Composer::new().create::<Even>().0 % 2, 0);
/// ```
pub trait Generate: Sized + 'static {
    #[doc(hidden)]
    const __SHAPE: &'static Shape = Shape::LEAF;
    #[doc(hidden)]
    const __PARTS: &'static [&'static Type] = &[];

    /// Makes a value from what `c` creates. Call [`Composer::create`], not this.
    fn generate(c: &Composer) -> Self;
}

pub(crate) fn shape_of<T: Generate>() -> &'static Shape {
    T::__SHAPE
}

/// A std type that can be built around parts which may not be `Compose`.
pub trait Container: Sized + 'static {
    /// How it is put together.
    const SHAPE: &'static Shape;
    /// Its parts, where nothing more is known of them than their types.
    const PARTS: &'static [&'static Type];

    /// Builds it from these descriptions of its parts.
    fn assemble(c: &Composer, parts: &'static [&'static Type]) -> Self;
}

/// Describes a container whose parts are as the description in use at the time says.
pub(crate) const fn container<T: Container>(parts: &'static [&'static Type]) -> Type {
    Type::made(|c| T::assemble(c, c.ty.parts), || T::SHAPE, parts)
}
