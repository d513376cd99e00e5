//! Setting a rule.
//!
//! `returns` has no bounds as far as users can tell. It is found on the first of the levels below whose
//! bounds hold for the method's return type, each of which dereferences to the next.

use std::any::Any;
use std::cell::Cell;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use super::handle::Handle;
use super::return_value::{CloneValue, ReturnValue};
use super::state::{Answer, CallRule, StoredClosure};
use crate::context::panics;

/// One level of a rule for a method that returns `R`.
pub struct Level<R, const LEVEL: u8, Next>(Next, PhantomData<fn(R)>);

impl<R, const LEVEL: u8, Next> Deref for Level<R, LEVEL, Next> {
    type Target = Next;

    fn deref(&self) -> &Next {
        &self.0
    }
}

macro_rules! levels {
    (type $r:ty, $last:ty;) => { $last };
    (type $r:ty, $last:ty; $level:literal $($rest:literal)*) => { Level<$r, $level, levels!(type $r, $last; $($rest)*)> };
    (draft $level:expr;) => { $level.0 };
    (draft $level:expr; $next:literal $($rest:literal)*) => { levels!(draft $level.0; $($rest)*) };
    (value $last:expr;) => { $last };
    (value $last:expr; $level:literal $($rest:literal)*) => { Level(levels!(value $last; $($rest)*), PhantomData) };
}

/// A rule for a method that returns `R`, waiting for its answer.
pub type RuleBuilder<'a, R> = levels!(type R, RuleDraft<'a>; 0 1 2 3 4 5 6 7);

/// Names a type with its hidden lifetimes, as in `Cow<str>`, made static: elision does that in this signature.
pub trait Returns {
    /// The return type.
    type Value;
}

impl<R> Returns for fn(&'static ()) -> R {
    type Value = R;
}

/// The part of a [`RuleBuilder`] that is not generic.
pub struct RuleDraft<'a> {
    handle: &'a Handle,
    method: usize,
    /// Leaked if the rule is never finished. Otherwise every level would need drop code for every return type.
    condition: Cell<Option<ManuallyDrop<StoredClosure>>>,
}

impl Handle {
    /// Starts a rule.
    pub fn rule<R>(&self, method: usize) -> RuleBuilder<'_, R> {
        levels!(value RuleDraft { handle: self, method, condition: Cell::new(None) }; 0 1 2 3 4 5 6 7)
    }
}

#[allow(missing_docs)]
impl<R> RuleBuilder<'_, R> {
    pub fn __when<F: ?Sized + Send + Sync + 'static>(&self, condition: Box<F>) {
        levels!(draft self; 1 2 3 4 5 6 7).set_condition(StoredClosure(Box::new(condition)));
    }

    pub fn __answers<F: ?Sized + Send + Sync + 'static>(&self, closure: Box<F>) {
        panics::install_hook();
        levels!(draft self; 1 2 3 4 5 6 7).add(Answer::Closure(StoredClosure(Box::new(closure))));
    }
}

impl RuleDraft<'_> {
    fn set_condition(&self, condition: StoredClosure) {
        panics::install_hook();
        let earlier = self.condition.replace(Some(ManuallyDrop::new(condition)));
        assert!(earlier.is_none(), "a rule takes one `when`; join the conditions with `&&`");
    }

    fn add_values(&self, values: Vec<ReturnValue>, clone: CloneValue) {
        self.add(Answer::Values { values, given: AtomicUsize::new(0), clone });
    }

    fn add_value(&self, value: ReturnValue, clone: CloneValue) {
        self.add_values(vec![value], clone);
    }

    fn add(&self, answer: Answer) {
        let rule = Arc::new(CallRule { condition: self.condition.take().map(ManuallyDrop::into_inner), answer });
        self.handle.0.state().method(self.method).rules.push(rule);
    }
}

fn clone<R: Clone + 'static>(value: &dyn Any) -> Option<Box<dyn Any>> {
    Some(Box::new(value.downcast_ref::<R>()?.clone()))
}

fn clone_if_ok<T: Clone + 'static, E: 'static>(value: &dyn Any) -> Option<Box<dyn Any>> {
    let Some(Ok(value)) = value.downcast_ref::<Result<T, E>>() else { return None };
    Some(Box::new(Ok::<T, E>(value.clone())))
}

fn clone_if_none<T: 'static>(value: &dyn Any) -> Option<Box<dyn Any>> {
    let Some(None) = value.downcast_ref::<Option<T>>() else { return None };
    Some(Box::new(None::<T>))
}

