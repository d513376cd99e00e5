//! Constant descriptions of types.

use std::any::{Any, TypeId, type_name};
use std::mem::needs_drop;

use super::Name;
use super::probe::ServedType;
use crate::compose::{Maker, Node};
use crate::support::text::short_type;

/// A type, and how to make it when no configuration provides it.
#[derive(Clone, Copy)]
pub struct Type {
    pub(crate) id: TypeId,
    pub(crate) name: fn() -> &'static str,
    pub(crate) needs_drop: bool,
    /// `None` for a type that only configuration can provide.
    pub(crate) maker: Option<Maker>,
    /// A function, because the shapes of recursive types refer to each other.
    pub(crate) shape: fn() -> &'static Shape,
    /// What a std container holds.
    pub(crate) parts: &'static [&'static Type],
}

impl Type {
    /// A type that only shared values, rules, registrations and providers can provide.
    pub(crate) const fn configured_only<T: ?Sized + 'static>() -> Type {
        Type {
            id: TypeId::of::<T>(),
            name: type_name::<T>,
            needs_drop: needs_drop::<T>(),
            maker: None,
            shape: leaf_shape,
            parts: &[],
        }
    }

    pub(crate) const fn with_maker<T: 'static>(
        make: fn(&Node<'_>) -> T,
        shape: fn() -> &'static Shape,
        parts: &'static [&'static Type],
    ) -> Type {
        Type {
            id: TypeId::of::<T>(),
            name: type_name::<T>,
            needs_drop: needs_drop::<T>(),
            maker: Some(Maker::new(make)),
            shape,
            parts,
        }
    }

    /// This container, with the part types that a macro read from its source text.
    pub const fn with_parts(&self, parts: &'static [&'static Type]) -> Type {
        // An alias may be written with fewer arguments than the container has parts.
        Type { parts: if parts.len() == self.parts.len() { parts } else { self.parts }, ..*self }
    }

    /// This description if it can make its type, else `other`.
    pub const fn or(&'static self, other: &'static Type) -> &'static Type {
        if self.maker.is_some() { self } else { other }
    }

    pub(crate) fn kind(&self) -> ShapeKind {
        (self.shape)().kind
    }

    /// The type inside any pointers and locks.
    pub(crate) fn pointee(&'static self) -> &'static Type {
        match (self.kind(), self.parts) {
            (ShapeKind::Wrapper, [part]) => part.pointee(),
            _ => self,
        }
    }

    /// Whether this is a pointer to a `dyn Trait`, perhaps through a lock.
    pub(crate) fn holds_trait_object(&self) -> bool {
        (self.name)().split('<').skip(1).take(2).any(|argument| argument.starts_with("dyn "))
    }

    /// The types that making this one may request: its parts, then its fields.
    pub(crate) fn children(&self) -> Vec<&'static Type> {
        let mut children = self.parts.to_vec();
        for field in (self.shape)().fields {
            children.push(field.ty);
        }
        children
    }

    pub(crate) fn short_name(&self) -> String {
        short_type((self.name)())
    }
}

// Not a closure, which would be compiled again for each type.
fn leaf_shape() -> &'static Shape {
    Shape::LEAF
}

/// Which other values a value of some type needs.
#[derive(Clone, Copy, PartialEq)]
pub enum ShapeKind {
    /// Requests no other value.
    Leaf,
    /// Unknown, as a constructor builds it.
    Constructed,
    /// A trait's double, which requests no other value.
    Double,
    /// All its fields or parts.
    Record,
    /// Its one field or part, which takes over its name.
    Wrapper,
    /// The fields of one variant.
    Enum,
    /// Its parts, unless it is left empty: an option or a collection.
    Optional,
}

/// The structure of a type.
pub struct Shape {
    pub(crate) kind: ShapeKind,
    pub(crate) name: &'static str,
    /// For an enum, the fields of all variants, one after another.
    pub(crate) fields: &'static [Field],
    pub(crate) variants: &'static [Variant],
    pub(crate) double: Option<&'static DoubleInfo>,
    /// Present if the type was discovered. It says why the type cannot be made, should it have no route.
    pub(crate) left_out_because: Option<&'static str>,
}

impl Shape {
    pub(crate) const LEAF: &'static Shape = &Shape::new(ShapeKind::Leaf, "", &[], &[]);
    pub(crate) const RECORD: &'static Shape = &Shape::new(ShapeKind::Record, "", &[], &[]);
    pub(crate) const WRAPPER: &'static Shape = &Shape::new(ShapeKind::Wrapper, "", &[], &[]);
    pub(crate) const OPTIONAL: &'static Shape = &Shape::new(ShapeKind::Optional, "", &[], &[]);

    /// Describes a derived type.
    pub const fn new(
        kind: ShapeKind,
        name: &'static str,
        fields: &'static [Field],
        variants: &'static [Variant],
    ) -> Shape {
        Shape { kind, name, fields, variants, double: None, left_out_because: None }
    }
}

/// What sharing needs to know of a double's type.
pub(crate) struct DoubleInfo {
    pub(crate) compose: fn(&mut Node<'_>) -> Box<dyn Any>,
    /// The handle inside a double of this type.
    pub(crate) handle: fn(&dyn Any) -> &dyn Any,
    /// A double of this type around a clone of any double's handle.
    pub(crate) wrap: fn(&dyn Any) -> Box<dyn Any + Send + Sync>,
    /// The doubles of its supertraits.
    pub(crate) supertraits: &'static [&'static Type],
    /// Pointers to its trait and to its supertraits, where those are another crate's.
    pub(crate) pointers: &'static [&'static [ServedType]],
    pub(crate) inherited_pointers: &'static [&'static [ServedType]],
}

/// A field of a struct or of a variant.
pub struct Field {
    pub(crate) name: Name,
    pub(crate) ty: &'static Type,
    /// Whether it is a tuple field, whose value takes the name of its owner.
    pub(crate) is_numbered: bool,
    /// The index of its variant in [`Shape::variants`].
    pub(crate) variant: Option<u32>,
}

/// Describes a field of a struct.
pub const fn field(name: &'static str, ty: &'static Type) -> Field {
    Field { name: Name::new(name), ty, is_numbered: matches!(name.as_bytes(), [b'0'..=b'9', ..]), variant: None }
}

/// Describes a field of the variant at this index.
pub const fn variant_field(variant: u32, name: &'static str, ty: &'static Type) -> Field {
    Field { variant: Some(variant), ..field(name, ty) }
}

/// A variant that may be chosen.
pub struct Variant {
    pub(crate) name: Name,
    /// Its range of [`Shape::fields`].
    pub(crate) start: usize,
    pub(crate) end: usize,
    /// Whether it is a route that its discovered type turned out to lack.
    pub(crate) is_absent: bool,
}

/// Describes a variant.
pub const fn variant(name: &'static str, start: usize, end: usize) -> Variant {
    Variant { name: Name::new(name), start, end, is_absent: false }
}
