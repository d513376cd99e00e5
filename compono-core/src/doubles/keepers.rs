//! Chooses, at compile time, how much a double can keep of an argument.
//!
//! An argument is probed as `fn(&T)`. A type that borrows makes that signature higher-ranked in a second
//! lifetime, so it matches no tier that copies, where a plain `T: 'static` bound would fail to compile.

use std::any::{Any, TypeId, type_name};
use std::fmt::Debug;
use std::marker::PhantomData;
use std::mem::needs_drop;
use std::ops::Deref;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use super::call::{Call, CallState};
use super::history::{DebugCopy, KeptArgument, KeptForm, NotCopied};
use super::plain_data::{self, LARGE_BYTES, MIN_BYTES};
use super::thread_bound::ThreadBound;
use crate::Compose;
use crate::describe::{Described, Probe, Type};
use crate::support::{lock, text};

/// Keeps an argument of type `T`. Each tier dereferences to the next, so `keep` is found on the first whose bounds hold.
pub struct Keeper<Signature, T: ?Sized, const TIER: u8 = 0>(PhantomData<fn(Signature, &T)>);

/// A [`Keeper::keep`] that a test has chosen for a type that it knows.
pub type Keep<T> = fn(&mut Call, &T);

impl<Signature, T: ?Sized> Keeper<Signature, T> {
    /// The first tier.
    pub const NEW: Self = Keeper(PhantomData);
}

/// The keeper of an argument whose type has no name.
pub fn keeper_of<T: ?Sized>(_: &T) -> Keeper<(), T> {
    Keeper::NEW
}

/// A type that can be copied into a box, such as `Order`, `str` or `[u8]`.
pub trait Copyable: ToOwned<Owned: Into<Box<Self>>> + 'static {}

impl<T: ?Sized + ToOwned<Owned: Into<Box<T>>> + 'static> Copyable for T {}

/// `Deserialize`, with feature `serde`.
pub trait Deserializable {}

#[cfg(feature = "serde")]
impl<T: serde_core::Deserialize<'static>> Deserializable for T {}

macro_rules! tiers {
    ($($tier:literal $($next:literal)? [$($generics:tt)*] ($signature:ty) |$call:ident, $value:ident| $keep:expr;)*) => {$(
        impl<$($generics)*> Keeper<$signature, T, $tier> {
            /// Adds the argument to the call.
            pub fn keep(&self, $call: &mut Call, $value: &T) {
                $keep
            }
        }

        $(impl<Signature, T: ?Sized> Deref for Keeper<Signature, T, $tier> {
            type Target = Keeper<Signature, T, $next>;

            fn deref(&self) -> &Self::Target {
                &Keeper(PhantomData)
            }
        })?
    )*};
}

macro_rules! offer {
    ($call:ident, $value:ident, $debug:expr, $evidence:expr, $copier:ident $pointer:ident) => {
        $call.state().keep(
            const {
                &ArgumentType {
                    id: TypeId::of::<T>(),
                    name: type_name::<T>,
                    needs_drop: needs_drop::<T>(),
                    evidence: $evidence,
                }
            },
            size_of_val($value),
            $debug,
            Copier::$copier(&|| $pointer::<Box<T>>::new($value.to_owned().into())),
        )
    };
}

tiers! {
    0 1 [T: ?Sized + Copyable<Owned: Compose> + Send + Sync + Debug + PartialEq + RefUnwindSafe] (fn(&T))
        |call, value| offer!(call, value, Some(&value), Evidence::TraitsAndFields(<T::Owned>::TYPE), WithDebug Arc);
    1 2 [T: ?Sized + Copyable + Send + Sync + Debug + PartialEq + RefUnwindSafe] (fn(&T))
        |call, value| offer!(call, value, Some(&value), Evidence::Traits, WithDebug Arc);
    2 3 [T: ?Sized + Copyable<Owned: Deserializable> + Send + Sync + Debug + RefUnwindSafe] (fn(&T))
        |call, value| offer!(call, value, Some(&value), Evidence::Traits, WithDebug Arc);
    3 4 [T: ?Sized + Copyable<Owned: Compose> + Send + Sync + Debug] (fn(&T))
        |call, value| offer!(call, value, Some(&value), Evidence::Fields(<T::Owned>::TYPE), WithDebug Arc);
    4 5 [T: ?Sized + Copyable + Send + Sync + Debug] (fn(&T))
        |call, value| offer!(call, value, Some(&value), Evidence::None, WithDebug Arc);
    5 6 [T: ?Sized + Copyable + Send + Sync + PartialEq + RefUnwindSafe] (fn(&T))
        |call, value| offer!(call, value, None, Evidence::Traits, Sendable Box);
    6 7 [T: ?Sized + Copyable + Send + Sync] (fn(&T)) |call, value| offer!(call, value, None, Evidence::None, Sendable Box);
    7 8 [T: ?Sized + Copyable + Debug] (fn(&T)) |call, value| offer!(call, value, Some(&value), Evidence::None, Local Box);
    8 9 [T: ?Sized + Copyable] (fn(&T)) |call, value| offer!(call, value, None, Evidence::None, Local Box);
    9 10 [Signature, T: ?Sized + Debug] (Signature) |call, value| call.state().keep_text(Some(&value), NotCopied::Impossible);
    10 [Signature, T: ?Sized] (Signature) |call, _value| call.state().keep_text(None, NotCopied::Impossible);
}

