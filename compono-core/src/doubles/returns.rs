//! `returns`, which has no bounds as far as users can tell.
//!
//! A rule dereferences to the first of the levels below, and each level to the next. `returns` is found on the first
//! whose bounds hold for the method's return type, and stores the value in the best way that those allow.

use std::any::Any;
use std::ops::Deref;

use super::conversions::{IntoStaticMut, IntoStaticRef};
use super::methods::{Method, ReturnsValue};
use super::return_value::ReturnValue;
use super::rule::Rule;
use super::rule_draft::RuleDraft;
use super::state::Answer;

/// Names a type with its hidden lifetimes, as in `Cow<str>`, made static: elision does that in this signature.
pub trait Returns {
    /// The return type.
    type Value;
}

impl<R> Returns for fn(&'static ()) -> R {
    type Value = R;
}

impl<M: ReturnsValue, A, R: Clone + Send + Sync + 'static> Rule<M, A, R> {
    /// Returns this value. It exists for every return type, whatever the bounds above say.
    ///
    /// Every call gets a value that can be cloned, `Ok` of one, or `None`. Anything else is given once, and a further
    /// call fails. For a `&T` or `&mut T`, give a value that owns the `T`; it is leaked.
    ///
    /// ```
    /// #[compono::double]
    /// trait Store {
    ///     fn save(&self) -> std::io::Result<u64>;
    ///     fn name(&self) -> &str;
    /// }
    ///
    /// let store = StoreDouble::new();
    /// store.on().save().returns(Ok(7));
    /// store.on().name().returns(String::from("main"));
    /// assert_eq!((store.save().unwrap(), store.save().unwrap(), store.name()), (7, 7, "main"));
    /// ```
    pub fn returns(&self, value: R) {
        self.draft.set_value(shared(value));
    }

    /// Returns these values in turn, and then the last one as [`returns`](Self::returns) would.
    ///
    /// ```
    /// #[compono::double]
    /// trait Store { fn save(&self) -> bool; }
    ///
    /// let store = StoreDouble::new();
    /// store.on().save().returns_in_order([false, true]);
    /// assert_eq!([store.save(), store.save(), store.save()], [false, true, true]);
    /// ```
    pub fn returns_in_order(&self, values: impl IntoIterator<Item = R>) {
        self.draft.set_answer(Answer::Values(values.into_iter().map(shared).collect()));
    }
}

impl<M, A, T: ?Sized + Sync + 'static> Rule<M, A, Option<&'static T>> {
    /// Returns `Some` reference to this value, which is leaked. It also serves `Option<&mut T>` and `Result<&T, E>`.
    ///
    /// ```
    /// #[compono::double]
    /// trait Store { fn name(&self, id: u64) -> Option<&str>; }
    ///
    /// let store = StoreDouble::new();
    /// store.on().name().lends(String::from("tea"));
    /// assert_eq!(store.name(7), Some("tea"));
    /// ```
    pub fn lends(&self, value: impl IntoStaticRef<T>) {
        self.draft.set_value(shared(Some(value.into_static_ref())));
    }
}

#[doc(hidden)]
impl<M, A, T: ?Sized + Send + 'static> Rule<M, A, Option<&'static mut T>> {
    pub fn lends(&self, value: impl IntoStaticMut<T>) {
        self.draft.set_value(once(Some(value.into_static_mut())));
    }
}

#[doc(hidden)]
impl<M, A, T: ?Sized + Sync + 'static, E: 'static> Rule<M, A, Result<&'static T, E>> {
    pub fn lends(&self, value: impl IntoStaticRef<T>) {
        self.draft.set_value(shared_ok::<_, E>(value.into_static_ref()));
    }
}

/// One level of a rule for a method that returns `R`. As a trait object, it adds `R` to a draft without a cast.
pub trait Level<R, const LEVEL: u8> {
    /// The rule.
    fn draft(&self) -> &RuleDraft;
}

impl<R, const LEVEL: u8> Level<R, LEVEL> for RuleDraft {
    fn draft(&self) -> &RuleDraft {
        self
    }
}

#[doc(hidden)]
impl<M, A, R: 'static> Deref for Rule<M, A, R> {
    type Target = dyn Level<R, 1>;

    fn deref(&self) -> &Self::Target {
        &self.draft
    }
}

macro_rules! levels {
    ($($level:literal => $next:literal),*) => {$(
        impl<R: 'static> Deref for dyn Level<R, $level> {
            type Target = dyn Level<R, $next>;

            fn deref(&self) -> &Self::Target {
                self.draft()
            }
        }
    )*};
}

levels!(1 => 2, 2 => 3, 3 => 4, 4 => 5, 5 => 6, 6 => 7, 7 => 8);

macro_rules! returns {
    ($([$($generics:tt)*] $owner:ty: $given:ty => |$value:ident| $stored:expr;)*) => {$(
        #[doc(hidden)]
        impl<$($generics)*> $owner {
            pub fn returns(&self, $value: $given) {
                self.draft().set_value($stored);
            }

            pub fn returns_in_order(&self, values: impl IntoIterator<Item = $given>) {
                self.draft().set_answer(Answer::Values(values.into_iter().map(|$value| $stored).collect()));
            }
        }
    )*};
}

