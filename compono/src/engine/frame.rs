//! A `Composer` is one node of a request's path. The root owns the state; each request puts a child
//! on the stack and lends it out, so descending allocates nothing and unwinding needs no clean-up.
#![allow(unsafe_code)]

use std::any::TypeId;
use std::cell::Cell;
use std::mem::ManuallyDrop;
use std::panic::{RefUnwindSafe, UnwindSafe};

use super::describe::{Field, Kind, Shape, Type};
use super::erased::{AnyMut, move_out};
use super::name::Name;
use super::recursion::Walk;
use super::resolve::Answer;
use super::seed::hash;
use super::state::State;

/// One test's seed, configuration and shared values.
///
/// ```
/// use compono::Composer;
///
/// let c = Composer::builder().seed(7).build();
/// let (first, second): (String, String) = (c.create(), c.create());
/// assert_ne!(first, second);
/// assert_eq!(first, Composer::builder().seed(7).build().create::<String>());
/// ```
pub struct Composer {
    /// Owned by the root, which outlives its children: they exist only during a borrow of it.
    /// Untyped, or each module that derives `Compose` would repeat the debug information of all that a `State` holds.
    state: *const (),
    /// Null for the root.
    parent: *const Composer,
    /// Borrowed for as long as this node exists.
    name: *const Name,
    pub(crate) ty: &'static Type,
    /// All of this value's randomness: a hash of the seed and the path.
    pub(crate) key: u64,
    pub(crate) step: Step,
    /// How many values `create` has made from this node.
    pub(crate) created: Cell<u64>,
    pub(crate) walk: Walk,
}

/// How a request hangs from its parent.
#[derive(Clone, Copy)]
pub(crate) enum Step {
    Root,
    /// A test's parameter.
    Parameter,
    /// A shared parameter, which must not be served by itself.
    Shared {
        by_name: bool,
    },
    /// A call of `create`.
    Created,
    /// A constructor's argument.
    Argument {
        named: bool,
    },
    /// The field at this index of the parent's shape.
    Field {
        index: u32,
        field: &'static Field,
    },
    /// The value in an option, pointer or lock.
    Inner,
    /// A collection's item, or a tuple's.
    Item {
        index: u32,
        of: u32,
    },
}

/// A request to make below some node.
pub(crate) struct Ask<'a> {
    pub(crate) ty: &'static Type,
    pub(crate) name: &'a Name,
    pub(crate) key: u64,
    pub(crate) step: Step,
    pub(crate) walk: Walk,
}

/// [`Composer::request`], written out where one more function for each `T` would cost build time.
macro_rules! request {
    ($node:ident, @$fill:ident($($argument:ident),*)) => {{
        let mut slot = $crate::engine::erased::Slot::<T> { empty: () };
        #[allow(unsafe_code)]
        // SAFETY: the slot is for a `T`, and is read only once it has been filled.
        unsafe {
            $node.$fill($($argument,)* const { &std::any::TypeId::of::<T>() }, &raw mut slot as *mut ());
            std::ptr::read(&raw const slot as *const T)
        }
    }};
    // Optimised, a value that no rule concerns need not pass through a slot in memory.
    ($node:ident, @return_directly $ask:expr) => {
        #[cfg(not(debug_assertions))]
        #[allow(unsafe_code)]
        {
            let ask = $ask;
            if let Some(maker) = &ask.ty.maker
                && ask.ty.id == std::any::TypeId::of::<T>()
                && let child = $node.child(ask)
                && child.walk.is_plain()
                && child.is_unconfigured()
            {
                // SAFETY: the description was just checked to be of `T`.
                return unsafe { maker.make(&child) };
            }
        }
    };
    ($node:ident, field($shape:ident, $index:ident, $key:expr)) => {{
        let owner_key = $key;
        request!($node, @return_directly &$node.field_ask($shape, $index, owner_key));
        request!($node, @fill_field($shape, $index, owner_key))
    }};
    ($node:ident, $ask:expr) => {{
        let ask = &$ask;
        request!($node, @return_directly ask);
        request!($node, @fill(ask))
    }};
}
pub(crate) use request;

