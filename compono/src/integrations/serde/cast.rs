//! Passes values between the engine, which knows `'static` types, and serde, which hands out types with no
//! such bound. This is the integration's only `unsafe`.
//!
//! # Safety argument
//! Both directions compare `TypeId`s, with the lifetimes of serde's type erased. Equal ids thus prove equal
//! types up to lifetimes. That is not enough: a registered `Rc<Cell<&'static str>>` handed out as
//! `Rc<Cell<&'a str>>` lets a visitor leave a dangling reference in it. So a type passes only if it has no
//! lifetime at all, and is then the very type that the id names.
//!
//! A lifetime can enter a type through a reference, a lifetime argument, a trait object's bound, or what a
//! closure or future captures. `type_name` writes these with `&`, `'`, `dyn ` and `{{closure}}`. As its format is not
//! guaranteed, each mark is first checked on a sample, and if one is absent every type is refused.
#![allow(unsafe_code)]

use std::any::{Any, TypeId, type_name, type_name_of_val};
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::sync::LazyLock;

use crate::engine::erased::{AnyMut, id_without_lifetimes, move_out};

fn shows_lifetime(name: &str) -> bool {
    // A type that is only declared inside a closure has that as a segment of its path.
    let is_closure = name.split("}}").skip(1).any(|after| !after.starts_with("::"));
    is_closure || name.contains(['&', '\'']) || name.contains("dyn ")
}

/// Whether the type of this name certainly has no lifetime in it.
pub(super) fn is_lifetime_free(name: &str) -> bool {
    struct Borrowing<'a>(PhantomData<&'a ()>);
    struct Defaulted<T = &'static u8>(PhantomData<T>);
    static NAMES_TELL: LazyLock<bool> = LazyLock::new(|| {
        let samples = [
            type_name::<Option<&'static u8>>(),
            type_name::<Option<Borrowing<'static>>>(),
            type_name::<Defaulted>(),
            type_name::<Box<dyn Any>>(),
            type_name_of_val(&|| ()),
            type_name_of_val(&async {}),
        ];
        samples.into_iter().all(shows_lifetime)
    });
    *NAMES_TELL && !shows_lifetime(name)
}

fn checked(id: TypeId, name: &str) -> TypeId {
    assert!(is_lifetime_free(name), "`{name}` may hold a lifetime");
    id
}

/// Takes a `T` out of its box. Panics if it is another type, or may hold a lifetime.
pub(super) fn unbox<T>(value: Box<dyn Any>) -> T {
    let id = checked(id_without_lifetimes::<T>(), type_name::<T>());
    let mut slot = MaybeUninit::<T>::uninit();
    // SAFETY: `T` has no lifetimes, so `id` names `T` itself. `move_out` checks the box against it, and
    // returns only once the slot is filled.
    unsafe {
        move_out(value, &id, &raw mut slot as *mut ());
        slot.assume_init()
    }
}

/// Lends a `T` to a hook. Panics if `id` is another type's, or `T` may hold a lifetime.
pub(super) fn lend<'a, T>(value: &'a mut T, id: &'a TypeId) -> AnyMut<'a> {
    assert!(checked(id_without_lifetimes::<T>(), type_name::<T>()) == *id);
    // SAFETY: `T` has no lifetimes, so `id` names `T` itself. The borrow is exclusive for `'a`.
    unsafe { AnyMut::new(id, value as *mut T as *mut ()) }
}

/// Lends a boxed value to a hook. Panics if `id` is another type's.
pub(super) fn lend_any<'a>(value: &'a mut dyn Any, id: &'a TypeId) -> AnyMut<'a> {
    assert!((*value).type_id() == *id);
    // SAFETY: the type was just checked. The borrow is exclusive for `'a`.
    unsafe { AnyMut::new(id, value as *mut dyn Any as *mut ()) }
}
