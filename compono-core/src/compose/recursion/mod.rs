//! Makes recursive values end.
//!
//! A request must end when its [`RecursionBudget`] is spent, or when its type occurs inside itself. Its options are
//! then `None`, its collections empty, and its enums take their smallest variants, wherever these lead back into a
//! cycle. Like the values themselves, all of this depends on the path alone.

mod budget;
#[cfg(feature = "discover")]
mod gaps;
mod graph;

pub(crate) use budget::RecursionBudget;
pub(crate) use graph::INFINITE;
use graph::{TypeGraph, Vertex};

use super::sharing::unused;
use super::{Node, Step, failure, resolve};
use crate::ErrorKind;
use crate::describe::{Shape, ShapeKind, Type};
use crate::values::wide::Wide;

/// How often a factory or constructor may run inside itself.
const MAX_REPEATS: usize = 24;

/// What a request knows of the recursion around it.
#[derive(Clone, Copy)]
pub(crate) struct Recursion {
    /// `None` if no type below this request is recursive.
    graph: Option<&'static TypeGraph>,
    budget: RecursionBudget,
    /// Whether a factory or constructor is running inside itself. The graph cannot see through those.
    factory_repeats: bool,
}

impl Recursion {
    pub(super) const START: Recursion = Recursion { graph: None, budget: RecursionBudget(128), factory_repeats: false };

    #[inline(always)]
    pub(crate) fn is_absent(&self) -> bool {
        matches!(self, Recursion { graph: None, factory_repeats: false, .. })
    }
}

/// The recursion state for a request of `ty` that is no part of `parent`'s description.
pub(super) fn for_request_from_code(parent: &Node<'_>, ty: &'static Type) -> Recursion {
    let is_leaf = ty.parts.is_empty() && matches!(ty.kind(), ShapeKind::Leaf);
    let graph = if is_leaf { None } else { TypeGraph::of(ty, parent) };
    let factory_repeats = !matches!(parent.step, Step::Root) && check_factory_repeats(parent);
    Recursion { graph, budget: parent.recursion.budget, factory_repeats }
}

/// Whether some factory is running inside itself. Fails if this one has done so too often to be going to end.
fn check_factory_repeats(factory: &Node<'_>) -> bool {
    let (path, mut repeats, mut outermost) = (factory.ancestry(), 0, 0);
    for above in 1..path.len() {
        if path[above].ty.id == factory.ty.id && is_from_code(&path[above - 1]) {
            (repeats, outermost) = (repeats + 1, above);
        }
    }
    if repeats >= MAX_REPEATS {
        let name = factory.ty.short_name();
        let second = path[..outermost].iter().rfind(|node| node.ty.id == factory.ty.id).unwrap_or(factory);
        let explanation = format!(
            "The factory of `{name}` calls itself without end, in a cycle: {}\n\
             Build the value without asking for a `{name}`. To change a composed one, use `b.adjust(..)`.",
            describe_cycle(second)
        );
        failure::fail(second, ErrorKind::Cycle, explanation);
    }
    factory.recursion.factory_repeats || repeats > 0
}

/// Whether code made this request, rather than its parent's description.
fn is_from_code(node: &Node<'_>) -> bool {
    !matches!(node.step, Step::Field { .. } | Step::Inner | Step::Item { .. })
}

/// The types from the previous occurrence of this node's type down to this node.
fn describe_cycle(node: &Node<'_>) -> String {
    let mut text = node.ty.short_name();
    for above in node.ancestry()[1..].iter().take_while(|above| above.ty.id != node.ty.id) {
        text = format!("{} -> {text}", above.ty.short_name());
    }
    format!("{} -> {text}", node.ty.short_name())
}

pub(super) fn count_same_type_above(node: &Node<'_>) -> usize {
    let (mut count, mut next) = (0, node.parent());
    while let Some(above) = next {
        (count, next) = (count + usize::from(above.ty.id == node.ty.id), above.parent());
    }
    count
}

