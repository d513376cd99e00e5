//! What a double keeps of an argument: a copy if it can, else its `Debug` text.
//!
//! An argument is probed as `fn(&T)`. A type that borrows makes that signature higher-ranked in a second
//! lifetime, so it matches no `impl` here, where a plain `T: 'static` bound would fail to compile.

use std::any::Any;
use std::borrow::Borrow;
use std::fmt::Debug;
use std::marker::PhantomData;

use crate::describe::Probe;
use crate::support::text;

/// A kept argument.
pub struct KeptArgument(KeptForm);

enum KeptForm {
    /// With the function that formats it. Formatting waits until a failure needs it.
    Copy(Box<dyn Any + Send + Sync>, Option<fn(&dyn Any) -> &dyn Debug>),
    Text(String),
    /// An `Option<&T>`, by what it refers to.
    Optional(Option<Box<KeptArgument>>),
    Nothing,
}

impl KeptArgument {
    /// Keeps an `Option<&T>`, given what was kept of the `T`.
    pub fn optional(inner: Option<KeptArgument>) -> KeptArgument {
        KeptArgument(KeptForm::Optional(inner.map(Box::new)))
    }

    /// What was kept of the `T` in an `Option<&T>`.
    pub fn inner(&self) -> Option<&KeptArgument> {
        if let KeptForm::Optional(inner) = &self.0 { inner.as_deref() } else { None }
    }

    pub(super) fn text(&self) -> String {
        match &self.0 {
            KeptForm::Copy(copy, Some(as_debug)) => text::brief(as_debug(&**copy)),
            KeptForm::Text(text) => text.clone(),
            KeptForm::Optional(Some(inner)) => format!("Some({})", inner.text()),
            KeptForm::Optional(None) => "None".to_owned(),
            KeptForm::Copy(_, None) | KeptForm::Nothing => "_".to_owned(),
        }
    }
}

/// An argument of a call under way. Each `keep` below needs one `&` fewer than the one before, so the first
/// whose bounds hold is chosen.
pub struct LiveArgument<'a, Signature, T: ?Sized>(pub &'a T, pub PhantomData<Signature>);

macro_rules! ways_to_keep {
    ($($name:ident[$($generics:tt)*] for $receiver:ty => |$value:pat_param| $kept:expr;)*) => {$(
        /// One way to keep an argument.
        pub trait $name {
            /// What is kept.
            fn __keep(&self) -> KeptArgument;
        }

        impl<$($generics)*> $name for $receiver {
            fn __keep(&self) -> KeptArgument {
                let $value = self.0;
                $kept
            }
        }
    )*};
}

ways_to_keep! {
    KeepShown[T: ?Sized + ToOwned<Owned: Send + Sync + Debug> + 'static] for &&&LiveArgument<'_, fn(&T), T> =>
        |value| KeptArgument(KeptForm::Copy(Box::new(value.to_owned()), Some(as_debug::<T::Owned>)));
    KeepCopy[T: ?Sized + ToOwned<Owned: Send + Sync> + 'static] for &&LiveArgument<'_, fn(&T), T> =>
        |value| KeptArgument(KeptForm::Copy(Box::new(value.to_owned()), None));
    KeepText[Signature, T: ?Sized + Debug] for &LiveArgument<'_, Signature, T> => |value| KeptArgument(KeptForm::Text(text::brief(&value)));
    KeepNothing[Signature, T: ?Sized] for LiveArgument<'_, Signature, T> => |_| KeptArgument(KeptForm::Nothing);
}

fn as_debug<T: Debug + 'static>(copy: &dyn Any) -> &dyn Debug {
    copy.downcast_ref::<T>().expect("a copy is stored with its own formatter")
}

impl<T: ?Sized + ToOwned<Owned: Send + Sync> + 'static> Probe<fn(&T)> {
    /// Views the copy that was kept.
    pub fn recall(argument: &KeptArgument) -> Option<&T> {
        let KeptForm::Copy(copy, _) = &argument.0 else { return None };
        Some(copy.downcast_ref::<T::Owned>()?.borrow())
    }
}

/// What [`Probe`] answers for an argument of which no copy is kept.
#[allow(missing_docs)]
pub trait NotKept {
    fn recall<T: ?Sized>(_: &KeptArgument) -> Option<&T> {
        None
    }
}

impl<Signature> NotKept for Probe<Signature> {}
