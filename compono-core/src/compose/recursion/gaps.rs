//! Finds the variants and routes of discovered types that need something which nothing provides.

use super::graph::TypeGraph;
use crate::compose::{Node, resolve};
use crate::describe::{ShapeKind, Type};

/// A field or part whose type cannot be made, unless configuration provides it.
#[derive(Clone, Copy)]
pub(super) struct Gap {
    /// The index of its owner's vertex, and its own among that vertex's children.
    place: (usize, usize),
    owner: &'static Type,
    ty: &'static Type,
}

impl Gap {
    fn is_configured(&self, node: &Node<'_>) -> bool {
        let field = (self.owner.shape)().fields.get(self.place.1);
        resolve::is_provided_everywhere(node, self.ty)
            || field.is_some_and(|field| resolve::is_provided_at(node, self.owner, field))
    }
}

impl TypeGraph {
    /// The places of the gaps that this request's configuration fills.
    pub(super) fn configured_gaps(&self, request: &Node<'_>) -> Vec<(usize, usize)> {
        let gaps = if request.state().is_configured() { &*self.gaps } else { &[] };
        gaps.iter().filter(|gap| gap.is_configured(request)).map(|gap| gap.place).collect()
    }

    /// Fills in `gaps` and each vertex's `passed_over`. `configured` lists the places that configuration fills.
    pub(super) fn find_gaps(&mut self, parents: &[Vec<usize>], configured: &[(usize, usize)]) {
        if !self.has_discovered_types() {
            return;
        }
        let (mut lacks, mut pending) = (vec![false; self.vertices.len()], Vec::from_iter(0..self.vertices.len()));
        let is_gap = |graph: &TypeGraph, lacks: &[bool], at: usize, child: usize| {
            graph.vertices[at].children[child].is_none_or(|child| lacks[child]) && !configured.contains(&(at, child))
        };
        while let Some(at) = pending.pop() {
            let shape = (self.vertices[at].ty.shape)();
            let has_gap = |mut children: std::ops::Range<usize>| children.any(|child| is_gap(self, &lacks, at, child));
            let is_lacking = if shape.kind == ShapeKind::Enum && shape.left_out_because.is_some() {
                let unusable = shape.variants.iter().map(|route| route.is_absent || has_gap(route.start..route.end));
                self.vertices[at].passed_over = unusable.collect();
                !self.vertices[at].passed_over.contains(&false)
            } else {
                has_gap(0..self.vertices[at].children.len())
            };
            if is_lacking && !std::mem::replace(&mut lacks[at], true) {
                pending.extend_from_slice(&parents[at]);
            }
        }
        for at in 0..self.vertices.len() {
            let owner = self.vertices[at].ty;
            for (child, ty) in owner.children().into_iter().enumerate() {
                if is_gap(self, &lacks, at, child) {
                    self.gaps.push(Gap { place: (at, child), owner, ty });
                }
            }
            // With nothing better, a variant is chosen all the same, and its request says what is missing.
            if lacks[at] {
                self.vertices[at].passed_over.clear();
            }
        }
        for &(at, child) in configured {
            self.vertices[at].children[child] = None;
        }
    }
}
