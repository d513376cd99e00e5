//! The types reachable from one root: which of them recur, and how soon each can end.

use std::sync::Mutex;

use crate::engine::describe::{Kind, Type};
use crate::engine::lock;
use crate::engine::type_map::{self, Index};

/// The rank of a type that has no finite value.
pub(super) const ENDLESS: u32 = u32::MAX;

#[derive(Default)]
pub(crate) struct Graph {
    nodes: Vec<Node>,
    index: Index,
}

pub(super) struct Node {
    ty: &'static Type,
    /// One for each field or part; `None` for one that only configuration can supply.
    children: Vec<Option<usize>>,
    /// Whether this type can contain itself.
    pub(super) recurs: bool,
    /// Whether it recurs or is endless, or can contain a type that does or is.
    needs_care: bool,
    /// The height of its smallest value.
    pub(super) rank: u32,
    /// For each field or part: its place among those that share the budget, and their number.
    pub(super) places: Vec<(u32, u32)>,
}

impl Graph {
    /// The graph below `root`, or `None` if all of it ends by itself.
    pub(super) fn of(root: &'static Type) -> Option<&'static Graph> {
        type Known = (Index, Vec<Option<&'static Graph>>);
        static KNOWN: Mutex<Option<Known>> = Mutex::new(None);
        // By address, since descriptions of one container may know more or less of its parts.
        let address = crate::engine::seed::hash::mix(std::ptr::from_ref(root).addr() as u64);
        let mut known = lock(&KNOWN);
        let (index, graphs) = known.get_or_insert_default();
        if let Some(at) = index.find(address, &|_| true) {
            return graphs[at];
        }
        let graph = Graph::survey(root);
        let graph = graph.node(root).is_some().then(|| &*Box::leak(Box::new(graph)));
        index.insert(address, graphs.len());
        graphs.push(graph);
        graph
    }

    /// The node of a type that needs care.
    pub(super) fn node(&self, ty: &Type) -> Option<&Node> {
        let node = &self.nodes[self.position(ty)?];
        node.needs_care.then_some(node)
    }

    pub(super) fn rank(&self, ty: &Type) -> u32 {
        self.position(ty).map_or(0, |at| self.nodes[at].rank)
    }

    fn position(&self, ty: &Type) -> Option<usize> {
        ty.maker?;
        self.index.find(type_map::bits(&ty.id), &|at| self.nodes[at].ty.id == ty.id)
    }

    // Nothing here recurses, so a chain of types may be of any length.
    fn survey(root: &'static Type) -> Graph {
        let mut graph = Graph::default();
        graph.intern(root);
        let mut next = 0;
        while next < graph.nodes.len() {
            for child in graph.nodes[next].ty.children() {
                let position = graph.intern(child);
                graph.nodes[next].children.push(position);
            }
            next += 1;
        }
        let mut parents = vec![Vec::new(); graph.nodes.len()];
        for (at, node) in graph.nodes.iter().enumerate() {
            for child in node.children.iter().flatten() {
                parents[*child].push(at);
            }
        }
        graph.find_cycles(&parents);
        graph.find_ranks(&parents);
        graph.spread_care(&parents);
        graph.place_children();
        graph
    }

    fn intern(&mut self, ty: &'static Type) -> Option<usize> {
        ty.maker?;
        self.position(ty).or_else(|| {
            self.index.insert(type_map::bits(&ty.id), self.nodes.len());
            let (children, places) = (Vec::new(), Vec::new());
            self.nodes.push(Node { ty, children, recurs: false, needs_care: false, rank: ENDLESS, places });
            Some(self.nodes.len() - 1)
        })
    }

    /// Kosaraju's algorithm: walk backwards from each node, latest finished first.
    fn find_cycles(&mut self, parents: &[Vec<usize>]) {
        let mut finished = Vec::new();
        let mut entered = vec![false; self.nodes.len()];
        let mut stack = if self.nodes.is_empty() { Vec::new() } else { vec![(0, 0)] };
        while let Some((at, child)) = stack.pop() {
            entered[at] = true;
            match self.nodes[at].children.get(child) {
                None => finished.push(at),
                Some(next) => {
                    stack.push((at, child + 1));
                    if let Some(next) = next.filter(|next| !entered[*next]) {
                        stack.push((next, 0));
                    }
                }
            }
        }
        let mut component = vec![usize::MAX; self.nodes.len()];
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
                    self.nodes[parent].recurs |= component[parent] == leader;
                }
            }
        }
    }

    fn find_ranks(&mut self, parents: &[Vec<usize>]) {
        let mut pending: Vec<usize> = (0..self.nodes.len()).collect();
        while let Some(at) = pending.pop() {
            let node = &self.nodes[at];
            let above = |children: &[Option<usize>]| {
                let mut highest = 0;
                for child in children {
                    highest = highest.max(child.map_or(0, |child| self.nodes[child].rank));
                }
                highest.saturating_add(1)
            };
            let shape = (node.ty.shape)();
            let rank = match shape.kind {
                Kind::Optional => 1,
                Kind::Enum => {
                    let mut lowest = ENDLESS;
                    for variant in shape.variants {
                        lowest = lowest.min(above(&node.children[variant.start..variant.end]));
                    }
                    lowest
                }
                _ => above(&node.children),
            };
            if rank < node.rank {
                self.nodes[at].rank = rank;
                pending.extend_from_slice(&parents[at]);
            }
        }
    }

    fn spread_care(&mut self, parents: &[Vec<usize>]) {
        let troubled = |at: &usize| self.nodes[*at].recurs || self.nodes[*at].rank == ENDLESS;
        let mut pending: Vec<usize> = (0..self.nodes.len()).filter(troubled).collect();
        while let Some(at) = pending.pop() {
            if !std::mem::replace(&mut self.nodes[at].needs_care, true) {
                pending.extend_from_slice(&parents[at]);
            }
        }
    }

    /// Places go by name, so that reordering fields changes nothing.
    fn place_children(&mut self) {
        for at in 0..self.nodes.len() {
            let node = &self.nodes[at];
            if !node.recurs {
                continue;
            }
            let shape = (node.ty.shape)();
            let shares = |child: &usize| node.children[*child].is_some_and(|child| self.nodes[child].needs_care);
            let order = |child: usize| shape.fields.get(child).map_or(child as u64, |field| field.name.hash);
            let mut places = Vec::new();
            for child in 0..node.children.len() {
                let variant = shape.variants.iter().find(|variant| variant.start <= child && child < variant.end);
                let (mut place, mut among) = (0, 0);
                for sibling in variant.map_or(0..node.children.len(), |variant| variant.start..variant.end) {
                    among += u32::from(shares(&sibling));
                    place += u32::from(shares(&sibling) && order(sibling) < order(child));
                }
                places.push((place, among));
            }
            self.nodes[at].places = places;
        }
    }
}
