//! Finds out at compile time which traits a concrete type implements.
//!
//! An inherent item wins over a trait's, but only where its bounds hold. So `Probe::<T>::X` is the
//! inherent `X` for types that qualify, and [`ProbeFallback`]'s for all others.

use std::any::{Any, TypeId};
use std::fmt::Debug;
use std::marker::PhantomData;

use super::Type;
use super::traits::{Compose, Container, container};

/// Asks about `T`.
pub struct Probe<T: ?Sized>(PhantomData<T>);

/// Views a `T` as `Debug`, if it is.
pub type AsDebug<T> = Option<fn(&T) -> &dyn Debug>;

/// Clones a shared value for other threads, if it is `Send + Sync`.
pub type CloneForThreads = Option<fn(&dyn Any) -> Box<dyn Any + Send + Sync>>;

/// Another type that a shared value serves automatically, such as a pointer to a double's trait.
pub struct ServedType {
    pub(crate) id: TypeId,
    pub(crate) name: fn() -> &'static str,
    pub(crate) convert: fn(&dyn Any) -> Box<dyn Any>,
}

/// Clones a value that is known to be a `T`.
pub fn clone_as<T: Clone + 'static>(value: &dyn Any) -> T {
    value.downcast_ref::<T>().expect("a value is stored under its own type").clone()
}

impl<T: ?Sized + 'static> Probe<T> {
    /// `T`, to be provided by configuration or by a field's option.
    pub const LOOKUP: &'static Type = &Type::configured_only::<T>();
}

impl<T: Compose> Probe<T> {
    /// `T` by way of `Compose`.
    pub const COMPOSE: &'static Type = T::TYPE;

    /// Compiles if `T` can be made with no configuration.
    pub fn provided() {}
}

impl<T: Container> Probe<T> {
    /// `T` as a container, whatever it holds.
    pub const CONTAINER: &'static Type = &container::<T>(T::PARTS);
}

impl<T: Debug> Probe<T> {
    /// How to show a `T`.
    pub const DEBUG: AsDebug<T> = Some(as_debug::<T>);
}

fn as_debug<T: Debug>(value: &T) -> &dyn Debug {
    value
}

impl<T: Clone + Send + Sync + 'static> Probe<T> {
    /// How other threads get a shared `T`.
    pub const EXPORT: CloneForThreads = Some(|value| Box::new(clone_as::<T>(value)));
}

/// What [`Probe`] answers for types that do not qualify.
#[allow(missing_docs)]
pub trait ProbeFallback<T: ?Sized + 'static> {
    const COMPOSE: &'static Type = Probe::<T>::LOOKUP;
    const CONTAINER: &'static Type = Probe::<T>::LOOKUP;
    const SERDE: &'static Type = Probe::<T>::LOOKUP;
    const SERDE_DEBUG: &'static Type = Probe::<T>::LOOKUP;
    const NOTE_HOLDERS: fn() = nothing;
    const DEBUG: AsDebug<T> = None;
    const EXPORT: CloneForThreads = None;
    #[cfg(feature = "discover")]
    const IS_COMPOSE: super::discovered::No = super::discovered::No;

    fn provided()
    where
        T: Provided,
    {
    }
}

impl<T: ?Sized + 'static> ProbeFallback<T> for Probe<T> {}

fn nothing() {}

/// A type that is not `Compose`, but that an integration can make with no configuration.
#[diagnostic::on_unimplemented(
    message = "nothing provides `{Self}`: it implements neither `Compose` nor `Deserialize`",
    label = "cannot be composed",
    note = "add `#[derive(Compose)]` to the type, or `#[double]` to the trait",
    note = "one behind `cfg(test)` is invisible from `tests/` and from other crates",
    note = "with no annotation, name it in `compono::discover!(..)`, which needs feature `discover`",
    note = "name a generic type there with its arguments, as in `discover!(Page<Order>)`",
    note = "for another crate's type, turn on compono's feature of that crate's name, or that crate's feature `serde`",
    note = "such a feature serves one version of its crate: see whether `cargo tree --duplicates` lists another",
    note = "or register it in a profile, and use `#[compose(profile = ..)]`"
)]
pub trait Provided {}
