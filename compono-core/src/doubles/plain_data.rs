//! Judges whether a copy of an argument is harmless, and how much memory it takes.
//!
//! Rust cannot say what a type owns. A type that owns a channel, a lock or a trait object almost never has `PartialEq`
//! or `Deserialize`, and a derived `Compose` lists every field.

use std::any::TypeId;
use std::fmt::{self, Debug, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::describe::{ShapeKind, Type};

/// A value whose `Debug` text is longer than this is not measured to its end, and counts as `LARGE_BYTES`.
const MEASURED_BYTES: usize = 1 << 20;
pub(super) const LARGE_BYTES: usize = 4 << 20;
/// The least that a value with memory of its own counts as, since `Debug` may leave some out.
pub(super) const MIN_BYTES: usize = 8 << 10;
/// What such a value counts as if it has no `Debug`.
const UNKNOWN_BYTES: usize = 64 << 10;

/// Whether the type is seen to share ownership, so that a copy would change a reference count.
pub(super) fn is_reference_counted(type_name: &str) -> bool {
    let is_counted_pointer = |pointer| type_name.split(pointer).skip(1).any(|target| !target.starts_with("str>"));
    is_counted_pointer("::Arc<") || is_counted_pointer("::Rc<")
}

/// Whether a composed type shares ownership at any depth that its description shows.
pub(super) fn has_reference_counted_field(root: &'static Type) -> bool {
    let (mut pending, mut seen) = (vec![root], Vec::new());
    while let Some(ty) = pending.pop() {
        if ty.needs_drop && ty.id != TypeId::of::<String>() && !seen.contains(&ty.id) {
            if is_reference_counted((ty.name)()) {
                return true;
            }
            seen.push(ty.id);
            pending.extend(ty.children());
        }
    }
    false
}

/// Whether a composed type holds only strings, std collections, values with nothing to drop, and those made by serde.
pub(super) fn has_plain_fields(root: &'static Type) -> bool {
    let (mut pending, mut seen) = (vec![root], Vec::new());
    while let Some(ty) = pending.pop() {
        let is_text = ty.id == TypeId::of::<String>() || ty.id == TypeId::of::<std::path::PathBuf>();
        if !ty.needs_drop || is_text || seen.contains(&ty.id) {
            continue;
        }
        // Only a derive names its shape. It calls a type that it constructs a leaf if all its fields are primitive.
        match (ty.kind(), (ty.shape)().name.is_empty()) {
            _ if is_reference_counted((ty.name)()) => return false,
            (ShapeKind::Leaf, false) | (ShapeKind::Constructed, true) => continue,
            (ShapeKind::Leaf | ShapeKind::Constructed | ShapeKind::Double, _) => return false,
            _ => {}
        }
        seen.push(ty.id);
        // With nothing inside to drop, a user's type has a `Drop` of its own.
        let children = ty.children();
        if ty.parts.is_empty() && !children.iter().any(|child| child.needs_drop) {
            return false;
        }
        pending.extend(children);
    }
    true
}

/// An estimate of the memory that a value owns, at any depth: the length of its `Debug` text.
pub(super) fn owned_bytes(value: Option<&dyn Debug>) -> usize {
    struct Counter(usize);
    impl Write for Counter {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0 += text.len();
            if self.0 > MEASURED_BYTES { Err(fmt::Error) } else { Ok(()) }
        }
    }
    let (Some(value), mut counter) = (value, Counter(0)) else { return UNKNOWN_BYTES };
    match catch_unwind(AssertUnwindSafe(|| write!(counter, "{value:?}"))) {
        Ok(Ok(())) => counter.0,
        _ => counter.0.max(LARGE_BYTES),
    }
}
