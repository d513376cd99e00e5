//! Infers lists and tuples.

use std::any::TypeId;

use super::Inferrer;
use super::trial::TrialPosition;
use crate::serde::generate::{Observation, VisitorRequest};
use crate::serde::plan::{Plan, PlanId};

/// The lengths to try on a list that refuses three items.
const LENGTHS: [usize; 11] = [2, 1, 4, 5, 6, 8, 12, 16, 20, 32, 64];
const MAX_TUPLE: usize = 64;
/// A visitor may ask for `usize::MAX` items and stop early, so the length that it gives is trusted only up to this.
const MAX_PADDED_TUPLE: usize = 1 << 20;

impl Inferrer {
    /// The probed position of the item after `before`.
    fn item_position(&mut self, pos: &TrialPosition, before: &[PlanId], in_tuple: bool) -> TrialPosition {
        let mut item = self.within(pos, &|hole| Plan::Tuple([before, &[hole]].concat().into()));
        item.in_tuple = in_tuple;
        self.probe(&mut item);
        item
    }

    /// `id` is the type of the visitor's value, where that can be seen.
    pub(super) fn infer_list(&mut self, pos: &TrialPosition, id: Option<TypeId>) -> PlanId {
        let first = self.item_position(pos, &[], id.is_some());
        let item = self.infer_probed(&first);
        let is_vec = first.baseline.vec_of_item.is_some_and(|vec| Some(vec()) == id);
        if !is_vec && let Some(de_type) = first.baseline.seen_type() {
            let second = self.item_position(pos, &[item], true);
            if second.baseline.seen_type().is_some_and(|other| (other.info.id)() != (de_type.info.id)()) {
                return self.infer_tuple(pos, None);
            }
        }
        // An item that was tried alone may have been refused for the list's length.
        if first.baseline.seen_type().is_none() && self.rejection(item).is_some() {
            let guess = self.add(self.nodes[self.resolved(item)].plan.clone());
            let mut tuples = [3].into_iter().chain(LENGTHS).map(|len| Plan::Tuple(vec![guess; len].into()));
            if let Some(tuple) = tuples.find(|tuple| self.passes(pos, tuple.clone())) {
                return self.add(tuple);
            }
        }
        let repeated = |len| Plan::Tuple(vec![item; len].into());
        let three = self.attempt(pos, repeated(3));
        if three.blocked || pos.passes(&three) {
            let required = !self.passes(pos, repeated(0));
            return self.add(Plan::List { item, required, distinct: !is_vec });
        }
        if let Some(len) = LENGTHS.into_iter().find(|len| self.passes(pos, repeated(*len))) {
            return self.add(repeated(len));
        }
        let tuple = self.infer_tuple(pos, None);
        match self.nodes[tuple].has_value() {
            true => tuple,
            false => self.add_refused(Plan::List { item, required: false, distinct: !is_vec }, pos, &three),
        }
    }

    /// With no `len`, the tuple ends where the visitor stops asking.
    pub(super) fn infer_tuple(&mut self, pos: &TrialPosition, len: Option<usize>) -> PlanId {
        let mut items = Vec::new();
        while items.len() < len.unwrap_or(MAX_TUPLE) {
            let next = self.item_position(pos, &items, true);
            let result = &next.baseline;
            if result.blocked {
                self.stalls += 1;
                let unknown = self.add(Plan::Unknown);
                items.resize(len.unwrap_or(items.len()).min(MAX_PADDED_TUPLE), unknown);
                break;
            }
            let is_asked = match result.observed {
                Some(Observation::Visitor(VisitorRequest::Any, _)) => {
                    len.is_some() || !result.expectations().is_empty()
                }
                other => other.is_some(),
            };
            if !is_asked || len.is_none() && self.steps_left == 0 {
                break;
            }
            items.push(self.infer_probed(&next));
        }
        self.add_verified(pos, Plan::Tuple(items.into()))
    }

    /// Adds a node for `plan`, marked as rejected unless some draw of it is accepted.
    pub(super) fn add_verified(&mut self, pos: &TrialPosition, plan: Plan) -> PlanId {
        const DRAWS: u64 = 24;
        let first = self.run_trial(pos, plan.clone(), 0, 0);
        let mut later = (1..DRAWS).map(|draw| self.attempt_with(pos, plan.clone(), 0, draw));
        match first.blocked || pos.passes(&first) || later.any(|result| pos.passes(&result)) {
            true => self.add(plan),
            false => self.add_refused(plan, pos, &first),
        }
    }
}
