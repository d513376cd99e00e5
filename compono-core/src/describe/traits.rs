//! The traits of types that can be composed.

use super::{Described, Shape, Type};
use crate::compose::{Composer, Node};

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
    note = "a type that composes through `discover!` or serde is not `Compose`: take it as a parameter, or write `create!(c, Type)`",
    note = "add `#[derive(Compose)]` to the type, or `#[double]` to the trait",
    note = "one behind `cfg(test)` is invisible from `tests/` and from other crates",
    note = "with no annotation, name it in `compono::discover!(..)`, which needs feature `discover`",
    note = "for another crate's type, turn on compono's feature of that crate's name, or its feature `serde`",
    note = "such a feature serves one version of its crate: see whether `cargo tree --duplicates` lists another",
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

    /// What resolution calls. Derived and built-in types override it, and so never need a `Composer`.
    #[doc(hidden)]
    fn __make(node: &Node<'_>) -> Self {
        Self::generate(&node.composer())
    }
}

/// Describes a type that is made by `Generate`.
pub(super) const fn generated<T: Generate>() -> Type {
    fn shape<T: Generate>() -> &'static Shape {
        T::__SHAPE
    }
    Type::with_maker(T::__make, shape::<T>, T::__PARTS)
}

/// A std type that can be built around parts that need not be `Compose`.
pub trait Container: Sized + 'static {
    /// Its structure.
    const SHAPE: &'static Shape;
    /// Its parts, as types that only configuration can provide.
    const PARTS: &'static [&'static Type];

    /// Builds it from parts that have these descriptions.
    fn assemble(node: &Node<'_>, parts: &'static [&'static Type]) -> Self;
}

/// Describes a container. [`Type::with_parts`] may replace `parts` later, so the maker reads them from the node.
pub(super) const fn container<T: Container>(parts: &'static [&'static Type]) -> Type {
    fn make<T: Container>(node: &Node<'_>) -> T {
        T::assemble(node, node.ty.parts)
    }
    fn shape<T: Container>() -> &'static Shape {
        T::SHAPE
    }
    Type::with_maker(make::<T>, shape::<T>, parts)
}