fn leak_clone<T: Clone + 'static>(value: &dyn Any) -> Option<Box<dyn Any>> {
    Some(Box::new(Box::leak(Box::new(T::clone(value.downcast_ref::<&'static mut T>()?)))))
}

fn never_clone(_: &dyn Any) -> Option<Box<dyn Any>> {
    None
}

macro_rules! returns {
    ($($level:literal $($lower:literal)* [$($generics:tt)*] $returned:ty, $given:ty => |$value:ident| $stored:expr, $clone:expr;)*) => {$(
        impl<'a, $($generics)*> Level<$returned, $level, levels!(type $returned, RuleDraft<'a>; $($lower)*)> {
            /// Returns this value: every time if it can be cloned, or is `Ok` of what can be; else once.
            pub fn returns(&self, $value: $given) {
                levels!(draft self; $($lower)*).add_value($stored, $clone);
            }

            /// Returns these values in turn, and then the last one as `returns` would.
            pub fn returns_in_order(&self, values: impl IntoIterator<Item = $given>) {
                levels!(draft self; $($lower)*).add_values(values.into_iter().map(|$value| $stored).collect(), $clone);
            }
        }
    )*};
}

returns! {
    0 1 2 3 4 5 6 7 [T: ?Sized + Sync + 'static] &'static T, impl IntoStaticRef<T> => |value| ReturnValue::sendable(Box::new(value.into_static_ref())), clone::<&'static T>;
    0 1 2 3 4 5 6 7 [T: Clone + Send + 'static] &'static mut T, T => |value| ReturnValue::sendable(Box::new(Box::leak(Box::new(value)))), leak_clone::<T>;
    1 2 3 4 5 6 7 [R: Clone + Send + 'static] R, R => |value| ReturnValue::sendable(Box::new(value)), clone::<R>;
    2 3 4 5 6 7 [T: Clone + Send + 'static, E: Send + 'static] Result<T, E>, Result<T, E> => |value| ReturnValue::sendable(Box::new(value)), clone_if_ok::<T, E>;
    2 3 4 5 6 7 [T: Send + 'static] Option<T>, Option<T> => |value| ReturnValue::sendable(Box::new(value)), clone_if_none::<T>;
    3 4 5 6 7 [R: Send + 'static] R, R => |value| ReturnValue::sendable(Box::new(value)), never_clone;
    4 5 6 7 [T: Clone + Send + 'static, E: 'static] Result<T, E>, Result<T, E> => |value| match value {
        Ok(value) => ReturnValue::ok::<T, E>(value),
        error => ReturnValue::local(Box::new(error)),
    }, clone_if_ok::<T, E>;
    5 6 7 [R: Clone + 'static] R, R => |value| ReturnValue::local(Box::new(value)), clone::<R>;
    6 7 [T: Clone + 'static, E: 'static] Result<T, E>, Result<T, E> => |value| ReturnValue::local(Box::new(value)), clone_if_ok::<T, E>;
    6 7 [T: 'static] Option<T>, Option<T> => |value| ReturnValue::local(Box::new(value)), clone_if_none::<T>;
    7 [R: 'static] R, R => |value| ReturnValue::local(Box::new(value)), never_clone;
}

impl<T: ?Sized + Sync + 'static> RuleBuilder<'_, Option<&'static T>> {
    /// Returns `Some` reference to this value, which is leaked.
    pub fn lends(&self, value: impl IntoStaticRef<T>) {
        self.add_value(ReturnValue::sendable(Box::new(Some(value.into_static_ref()))), clone::<Option<&'static T>>);
    }
}

impl<T: ?Sized + Sync + 'static, E: 'static> RuleBuilder<'_, Result<&'static T, E>> {
    /// Returns `Ok` of a reference to this value, which is leaked.
    pub fn lends(&self, value: impl IntoStaticRef<T>) {
        self.add_value(ReturnValue::ok::<_, E>(value.into_static_ref()), clone_if_ok::<&'static T, E>);
    }
}

/// What a method that returns `&T` may be told to return: a static reference, or an owner to leak.
#[diagnostic::on_unimplemented(message = "a `{Self}` cannot be returned as a `&{T}`")]
pub trait IntoStaticRef<T: ?Sized> {
    /// The reference.
    fn into_static_ref(self) -> &'static T;
}

impl<T: ?Sized> IntoStaticRef<T> for &'static T {
    fn into_static_ref(self) -> &'static T {
        self
    }
}

macro_rules! owners {
    ($([$($generics:tt)*] $owner:ty => $borrowed:ty;)*) => {$(
        impl<$($generics)*> IntoStaticRef<$borrowed> for $owner {
            #[inline]
            fn into_static_ref(self) -> &'static $borrowed {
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

impl<T, const N: usize> IntoStaticRef<[T]> for &'static [T; N] {
    fn into_static_ref(self) -> &'static [T] {
        self
    }
}
