//! Lets resolution, which is not generic, deliver a value of any type.
//!
//! `Option<T>` behind `&mut dyn Any` could do the same safely, but users' builds would compile a vtable and several
//! downcasts for every composed type. docs/architecture.md has the measurement.
#![allow(unsafe_code)]

use std::alloc::{Layout, dealloc};
use std::any::{Any, TypeId};
use std::mem::{MaybeUninit, transmute};
use std::ptr;

use super::{Node, resolve, size_limit};

/// A `fn(&Node) -> T`, with `T` erased.
#[derive(Clone, Copy)]
pub(crate) struct Maker {
    id: TypeId,
    make: fn(),
    /// Calls `make`, and writes its result.
    write: unsafe fn(make: fn(), &Node<'_>, *mut ()),
}

impl Maker {
    pub(crate) const fn new<T: 'static>(make: fn(&Node<'_>) -> T) -> Maker {
        type Make<T> = fn(&Node<'_>) -> MaybeUninit<T>;
        type Write<T> = fn(Make<T>, &Node<'_>, &mut MaybeUninit<T>);
        fn write<T>(make: Make<T>, node: &Node<'_>, place: &mut MaybeUninit<T>) {
            *place = make(node);
        }
        // SAFETY: all function pointers have one layout. `write` gets this `make` and room for a `T`. By the
        // "ABI compatibility" rules in std's documentation of `fn`, a `T` is returned just as a `MaybeUninit<T>`, and a
        // pointer is passed just as a reference.
        unsafe {
            Maker {
                id: TypeId::of::<T>(),
                make: transmute::<fn(&Node<'_>) -> T, fn()>(make),
                write: transmute::<Write<T>, unsafe fn(fn(), &Node<'_>, *mut ())>(write),
            }
        }
    }
}

/// Room for one value of a type that is known only at run time. Every access checks that type.
///
/// Never assign through a `&mut Slot`: its creator reads `is_filled` as a fact about its own `place`.
pub(crate) struct Slot<'a> {
    id: &'a TypeId,
    /// Valid and exclusive, for `'a`, for a value of type `id`.
    place: *mut (),
    is_filled: bool,
}

impl<'a> Slot<'a> {
    /// # Safety
    /// `place` must be valid and exclusive, for `'a`, for a value of exactly the type `id`, lifetimes included. It must
    /// hold such a value if `is_filled`.
    #[cfg(feature = "serde")]
    pub(crate) unsafe fn new(id: &'a TypeId, place: *mut (), is_filled: bool) -> Slot<'a> {
        Slot { id, place, is_filled }
    }

    /// A filled slot around `value`, which must be of the type `id`.
    #[cfg(feature = "serde")]
    pub(crate) fn around(value: &'a mut dyn Any, id: &'a TypeId) -> Slot<'a> {
        assert!((*value).type_id() == *id, "a value is stored under its own type");
        Slot { id, place: value as *mut dyn Any as *mut (), is_filled: true }
    }

    pub(super) fn put_made(&mut self, maker: &Maker, node: &Node<'_>) {
        assert!(self.is_for(&maker.id), "a type's maker makes that type");
        // SAFETY: the place is for the maker's type, as just checked.
        unsafe { (maker.write)(maker.make, node, self.place) };
        self.is_filled = true;
    }

    pub(super) fn is_for(&self, id: &TypeId) -> bool {
        *self.id == *id
    }

    pub(crate) fn put_boxed(&mut self, value: Box<dyn Any>) {
        assert!(self.is_for(&(*value).type_id()), "a value is stored under its own type");
        let layout = Layout::for_value(&*value);
        let source = Box::into_raw(value).cast::<u8>();
        self.is_filled = true;
        // SAFETY: both sides have one type, as just checked. The box is freed without dropping its value, which
        // has moved. A box of no size owns no allocation.
        unsafe {
            self.place.cast::<u8>().copy_from_nonoverlapping(source, layout.size());
            if layout.size() != 0 {
                dealloc(source, layout);
            }
        }
    }

    pub(crate) fn get_mut<T: 'static>(&mut self) -> &mut T {
        assert!(self.is_for(&TypeId::of::<T>()) && self.is_filled, "the slot holds a value of this type");
        // SAFETY: the place holds a `T`, as just checked, and is borrowed through `self`.
        unsafe { &mut *self.place.cast() }
    }
}

impl Node<'_> {
    /// Resolves this request.
    #[inline]
    pub(crate) fn value<T: 'static>(&mut self) -> T {
        let (id, mut value) = (const { &TypeId::of::<T>() }, const { MaybeUninit::<T>::uninit() });
        // SAFETY: `direct_maker` gives only a maker of `T`, and `fill` returns only once the place holds a `T`.
        unsafe {
            if let Some(make) = self.direct_maker(id) {
                return transmute::<fn(), fn(&Node<'_>) -> T>(make)(self);
            }
            self.fill(id, &raw mut value as *mut ());
            ptr::read(&raw const value as *const T)
        }
    }

    /// The one shortcut past resolution, for the many requests that involve neither recursion nor configuration.
    #[inline]
    fn direct_maker(&self, id: &TypeId) -> Option<fn()> {
        size_limit::count(self, 1);
        match &self.ty.maker {
            Some(maker) if maker.id == *id && self.recursion.is_absent() && !resolve::may_be_configured(self) => {
                Some(maker.make)
            }
            _ => None,
        }
    }

    /// Resolves this request straight onto the heap. Unoptimised, every move of a value copies it on the stack.
    pub(crate) fn boxed_value<T: 'static>(&mut self) -> Box<T> {
        let mut boxed = Box::<T>::new_uninit();
        // SAFETY: the box is room for a `T`, and `fill` returns only once it holds one.
        unsafe {
            self.fill(&TypeId::of::<T>(), boxed.as_mut_ptr().cast());
            boxed.assume_init()
        }
    }

    /// What the maker of `ty` makes for this request, which has been through resolution already.
    #[cfg(feature = "discover")]
    pub(super) fn made_by<T: 'static>(&self, ty: &crate::describe::Type) -> T {
        let (id, mut value) = (TypeId::of::<T>(), MaybeUninit::<T>::uninit());
        let maker = ty.maker.expect("an absent route is never taken");
        Slot { id: &id, place: value.as_mut_ptr().cast(), is_filled: false }.put_made(&maker, self);
        // SAFETY: `put_made` returns only once the place holds a value of the slot's type.
        unsafe { value.assume_init() }
    }

    /// # Safety
    /// `place` must be exclusive room for a value of type `id`.
    unsafe fn fill(&mut self, id: &TypeId, place: *mut ()) {
        let mut slot = Slot { id, place, is_filled: false };
        resolve::resolve(self, &mut slot);
        assert!(slot.is_filled, "resolution fills its slot or fails");
    }
}
