//! One request for a value, linked to the requests that led to it.
//!
//! Nodes live on the stack and borrow their parents, so descending into a value allocates nothing.

use std::cell::Cell;

use super::recursion::{self, Recursion};
use super::state::OpaqueState;
use super::{CrossThreadState, LocalState, failure, resolve, size_limit};
use crate::config::RequestFilter;
use crate::describe::{Field, Name, Shape, ShapeKind, Type};
use crate::seed::Key;
use crate::values::wide::Wide;

/// A request for one value.
pub struct Node<'a> {
    pub(super) state: &'a dyn OpaqueState,
    /// The state's filter, which every request reads.
    pub(super) filter: &'a RequestFilter,
    parent: Parent<'a>,
    pub(crate) ty: &'static Type,
    /// The name of the nearest field or parameter.
    pub(crate) name: &'a Name,
    pub(crate) key: Key,
    pub(crate) step: Step,
    pub(crate) recursion: Recursion,
    /// The product of the lengths of the collections around this value.
    pub(crate) enclosing_items: u32,
    /// How many times the range of numbers has been widened, because narrower ones kept repeating or being refused.
    pub(crate) widening: u32,
    pub(crate) wide: Wide,
    /// How many values the user's code has created for this request, through a `Composer`.
    pub(super) created: Cell<u64>,
}

#[derive(Clone, Copy)]
enum Parent<'a> {
    Borrowed(&'a Node<'a>),
    /// The path that a `Composer` holds, from the root down. Empty for the root itself.
    Saved(&'a [SavedNode]),
}

/// How a request relates to its parent.
#[derive(Clone, Copy)]
pub(crate) enum Step {
    Root,
    /// A test's parameter.
    Parameter,
    /// A shared parameter, which must not be served by its own share.
    SharedParameter {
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

/// A node that borrows nothing, for a `Composer` to hold.
pub(super) struct SavedNode {
    ty: &'static Type,
    name: Name,
    key: Key,
    step: Step,
    recursion: Recursion,
    enclosing_items: u32,
}

impl SavedNode {
    pub(super) fn root(key: Key) -> SavedNode {
        let ty = const { &Type::configured_only::<SavedNode>() };
        SavedNode { ty, name: *Name::ANONYMOUS, key, step: Step::Root, recursion: Recursion::START, enclosing_items: 1 }
    }
}

/// Moving along the path.
impl<'a> Node<'a> {
    /// The last node of `path`.
    #[inline]
    pub(super) fn restore(
        state: &'a dyn OpaqueState,
        filter: &'a RequestFilter,
        path: &'a [SavedNode],
    ) -> Option<Node<'a>> {
        let [above @ .., last] = path else { return None };
        let SavedNode { ty, ref name, key, step, recursion, enclosing_items } = *last;
        let (parent, created, widening, wide) = (Parent::Saved(above), Cell::new(0), 0, Wide::NONE);
        Some(Node { state, filter, parent, ty, name, key, step, recursion, enclosing_items, widening, wide, created })
    }

    /// Copies the path from the root to this node.
    pub(super) fn save(&self) -> Vec<SavedNode> {
        let (mut path, mut next) = (Vec::with_capacity(8), Some(self.copy()));
        while let Some(node @ Node { ty, name, key, step, recursion, enclosing_items, .. }) = next {
            path.push(SavedNode { ty, name: *name, key, step, recursion, enclosing_items });
            next = node.parent();
        }
        path.reverse();
        path
    }

    /// Not `Clone`, because values that are created through the copy are not counted on the original.
    #[inline(always)]
    pub(crate) fn copy(&self) -> Node<'a> {
        Node { created: Cell::new(0), ..*self }
    }

