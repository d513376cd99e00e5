//! Ends recursion.
//!
//! A recursive value has a budget, which each node divides among those of its children that can go on.
//! A node with none left is *closing*: its options are `None`, its collections empty and its enums take
//! their smallest variants, as far as these lead back into a cycle. A type met inside itself is closing
//! too. A budget of one goes whole to a random child, so every path without a repeat stays reachable.
//! All of this depends on the path alone, as values do.

mod graph;

pub(crate) use graph::Graph;
use graph::{ENDLESS, Node};

use super::describe::{Kind, Shape, Type};
use super::error::ErrorKind;
use super::frame::{Composer, Step};
use super::seed::hash;

/// How many branches of one recursive value may stay open.
const BUDGET: u32 = 128;
/// How often a factory or constructor may run inside itself.
const MAX_REPEATS: usize = 24;

/// What a request knows of the recursion around it.
#[derive(Clone, Copy)]
pub(crate) struct Walk {
    graph: Option<&'static Graph>,
    budget: u32,
    /// A factory or constructor is running inside itself. The graph cannot see through those.
    looping: bool,
}

impl Walk {
    pub(crate) const START: Walk = Walk { graph: None, budget: BUDGET, looping: false };

    #[inline(always)]
    pub(crate) fn is_plain(&self) -> bool {
        matches!(self, Walk { graph: None, looping: false, .. })
    }
}

impl Composer {
    /// The walk of a request whose type is no part of this node's description.
    #[inline]
    pub(crate) fn fresh_walk(&self, ty: &'static Type) -> Walk {
        let last = &self.state().last_graph;
        let (last_type, mut graph) = last.get();
        if !std::ptr::eq(last_type, ty) {
            let is_leaf = ty.parts.is_empty() && matches!(ty.kind(), Kind::Leaf);
            graph = if is_leaf { None } else { Graph::of(ty) };
            last.set((ty, graph));
        }
        let looping = !matches!(self.step, Step::Root) && self.check_repeats();
        Walk { graph, budget: self.walk.budget, looping }
    }

    /// Whether some factory is running inside itself; fails if this one cannot be going to end.
    fn check_repeats(&self) -> bool {
        let mut repeats = 0;
        let mut outermost_repeat = self;
        let mut node = self;
        while let Some(above) = node.parent() {
            if above.ty.id == self.ty.id && node.is_fresh() {
                repeats += 1;
                outermost_repeat = above;
            }
            node = above;
        }
        if repeats >= MAX_REPEATS {
            let name = self.ty.short_name();
            let second = self.lineage().filter(|node| node.ty.id == self.ty.id);
            let second = second.take_while(|node| !std::ptr::eq(*node, outermost_repeat)).last().unwrap_or(self);
            let explanation = format!(
                "The factory of `{name}` calls itself without end, in a cycle: {}\n\
                 Build the value without asking for a `{name}`. To change a composed one, use `b.adjust(..)`.",
                second.cycle()
            );
            self.raise(second.error(ErrorKind::Cycle, explanation));
        }
        self.walk.looping || repeats > 0
    }

    fn is_fresh(&self) -> bool {
        !matches!(self.step, Step::Field { .. } | Step::Inner | Step::Item { .. })
    }

    /// The types from this node's previous occurrence down to it.
    fn cycle(&self) -> String {
        let between = self.lineage().skip(1).take_while(|node| node.ty.id != self.ty.id);
        let mut names: Vec<String> = between.map(|node| node.ty.short_name()).collect();
        names.push(self.ty.short_name());
        names.reverse();
        names.push(self.ty.short_name());
        names.join(" -> ")
    }

    fn occurrences_above(&self) -> usize {
        let mut count = 0;
        let mut node = self;
        while let Some(above) = node.parent() {
            count += usize::from(above.ty.id == self.ty.id);
            node = above;
        }
        count
    }

