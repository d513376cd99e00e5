//! Identifies types that are not `'static`, which `TypeId::of` refuses.
#![allow(unsafe_code)]

use std::any::TypeId;
use std::marker::PhantomData;

/// The `TypeId` that `T` would have if all its lifetimes were `'static`.
pub(crate) fn id_without_lifetimes<T: ?Sized>() -> TypeId {
    trait Identify {
        fn id(&self) -> TypeId
        where
            Self: 'static;
    }
    impl<T: ?Sized> Identify for PhantomData<T> {
        fn id(&self) -> TypeId
        where
            Self: 'static,
        {
            TypeId::of::<T>()
        }
    }
    // SAFETY: only a lifetime changes, on a marker that holds no data. No `T` is ever touched.
    unsafe { std::mem::transmute::<&dyn Identify, &(dyn Identify + 'static)>(&PhantomData::<T>) }.id()
}
