//! Types that hold one value, which keeps their name.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell, UnsafeCell};
use std::cmp::Reverse;
use std::marker::{PhantomData, PhantomPinned};
use std::num::{Saturating, Wrapping};
use std::ops::{Bound, RangeFrom, RangeFull, RangeTo, RangeToInclusive};
use std::pin::Pin;
use std::rc::Rc;
use std::sync::{Arc, Mutex, OnceLock, RwLock};

use super::{generate_container, generate_leaves, generate_wrappers};
use crate::compose::{Node, recursion};
use crate::describe::{Container, Probe, Shape, Type};
use crate::{Compose, Generate};

/// Implements `Container` for each, given how to wrap the value.
macro_rules! containers {
    ($([$($generics:tt)*] $wrapper:ty => $wrap:expr;)*) => {$(
        impl<$($generics)*> Container for $wrapper where T: 'static {
            const SHAPE: &'static Shape = Shape::WRAPPER;
            const PARTS: &'static [&'static Type] = &[Probe::<T>::LOOKUP];

            #[inline]
            fn assemble(node: &Node<'_>, parts: &'static [&'static Type]) -> Self {
                $wrap(node.inner(parts[0]).value::<T>())
            }
        }
    )*};
}

/// Implements `Generate` as well.
macro_rules! wrappers {
    ($([$($generics:tt)*] $wrapper:ty => $wrap:expr;)*) => {$(
        containers!([$($generics)*] $wrapper => $wrap;);
        generate_container!([$($generics)*] $wrapper, [T]);
    )*};
}

wrappers! {
    [T] Cell<T> => Self::new;
    [T] UnsafeCell<T> => Self::new;
    [T] Reverse<T> => Self;
    [T] Wrapping<T> => Self;
    [T] Saturating<T> => Self;
    [T] Pin<Box<T>> => Box::pin;
    [T] Bound<T> => Self::Included;
    [T] RangeFrom<T> => |start| start..;
    [T] RangeTo<T> => |end| ..end;
    [T] RangeToInclusive<T> => |end| ..=end;
}

// These may also hold a trait object, so their `Compose` comes from elsewhere.
containers! {
    [T] Box<T> => Self::new;
    [T] Rc<T> => Self::new;
    [T] Arc<T> => Self::new;
    [T] &'static T => |value| &*Box::leak(Box::new(value));
    [T] &'static mut T => |value| Box::leak(Box::new(value));
    [T] RefCell<T> => Self::new;
    [T] Mutex<T> => Self::new;
    [T] RwLock<T> => Self::new;
}

#[cfg(feature = "tokio")]
containers! {
    [T] tokio::sync::Mutex<T> => Self::new;
    [T] tokio::sync::RwLock<T> => Self::new;
}

/// Implements `Container` and `Generate` for each type that stays empty where recursion must end.
macro_rules! optionals {
    ($($optional:ty),*) => {$(
        impl<T: 'static> Container for $optional {
            const SHAPE: &'static Shape = Shape::OPTIONAL;
            const PARTS: &'static [&'static Type] = &[Probe::<T>::LOOKUP];

            #[inline]
            fn assemble(node: &Node<'_>, parts: &'static [&'static Type]) -> Self {
                if recursion::must_stay_empty(node, parts) { Self::default() } else { Self::from(node.inner(parts[0]).value::<T>()) }
            }
        }
        generate_container!([T] $optional, [T]);
    )*};
}
optionals!(Option<T>, OnceCell<T>, OnceLock<T>);

wrappers! {
    [T, E: 'static] Result<T, E> => Ok;
}

generate_wrappers! {
    [B: ?Sized + ToOwned<Owned: Compose> + 'static] Cow<'static, B>, B::Owned => |inner| Cow::Owned(inner.value());
}

impl<B: ?Sized + ToOwned + 'static> Container for Cow<'static, B> {
    const SHAPE: &'static Shape = Shape::WRAPPER;
    const PARTS: &'static [&'static Type] = &[Probe::<B::Owned>::LOOKUP];

    fn assemble(node: &Node<'_>, parts: &'static [&'static Type]) -> Self {
        Cow::Owned(node.inner(parts[0]).value())
    }
}

impl<T: ?Sized + 'static> Generate for PhantomData<T> {
    crate::__make_with!(|_| PhantomData);
}

generate_leaves! {
    PhantomPinned => |_| PhantomPinned;
    RangeFull => |_| ..;
}
