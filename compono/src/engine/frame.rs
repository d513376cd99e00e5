//! A `Composer` is one node of a request's path. The root owns the state; each request puts a child
//! on the stack and lends it out, so descending allocates nothing and unwinding needs no clean-up.
#![allow(unsafe_code)]

use std::any::TypeId;
use std::cell::Cell;
use std::mem::{ManuallyDrop, transmute};
use std::panic::{RefUnwindSafe, UnwindSafe};

use super::describe::{Field, Kind, Shape, Type};
use super::erased::{AnyMut, Slot, move_out};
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
    state: *const State,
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

impl Composer {
    pub(crate) fn root(state: State) -> Composer {
        Composer {
            key: state.key,
            state: Box::into_raw(Box::new(state)),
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
        unsafe { &*self.state }
    }

    #[inline(always)]
    pub(crate) fn parent(&self) -> Option<&Composer> {
        // SAFETY: a child exists only inside `request`, which borrows its parent.
        unsafe { self.parent.as_ref() }
    }

    /// The name of the nearest field or parameter.
    #[inline(always)]
    pub(crate) fn name(&self) -> &Name {
        // SAFETY: a child exists only inside `request`, whose `Ask` borrows the name.
        unsafe { &*self.name }
    }

    pub(super) fn forget_name(&mut self) {
        self.name = Name::ANONYMOUS;
    }

    /// Resolves one request. All that can be is left to functions that are not generic.
    #[inline]
    pub(crate) fn request<T: 'static>(&self, ask: Ask<'_>) -> T {
        let mut child = self.child(ask, &const { TypeId::of::<T>() });
        // SAFETY: `child` checked that its description is of `T`, so the maker returns a `T` and the
        // slot and the value fit what `answer_into` and `finish` expect. The slot is read only once
        // it was filled.
        unsafe {
            if child.plain {
                return transmute::<fn(&Composer), fn(&Composer) -> T>(child.make)(&child.node);
            }
            let mut slot = Slot::<T> { empty: () };
            let mut value = match child.answer_into(&raw mut slot as *mut ()) {
                true => (&raw const slot as *const T).read(),
                false => transmute::<fn(&Composer), fn(&Composer) -> T>(child.make)(&child.node),
            };
            child.finish(&raw mut value as *mut ());
            value
        }
    }

    /// Runs `work` at the node that `ask` leads to, with no resolution.
    pub(crate) fn visit<R>(&self, ask: Ask<'_>, work: impl FnOnce(&Composer) -> R) -> R {
        let id = &ask.ty.id;
        let mut child = self.child(ask, id);
        child.node.descend();
        work(&child.node)
    }

    /// Runs `work` at the node that `ask` leads to, with what configuration answers there.
    #[cfg(feature = "serde")]
    pub(crate) fn consult<R>(&self, ask: Ask<'_>, work: impl FnOnce(&Composer, Answer) -> R) -> R {
        let id = &ask.ty.id;
        let mut child = self.child(ask, id);
        let answer = child.node.configured();
        work(&child.node, answer)
    }

    /// As [`visit`](Self::visit), but with no part in the engine's recursion, and so at less cost.
    #[cfg(feature = "serde")]
    #[inline(always)]
    pub(crate) fn below<R>(&self, ask: Ask<'_>, work: impl FnOnce(&Composer) -> R) -> R {
        let Ask { ty, name, key, step, walk } = ask;
        let node = Composer { state: self.state, parent: self, name, ty, key, step, created: Cell::new(0), walk };
        work(&ManuallyDrop::new(node))
    }

    #[inline]
    fn child(&self, ask: Ask<'_>, wanted: &TypeId) -> Child {
        let Ask { ty, name, key, step, walk } = ask;
        if ty.id != *wanted {
            self.mismatch(ty);
        }
        let (make, plain): (fn(&Composer), bool) = match ty.maker {
            Some(maker) => (maker.0, walk.is_plain() && self.state().is_plain()),
            // Never called: resolution fails first.
            None => (|_| unreachable!(), false),
        };
        let created = Cell::new(0);
        let node = Composer { state: self.state, parent: self, name, ty, key, step, created, walk };
        Child { node: ManuallyDrop::new(node), make, plain, finishing: false }
    }

    /// The request for field `index` of `shape`.
    #[inline]
    pub(crate) fn field_ask(&self, shape: &'static Shape, index: u32, key: u64) -> Ask<'_> {
        let field = &shape.fields[index as usize];
        Ask {
            ty: field.ty,
            name: if field.numbered { self.name() } else { &field.name },
            key: if matches!(shape.kind, Kind::Wrapper) { key } else { hash::child(key, field.name.hash) },
            step: Step::Field { index, field },
            walk: self.walk,
        }
    }
}

struct Child {
    node: ManuallyDrop<Composer>,
    make: fn(&Composer),
    /// Nothing is configured and nothing recurs, so `make` has the last word.
    plain: bool,
    finishing: bool,
}

impl Child {
    /// Whether configuration wrote a value to `out`, which must have room for the node's type.
    unsafe fn answer_into(&mut self, out: *mut ()) -> bool {
        let Answer { value, finishing } = self.node.resolve();
        self.finishing = finishing;
        let Some(value) = value else {
            assert!(self.node.ty.maker.is_some());
            return false;
        };
        // SAFETY: passed on from the caller.
        unsafe { move_out(value, &self.node.ty.id, out) };
        true
    }

    /// `value` must point exclusively to a value of the node's type.
    unsafe fn finish(&self, value: *mut ()) {
        if self.finishing {
            // SAFETY: passed on from the caller.
            self.node.finish(unsafe { AnyMut::new(&self.node.ty.id, value) });
        }
    }
}

impl Drop for Composer {
    fn drop(&mut self) {
        // SAFETY: only a root is ever dropped, as children are `ManuallyDrop` and lent by `&` alone.
        // Its state came from `Box::into_raw`, and no child is left to use it.
        let state = unsafe { Box::from_raw(self.state.cast_mut()) };
        state.close();
    }
}

// A failed request leaves a composer fit for the next.
impl UnwindSafe for Composer {}
impl RefUnwindSafe for Composer {}
