//! The types reachable from one root: which of them are recursive, and how soon each can end.

use std::sync::{LazyLock, Mutex};

use crate::describe::{ShapeKind, Type};
use crate::support::lock;
use crate::support::maps::{NumberIndex, TypeIndex};

/// The height of a type that has no finite value.
pub(crate) const INFINITE: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct TypeGraph {
    vertices: Vec<Vertex>,
    index: TypeIndex,
}

pub(super) struct Vertex {
    ty: &'static Type,
    /// One for each field or part; `None` for one that only configuration can supply.
    children: Vec<Option<usize>>,
    /// Whether this type can contain itself.
    pub(super) is_recursive: bool,
    /// Whether it is recursive or has no finite value, or can contain such a type.
    reaches_recursion: bool,
    /// The height of its smallest value.
    pub(super) min_height: u32,
    /// For each field or part: its position among those that divide the budget, and their number.
    pub(super) budget_positions: Vec<(u32, u32)>,
}

impl TypeGraph {
    /// The graph below `root`, or `None` if no type in it is recursive or infinite.
    pub(super) fn of(root: &'static Type) -> Option<&'static TypeGraph> {
        type Cache = (NumberIndex, Vec<Option<&'static TypeGraph>>);
        static CACHE: LazyLock<Mutex<Cache>> = LazyLock::new(Mutex::default);
        // Keyed by address, since two descriptions of one container may know more or less of its parts.
        let (address, (index, graphs)) = (std::ptr::from_ref(root).addr() as u64, &mut *lock(&CACHE));
        if let Some(&position) = index.get(&address) {
            return graphs[position];
        }
        let graph = TypeGraph::build(root);
        let graph = graph.vertex(root).is_some().then(|| &*Box::leak(Box::new(graph)));
        index.insert(address, graphs.len());
        graphs.push(graph);
        graph
    }

    /// The vertex of a type that reaches recursion.
    pub(super) fn vertex(&self, ty: &Type) -> Option<&Vertex> {
        let vertex = &self.vertices[self.position(ty)?];
        vertex.reaches_recursion.then_some(vertex)
    }

    pub(super) fn min_height(&self, ty: &Type) -> u32 {
        self.position(ty).map_or(0, |at| self.vertices[at].min_height)
    }

    fn position(&self, ty: &Type) -> Option<usize> {
        ty.maker?;
        self.index.get(&(ty.id, 0)).copied()
    }

    // Nothing here recurses, so a chain of types may be of any length.
    fn build(root: &'static Type) -> TypeGraph {
        let mut graph = TypeGraph::default();
        graph.add(root);
        let mut next = 0;
        while next < graph.vertices.len() {
            for child in graph.vertices[next].ty.children() {
                let position = graph.add(child);
                graph.vertices[next].children.push(position);
            }
            next += 1;
        }
        let mut parents = vec![Vec::new(); graph.vertices.len()];
        for (at, vertex) in graph.vertices.iter().enumerate() {
            for child in vertex.children.iter().flatten() {
                parents[*child].push(at);
            }
        }
        graph.find_cycles(&parents);
        graph.find_min_heights(&parents);
        graph.mark_reaching_recursion(&parents);
        graph.assign_budget_positions();
        graph
    }

    fn add(&mut self, ty: &'static Type) -> Option<usize> {
        ty.maker?;
        self.position(ty).or_else(|| {
            self.index.insert((ty.id, 0), self.vertices.len());
            let (children, budget_positions) = (Vec::new(), Vec::new());
            self.vertices.push(Vertex {
                ty,
                children,
                is_recursive: false,
                reaches_recursion: false,
                min_height: INFINITE,
                budget_positions,
            });
            Some(self.vertices.len() - 1)
        })
    }

    /// Kosaraju's algorithm: walk backwards from each vertex, latest finished first.
    fn find_cycles(&mut self, parents: &[Vec<usize>]) {
        let mut finished = Vec::new();
        let mut entered = vec![false; self.vertices.len()];
        let mut stack = if self.vertices.is_empty() { Vec::new() } else { vec![(0, 0)] };
        while let Some((at, child)) = stack.pop() {
            entered[at] = true;
            match self.vertices[at].children.get(child) {
                None => finished.push(at),
                Some(next) => {
                    stack.push((at, child + 1));
                    if let Some(next) = next.filter(|next| !entered[*next]) {
                        stack.push((next, 0));
                    }
                }
            }
        }
        let mut component = vec![usize::MAX; self.vertices.len()];
        while let Some(leader) = finished.pop() {
            if component[leader] != usize::MAX {
                continue;
            }
            component[leader] = leader;
            let mut pending = vec![leader];
            while let Some(at) = pending.pop() {
                for &parent in &parents[at] {
                    if component[parent] == usize::MAX {
                        component[parent] = leader;
                        pending.push(parent);
                    }
                    self.vertices[parent].is_recursive |= component[parent] == leader;
                }
            }
        }
    }

    fn find_min_heights(&mut self, parents: &[Vec<usize>]) {
        let mut pending: Vec<usize> = (0..self.vertices.len()).collect();
        while let Some(at) = pending.pop() {
            let vertex = &self.vertices[at];
            let above = |children: &[Option<usize>]| {
                let mut highest = 0;
                for child in children {
                    highest = highest.max(child.map_or(0, |child| self.vertices[child].min_height));
                }
                highest.saturating_add(1)
            };
            let shape = (vertex.ty.shape)();
            let min_height = match shape.kind {
                ShapeKind::Optional => 1,
                ShapeKind::Enum => {
                    let mut lowest = INFINITE;
                    for variant in shape.variants {
                        lowest = lowest.min(above(&vertex.children[variant.start..variant.end]));
                    }
                    lowest
                }
                _ => above(&vertex.children),
            };
            if min_height < vertex.min_height {
                self.vertices[at].min_height = min_height;
                pending.extend_from_slice(&parents[at]);
            }
        }
    }

    fn mark_reaching_recursion(&mut self, parents: &[Vec<usize>]) {
        let is_source = |at: &usize| self.vertices[*at].is_recursive || self.vertices[*at].min_height == INFINITE;
        let mut pending: Vec<usize> = (0..self.vertices.len()).filter(is_source).collect();
        while let Some(at) = pending.pop() {
            if !std::mem::replace(&mut self.vertices[at].reaches_recursion, true) {
                pending.extend_from_slice(&parents[at]);
            }
        }
    }

    /// Positions are ordered by name, so that reordering fields changes nothing.
    fn assign_budget_positions(&mut self) {
        for at in 0..self.vertices.len() {
            let vertex = &self.vertices[at];
            if !vertex.is_recursive {
                continue;
            }
            let shape = (vertex.ty.shape)();
            let gets_budget =
                |child: &usize| vertex.children[*child].is_some_and(|child| self.vertices[child].reaches_recursion);
            let order = |child: usize| shape.fields.get(child).map_or(child as u64, |field| field.name.hash);
            let mut budget_positions = Vec::new();
            for child in 0..vertex.children.len() {
                let variant = shape.variants.iter().find(|variant| variant.start <= child && child < variant.end);
                let (mut position, mut count) = (0, 0);
                for sibling in variant.map_or(0..vertex.children.len(), |variant| variant.start..variant.end) {
                    count += u32::from(gets_budget(&sibling));
                    position += u32::from(gets_budget(&sibling) && order(sibling) < order(child));
                }
                budget_positions.push((position, count));
            }
            self.vertices[at].budget_positions = budget_positions;
        }
    }
}
