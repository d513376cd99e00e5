//! Learns lists and tuples.

use std::any::TypeId;

use super::super::plan::{Id, Plan};
use super::super::supply::{Sighting, Want};
use super::Learner;
use super::place::Place;

/// The lengths to try on a list that refuses three items.
const LENGTHS: [usize; 11] = [2, 1, 4, 5, 6, 8, 12, 16, 20, 32, 64];
const MAX_TUPLE: usize = 64;
/// A visitor may ask for `usize::MAX` items and stop early, so the length that it gives is trusted only up to this.
const MAX_PADDED_TUPLE: usize = 1 << 20;

impl Learner {
    /// The probed place of the item after `before`.
    fn item_place(&mut self, place: &Place, before: &[Id], in_tuple: bool) -> Place {
        let mut item = self.within(place, &|hole| Plan::Tuple([before, &[hole]].concat().into()));
        item.in_tuple = in_tuple;
        self.probe(&mut item);
        item
    }

    /// `id` is the type of the visitor's value, where that can be seen.
    pub(super) fn list(&mut self, place: &Place, id: Option<TypeId>) -> Id {
        let first = self.item_place(place, &[], id.is_some());
        let item = self.answer(&first);
        let is_vec = first.baseline.vec_of_item.is_some_and(|vec| Some(vec()) == id);
        if !is_vec && let Some(slot) = first.baseline.seen_type() {
            let second = self.item_place(place, &[item], true);
            if second.baseline.seen_type().is_some_and(|other| (other.sight.id)() != (slot.sight.id)()) {
                return self.tuple(place, None);
            }
        }
        // An item that was tried alone may have been refused for the list's length.
        if first.baseline.seen_type().is_none() && self.flaw(item).is_some() {
            let guess = self.add(self.nodes[self.resolved(item)].plan.clone());
            let mut tuples = [3].into_iter().chain(LENGTHS).map(|len| Plan::Tuple(vec![guess; len].into()));
            if let Some(tuple) = tuples.find(|tuple| self.passes(place, tuple.clone())) {
                return self.add(tuple);
            }
        }
        let repeated = |len| Plan::Tuple(vec![item; len].into());
        let three = self.attempt(place, repeated(3));
        if three.blocked || place.passes(&three) {
            let required = !self.passes(place, repeated(0));
            return self.add(Plan::List { item, required, distinct: !is_vec });
        }
        if let Some(len) = LENGTHS.into_iter().find(|len| self.passes(place, repeated(*len))) {
            return self.add(repeated(len));
        }
        let tuple = self.tuple(place, None);
        match self.nodes[tuple].is_viable() {
            true => tuple,
            false => self.refused(Plan::List { item, required: false, distinct: !is_vec }, place, &three),
        }
    }

    /// With no `len`, the tuple ends where the visitor stops asking.
    pub(super) fn tuple(&mut self, place: &Place, len: Option<usize>) -> Id {
        let mut items = Vec::new();
        while items.len() < len.unwrap_or(MAX_TUPLE) {
            let next = self.item_place(place, &items, true);
            let outcome = &next.baseline;
            if outcome.blocked {
                self.stalls += 1;
                let unknown = self.add(Plan::Unknown);
                items.resize(len.unwrap_or(items.len()).min(MAX_PADDED_TUPLE), unknown);
                break;
            }
            let is_asked = match outcome.sighting {
                Some(Sighting::Visitor(Want::Any, _)) => len.is_some() || !outcome.expectations().is_empty(),
                other => other.is_some(),
            };
            if !is_asked || len.is_none() && self.allowance == 0 {
                break;
            }
            items.push(self.answer(&next));
        }
        self.vetted(place, Plan::Tuple(items.into()))
    }

    /// A node for `plan`, which is flawed unless some draw of it is accepted.
    pub(super) fn vetted(&mut self, place: &Place, plan: Plan) -> Id {
        const DRAWS: u64 = 24;
        let first = self.run(place, plan.clone(), 0, 0);
        let mut later = (1..DRAWS).map(|draw| self.attempt_with(place, plan.clone(), 0, draw));
        match first.blocked || place.passes(&first) || later.any(|outcome| place.passes(&outcome)) {
            true => self.add(plan),
            false => self.refused(plan, place, &first),
        }
    }
}
