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

use super::{generate_container, generate_leaves};
use crate::engine::compose::{Compose, Container};
use crate::engine::describe::{Shape, Type};
use crate::engine::erased::Described;
use crate::engine::probe::Probe;
use crate::{Composer, Generate};

/// Implements `Container` for each, given how to wrap the value.
macro_rules! containers {
    ($([$($generics:tt)*] $wrapper:ty => $wrap:expr;)*) => {$(
        impl<$($generics)*> Container for $wrapper where T: 'static {
            const SHAPE: &'static Shape = Shape::WRAPPER;
            const PARTS: &'static [&'static Type] = &[Probe::<T>::LOOKUP];

            #[inline]
            fn assemble(c: &Composer, parts: &'static [&'static Type]) -> Self {
                $wrap(c.inner::<T>(parts[0]))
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

/// Implements both for each type that is empty where recursion is cut.
macro_rules! optionals {
    ($($optional:ty),*) => {$(
        impl<T: 'static> Container for $optional {
            const SHAPE: &'static Shape = Shape::OPTIONAL;
            const PARTS: &'static [&'static Type] = &[Probe::<T>::LOOKUP];

            #[inline]
            fn assemble(c: &Composer, parts: &'static [&'static Type]) -> Self {
                if c.cuts(parts) { Self::default() } else { Self::from(c.inner::<T>(parts[0])) }
            }
        }
        generate_container!([T] $optional, [T]);
    )*};
}
optionals!(Option<T>, OnceCell<T>, OnceLock<T>);

wrappers! {
    [T, E: 'static] Result<T, E> => Ok;
}

impl<B: ?Sized + ToOwned<Owned: Compose> + 'static> Generate for Cow<'static, B> {
    const __SHAPE: &'static Shape = Shape::WRAPPER;
    const __PARTS: &'static [&'static Type] = &[<B::Owned as Described>::TYPE];

    fn generate(c: &Composer) -> Self {
        Cow::Owned(c.inner(Self::__PARTS[0]))
    }
}

impl<B: ?Sized + ToOwned + 'static> Container for Cow<'static, B> {
    const SHAPE: &'static Shape = Shape::WRAPPER;
    const PARTS: &'static [&'static Type] = &[Probe::<B::Owned>::LOOKUP];

    fn assemble(c: &Composer, parts: &'static [&'static Type]) -> Self {
        Cow::Owned(c.inner(parts[0]))
    }
}

impl<T: ?Sized + 'static> Generate for PhantomData<T> {
    fn generate(_: &Composer) -> Self {
        PhantomData
    }
}

generate_leaves! {
    PhantomPinned => |_| PhantomPinned;
    RangeFull => |_| ..;
}
