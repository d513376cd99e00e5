//! Iterates over the items of a sequence and the entries of a record, dividing the recursion budget among them.

use std::collections::BTreeSet;

use super::ValueDeserializer;
use super::fill::{Build, PartLabel};
use super::late_fields::UNKNOWN;
use crate::compose::recursion::RecursionBudget;
use crate::compose::resolve;
use crate::seed::{Key, hash};
use crate::serde::de_error::DeResult;
use crate::serde::plan::{FieldPlan, MapPlan, Plan, PlanId, PlanNode, SerdeName};
use crate::values::limits::{self, CollectionLimits, RepeatCounter};

/// Seven levels of three items make 2,187.
const LIMITS: CollectionLimits = CollectionLimits { single_item_from: 2187, repeats_to_widen: 48 };
const MAX_WIDENING: u32 = 8;
/// After this many repeats in a row, a type is taken to have no more distinct values.
const MAX_REPEATS: usize = 4 * LIMITS.repeats_to_widen;
/// A guess at an item's size, for the limit on memory.
const ITEM_SIZE: usize = 32;

impl<'a> ValueDeserializer<'a> {
    /// How many items to give, of a collection that needs these nodes.
    fn len_of(&mut self, parts: [&PlanNode; 2], required: bool) -> usize {
        let harder = if parts[0].has_value() { parts[1] } else { parts[0] };
        if !self.fills_optional(harder, self.key.inverted()) {
            return required as usize;
        }
        let len = if self.generation.trial.is_some() { 1 } else { LIMITS.len(self.request, self.enclosing_items) };
        if self.generation.configured && resolve::configured_len(self.request).is_some() {
            let enclosing_items = u64::from(self.request.enclosing_items) * u64::from(self.enclosing_items);
            limits::reserve(self.request, len, enclosing_items.saturating_mul(len as u64), ITEM_SIZE);
        }
        let len = len.max(required as usize);
        if !harder.recurs {
            self.enclosing_items = self.enclosing_items.saturating_mul(len as u32);
        }
        len
    }

    /// The budget of part `position` of the `count` that recur.
    fn budget_for(&self, position: usize, count: usize) -> RecursionBudget {
        self.budget.divide(self.key, position as u32, count as u32)
    }

    fn part(&self, node: PlanId, key: Key) -> ValueDeserializer<'a> {
        ValueDeserializer { node: &self.nodes[node], key, ..*self }
    }
}

/// Redraws the items of a set, or the keys of a map, that repeat an earlier one.
#[derive(Default)]
pub(super) struct DistinctValues {
    fingerprints: BTreeSet<u64>,
    repeats: RepeatCounter,
}

impl DistinctValues {
    pub(super) fn draw(&mut self, first: ValueDeserializer<'_>, build: &mut Build<'_>) -> DeResult<()> {
        let (fingerprint, mut key) = (&first.generation.fingerprint, first.key);
        let outer_fingerprint = fingerprint.get();
        let result = loop {
            fingerprint.set(0);
            let result = build(ValueDeserializer { key, widening: first.widening + self.repeats.widenings, ..first });
            if self.repeats.repeats_in_a_row == MAX_REPEATS {
                break result;
            }
            if result.is_err() || self.fingerprints.insert(fingerprint.get()) {
                self.repeats.count_new_key();
                break result;
            }
            self.repeats.count_repeat(&LIMITS, MAX_WIDENING);
            key = first.key.inverted().nth(self.repeats.repeats_in_a_row as u64);
        };
        fingerprint.set(hash::nth(outer_fingerprint, fingerprint.get()));
        result
    }
}

pub(super) struct SeqInput<'a> {
    pub(super) de: ValueDeserializer<'a>,
    pub(super) given: usize,
    pub(super) len: usize,
    pub(super) distinct: Option<DistinctValues>,
}

