//! What a double keeps of an argument: a copy if it can, else its `Debug` text.
//!
//! An argument is probed as `fn(&T)`. A type that borrows makes that signature higher-ranked in a second
//! lifetime, so it matches no `impl` here, where a plain `T: 'static` bound would fail to compile.

use std::borrow::Borrow;
use std::fmt::Debug;
use std::marker::PhantomData;

use super::small::{Portable, Small};
use crate::engine::probe::Probe;
use crate::engine::text;

/// A kept argument.
pub struct Argument(Kept);

enum Kept {
    /// With the way to show it. Formatting waits until a failure needs it.
    Copy(Portable, Option<fn(&Small) -> &dyn Debug>),
    Text(String),
    /// An `Option<&T>`, by what it refers to.
    Optional(Option<Box<Argument>>),
    Nothing,
}

impl Argument {
    /// Keeps an `Option<&T>`, given what was kept of the `T`.
    pub fn optional(inner: Option<Argument>) -> Argument {
        Argument(Kept::Optional(inner.map(Box::new)))
    }

    /// What was kept of the `T` in an `Option<&T>`.
    pub fn inner(&self) -> Option<&Argument> {
        if let Kept::Optional(inner) = &self.0 { inner.as_deref() } else { None }
    }

    pub(super) fn text(&self) -> String {
        match &self.0 {
            Kept::Copy(copy, Some(as_debug)) => text::brief(as_debug(copy.value())),
            Kept::Text(text) => text.clone(),
            Kept::Optional(Some(inner)) => format!("Some({})", inner.text()),
            Kept::Optional(None) => "None".to_owned(),
            Kept::Copy(_, None) | Kept::Nothing => "_".to_owned(),
        }
    }
}

/// An argument of a call under way. Each `keep` below needs one `&` fewer than the one before, so the first
/// whose bounds hold is chosen.
pub struct Seen<'a, Signature, T: ?Sized>(pub &'a T, pub PhantomData<Signature>);

macro_rules! ways_to_keep {
    ($($name:ident[$($generics:tt)*] for $receiver:ty => |$value:pat_param| $kept:expr;)*) => {$(
        /// One way to keep an argument.
        pub trait $name {
            /// What is kept.
            fn __keep(&self) -> Argument;
        }

        impl<$($generics)*> $name for $receiver {
            fn __keep(&self) -> Argument {
                let $value = self.0;
                $kept
            }
        }
    )*};
}

ways_to_keep! {
    KeepShown[T: ?Sized + ToOwned<Owned: Send + Sync + Debug> + 'static] for &&&Seen<'_, fn(&T), T> =>
        |value| Argument(Kept::Copy(Portable::new(value.to_owned()), Some(as_debug::<T::Owned>)));
    KeepCopy[T: ?Sized + ToOwned<Owned: Send + Sync> + 'static] for &&Seen<'_, fn(&T), T> =>
        |value| Argument(Kept::Copy(Portable::new(value.to_owned()), None));
    KeepText[Signature, T: ?Sized + Debug] for &Seen<'_, Signature, T> => |value| Argument(Kept::Text(text::brief(&value)));
    KeepNothing[Signature, T: ?Sized] for Seen<'_, Signature, T> => |_| Argument(Kept::Nothing);
}

fn as_debug<T: Debug + 'static>(copy: &Small) -> &dyn Debug {
    copy.get::<T>()
}

impl<T: ?Sized + ToOwned<Owned: Send + Sync> + 'static> Probe<fn(&T)> {
    /// Views the copy that was kept.
    pub fn recall(argument: &Argument) -> Option<&T> {
        let Kept::Copy(copy, _) = &argument.0 else { return None };
        Some(copy.value().get::<T::Owned>().borrow())
    }
}

/// What [`Probe`] answers for an argument of which no copy is kept.
#[allow(missing_docs)]
pub trait NotKept {
    fn recall<T: ?Sized>(_: &Argument) -> Option<&T> {
        None
    }
}

impl<Signature> NotKept for Probe<Signature> {}
