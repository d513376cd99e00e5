//! Ends a graph whose parts multiply, before it exhausts the memory.

use std::fmt::Write;

use super::{Node, failure};
use crate::ErrorKind;
use crate::describe::Type;

/// How many values one request may make.
const MAX_VALUES: i64 = 5_000_000;
/// What a request from a factory or constructor, or a double, counts as. They take that much longer.
pub(crate) const COSTLY_VALUE: i64 = 20;
/// A collection that is asked to hold at least this many items gets as many more values for each.
const LARGE_COLLECTION: usize = 100;
const LISTED_TYPES: usize = 200;
/// How many large collections of one request get more room. Without a limit, nested ones would never run out.
const MAX_ALLOWANCES: u32 = 64;

#[inline(always)]
pub(crate) fn count(node: &Node<'_>, values: i64) {
    if is_exceeded_by(node, values) {
        fail(node, Vec::new());
    }
}

/// Counts these values too.
#[inline(always)]
pub(crate) fn is_exceeded_by(node: &Node<'_>, values: i64) -> bool {
    let made = &node.filter.values_made;
    made.set(made.get() + values);
    made.get() > MAX_VALUES
}

/// What a request has used of its limits. It is restored after a refusal, as refused values take no memory.
pub(super) struct Usage {
    values: i64,
    collection_bytes: u64,
}

impl Usage {
    pub(super) fn of(node: &Node<'_>) -> Usage {
        Usage { values: node.filter.values_made.get(), collection_bytes: node.state().collection_bytes.get() }
    }

    pub(super) fn restore(&self, node: &Node<'_>) {
        node.filter.values_made.set(self.values);
        node.state().collection_bytes.set(self.collection_bytes);
    }
}

/// Makes room for a collection that is large on purpose. `total_items` counts those of the collections around it too.
#[inline]
pub(crate) fn allow_for(node: &Node<'_>, len: usize, total_items: u64) {
    let allowances = &node.state().size_allowances;
    if len >= LARGE_COLLECTION && allowances.replace(allowances.get() + 1) < MAX_ALLOWANCES {
        count(node, -(total_items as i64) * LARGE_COLLECTION as i64);
    }
}

pub(crate) fn has_made_many(node: &Node<'_>) -> bool {
    node.filter.values_made.get() > MAX_VALUES / 100
}

fn is_shared_pointer(ty: &Type) -> bool {
    ["alloc::sync::Arc<", "alloc::rc::Rc<"].iter().any(|pointer| (ty.name)().starts_with(pointer))
}

/// The shared pointers that the path passes through, and those below it that have several holders.
fn multiplying_pointers(path: &[Node<'_>]) -> Vec<&'static Type> {
    let mut seen: Vec<(&'static Type, bool)> = Vec::new();
    let (mut next, mut pending) = (0, Vec::from_iter(path.iter().rev().map(|node| (node.ty, true))));
    while let Some(&(ty, is_on_path)) = pending.get(next) {
        match seen.iter_mut().find(|(known, _)| known.id == ty.id) {
            Some((_, multiplies)) => *multiplies = true,
            None => {
                seen.push((ty, is_on_path && next > 0));
                pending.extend(ty.children().into_iter().map(|child| (child, false)));
            }
        }
        next += 1;
    }
    seen.into_iter().filter(|(ty, multiplies)| *multiplies && is_shared_pointer(ty)).map(|(ty, _)| ty).collect()
}

/// `below` names the types under this request that only serde knows of.
#[cold]
pub(crate) fn fail(node: &Node<'_>, below: Vec<String>) -> ! {
    node.filter.values_made.set(0);
    let (path, mut names) = (node.ancestry(), Vec::new());
    for node in path.iter().rev().filter(|node| node.ty.parts.is_empty()) {
        names.push(node.ty.short_name());
    }
    names.extend(below);
    let mut explanation = format!(
        "It is too large: the limit is {MAX_VALUES} values, and each of these holds several of the next: {}.\n",
        names.join(", ")
    );
    let pointers = multiplying_pointers(&path);
    explanation += match &*pointers {
        [] => {
            "Hold the repeated parts in an `Arc`, and make each once with `b.singleton::<Arc<Part>>()`, or register smaller ones."
        }
        _ => "Make each of these once, in a profile:",
    };
    for pointer in pointers.iter().take(LISTED_TYPES) {
        let _ = write!(explanation, "\n    b.singleton::<{}>();", pointer.short_name());
    }
    failure::fail(path.last().unwrap_or(node), ErrorKind::TooLarge, explanation)
}