impl Composer {
    pub(crate) fn root(state: State) -> Composer {
        Composer {
            key: state.key,
            state: Box::into_raw(Box::new(state)).cast(),
            parent: std::ptr::null(),
            name: Name::ANONYMOUS,
            ty: &const { Type::lookup::<Composer>() },
            step: Step::Root,
            created: Cell::new(0),
            walk: Walk::START,
        }
    }

    #[inline(always)]
    pub(crate) fn state(&self) -> &State {
        // SAFETY: the root frees the state only when it drops, and `self` is it or borrows from it.
        unsafe { &*(self.state as *const State) }
    }

    #[inline(always)]
    pub(crate) fn parent(&self) -> Option<&Composer> {
        // SAFETY: a child is made on the stack of a method that borrows its parent, and is only lent from there.
        unsafe { self.parent.as_ref() }
    }

    /// The name of the nearest field or parameter.
    #[inline(always)]
    pub(crate) fn name(&self) -> &Name {
        // SAFETY: a child is made on the stack of a method that borrows its name, and is only lent from there.
        unsafe { &*self.name }
    }

    pub(super) fn forget_name(&mut self) {
        self.name = Name::ANONYMOUS;
    }

    /// Resolves one request.
    #[inline]
    pub(crate) fn request<T: 'static>(&self, ask: Ask<'_>) -> T {
        request!(self, ask)
    }

    /// # Safety
    /// `out` must point exclusively to a `Slot` for the type that `wanted` names. On return it is filled.
    #[inline(never)]
    pub(crate) unsafe fn fill(&self, ask: &Ask<'_>, wanted: &TypeId, out: *mut ()) {
        let true = ask.ty.id == *wanted else { self.mismatch(ask.ty) };
        let node = &mut *self.child(ask);
        // SAFETY: the description was just checked to be of the slot's type.
        unsafe {
            match &ask.ty.maker {
                Some(maker) if node.walk.is_plain() && node.is_unconfigured() => maker.write(node, out),
                _ => node.resolve_into(out),
            }
        }
    }

    /// As [`fill`](Self::fill), for what a test or a double knows by this name.
    pub(crate) unsafe fn fill_named(
        &self,
        name: &'static str,
        ty: &'static Type,
        step: Step,
        wanted: &TypeId,
        out: *mut (),
    ) {
        // SAFETY: passed on from the caller.
        unsafe { self.fill(&self.named_ask(&Name::new(name), ty, step, None), wanted, out) }
    }

    /// Composes a field of a struct.
    #[doc(hidden)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn __field<T: 'static>(&self, shape: &'static Shape, index: u32) -> T {
        request!(self, field(shape, index, self.key))
    }

    /// Composes a field of the variant that has this key.
    #[doc(hidden)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn __variant_field<T: 'static>(&self, shape: &'static Shape, index: u32, key: u64) -> T {
        request!(self, field(shape, index, key))
    }

    /// As [`fill`](Self::fill), for field `index` of `shape`.
    #[inline(never)]
    unsafe fn fill_field(&self, shape: &'static Shape, index: u32, key: u64, wanted: &TypeId, out: *mut ()) {
        let field = &shape.fields[index as usize];
        // SAFETY: passed on from the caller. Either way, the description is checked to be of the slot's type.
        unsafe {
            match &field.ty.maker {
                // Most requests are these, and unoptimised, going by way of an `Ask` doubles their cost.
                Some(maker) if self.walk.is_plain() && self.state().ignores_field(field) && field.ty.id == *wanted => {
                    let node = ManuallyDrop::new(Composer {
                        state: self.state,
                        parent: self,
                        name: self.field_name(field),
                        ty: field.ty,
                        key: field_key(shape, field, key),
                        step: Step::Field { index, field },
                        created: const { Cell::new(0) },
                        walk: self.walk,
                    });
                    maker.write(&node, out);
                }
                _ => self.fill(&self.field_ask(shape, index, key), wanted, out),
            }
        }
    }

    /// # Safety
    /// `out` must point exclusively to a `Slot` for this node's type. On return it is filled.
    unsafe fn resolve_into(&mut self, out: *mut ()) {
        let Answer { value, finishing } = self.resolve();
        // SAFETY: passed on from the caller. The slot is filled before it is viewed.
        unsafe {
            match value {
                Some(value) => move_out(value, &self.ty.id, out),
                None => self.ty.maker.expect("resolution fails a type that cannot be made").write(self, out),
            }
            if finishing {
                self.finish(AnyMut::new(&self.ty.id, out));
            }
        }
    }

    /// Resolves one request straight onto the heap. Unoptimised, each move of a value copies it on the stack.
    pub(super) fn request_boxed<T: 'static>(&self, ask: Ask<'_>) -> Box<T> {
        let mut boxed = Box::<T>::new_uninit();
        // SAFETY: a `Slot` has the layout of its type, and the box is filled before it is used.
        unsafe {
            self.fill(&ask, &TypeId::of::<T>(), boxed.as_mut_ptr().cast());
            boxed.assume_init()
        }
    }

    /// Runs `work` at the node that `ask` leads to, with no resolution.
    pub(crate) fn visit<R>(&self, ask: Ask<'_>, work: impl FnOnce(&Composer) -> R) -> R {
        let mut child = self.child(&ask);
        child.descend();
        work(&child)
    }

    /// Runs `work` at the node that `ask` leads to, with what configuration answers there.
    #[cfg(feature = "serde")]
    pub(crate) fn consult<R>(&self, ask: Ask<'_>, work: impl FnOnce(&Composer, Answer) -> R) -> R {
        let mut child = self.child(&ask);
        let answer = child.configured();
        work(&child, answer)
    }

    /// As [`visit`](Self::visit), but with no part in the engine's recursion, and so at less cost.
    #[cfg(feature = "serde")]
    #[inline(always)]
    pub(crate) fn below<R>(&self, ask: Ask<'_>, work: impl FnOnce(&Composer) -> R) -> R {
        work(&self.child(&ask))
    }

    #[inline(always)]
    pub(super) fn child(&self, ask: &Ask<'_>) -> ManuallyDrop<Composer> {
        let Ask { ty, name, key, step, walk } = *ask;
        let created = const { Cell::new(0) };
        ManuallyDrop::new(Composer { state: self.state, parent: self, name, ty, key, step, created, walk })
    }

    /// The request for field `index` of `shape`.
    #[inline]
    pub(crate) fn field_ask(&self, shape: &'static Shape, index: u32, key: u64) -> Ask<'_> {
        let field = &shape.fields[index as usize];
        let (name, key) = (self.field_name(field), field_key(shape, field, key));
        Ask { ty: field.ty, name, key, step: Step::Field { index, field }, walk: self.walk }
    }

    #[inline(always)]
    fn field_name(&self, field: &'static Field) -> &Name {
        if field.numbered { self.name() } else { &field.name }
    }
}

#[inline(always)]
fn field_key(shape: &Shape, field: &Field, owner_key: u64) -> u64 {
    if let Kind::Wrapper = shape.kind { owner_key } else { hash::child(owner_key, field.name.hash) }
}

impl Drop for Composer {
    fn drop(&mut self) {
        // SAFETY: only a root is ever dropped, as children are `ManuallyDrop` and lent by `&` alone.
        // Its state came from `Box::into_raw`, and no child is left to use it.
        let state = unsafe { Box::from_raw(self.state as *mut State) };
        state.close();
    }
}

// A failed request leaves a composer fit for the next.
impl UnwindSafe for Composer {}
impl RefUnwindSafe for Composer {}
