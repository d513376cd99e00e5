//! Finds out at compile time what a spelled type implements.
//!
//! An inherent item wins over a trait's, but only where its bounds hold. So `Probe::<T>::X` is the
//! inherent `X` for types that qualify, and [`Fallback`]'s for all others.

use std::fmt::{self, Debug};
use std::marker::PhantomData;

use super::compose::{Compose, Container, container};
use super::describe::Type;
use super::lending::Export;
use super::shares::Served;

/// Asks about `T`.
pub struct Probe<T: ?Sized>(PhantomData<T>);

/// A type's `Debug::fmt`. Unlike `&dyn Debug` it needs no vtable, which would cost build time for every parameter's type.
pub type AsDebug<T> = Option<fn(&T, &mut fmt::Formatter<'_>) -> fmt::Result>;

impl<T: ?Sized + 'static> Probe<T> {
    /// `T`, to be supplied by configuration or by a field's option.
    pub const LOOKUP: &'static Type = &Type::lookup::<T>();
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
    pub const DEBUG: AsDebug<T> = Some(T::fmt);
}

/// What [`Probe`] answers for types that do not qualify.
#[allow(missing_docs)]
pub trait Fallback<T: ?Sized + 'static> {
    const COMPOSE: &'static Type = Probe::<T>::LOOKUP;
    const CONTAINER: &'static Type = Probe::<T>::LOOKUP;
    const SERDE: &'static Type = Probe::<T>::LOOKUP;
    const SERDE_DEBUG: &'static Type = Probe::<T>::LOOKUP;
    const NOTE_HOLDERS: fn() = nothing;
    const DEBUG: AsDebug<T> = None;
    const EXPORT: Export = None;
    const SERVED: &'static [&'static [Served]] = &[];

    fn provided()
    where
        T: Provided,
    {
    }
}

impl<T: ?Sized + 'static> Fallback<T> for Probe<T> {}

fn nothing() {}

/// A type that is not `Compose`, but that an integration can make with no configuration.
#[diagnostic::on_unimplemented(
    message = "nothing provides `{Self}`: it implements neither `Compose` nor `Deserialize`",
    label = "cannot be composed",
    note = "add `#[derive(Compose)]` to the type, or `#[double]` to the trait",
    note = "one behind `cfg(test)` is invisible from `tests/` and from other crates",
    note = "for another crate's type, turn on compono's feature of that crate's name, or that crate's feature `serde`",
    note = "or register it in a profile, and use `#[compose(profile = ..)]`"
)]
pub trait Provided {}
