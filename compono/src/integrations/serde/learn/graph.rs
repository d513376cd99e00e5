//! Keeps track of which nodes have a value, and turns the learner's nodes into a model.

use super::super::model::Model;
use super::super::plan::{ENDLESS, Flaw, Id, Node, Plan};
use super::Learner;

impl Learner {
    pub(super) fn add(&mut self, mut plan: Plan) -> Id {
        let (rank, node) = (plan.rank(&self.nodes), self.nodes.len());
        if rank == ENDLESS && !matches!(plan, Plan::Pending) {
            self.waiting.push(node);
        }
        self.nodes.push(Node::new(plan, rank));
        node
    }

    /// Any of `alternatives`, each with the same odds.
    pub(super) fn one_of(&mut self, alternatives: &[Id]) -> Id {
        if let [only] = alternatives {
            return *only;
        }
        let flat: Vec<Id> = alternatives.iter().flat_map(|node| self.alternatives(*node)).collect();
        self.add(Plan::OneOf(flat.into()))
    }

    pub(super) fn alternatives(&self, node: Id) -> Vec<Id> {
        match &self.nodes[self.resolved(node)].plan {
            Plan::OneOf(alternatives) => alternatives.to_vec(),
            _ => vec![node],
        }
    }

    pub(super) fn resolved(&self, mut node: Id) -> Id {
        while let Plan::Same(other) = self.nodes[node].plan {
            node = other;
        }
        node
    }

    pub(super) fn flaw(&self, node: Id) -> Option<&Flaw> {
        self.nodes[self.resolved(node)].flaw.as_deref()
    }

    /// `node` as an option that is never `None`, if it is one that may be.
    pub(super) fn filled(&mut self, node: Id) -> Option<Id> {
        match self.nodes[self.resolved(node)].plan {
            Plan::Option { inner, required: false } if self.nodes[inner].is_viable() => {
                Some(self.add(Plan::Option { inner, required: true }))
            }
            _ => None,
        }
    }

    /// Makes a pending node stand for `found`, which may give a value to those that hold it.
    pub(super) fn settle(&mut self, node: Id, found: Id) {
        if self.resolved(found) == node {
            return;
        }
        self.nodes[node].plan = Plan::Same(found);
        self.nodes[node].rank = self.nodes[found].rank;
        if !self.nodes[node].is_viable() {
            self.waiting.push(node);
        } else if self.reentered.contains(&node) {
            until_stable(&mut self.nodes, &self.waiting, lower_rank);
            let nodes = &self.nodes;
            self.waiting.retain(|node| !nodes[*node].is_viable());
        }
    }

    /// The nodes that `root` leads to, with what generation needs to know about recursion.
    pub(super) fn model(&self, root: Id) -> Model {
        let mut position = vec![usize::MAX; self.nodes.len()];
        let mut order = vec![self.resolved(root)];
        position[order[0]] = 0;
        let mut nodes: Vec<Node> = Vec::new();
        while let Some(old) = order.get(nodes.len()) {
            let mut node = Node { rank: ENDLESS, recurs: true, ..self.nodes[*old].clone() };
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
        let children_first: Vec<Id> = (0..nodes.len()).rev().collect();
        until_stable(&mut nodes, &children_first, clear_recurs);
        until_stable(&mut nodes, &children_first, lower_rank);

        let mut marks = 0;
        for candidates in [&self.named, &self.reentered] {
            for node in candidates.iter().map(|node| position[self.resolved(*node)]) {
                if let Some(node) = nodes.get_mut(node).filter(|node| node.recurs && node.mark == 0) {
                    (node.mark, marks) = (1 << (marks % 64), marks + 1);
                }
            }
            // A mark on a `Vec<Tree>` would close it sooner than the one on `Tree`, so it is a last resort.
            if marks > 0 {
                break;
            }
        }
        Model { nodes: nodes.into(), panics: self.panics }
    }
}

/// Applies `update` to these nodes again and again, until it reports no change.
fn until_stable(nodes: &mut [Node], among: &[Id], update: fn(&mut [Node], Id) -> bool) {
    while among.iter().fold(false, |changed, node| update(nodes, *node) | changed) {}
}

/// A node leads into a cycle only if one of its children does.
fn clear_recurs(nodes: &mut [Node], node: Id) -> bool {
    let mut recurs = false;
    nodes[node].plan.clone().children(&mut |child, _| recurs |= nodes[*child].recurs);
    std::mem::replace(&mut nodes[node].recurs, recurs) != recurs
}

fn lower_rank(nodes: &mut [Node], node: Id) -> bool {
    let rank = nodes[node].plan.clone().rank(nodes);
    let is_lower = nodes[node].flaw.is_none() && rank < nodes[node].rank;
    if is_lower {
        nodes[node].rank = rank;
    }
    is_lower
}