impl<'a> SeqInput<'a> {
    pub(super) fn new(mut de: ValueDeserializer<'a>) -> SeqInput<'a> {
        let (len, distinct) = match &de.node.plan {
            Plan::List { item, required, distinct } => {
                let item = &de.nodes[*item];
                (de.len_of([item, item], *required), *distinct)
            }
            Plan::Tuple(items) => (items.len(), false),
            Plan::Wrapper(_) => (1, false),
            _ => (0, false),
        };
        SeqInput { de, given: 0, len, distinct: (distinct && len > 1).then(DistinctValues::default) }
    }

    pub(super) fn next(&mut self) -> Option<(ValueDeserializer<'a>, PartLabel)> {
        let index = self.given;
        if index == self.len {
            return None;
        }
        self.given += 1;
        let node = match &self.de.node.plan {
            Plan::List { item, .. } => *item,
            Plan::Tuple(items) => items[index],
            Plan::Wrapper(inner) => return Some((self.de.part(*inner, self.de.key), PartLabel::Inner)),
            _ => return None,
        };
        let mut item = self.de.part(node, self.de.key.nth(index as u64));
        if item.node.recurs {
            item.budget = self.de.budget_for(index, self.len);
        }
        Some((item, PartLabel::Item(index)))
    }
}

pub(super) struct MapInput<'a> {
    pub(super) de: ValueDeserializer<'a>,
    entries: &'a [FieldPlan],
    rest: Option<MapPlan>,
    /// The deserializer for the map entries after the fixed fields, and their number.
    rest_de: ValueDeserializer<'a>,
    rest_len: usize,
    given: usize,
    /// How many parts recur, and how many of those have had their share.
    recurring: (usize, usize),
    /// The value that goes with the last key.
    pub(super) value: Option<(ValueDeserializer<'a>, PartLabel)>,
    pub(super) distinct: DistinctValues,
}

pub(super) enum NextKey<'a> {
    Fixed(&'static SerdeName),
    Drawn(ValueDeserializer<'a>, PartLabel),
    End,
}

impl<'a> MapInput<'a> {
    pub(super) fn new(de: ValueDeserializer<'a>) -> MapInput<'a> {
        let (entries, rest): (&[FieldPlan], _) = match &de.node.plan {
            Plan::Record { entries, rest } => (entries, *rest),
            _ => (&[], None),
        };
        let nodes = de.nodes;
        let mut among = entries.iter().filter(|entry| nodes[entry.value].recurs).count();
        let (mut rest_de, mut rest_len) = (de, 0);
        if let Some(rest) = &rest {
            if nodes[rest.value].recurs {
                among += 1;
                rest_de.budget = de.budget_for(among - 1, among);
            }
            rest_len = rest_de.len_of([&nodes[rest.key], &nodes[rest.value]], rest.required);
        }
        let distinct = DistinctValues::default();
        MapInput { de, entries, rest, rest_de, rest_len, given: 0, recurring: (among, 0), value: None, distinct }
    }

    pub(super) fn next(&mut self) -> NextKey<'a> {
        while self.given < self.entries.len() {
            let entry = &self.entries[self.given];
            self.given += 1;
            let mut value = self.de.part(entry.value, self.de.key.child(entry.key.name.hash));
            value.name = &entry.key.name;
            if value.node.recurs {
                value.budget = self.de.budget_for(self.recurring.1, self.recurring.0);
                self.recurring.1 += 1;
            }
            if entry.required || value.fills_optional(value.node, value.key) {
                self.log_keys_given();
                self.value = Some((value, PartLabel::Field(entry.key)));
                return NextKey::Fixed(entry.key);
            }
        }
        let index = self.given - self.entries.len();
        if !self.de.node.has_value()
            && self.rest.is_none()
            && let Some(key) = self.de.generation.late_fields.nth(self.de.node, index)
        {
            self.given += 1;
            let value_key = self.de.key.child(key.name.hash);
            let value = ValueDeserializer { node: &UNKNOWN, name: &key.name, key: value_key, ..self.de };
            self.value = Some((value, PartLabel::Field(key)));
            return NextKey::Fixed(key);
        }
        match &self.rest {
            Some(rest) if index < self.rest_len => {
                self.given += 1;
                let de = &self.rest_de;
                let mut value = de.part(rest.value, de.key.inverted().nth(index as u64));
                if value.node.recurs {
                    value.budget = de.budget_for(index, self.rest_len);
                }
                self.value = Some((value, PartLabel::Item(index)));
                NextKey::Drawn(de.part(rest.key, de.key.nth(index as u64)), PartLabel::Item(index))
            }
            _ => {
                self.de.generation.log(|log| log.keys_given = None);
                NextKey::End
            }
        }
    }

    /// Records in a trial how many keys this record has given.
    pub(super) fn log_keys_given(&self) {
        self.de.generation.log(|log| log.keys_given = Some(self.given));
    }
}
