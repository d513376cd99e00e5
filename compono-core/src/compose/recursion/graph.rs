//! The types reachable from one root: which of them are recursive, and how soon each can end.

use std::sync::{LazyLock, Mutex};

use crate::compose::Node;
use crate::describe::{ShapeKind, Type};
use crate::seed::Key;
use crate::support::lock;
use crate::support::maps::{NumberIndex, TypeIndex};

/// The height of a type that has no finite value.
pub(crate) const INFINITE: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct TypeGraph {
    pub(super) vertices: Vec<Vertex>,
    #[cfg(feature = "discover")]
    pub(super) gaps: Vec<super::gaps::Gap>,
    index: TypeIndex,
}

pub(super) struct Vertex {
    pub(super) ty: &'static Type,
    /// One for each field or part; `None` for one that only configuration can supply.
    pub(super) children: Vec<Option<usize>>,
    /// For each variant of a discovered type, whether it needs something that nothing provides. May be empty.
    pub(super) passed_over: Vec<bool>,
    /// Whether this type can contain itself.
    pub(super) is_recursive: bool,
    /// Whether it is recursive, has no finite value or passes variants over, or can contain such a type.
    reaches_recursion: bool,
    /// The height of its smallest value.
    pub(super) min_height: u32,
    /// For each field or part: its position among those that divide the budget, and their number.
    pub(super) budget_positions: Vec<(u32, u32)>,
}

impl Vertex {
    pub(super) fn passes_over(&self, variant: usize) -> bool {
        self.passed_over.get(variant) == Some(&true)
    }

    fn needs_the_graph_to_choose(&self) -> bool {
        (self.ty.shape)().variants.iter().enumerate().any(|(at, variant)| !variant.is_absent && self.passes_over(at))
    }
}

impl TypeGraph {
    /// The graph below `root`, or `None` if no type in it is recursive or infinite.
    pub(super) fn of(root: &'static Type, request: &Node<'_>) -> Option<&'static TypeGraph> {
        let mut graph = TypeGraph::cached(root, &[])?;
        let configured = graph.configured_gaps(request);
        if !configured.is_empty() {
            graph = TypeGraph::cached(root, &configured)?;
        }
        graph.vertex(root).is_some().then_some(graph)
    }

    #[cfg(not(feature = "discover"))]
    fn configured_gaps(&self, _: &Node<'_>) -> Vec<(usize, usize)> {
        Vec::new()
    }

    #[cfg(not(feature = "discover"))]
    fn find_gaps(&mut self, _: &[Vec<usize>], _: &[(usize, usize)]) {}

    pub(super) fn has_discovered_types(&self) -> bool {
        self.vertices.iter().any(|vertex| (vertex.ty.shape)().left_out_because.is_some())
    }

    fn cached(root: &'static Type, configured: &[(usize, usize)]) -> Option<&'static TypeGraph> {
        type Cache = (NumberIndex, Vec<Option<&'static TypeGraph>>);
        static CACHE: LazyLock<Mutex<Cache>> = LazyLock::new(Mutex::default);
        // Keyed by address, since two descriptions of one container may know more or less of its parts.
        let (mut address, (index, graphs)) = (std::ptr::from_ref(root).addr() as u64, &mut *lock(&CACHE));
        for (vertex, child) in configured {
            address = Key::new(address).nth(*vertex as u64).nth(*child as u64).bits();
        }
        if let Some(&position) = index.get(&address) {
            return graphs[position];
        }
        let graph = TypeGraph::build(root, configured);
        let graph =
            (graph.has_discovered_types() || graph.vertex(root).is_some()).then(|| &*Box::leak(Box::new(graph)));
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
    fn build(root: &'static Type, configured: &[(usize, usize)]) -> TypeGraph {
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
        graph.find_gaps(&parents, configured);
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
                passed_over: Vec::new(),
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
                    for (index, variant) in shape.variants.iter().enumerate() {
                        if !variant.is_absent && !vertex.passes_over(index) {
                            lowest = lowest.min(above(&vertex.children[variant.start..variant.end]));
                        }
                    }
                    // A type that was left out must be requested, so that it can say why.
                    let is_left_out =
                        shape.left_out_because.is_some() && shape.variants.iter().all(|route| route.is_absent);
                    if is_left_out { 1 } else { lowest }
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
        let is_source = |at: &usize| {
            let vertex = &self.vertices[*at];
            vertex.is_recursive || vertex.min_height == INFINITE || vertex.needs_the_graph_to_choose()
        };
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
