//! Constant descriptions of types. Macros emit them; the engine reads them.

use std::any::{TypeId, type_name};

use super::erased::Maker;
use super::name::Name;
use super::text::short_type;

/// A type, and how to make it when no configuration answers.
#[derive(Clone, Copy)]
pub struct Type {
    pub(crate) id: TypeId,
    pub(crate) name: fn() -> &'static str,
    /// Always returns the type that `id` names. `None` for a type that must be looked up.
    pub(crate) maker: Option<Maker>,
    /// A function, because the shapes of recursive types refer to each other.
    pub(crate) shape: fn() -> &'static Shape,
    /// What a std container holds.
    pub(crate) parts: &'static [&'static Type],
}

impl Type {
    /// A type that only shared values, rules, registrations and providers can supply.
    pub(crate) const fn lookup<T: ?Sized + 'static>() -> Type {
        Type { id: TypeId::of::<T>(), name: type_name::<T>, maker: None, shape: leaf, parts: &[] }
    }

    pub(crate) const fn made<T: 'static>(
        make: fn(&crate::Composer) -> T,
        shape: fn() -> &'static Shape,
        parts: &'static [&'static Type],
    ) -> Type {
        Type { id: TypeId::of::<T>(), name: type_name::<T>, maker: Some(Maker::new(make)), shape, parts }
    }

    /// This container, holding the types that a macro found in its spelling.
    pub const fn holding(&self, parts: &'static [&'static Type]) -> Type {
        // An alias may be spelled with fewer arguments than the container has parts.
        Type { parts: if parts.len() == self.parts.len() { parts } else { self.parts }, ..*self }
    }

    /// This description if it can make its type, else `other`.
    pub const fn or(&'static self, other: &'static Type) -> &'static Type {
        if self.maker.is_some() { self } else { other }
    }

    pub(crate) fn kind(&self) -> Kind {
        (self.shape)().kind
    }

    /// The types that making this one may ask for: its fields, or its parts.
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

/// How a type is put together.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Asks for nothing.
    Leaf,
    /// Built by a constructor, which may ask for anything.
    Constructed,
    /// A trait double.
    Double,
    /// Needs every one of its fields or parts.
    Record,
    /// Needs its one field or part, which goes by the same name.
    Wrapper,
    /// Needs the fields of one variant.
    Enum,
    /// Can do without its parts: an option or a collection.
    Optional,
}

/// The structure of a type.
pub struct Shape {
    pub(crate) kind: Kind,
    pub(crate) name: &'static str,
    /// For an enum, the fields of all variants, one after another.
    pub(crate) fields: &'static [Field],
    pub(crate) variants: &'static [Variant],
}

impl Shape {
    pub(crate) const LEAF: &'static Shape = &Shape::new(Kind::Leaf, "", &[], &[]);
    pub(crate) const RECORD: &'static Shape = &Shape::new(Kind::Record, "", &[], &[]);
    pub(crate) const WRAPPER: &'static Shape = &Shape::new(Kind::Wrapper, "", &[], &[]);
    pub(crate) const OPTIONAL: &'static Shape = &Shape::new(Kind::Optional, "", &[], &[]);

    /// Describes a derived type or a double.
    pub const fn new(kind: Kind, name: &'static str, fields: &'static [Field], variants: &'static [Variant]) -> Shape {
        Shape { kind, name, fields, variants }
    }
}

/// A field of a struct or of a variant.
pub struct Field {
    pub(crate) name: Name,
    pub(crate) ty: &'static Type,
    /// A numbered field, whose value takes the name of its owner.
    pub(crate) numbered: bool,
}

/// Describes a field.
pub const fn field(name: &'static str, ty: &'static Type) -> Field {
    Field { name: Name::new(name), ty, numbered: matches!(name.as_bytes(), [b'0'..=b'9', ..]) }
}

/// A variant that may be chosen.
pub struct Variant {
    pub(crate) name: Name,
    /// Its range of [`Shape::fields`].
    pub(crate) start: usize,
    pub(crate) end: usize,
}

/// Describes a variant.
pub const fn variant(name: &'static str, start: usize, end: usize) -> Variant {
    Variant { name: Name::new(name), start, end }
}

// Not a closure, which would be compiled again for each type.
fn leaf() -> &'static Shape {
    Shape::LEAF
}