fn vertex(node: &Node<'_>) -> Option<&'static Vertex> {
    node.recursion.graph?.vertex(node.ty)
}

/// Gives a new request its part of its parent's budget.
pub(crate) fn take_budget(node: &mut Node<'_>) {
    let Some(own) = vertex(node) else {
        node.recursion.graph = None;
        return;
    };
    if !is_from_code(node)
        && let Some(parent) = node.parent()
        && let Some(Vertex { is_recursive: true, budget_positions, .. }) = vertex(&parent)
    {
        let is_tuple = |len| parent.ty.kind() == ShapeKind::Record && budget_positions.len() == len as usize;
        let (position, count) = match node.step {
            Step::Item { index, of } if !is_tuple(of) => (index, of),
            Step::Item { index, .. } | Step::Field { index, .. } => {
                budget_positions.get(index as usize).copied().unwrap_or((0, 1))
            }
            _ => (0, 1),
        };
        node.recursion.budget = node.recursion.budget.divide(parent.key, position, count);
    }
    let has_budget = node.recursion.budget != RecursionBudget::SPENT;
    if has_budget && own.is_recursive && node.ty.parts.is_empty() && count_same_type_above(node) > 0 {
        node.recursion.budget = RecursionBudget::SPENT;
    }
}

/// Fails once a type that has no finite value occurs inside itself, with nothing configured in between.
pub(super) fn check_finite(node: &Node<'_>) {
    if vertex(node).is_some_and(|vertex| vertex.min_height == INFINITE) && count_same_type_above(node) >= 2 {
        let path = node.ancestry();
        let second = path[1..].iter().find(|above| above.ty.id == node.ty.id).unwrap_or(node);
        let explanation = format!(
            "`{}` has no finite value, as it always holds itself, in a cycle: {}\n\
             Put an Option, a collection or a variant that ends on the cycle, or give one of its fields a rule.",
            node.ty.short_name(),
            describe_cycle(second)
        );
        failure::fail(second, ErrorKind::Cycle, explanation);
    }
}

#[inline]
pub(crate) fn is_recursive(node: &Node<'_>) -> bool {
    !node.recursion.is_absent() && vertex(node).is_some_and(|vertex| vertex.is_recursive)
}

fn must_end(node: &Node<'_>) -> bool {
    node.recursion.budget == RecursionBudget::SPENT && is_recursive(node)
}

/// Whether requesting `ty` from here could go on forever.
fn would_not_end(node: &Node<'_>, ty: &'static Type) -> bool {
    let is_infinite = node.recursion.graph.is_some_and(|graph| graph.min_height(ty) == INFINITE);
    is_infinite && !resolve::is_provided_everywhere(node, ty)
        || node.recursion.factory_repeats && leads_to_running_factory(node, ty)
}

fn leads_to_running_factory(node: &Node<'_>, ty: &'static Type) -> bool {
    let (path, mut seen, mut pending) = (node.ancestry(), Vec::new(), vec![ty]);
    while let Some(ty) = pending.pop() {
        if (1..path.len()).any(|above| path[above].ty.id == ty.id && is_from_code(&path[above - 1])) {
            return true;
        }
        if !seen.contains(&ty.id) {
            seen.push(ty.id);
            pending.append(&mut ty.children());
        }
    }
    false
}

/// Whether an option or collection of these parts must stay empty.
pub(crate) fn must_stay_empty(node: &Node<'_>, parts: &[&'static Type]) -> bool {
    let is_empty = node.wide == Wide::NEUTRAL
        || !node.recursion.is_absent() && (must_end(node) || parts.iter().any(|part| would_not_end(node, part)));
    if is_empty {
        unused::note_skipped_parts(node.state(), node.ty);
    }
    is_empty
}

pub(super) fn choose_variant(node: &Node<'_>, shape: &'static Shape) -> usize {
    match shape.variants.len() {
        0 => {
            let explanation = format!("`{}` has no variants, so it has no value.", node.ty.short_name());
            failure::fail(node, ErrorKind::Cycle, explanation)
        }
        1 => 0,
        count => {
            unused::note_skipped_parts(node.state(), node.ty);
            let ending = if node.recursion.is_absent() { Vec::new() } else { ending_variants(node, shape) };
            match ending.len() {
                0 => node.key.below(count as u64) as usize,
                allowed => ending[node.key.below(allowed as u64) as usize],
            }
        }
    }
}

/// The routes or variants of a discovered type that are worth trying, best first.
#[cfg(feature = "discover")]
pub(super) fn usable_routes(node: &Node<'_>, shape: &'static Shape) -> Vec<usize> {
    let ending = ending_variants(node, shape);
    if ending.is_empty() {
        (0..shape.variants.len()).filter(|at| !shape.variants[*at].is_absent).collect()
    } else {
        ending
    }
}

/// The variants that can be made here, and that end soon enough.
fn ending_variants(node: &Node<'_>, shape: &'static Shape) -> Vec<usize> {
    let own = vertex(node);
    let height_limit = node.recursion.graph.zip(own).filter(|_| must_end(node));
    let is_too_tall = |ty: &Type| height_limit.is_some_and(|(graph, own)| graph.min_height(ty) >= own.min_height);
    let mut allowed = Vec::new();
    // The height limit always applies. Variants that would not end are avoided only if there are others.
    for avoid_infinite in [true, false] {
        for (index, variant) in shape.variants.iter().enumerate() {
            if variant.is_absent || own.is_some_and(|own| own.passes_over(index)) {
                continue;
            }
            let fields = &shape.fields[variant.start..variant.end];
            if !fields.iter().any(|field| is_too_tall(field.ty) || avoid_infinite && would_not_end(node, field.ty)) {
                allowed.push(index);
            }
        }
        if !allowed.is_empty() {
            break;
        }
    }
    allowed
}