struct ArgumentType {
    id: TypeId,
    name: fn() -> &'static str,
    needs_drop: bool,
    evidence: Evidence,
}

/// What suggests that a type is plain data.
enum Evidence {
    None,
    /// `PartialEq` or `Deserialize`.
    Traits,
    Fields(&'static Type),
    TraitsAndFields(&'static Type),
}

enum Copier<'a> {
    WithDebug(&'a dyn Fn() -> Arc<dyn DebugCopy>),
    Sendable(&'a dyn Fn() -> Box<dyn Any + Send + Sync>),
    Local(&'a dyn Fn() -> Box<dyn Any>),
}

fn text_of(value: Option<&dyn Debug>) -> String {
    value.map_or_else(|| "_".to_owned(), text::brief)
}

impl CallState {
    fn keep(&mut self, ty: &ArgumentType, inline_bytes: usize, debug: Option<&dyn Debug>, copier: Copier<'_>) {
        let Some(budget) = self.budget else { return };
        let is_inert = !ty.needs_drop || ty.id == TypeId::of::<String>();
        let is_plain = || match ty.evidence {
            Evidence::None => false,
            Evidence::Traits => !plain_data::is_reference_counted((ty.name)()),
            Evidence::TraitsAndFields(ty) => !plain_data::has_reference_counted_field(ty),
            Evidence::Fields(ty) => plain_data::has_plain_fields(ty),
        };
        if !is_inert && !budget.copies_all && !is_plain() {
            return self.keep_text(debug, NotCopied::NotPlain);
        }
        let mut bytes = inline_bytes;
        if ty.needs_drop && !budget.copies_all {
            bytes += plain_data::owned_bytes(debug).max(if is_inert { 0 } else { MIN_BYTES });
        }
        if self.kept_bytes + bytes > budget.bytes_left {
            // It still counts, or every later call would measure its argument in vain.
            self.kept_bytes += bytes.min(LARGE_BYTES);
            return self.keep_text(debug, NotCopied::NoRoom);
        }
        self.kept_bytes += bytes;
        self.add(match copier {
            Copier::WithDebug(copy) if is_inert => KeptForm::Inert(copy()),
            Copier::WithDebug(copy) => KeptForm::Copy(text_of(debug), copy()),
            Copier::Sendable(copy) => KeptForm::Copy(text_of(debug), copy().into()),
            Copier::Local(copy) => KeptForm::LocalCopy(text_of(debug), ThreadBound::new(copy())),
        });
    }

    fn keep_text(&mut self, debug: Option<&dyn Debug>, why: NotCopied) {
        if self.budget.is_some() {
            let text = text_of(debug);
            self.kept_bytes += text.capacity();
            self.add(KeptForm::Text(text, why));
        }
    }

    fn add(&mut self, form: KeptForm) {
        self.kept_bytes += size_of::<KeptArgument>();
        self.arguments.push(KeptArgument(form));
    }
}

impl Call {
    /// Keeps an `Option<&T>`. If it is `Some`, the `T` was kept just before.
    pub fn keep_option(&mut self, is_some: bool) {
        let state = self.state();
        if state.budget.is_some() {
            let inner = if is_some { state.arguments.pop().map(Box::new) } else { None };
            state.add(KeptForm::Optional(inner));
        }
    }

    /// The [`Keep`] whose own type is `keep`, if the test has chosen one or it is for a common primitive.
    fn known_keeper(&mut self, keep: TypeId) -> Option<Arc<dyn Any + Send + Sync>> {
        macro_rules! primitives {
            ($($ty:ty),*) => {$(
                if keep == TypeId::of::<Keep<$ty>>() {
                    return Some(Arc::new((|call, value| Keeper::<fn(&$ty), $ty>::NEW.keep(call, value)) as Keep<$ty>));
                }
            )*};
        }
        primitives!(u8, u32, u64, usize, i32, i64, String);
        let test = self.state().core.test();
        let known = lock(&test.type_arguments);
        known.iter().find(|known| (***known).type_id() == keep).cloned()
    }
}

impl<T: ?Sized + 'static> Probe<fn(&T)> {
    /// Keeps an argument whose type is generic, if more is known of it than its bounds. Returns whether it did.
    pub fn keep_known(call: &mut Call, value: &T) -> bool {
        let Some(keep) = call.known_keeper(TypeId::of::<Keep<T>>()) else { return false };
        keep.downcast_ref::<Keep<T>>().map(|keep| keep(call, value)).is_some()
    }
}

/// What [`Probe`] answers for an argument that borrows.
#[allow(missing_docs)]
pub trait NotKnown {
    fn keep_known<T: ?Sized>(_: &mut Call, _: &T) -> bool {
        false
    }
}

impl<Signature> NotKnown for Probe<Signature> {}
