//! Turns a pointer to a double into a pointer to its trait object, in generic code. Stable Rust has that coercion
//! only for concrete types, so `#[double]` provides it for raw pointers and the rest is built on that.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::{Arc, Mutex, RwLock};

use super::Type;
use super::traits::{Generate, container, generated};

/// A type that can be composed, or that a composed type unsizes to: a doubled `dyn Trait`. The marker is that of the
/// `discover!` which doubled it, if one did.
///
/// # Safety
/// `unsize` must return its argument, changed only by an unsizing coercion.
#[diagnostic::on_unimplemented(
    message = "nothing provides `{Self}`: it does not implement `Compose`",
    label = "cannot be composed",
    note = "add `#[derive(Compose)]` to the type, or `#[double]` to the trait",
    note = "one behind `cfg(test)` is invisible from `tests/` and from other crates",
    note = "with no annotation, name it in `compono::discover!(..)`, which needs feature `discover`",
    note = "for another crate's type, turn on compono's feature of that crate's name, or its feature `serde`",
    note = "such a feature serves one version of its crate: see whether `cargo tree --duplicates` lists another",
    note = "or register it in a profile, and use `#[compose(profile = ..)]` or `create!(c, Type)`"
)]
pub unsafe trait Described<Marker = ()>: 'static {
    /// The sized type to compose: `Self`, or the double.
    type Whole: 'static;
    /// Describes `Whole`.
    const TYPE: &'static Type;

    /// Coerces a pointer.
    fn unsize(whole: *mut Self::Whole) -> *mut Self;
}

#[diagnostic::do_not_recommend]
// SAFETY: `unsize` is the identity.
unsafe impl<T: Generate> Described for T {
    type Whole = T;
    const TYPE: &'static Type = &generated::<T>();

    fn unsize(whole: *mut T) -> *mut T {
        whole
    }
}

/// Locks and cells are `Described` rather than `Generate`, so that they may hold a `dyn Trait`.
macro_rules! described_locks {
    ($($lock:ty, $whole:ty;)*) => {$(
        // SAFETY: a lock ends in its value, so unsizing it keeps the address and takes the value's
        // metadata. That is what these casts do; nothing is read through the pointer in between.
        #[diagnostic::do_not_recommend]
        unsafe impl<T: ?Sized + Described<M>, M> Described<M> for $lock {
            type Whole = $whole;
            const TYPE: &'static Type = &container::<$whole>(&[T::TYPE]);

            fn unsize(whole: *mut $whole) -> *mut Self {
                T::unsize(whole as *mut T::Whole) as *mut Self
            }
        }
    )*};
}

described_locks! {
    RefCell<T>, RefCell<T::Whole>;
    Mutex<T>, Mutex<T::Whole>;
    RwLock<T>, RwLock<T::Whole>;
}

#[cfg(feature = "tokio")]
described_locks! {
    tokio::sync::Mutex<T>, tokio::sync::Mutex<T::Whole>;
    tokio::sync::RwLock<T>, tokio::sync::RwLock<T::Whole>;
}

macro_rules! unsize_pointers {
    ($($function:ident: $pointer:ident,)*) => {$(
        pub(crate) fn $function<T: ?Sized + Described<M>, M>(whole: $pointer<T::Whole>) -> $pointer<T> {
            let raw = $pointer::into_raw(whole) as *mut T::Whole;
            // SAFETY: `from_raw` accepts a pointer from `into_raw` that was since unsized, and `Described`
            // promises that `unsize` does nothing else.
            unsafe { $pointer::from_raw(T::unsize(raw)) }
        }
    )*};
}

unsize_pointers! {
    unsize_box: Box,
    unsize_rc: Rc,
    unsize_arc: Arc,
}