type Lending<D, G, const METHOD: usize, const IS_ASYNC: bool, A, R> = Rule<Method<D, G, METHOD, IS_ASYNC, true>, A, R>;

impl<M, A, R> Rule<M, A, R> {
    fn draft(&self) -> &RuleDraft {
        &self.draft
    }
}

returns! {
    [D, G, const METHOD: usize, const IS_ASYNC: bool, A, T: ?Sized + Sync + 'static]
        Lending<D, G, METHOD, IS_ASYNC, A, &'static T>: impl IntoStaticRef<T> => |value| shared(value.into_static_ref());
    [D, G, const METHOD: usize, const IS_ASYNC: bool, A, T: Clone + Send + 'static]
        Lending<D, G, METHOD, IS_ASYNC, A, &'static mut T>: T => |value| ReturnValue::sendable(Box::new(Box::leak(Box::new(value))), leak_clone::<T>);
    [R: Clone + Send + 'static] dyn Level<R, 1>: R => |value| ReturnValue::sendable(Box::new(value), clone::<R>);
    [T: Clone + Send + Sync + 'static, E: Send + 'static] dyn Level<Result<T, E>, 2>: Result<T, E> => |value| match value {
        Ok(value) => shared_ok::<T, E>(value),
        error => once(error),
    };
    [T: Send + 'static] dyn Level<Option<T>, 2>: Option<T> => |value| if value.is_some() { once(value) } else { none::<T>() };
    [T: Send + 'static] dyn Level<&'static mut T, 2>: impl IntoStaticMut<T> => |value| once(value.into_static_mut());
    [T: Send + 'static] dyn Level<&'static mut [T], 2>: impl IntoStaticMut<[T]> => |value| once(value.into_static_mut());
    [T: 'static] dyn Level<&'static T, 2>: impl IntoStaticRef<T> => |value| ReturnValue::local(Box::new(value.into_static_ref()), clone::<&'static T>);
    [T: Clone + Send + 'static, E: Send + 'static] dyn Level<Result<T, E>, 3>: Result<T, E> => |value| ReturnValue::sendable(Box::new(value), clone_if_ok::<T, E>);
    [T: 'static] dyn Level<&'static mut T, 3>: impl IntoStaticMut<T> => |value| ReturnValue::local(Box::new(value.into_static_mut()), never_clone);
    [R: Send + 'static] dyn Level<R, 4>: R => |value| once(value);
    [T: Clone + Send + Sync + 'static, E: 'static] dyn Level<Result<T, E>, 5>: Result<T, E> => |value| match value {
        Ok(value) => shared_ok::<T, E>(value),
        error => ReturnValue::local(Box::new(error), never_clone),
    };
    [R: Clone + 'static] dyn Level<R, 6>: R => |value| ReturnValue::local(Box::new(value), clone::<R>);
    [T: Clone + 'static, E: 'static] dyn Level<Result<T, E>, 7>: Result<T, E> => |value| ReturnValue::local(Box::new(value), clone_if_ok::<T, E>);
    [T: 'static] dyn Level<Option<T>, 7>: Option<T> => |value| if value.is_some() { ReturnValue::local(Box::new(value), never_clone) } else { none::<T>() };
    [R: 'static] dyn Level<R, 8>: R => |value| ReturnValue::local(Box::new(value), never_clone);
}

fn shared<R: Clone + Send + Sync + 'static>(value: R) -> ReturnValue {
    ReturnValue::shared(Box::new(value), clone::<R>)
}

/// Stores only what is inside the `Ok`, so that the error's type does not matter.
fn shared_ok<T: Clone + Send + Sync + 'static, E: 'static>(value: T) -> ReturnValue {
    ReturnValue::shared(Box::new(value), |value| Some(Box::new(Ok::<T, E>(value.downcast_ref::<T>()?.clone()))))
}

fn none<T: 'static>() -> ReturnValue {
    ReturnValue::shared(Box::new(()), |_| Some(Box::new(None::<T>)))
}

fn once<R: Send + 'static>(value: R) -> ReturnValue {
    ReturnValue::sendable(Box::new(value), never_clone)
}

fn clone<R: Clone + 'static>(value: &dyn Any) -> Option<Box<dyn Any>> {
    if let Some(value) = value.downcast_ref::<R>() { Some(Box::new(value.clone())) } else { None }
}

fn clone_if_ok<T: Clone + 'static, E: 'static>(value: &dyn Any) -> Option<Box<dyn Any>> {
    let Some(Ok(value)) = value.downcast_ref::<Result<T, E>>() else { return None };
    Some(Box::new(Ok::<T, E>(value.clone())))
}

/// For a method that cannot [lend](super::loans) its value, as it does not take `&mut self`.
fn leak_clone<T: Clone + 'static>(value: &dyn Any) -> Option<Box<dyn Any>> {
    Some(Box::new(Box::leak(Box::new(T::clone(value.downcast_ref::<&'static mut T>()?)))))
}

fn never_clone(_: &dyn Any) -> Option<Box<dyn Any>> {
    None
}
