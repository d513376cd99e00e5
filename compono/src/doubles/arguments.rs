//! What a double keeps of an argument: a copy if it can, else its `Debug` text.
//!
//! An argument is probed as `fn(&T)`. A type that borrows makes that signature higher-ranked in a second
//! lifetime, so it matches no `impl` here, where a plain `T: 'static` bound would fail to compile.

use std::any::Any;
use std::borrow::Borrow;
use std::fmt::Debug;
use std::marker::PhantomData;
use std::sync::Mutex;

use crate::engine::probe::Probe;
use crate::engine::{lock, text};

/// A kept argument.
pub struct Argument(Kept);

enum Kept {
    /// With the way to show it. Formatting waits until a failure needs it.
    Copy(Mutex<Box<dyn Any + Send>>, Option<fn(&dyn Any) -> &dyn Debug>),
    Text(String),
    Nothing,
}

impl Argument {
    pub(super) fn text(&self) -> String {
        match &self.0 {
            Kept::Copy(copy, Some(as_debug)) => text::brief(as_debug(&**lock(copy))),
            Kept::Text(text) => text.clone(),
            Kept::Copy(_, None) | Kept::Nothing => "_".to_owned(),
        }
    }

    fn copy(copy: Box<dyn Any + Send>, as_debug: Option<fn(&dyn Any) -> &dyn Debug>) -> Argument {
        Argument(Kept::Copy(Mutex::new(copy), as_debug))
    }

    /// The copy, locked, as it need not be `Sync`.
    pub(super) fn lock_copy(&self) -> Option<std::sync::MutexGuard<'_, Box<dyn Any + Send>>> {
        if let Kept::Copy(copy, _) = &self.0 { Some(lock(copy)) } else { None }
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
    KeepShown[T: ?Sized + ToOwned<Owned: Send + Debug> + 'static] for &&&Seen<'_, fn(&T), T> =>
        |value| Argument::copy(Box::new(value.to_owned()), Some(as_debug::<T::Owned>));
    KeepCopy[T: ?Sized + ToOwned<Owned: Send> + 'static] for &&Seen<'_, fn(&T), T> =>
        |value| Argument::copy(Box::new(value.to_owned()), None);
    KeepText[Signature, T: ?Sized + Debug] for &Seen<'_, Signature, T> => |value| Argument(Kept::Text(text::brief(&value)));
    KeepNothing[Signature, T: ?Sized] for Seen<'_, Signature, T> => |_| Argument(Kept::Nothing);
}

fn as_debug<T: Debug + 'static>(copy: &dyn Any) -> &dyn Debug {
    crate::engine::erased::view::<T>(copy)
}

impl<T: ?Sized + ToOwned<Owned: Send> + 'static> Probe<fn(&T)> {
    /// Views the copy that was kept.
    pub fn recall(copy: Option<&dyn Any>) -> Option<&T> {
        Some(copy?.downcast_ref::<T::Owned>()?.borrow())
    }
}

/// What [`Probe`] answers for an argument of which no copy is kept.
#[allow(missing_docs)]
pub trait NotKept {
    fn recall<T: ?Sized>(_: Option<&dyn Any>) -> Option<&T> {
        None
    }
}

impl<Signature> NotKept for Probe<Signature> {}
