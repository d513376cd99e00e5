//! A `Box<dyn Any>` that holds small values in place. Allocations are most of what a call of a double costs.

#![allow(unsafe_code)]
#![allow(clippy::transmute_ptr_to_ref, reason = "unoptimised, `&*` adds checks to each instantiation")]

use std::alloc::{Layout, alloc, dealloc, handle_alloc_error};
use std::any::TypeId;
use std::cell::UnsafeCell;
use std::mem::{MaybeUninit, transmute};
use std::ptr;

/// Enough for a `String`. Of pointers, so that a `Small` is neither `Send` nor `Sync`.
type Room = [*mut u8; 3];

/// A value of any type.
pub struct Small {
    kind: &'static Kind,
    /// The value, or else a pointer to it.
    room: UnsafeCell<MaybeUninit<Room>>,
}

struct Kind {
    id: TypeId,
    /// `None` for a value that is held in place.
    allocation: Option<Layout>,
    drop: Option<unsafe fn(*mut u8)>,
}

impl Kind {
    const fn of<T: 'static>() -> Kind {
        // An allocation cannot be empty, which an over-aligned type of no size would ask for.
        let size = if size_of::<T>() == 0 { 1 } else { size_of::<T>() };
        let fits = size <= size_of::<Room>() && align_of::<T>() <= align_of::<Room>();
        let Ok(layout) = Layout::from_size_align(size, align_of::<T>()) else { unreachable!() };
        // SAFETY: thin pointers are passed alike, whatever they point to.
        let drop = unsafe { transmute::<unsafe fn(*mut T), unsafe fn(*mut u8)>(ptr::drop_in_place) };
        Kind {
            id: TypeId::of::<T>(),
            allocation: if fits { None } else { Some(layout) },
            drop: if std::mem::needs_drop::<T>() { Some(drop) } else { None },
        }
    }
}

impl Small {
    pub(super) fn new<T: 'static>(value: T) -> Small {
        let mut room = const { UnsafeCell::new(MaybeUninit::uninit()) };
        let (kind, mut place) = (const { &Kind::of::<T>() }, &raw mut room as *mut u8);
        // SAFETY: the room fits either the value, or a pointer to an allocation that does.
        unsafe {
            if let Some(layout) = &kind.allocation {
                place = allocate(layout, place);
            }
            *transmute::<*mut u8, &mut MaybeUninit<T>>(place) = MaybeUninit::new(value);
        }
        Small { kind, room }
    }

    #[inline(always)]
    fn address(&self) -> *mut u8 {
        let room = self.room.get() as *mut u8;
        // SAFETY: a value with an allocation has its address in the room.
        if let Some(_layout) = &self.kind.allocation { unsafe { *(room as *mut *mut u8) } } else { room }
    }

    #[inline]
    fn address_of(&self, id: &TypeId) -> *mut u8 {
        assert!(self.kind.id == *id, "a value is kept under its own type");
        self.address()
    }

    /// The value, which must be a `T`.
    pub fn get<T: 'static>(&self) -> &T {
        // SAFETY: the type is checked, and nothing changes the value while `self` is borrowed.
        unsafe { transmute::<*mut u8, &T>(self.address_of(const { &TypeId::of::<T>() })) }
    }

    pub(super) fn take<T: 'static>(mut self) -> T {
        // SAFETY: the type is checked, and `release` keeps the value from being dropped here as well.
        unsafe {
            let value = ptr::read(self.address_of(const { &TypeId::of::<T>() }) as *const T);
            self.release();
            value
        }
    }

    /// Frees the allocation and forgets the value.
    ///
    /// # Safety
    /// The value must have been moved out or dropped.
    #[inline(always)]
    unsafe fn release(&mut self) {
        if let Some(layout) = &self.kind.allocation {
            // SAFETY: `new` allocated this with that layout.
            unsafe { dealloc(self.address(), *layout) }
        }
        self.kind = const { &Kind::of::<()>() };
    }
}

/// # Safety
/// The layout must not be empty, and `room` must be valid for a write of the allocation's address.
unsafe fn allocate(layout: &Layout, room: *mut u8) -> *mut u8 {
    // SAFETY: passed on from the caller.
    unsafe {
        let allocated = alloc(*layout);
        if allocated.is_null() {
            handle_alloc_error(*layout);
        }
        *(room as *mut *mut u8) = allocated;
        allocated
    }
}

impl Drop for Small {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the function is for the value's type, and nothing uses the value after this.
        unsafe {
            if let Some(drop) = self.kind.drop {
                drop(self.address());
            }
            self.release();
        }
    }
}

/// A [`Small`] that any thread may use.
pub(super) struct Portable(Small);

// SAFETY: it is made only from a value that is `Send + Sync`, and lends that by `&` alone.
unsafe impl Send for Portable {}
// SAFETY: as above.
unsafe impl Sync for Portable {}

impl Portable {
    #[inline(always)]
    pub(super) fn new<T: Send + Sync + 'static>(value: T) -> Portable {
        Portable(Small::new(value))
    }

    #[inline(always)]
    pub(super) fn value(&self) -> &Small {
        &self.0
    }
}