    fn graph_node(&self) -> Option<&'static Node> {
        self.walk.graph?.node(self.ty)
    }

    /// Takes this node's share of its parent's budget.
    pub(crate) fn descend(&mut self) {
        if self.walk.graph.is_none() {
            return;
        }
        let Some(node) = self.graph_node() else {
            self.walk.graph = None;
            return;
        };
        if let Some(parent) = self.parent()
            && !self.is_fresh()
            && let Some(parent_node) = parent.graph_node().filter(|parent_node| parent_node.recurs)
        {
            let (place, among) = match self.step {
                Step::Item { index, of }
                    if parent.ty.kind() != Kind::Record || parent_node.places.len() != of as usize =>
                {
                    (index, of)
                }
                Step::Item { index, .. } | Step::Field { index, .. } => {
                    parent_node.places.get(index as usize).copied().unwrap_or((0, 1))
                }
                _ => (0, 1),
            };
            let among = among.max(1);
            let turn = (place + hash::below(hash::mix(!parent.key), u64::from(among)) as u32) % among;
            self.walk.budget = self.walk.budget / among + u32::from(turn < self.walk.budget % among);
        }
        if self.walk.budget > 0 && node.recurs && self.ty.parts.is_empty() && self.occurrences_above() > 0 {
            self.walk.budget = 0;
        }
    }

    /// Fails once a type that has no finite value is found inside itself, with nothing configured between.
    pub(super) fn check_finite(&self) {
        if self.graph_node().is_some_and(|node| node.rank == ENDLESS) && self.occurrences_above() >= 2 {
            let second = self.lineage().skip(1).find(|node| node.ty.id == self.ty.id).unwrap_or(self);
            let explanation = format!(
                "`{}` has no finite value, as it always holds itself, in a cycle: {}\n\
                 Put an Option, a collection or a variant that ends on the cycle, or give one of its fields a rule.",
                self.ty.short_name(),
                second.cycle()
            );
            self.raise(second.error(ErrorKind::Cycle, explanation));
        }
    }

    #[inline]
    pub(crate) fn is_recursive(&self) -> bool {
        !self.walk.is_plain() && self.graph_node().is_some_and(|node| node.recurs)
    }

    fn is_closing(&self) -> bool {
        self.walk.budget == 0 && self.is_recursive()
    }

    /// Whether asking for `ty` could not end.
    fn must_avoid(&self, ty: &'static Type) -> bool {
        let endless = self.walk.graph.is_some_and(|graph| graph.rank(ty) == ENDLESS);
        endless && !self.is_configured(ty) || self.walk.looping && self.leads_to_running_factory(ty)
    }

    fn leads_to_running_factory(&self, ty: &'static Type) -> bool {
        let mut running = Vec::new();
        for node in self.lineage() {
            if let Some(factory) = node.parent().filter(|_| node.is_fresh()) {
                running.push(factory.ty.id);
            }
        }
        let mut seen = Vec::new();
        let mut pending = vec![ty];
        while let Some(ty) = pending.pop() {
            if running.contains(&ty.id) {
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
    #[inline]
    pub(crate) fn cuts(&self, parts: &[&'static Type]) -> bool {
        !self.walk.is_plain() && self.cuts_with_care(parts)
    }

    fn cuts_with_care(&self, parts: &[&'static Type]) -> bool {
        let cut = self.is_closing() || parts.iter().any(|part| self.must_avoid(part));
        if cut {
            self.note_untaken();
        }
        cut
    }

    pub(super) fn choose_variant(&self, shape: &'static Shape) -> usize {
        if shape.variants.is_empty() {
            let name = self.ty.short_name();
            self.fail(ErrorKind::Cycle, format!("`{name}` has no variants, so it has no value."));
        }
        let ceiling = self.graph_node().filter(|_| self.is_closing()).map(|node| node.rank);
        let too_tall =
            |ty: &Type| self.walk.graph.zip(ceiling).is_some_and(|(graph, ceiling)| graph.rank(ty) >= ceiling);
        let mut allowed = Vec::with_capacity(shape.variants.len());
        // What the graph demands comes first: the rest can only be wished for.
        for strict in [true, false] {
            for (index, variant) in shape.variants.iter().enumerate() {
                let fields = &shape.fields[variant.start..variant.end];
                if !fields.iter().any(|field| too_tall(field.ty) || strict && self.must_avoid(field.ty)) {
                    allowed.push(index);
                }
            }
            if !allowed.is_empty() {
                return allowed[hash::below(self.key, allowed.len() as u64) as usize];
            }
        }
        hash::below(self.key, shape.variants.len() as u64) as usize
    }
}
