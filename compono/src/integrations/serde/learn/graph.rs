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
        self.nodes.push(Node { plan, rank, recurs: false, mark: 0, flaw: None });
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
            lower_ranks(&mut self.nodes, &self.waiting);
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
        let mut parents: Vec<Vec<Id>> = vec![Vec::new()];
        let mut open_children = Vec::new();
        while let Some(old) = order.get(nodes.len()) {
            let (mut node, mut children) = (self.nodes[*old].clone(), 0);
            node.plan.children(&mut |child, _| {
                let old = self.resolved(*child);
                if position[old] == usize::MAX {
                    position[old] = order.len();
                    order.push(old);
                    parents.push(Vec::new());
                }
                *child = position[old];
                parents[*child].push(nodes.len());
                children += 1;
            });
            (node.rank, node.recurs) = (ENDLESS, true);
            nodes.push(node);
            open_children.push(children);
        }

        // Peel off the nodes whose children are all peeled off. Those left lead into a cycle.
        let mut peeled: Vec<Id> = (0..nodes.len()).filter(|node| open_children[*node] == 0).collect();
        let mut next = 0;
        while let Some(&node) = peeled.get(next) {
            next += 1;
            nodes[node].recurs = false;
            lower_rank(&mut nodes, node);
            for parent in &parents[node] {
                open_children[*parent] -= 1;
                if open_children[*parent] == 0 {
                    peeled.push(*parent);
                }
            }
        }
        let recurring: Vec<Id> = (0..nodes.len()).rev().filter(|node| nodes[*node].recurs).collect();
        lower_ranks(&mut nodes, &recurring);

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
        Model { nodes: nodes.into(), root: 0, panics: self.panics }
    }
}

fn lower_rank(nodes: &mut [Node], node: Id) -> bool {
    if nodes[node].flaw.is_some() {
        return false;
    }
    let mut plan = std::mem::replace(&mut nodes[node].plan, Plan::Pending);
    let rank = plan.rank(nodes);
    let node = &mut nodes[node];
    let is_lower = rank < node.rank;
    (node.plan, node.rank) = (plan, rank.min(node.rank));
    is_lower
}

fn lower_ranks(nodes: &mut [Node], among: &[Id]) {
    while among.iter().fold(false, |changed, node| lower_rank(nodes, *node) | changed) {}
}
