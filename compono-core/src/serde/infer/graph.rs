//! Tracks which nodes have a value, and turns the inferred nodes into a `TypePlan`.

use super::Inferrer;
use crate::serde::plan::{INFINITE, Plan, PlanId, PlanNode, Rejection};
use crate::serde::type_plan::TypePlan;

impl Inferrer {
    pub(super) fn add(&mut self, mut plan: Plan) -> PlanId {
        let (height, node) = (plan.height(&self.nodes), self.nodes.len());
        if height == INFINITE && !matches!(plan, Plan::Pending) {
            self.waiting.push(node);
        }
        self.nodes.push(PlanNode::new(plan, height));
        node
    }

    /// Any of `alternatives`, each with the same odds.
    pub(super) fn one_of(&mut self, alternatives: &[PlanId]) -> PlanId {
        if let [only] = alternatives {
            return *only;
        }
        let flat: Vec<PlanId> = alternatives.iter().flat_map(|node| self.alternatives(*node)).collect();
        self.add(Plan::OneOf(flat.into()))
    }

    pub(super) fn alternatives(&self, node: PlanId) -> Vec<PlanId> {
        match &self.nodes[self.resolved(node)].plan {
            Plan::OneOf(alternatives) => alternatives.to_vec(),
            _ => vec![node],
        }
    }

    pub(super) fn resolved(&self, mut node: PlanId) -> PlanId {
        while let Plan::Same(other) = self.nodes[node].plan {
            node = other;
        }
        node
    }

    pub(super) fn rejection(&self, node: PlanId) -> Option<&Rejection> {
        self.nodes[self.resolved(node)].rejection.as_deref()
    }

    /// `node` as an option that is never `None`, if it is one that may be.
    pub(super) fn always_some(&mut self, node: PlanId) -> Option<PlanId> {
        match self.nodes[self.resolved(node)].plan {
            Plan::Option { inner, required: false } if self.nodes[inner].has_value() => {
                Some(self.add(Plan::Option { inner, required: true }))
            }
            _ => None,
        }
    }

    /// Makes a pending node stand for `found`, which may give a value to those that hold it.
    pub(super) fn set_plan(&mut self, node: PlanId, found: PlanId) {
        if self.resolved(found) == node {
            return;
        }
        self.nodes[node].plan = Plan::Same(found);
        self.nodes[node].height = self.nodes[found].height;
        if !self.nodes[node].has_value() {
            self.waiting.push(node);
        } else if self.reentered.contains(&node) {
            until_stable(&mut self.nodes, &self.waiting, lower_height);
            let nodes = &self.nodes;
            self.waiting.retain(|node| !nodes[*node].has_value());
        }
    }

    /// The nodes that `root` leads to, with what generation needs to know about recursion.
    pub(super) fn type_plan(&self, root: PlanId) -> TypePlan {
        let mut position = vec![usize::MAX; self.nodes.len()];
        let mut order = vec![self.resolved(root)];
        position[order[0]] = 0;
        let mut nodes: Vec<PlanNode> = Vec::new();
        while let Some(old) = order.get(nodes.len()) {
            let mut node = PlanNode { height: INFINITE, recurs: true, ..self.nodes[*old].clone() };
            node.plan.children(&mut |child, _| {
                let old = self.resolved(*child);
                if position[old] == usize::MAX {
                    position[old] = order.len();
                    order.push(old);
                }
                *child = position[old];
            });
            nodes.push(node);
        }
        let children_first: Vec<PlanId> = (0..nodes.len()).rev().collect();
        until_stable(&mut nodes, &children_first, clear_recurs);
        until_stable(&mut nodes, &children_first, lower_height);

        let mut cycle_bits = 0;
        for candidates in [&self.named, &self.reentered] {
            for node in candidates.iter().map(|node| position[self.resolved(*node)]) {
                if let Some(node) = nodes.get_mut(node).filter(|node| node.recurs && node.cycle_bit == 0) {
                    (node.cycle_bit, cycle_bits) = (1 << (cycle_bits % 64), cycle_bits + 1);
                }
            }
            // A cycle bit marks a type at which recursion is counted. One on `Vec<Tree>` would end recursion sooner
            // than one on `Tree`, so unnamed types are a last resort.
            if cycle_bits > 0 {
                break;
            }
        }
        TypePlan { nodes: nodes.into(), panics: self.panics }
    }
}

/// Applies `update` to these nodes again and again, until it reports no change.
fn until_stable(nodes: &mut [PlanNode], among: &[PlanId], update: fn(&mut [PlanNode], PlanId) -> bool) {
    while among.iter().fold(false, |changed, node| update(nodes, *node) | changed) {}
}

/// A node leads into a cycle only if one of its children does.
fn clear_recurs(nodes: &mut [PlanNode], node: PlanId) -> bool {
    let mut recurs = false;
    nodes[node].plan.clone().children(&mut |child, _| recurs |= nodes[*child].recurs);
    std::mem::replace(&mut nodes[node].recurs, recurs) != recurs
}

fn lower_height(nodes: &mut [PlanNode], node: PlanId) -> bool {
    let height = nodes[node].plan.clone().height(nodes);
    let is_lower = nodes[node].rejection.is_none() && height < nodes[node].height;
    if is_lower {
        nodes[node].height = height;
    }
    is_lower
}