    pub(crate) fn parent(&self) -> Option<Node<'a>> {
        match self.parent {
            Parent::Borrowed(parent) => Some(parent.copy()),
            Parent::Saved(path) => Node::restore(self.state, self.filter, path),
        }
    }

    /// This node, then each one above it, without the root.
    pub(crate) fn ancestry(&self) -> Vec<Node<'a>> {
        let (mut nodes, mut node) = (Vec::new(), self.copy());
        while let Some(parent) = node.parent() {
            nodes.push(std::mem::replace(&mut node, parent));
        }
        nodes
    }

    /// The option, pointer or newtype that this request fills.
    pub(crate) fn wrapper(&self) -> Option<Node<'a>> {
        match self.step {
            Step::Inner => self.parent(),
            Step::Field { .. } => self.parent().filter(|parent| parent.ty.kind() == ShapeKind::Wrapper),
            _ => None,
        }
    }

    /// The outermost of the wrappers around this request, or the request itself.
    pub(crate) fn outermost_wrapper(&self) -> Node<'a> {
        self.wrapper().map_or_else(|| self.copy(), |wrapper| wrapper.outermost_wrapper())
    }

    /// The name that named rules and `by_name` shares match. It passes into wrappers, but not into items.
    pub(crate) fn rule_name(&self) -> Option<&'a Name> {
        match self.step {
            Step::Parameter | Step::SharedParameter { .. } | Step::Argument { named: true } => Some(self.name),
            Step::Field { field, .. } if !field.is_numbered => Some(self.name),
            _ => self.wrapper()?.rule_name(),
        }
    }

    #[inline(always)]
    pub(crate) fn cross_thread_state(&self) -> &'a CrossThreadState {
        &self.state().shared
    }

    #[inline(always)]
    pub(crate) fn state(&self) -> &'a LocalState {
        self.state.get()
    }
}

/// Making requests. [`Node::value`] resolves one.
impl Node<'_> {
    #[inline(always)]
    pub(crate) fn child<'a>(&'a self, ty: &'static Type, name: &'a Name, key: Key, step: Step) -> Node<'a> {
        Node { parent: Parent::Borrowed(self), ty, name, key, step, created: const { Cell::new(0) }, ..*self }
    }

    /// A request that is no part of this node's description, such as one that a factory makes.
    #[inline]
    pub(crate) fn request_from_code<'a>(&'a self, ty: &'static Type, name: &'a Name, key: Key, step: Step) -> Node<'a> {
        size_limit::count(self, size_limit::COSTLY_VALUE);
        Node { recursion: recursion::for_request_from_code(self, ty), ..self.child(ty, name, key, step) }
    }

    /// The value inside a wrapper.
    #[inline]
    pub(crate) fn inner(&self, ty: &'static Type) -> Node<'_> {
        self.child(ty, self.name, self.key, Step::Inner)
    }

    /// Item `index` of `of`.
    #[inline]
    pub(crate) fn item(&self, ty: &'static Type, index: usize, of: usize) -> Node<'_> {
        self.child(ty, self.name, self.key.nth(index as u64), Step::Item { index: index as u32, of: of as u32 })
    }

    // Inlined, the shape is a constant and most of this folds away. Unoptimised, that would only add code.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn field_request(&self, shape: &'static Shape, index: u32) -> Node<'_> {
        let field = &shape.fields[index as usize];
        let key = match (shape.kind, field.variant) {
            (ShapeKind::Wrapper, _) => self.key,
            (_, Some(variant)) => self.key.child(shape.variants[variant as usize].name.hash).child(field.name.hash),
            (_, None) => self.key.child(field.name.hash),
        };
        self.child(field.ty, if field.is_numbered { self.name } else { &field.name }, key, Step::Field { index, field })
    }
}

/// What derived code calls.
impl Node<'_> {
    /// Composes the field at `index` of `shape`.
    #[inline]
    pub fn field<T: 'static>(&self, shape: &'static Shape, index: u32) -> T {
        self.field_request(shape, index).value()
    }

    /// Composes a field by its `#[compono]` option, unless a field rule or a value shared by name overrides that.
    pub fn field_or<T: 'static>(&self, shape: &'static Shape, index: u32, option: &mut dyn FnMut(&Node<'_>) -> T) -> T {
        self.field_request(shape, index).by_option(option)
    }

    /// Resolves this request by a `#[compono]` option.
    pub(crate) fn by_option<T: 'static>(&mut self, option: &mut dyn FnMut(&Node<'_>) -> T) -> T {
        if let Some(value) = resolve::override_of_option(self) {
            return *value.downcast().expect("a value is stored under its own type");
        }
        let mut value = None;
        failure::guard(self, &|| "its #[compono] option".to_owned(), &mut || value = Some(option(self)));
        value.expect("the option was evaluated")
    }

    /// Chooses a variant, by its index.
    pub fn variant(&self, shape: &'static Shape) -> usize {
        recursion::choose_variant(self, shape)
    }
}
