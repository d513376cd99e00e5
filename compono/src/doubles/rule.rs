//! Setting a rule.
//!
//! `returns` has no bounds as far as users can tell. It is found on the first of the levels below whose
//! bounds hold for the method's return type, each of which dereferences to the next.

use std::cell::Cell;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicUsize;

use super::book::Action;
use super::handle::Handle;
use super::held::HeldValue;
use super::small::{Portable, Small};
use crate::engine::panics;

/// A rule for a method that returns `R`, waiting for its answer.
#[repr(transparent)]
#[must_use = "a rule does nothing until it has `returns` or `answers`"]
pub struct Rule<'a, R, const LEVEL: u8 = 0>(pub Draft<'a>, PhantomData<fn(R)>);

/// Names a type with its hidden lifetimes, as in `Cow<str>`, made static: elision does that in this signature.
pub trait Returns {
    /// The return type.
    type Value;
}

impl<R> Returns for fn(&'static ()) -> R {
    type Value = R;
}

/// The part of a [`Rule`] that is not generic.
pub struct Draft<'a> {
    handle: &'a Handle,
    method: usize,
    condition: Cell<Option<Portable>>,
}

impl Handle {
    /// Starts a rule.
    pub fn rule<R>(&self, method: usize) -> Rule<'_, R> {
        Rule(Draft { handle: self, method, condition: const { Cell::new(None) } }, PhantomData)
    }
}

#[allow(missing_docs)]
impl Draft<'_> {
    pub fn when<F: ?Sized + Send + Sync + 'static>(&self, condition: Box<F>) {
        self.set_condition(Portable::new(condition));
    }

    fn set_condition(&self, condition: Portable) {
        panics::watch();
        assert!(
            self.condition.replace(Some(condition)).is_none(),
            "a rule takes one `when`; join the conditions with `&&`"
        );
    }

    pub fn answers<F: ?Sized + Send + Sync + 'static>(&self, closure: Box<F>) {
        panics::watch();
        self.add(Action::Closure(Portable::new(closure)));
    }

    #[inline(always)]
    fn add(&self, action: Action) {
        self.handle.0.book.add_rule(self.method, self.condition.replace(None), action);
    }
}

fn cloned<R: Clone + 'static>(value: &Small) -> Option<Small> {
    Some(Small::new(value.get::<R>().clone()))
}

fn cloned_ok<T: Clone + 'static, E: 'static>(value: &Small) -> Option<Small> {
    let Ok(value) = value.get::<Result<T, E>>() else { return None };
    Some(Small::new(Ok::<T, E>(value.clone())))
}

fn cloned_none<T: 'static>(value: &Small) -> Option<Small> {
    let None = value.get::<Option<T>>() else { return None };
    Some(Small::new(None::<T>))
}

fn leaked_clone<T: Clone + 'static>(value: &Small) -> Option<Small> {
    Some(Small::new(Box::leak(Box::new(T::clone(value.get::<&'static mut T>())))))
}

fn uncopied(_: &Small) -> Option<Small> {
    None
}

macro_rules! returns {
    ($($level:literal [$($generics:tt)*] $returned:ty, $given:ty => |$value:ident| $held:expr, $copy:expr;)*) => {$(
        impl<$($generics)*> Rule<'_, $returned, $level> {
            /// Returns this value: every time if it can be cloned, or is `Ok` of what can be; else once.
            pub fn returns(&self, $value: $given) {
                self.0.add(Action::Value($held, $copy));
            }

            /// Returns these values in turn, and then the last one as `returns` would.
            pub fn returns_in_order(&self, values: impl IntoIterator<Item = $given>) {
                let values = values.into_iter().map(|$value| $held).collect();
                self.0.add(Action::Values(values, AtomicUsize::new(0), $copy));
            }
        }
    )*};
}

returns! {
    0 [T: ?Sized + Sync + 'static] &'static T, impl Lend<T> => |value| HeldValue::sendable(value.lend()), cloned::<&'static T>;
    0 [T: Clone + Send + 'static] &'static mut T, T => |value| HeldValue::sendable(Box::leak(Box::new(value))), leaked_clone::<T>;
    1 [R: Clone + Send + 'static] R, R => |value| HeldValue::sendable(value), cloned::<R>;
    2 [T: Clone + Send + 'static, E: Send + 'static] Result<T, E>, Result<T, E> => |value| HeldValue::sendable(value), cloned_ok::<T, E>;
    2 [T: Send + 'static] Option<T>, Option<T> => |value| HeldValue::sendable(value), cloned_none::<T>;
    3 [R: Send + 'static] R, R => |value| HeldValue::sendable(value), uncopied;
    4 [T: Clone + Send + 'static, E: 'static] Result<T, E>, Result<T, E> => |value| match value {
        Ok(value) => HeldValue::ok::<T, E>(value),
        error => HeldValue::local(error),
    }, cloned_ok::<T, E>;
    5 [R: Clone + 'static] R, R => |value| HeldValue::local(value), cloned::<R>;
    6 [T: Clone + 'static, E: 'static] Result<T, E>, Result<T, E> => |value| HeldValue::local(value), cloned_ok::<T, E>;
    6 [T: 'static] Option<T>, Option<T> => |value| HeldValue::local(value), cloned_none::<T>;
    7 [R: 'static] R, R => |value| HeldValue::local(value), uncopied;
}

impl<T: ?Sized + Sync + 'static> Rule<'_, Option<&'static T>> {
    /// Returns `Some` reference to this value, which is kept for good.
    pub fn lends(&self, value: impl Lend<T>) {
        self.0.add(Action::Value(HeldValue::sendable(Some(value.lend())), cloned::<Option<&'static T>>));
    }
}

impl<T: ?Sized + Sync + 'static, E: 'static> Rule<'_, Result<&'static T, E>> {
    /// Returns `Ok` of a reference to this value, which is kept for good.
    pub fn lends(&self, value: impl Lend<T>) {
        self.0.add(Action::Value(HeldValue::ok::<_, E>(value.lend()), cloned_ok::<&'static T, E>));
    }
}

/// What a method that returns `&T` may be told to return: a static reference, or an owner to keep for good.
#[diagnostic::on_unimplemented(message = "a `{Self}` cannot be returned as a `&{T}`")]
pub trait Lend<T: ?Sized> {
    /// The reference.
    fn lend(self) -> &'static T;
}

impl<T: ?Sized> Lend<T> for &'static T {
    fn lend(self) -> &'static T {
        self
    }
}

macro_rules! owners {
    ($([$($generics:tt)*] $owner:ty => $borrowed:ty;)*) => {$(
        impl<$($generics)*> Lend<$borrowed> for $owner {
            #[inline]
            fn lend(self) -> &'static $borrowed {
                Box::<$borrowed>::leak(self.into())
            }
        }
    )*};
}

owners! {
    [T] T => T;
    [T] Vec<T> => [T];
    [T, const N: usize] [T; N] => [T];
    [] String => str;
    [] PathBuf => Path;
}

impl<T, const N: usize> Lend<[T]> for &'static [T; N] {
    fn lend(self) -> &'static [T] {
        self
    }
}
