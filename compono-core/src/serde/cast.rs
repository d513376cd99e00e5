//! Passes values between the core, which knows `'static` types, and serde, which hands out types with no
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

use crate::compose::{Node, Slot, resolve};
use crate::support::type_id::id_without_lifetimes;

fn shows_lifetime(name: &str) -> bool {
    // A type that is only declared inside a closure has that as a segment of its path.
    let is_closure = name.split("}}").skip(1).any(|after| !after.starts_with("::"));
    is_closure || name.contains(['&', '\'']) || name.contains("dyn ")
}

/// Whether the type of this name certainly has no lifetime in it.
pub(super) fn is_lifetime_free(name: &str) -> bool {
    struct Borrowing<'a>(PhantomData<&'a ()>);
    struct Defaulted<T = &'static u8>(PhantomData<T>);
    static TYPE_NAME_SHOWS_LIFETIMES: LazyLock<bool> = LazyLock::new(|| {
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
    *TYPE_NAME_SHOWS_LIFETIMES && !shows_lifetime(name)
}

/// The id of exactly `T`. Panics if `T` may hold a lifetime.
fn exact_id<T>() -> TypeId {
    assert!(is_lifetime_free(type_name::<T>()), "a type that may hold a lifetime is refused before it is cast");
    id_without_lifetimes::<T>()
}

/// Takes a `T` out of its box. Panics if it is another type, or may hold a lifetime.
pub(super) fn unbox<T>(boxed: Box<dyn Any>) -> T {
    let mut value = MaybeUninit::<T>::uninit();
    // SAFETY: the id is that of `T` itself, and `put_boxed` returns only once the value is written.
    unsafe {
        Slot::new(&exact_id::<T>(), &raw mut value as *mut (), false).put_boxed(boxed);
        value.assume_init()
    }
}

/// Runs the hooks of `node` on a `T`. Panics if `T` may hold a lifetime.
pub(super) fn finish<T>(node: &Node<'_>, value: &mut T) {
    let id = exact_id::<T>();
    // SAFETY: the id is that of `T` itself, and the borrow is exclusive.
    resolve::finish(node, &mut unsafe { Slot::new(&id, value as *mut T as *mut (), true) });
}
