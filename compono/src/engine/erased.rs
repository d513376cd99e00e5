//! Type erasure: the casts that let one non-generic engine serve every type.
#![allow(unsafe_code)]

use std::alloc::{Layout, dealloc};
use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::fmt;
use std::marker::PhantomData;
use std::mem::{ManuallyDrop, transmute};
use std::rc::Rc;
use std::sync::{Arc, Mutex, RwLock};

use super::compose::{Generate, container, shape_of};
use super::describe::Type;
use crate::Composer;

/// A `fn(&Composer) -> T` that has forgotten `T`. Its [`Type`] remembers.
#[derive(Clone, Copy)]
pub(crate) struct Maker {
    make: fn(),
    store: fn(fn(), &Composer, *mut ()),
}

impl Maker {
    pub(super) const fn new<T>(make: fn(&Composer) -> T) -> Maker {
        type Make<T> = fn(&Composer) -> ManuallyDrop<T>;
        fn store<T>(make: Make<T>, c: &Composer, out: &mut Slot<T>) {
            out.full = make(c);
        }
        // SAFETY: function pointers share one layout. `write` calls these with a `make` that returns `T`
        // and a pointer to a slot, which the language passes just as it does `ManuallyDrop<T>` and a reference.
        unsafe {
            Maker {
                make: transmute::<fn(&Composer) -> T, fn()>(make),
                store: transmute::<fn(Make<T>, &Composer, &mut Slot<T>), fn(fn(), &Composer, *mut ())>(store),
            }
        }
    }

    /// # Safety
    /// `T` must be the type that this makes.
    #[cfg(not(debug_assertions))]
    #[inline(always)]
    pub(super) unsafe fn make<T>(&self, c: &Composer) -> T {
        // SAFETY: passed on from the caller.
        unsafe { transmute::<fn(), fn(&Composer) -> T>(self.make)(c) }
    }

    /// # Safety
    /// `out` must point exclusively to a [`Slot`] for the type that this makes.
    #[inline(always)]
    pub(super) unsafe fn write(&self, c: &Composer, out: *mut ()) {
        (self.store)(self.make, c, out);
    }
}

/// A value of a type known only at run time, borrowed mutably. Unlike `&mut dyn Any` it needs no
/// vtable, which would cost build time for every composed type.
pub(crate) struct AnyMut<'a> {
    id: &'a TypeId,
    value: *mut (),
}

impl<'a> AnyMut<'a> {
    /// # Safety
    /// `value` must be a valid and exclusive pointer, for `'a`, to the type that `id` names.
    pub(crate) unsafe fn new(id: &'a TypeId, value: *mut ()) -> AnyMut<'a> {
        AnyMut { id, value }
    }

    pub(crate) fn get<T: 'static>(&mut self) -> &mut T {
        assert!(*self.id == TypeId::of::<T>());
        // SAFETY: the type was just checked, and `new`'s caller vouched for the pointer.
        unsafe { &mut *self.value.cast() }
    }
}

/// A value and its `Debug::fmt`, from [`formatted!`].
pub(crate) struct Formatted(pub(crate) *const (), pub(crate) fn(*const (), &mut fmt::Formatter<'_>) -> fmt::Result);

impl fmt::Debug for Formatted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.1(self.0, f)
    }
}

/// Lends a `&T` as `&dyn Debug`, given `T`'s `Debug::fmt`.
macro_rules! formatted {
    ($value:expr, $format:expr) => {
        &$crate::engine::erased::Formatted($value as *const T as *const (), {
            type Format<Value> = fn(Value, &mut std::fmt::Formatter<'_>) -> std::fmt::Result;
            let format: fn(&T, &mut std::fmt::Formatter<'_>) -> std::fmt::Result = $format;
            #[allow(unsafe_code)]
            // SAFETY: references and pointers are passed alike, and this one gets only the `T` beside it.
            unsafe {
                std::mem::transmute::<Format<&T>, Format<*const ()>>(format)
            }
        })
    };
}
pub(crate) use formatted;

/// `MaybeUninit` without methods, each of which would be compiled again for every composed type.
#[repr(C)]
pub(crate) union Slot<T> {
    pub(crate) empty: (),
    full: ManuallyDrop<T>,
}

/// Moves a boxed value to `out`.
///
/// # Safety
/// `out` must be valid for a write of the type that `id` names.
pub(crate) unsafe fn move_out(value: Box<dyn Any>, id: &TypeId, out: *mut ()) {
    assert_type(&*value, id);
    let layout = Layout::for_value(&*value);
    let source = Box::into_raw(value).cast::<u8>();
    // SAFETY: both sides have the type just checked. The box is freed without dropping its value,
    // which now lives at `out`; a box of no size owns no allocation.
    unsafe {
        out.cast::<u8>().copy_from_nonoverlapping(source, layout.size());
        if layout.size() != 0 {
            dealloc(source, layout);
        }
    }
}

/// The `TypeId` that `T` would have with each of its lifetimes made `'static`.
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
    // SAFETY: only a lifetime changes, on a marker that holds no data; no `T` is ever touched.
    unsafe { transmute::<&dyn Identify, &(dyn Identify + 'static)>(&PhantomData::<T>) }.id()
}

/// A type that can be composed, or that a composed type unsizes to: a doubled `dyn Trait`.
///
/// # Safety
/// `unsize` must return its argument, changed only by an unsizing coercion.
#[diagnostic::on_unimplemented(
    message = "nothing provides `{Self}`: it does not implement `Compose`",
    label = "cannot be composed",
    note = "add `#[derive(Compose)]` to the type, or `#[double]` to the trait",
    note = "one behind `cfg(test)` is invisible from `tests/` and from other crates",
    note = "for another crate's type, turn on compono's feature of that crate's name, or its feature `serde`",
    note = "or register it in a profile, and use `#[compose(profile = ..)]` or `create!(c, Type)`"
)]
pub unsafe trait Described: 'static {
    /// The sized type to compose: `Self`, or the double.
    type Whole: 'static;
    /// Describes `Whole`.
    const TYPE: &'static Type;

    /// Coerces a pointer.
    fn unsize(whole: *mut Self::Whole) -> *mut Self;
}

#[diagnostic::do_not_recommend]
// SAFETY: `unsize` is the identity.
unsafe impl<T: Generate> Described for T {
    type Whole = T;
    const TYPE: &'static Type = &Type::made(T::generate, shape_of::<T>, T::__PARTS);

    fn unsize(whole: *mut T) -> *mut T {
        whole
    }
}

/// Locks and cells are `Described` rather than `Generate`, so that they may hold a `dyn Trait`.
macro_rules! described_locks {
    ($($lock:ty, $whole:ty;)*) => {$(
        // SAFETY: a lock ends in its value, so unsizing it keeps the address and takes the value's
        // metadata. That is what these casts do; nothing is read through the pointer in between.
        #[diagnostic::do_not_recommend]
        unsafe impl<T: ?Sized + Described> Described for $lock {
            type Whole = $whole;
            const TYPE: &'static Type = &container::<$whole>(&[T::TYPE]);

            fn unsize(whole: *mut $whole) -> *mut Self {
                T::unsize(whole as *mut T::Whole) as *mut Self
            }
        }
    )*};
}

described_locks! {
    RefCell<T>, RefCell<T::Whole>;
    Mutex<T>, Mutex<T::Whole>;
    RwLock<T>, RwLock<T::Whole>;
}

#[cfg(feature = "tokio")]
described_locks! {
    tokio::sync::Mutex<T>, tokio::sync::Mutex<T::Whole>;
    tokio::sync::RwLock<T>, tokio::sync::RwLock<T::Whole>;
}

/// A value of more bytes than this is moved as seldom as can be.
pub(crate) const LARGE: usize = 2048;

macro_rules! unsizing_pointers {
    ($($function:ident: $pointer:ident,)*) => {$(
        pub(crate) fn $function<T: ?Sized + Described>(c: &Composer) -> $pointer<T> {
            let whole: $pointer<T::Whole> = if const { size_of::<T::Whole>() > LARGE } {
                c.request_boxed::<T::Whole>(c.inner_ask(T::TYPE)).into()
            } else {
                $pointer::new(c.inner(T::TYPE))
            };
            let raw = $pointer::into_raw(whole) as *mut T::Whole;
            // SAFETY: `from_raw` takes a pointer from `into_raw` that was since unsized, and
            // `Described` promises that `unsize` does nothing else.
            unsafe { $pointer::from_raw(T::unsize(raw)) }
        }
    )*};
}

unsizing_pointers! {
    unsized_box: Box,
    unsized_rc: Rc,
    unsized_arc: Arc,
}

/// `downcast_ref`, as one function where std's takes several for each type.
pub(crate) fn view<T: 'static>(value: &dyn Any) -> &T {
    assert_type(value, &const { TypeId::of::<T>() });
    // SAFETY: the type was just checked.
    unsafe { &*(value as *const dyn Any as *const T) }
}

/// `downcast`, as one function where std's takes several for each type.
pub(crate) fn unbox<T: 'static>(value: Box<dyn Any>) -> T {
    let mut slot = Slot::<T> { empty: () };
    // SAFETY: the slot has room for a `T`, and is read only after `move_out` has checked and filled it.
    unsafe {
        move_out(value, &const { TypeId::of::<T>() }, &raw mut slot as *mut ());
        std::ptr::read(&raw const slot as *const T)
    }
}

fn assert_type(value: &dyn Any, id: &TypeId) {
    assert!(value.type_id() == *id, "a value is kept under its own type");
}
