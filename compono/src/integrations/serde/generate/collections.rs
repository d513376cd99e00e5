//! Iterates over the items of a sequence and the entries of a record, dividing the recursion budget among them.

use std::collections::BTreeSet;

use super::ValueDeserializer;
use super::fill::{Build, PartLabel};
use super::late_fields::UNKNOWN;
use crate::engine::seed::hash;
use crate::integrations::serde::de_error::DeResult;
use crate::integrations::serde::plan::{FieldPlan, MapPlan, Plan, PlanId, PlanNode, SerdeName};

const DEFAULT_LEN: usize = 3;
/// Inside this many items in all (seven levels of three), a collection of default size holds one.
const MAX_NESTED_ITEMS: u32 = 2187;
/// After this many repeated items in a row, the range of their numbers grows.
const MISSES_TO_WIDEN: u32 = 48;
const MAX_MISSES: u32 = 4 * MISSES_TO_WIDEN;

impl<'a> ValueDeserializer<'a> {
    /// How many items to give, of a collection that needs these nodes.
    fn len_of(&mut self, parts: [&PlanNode; 2], required: bool) -> usize {
        let harder = if parts[0].has_value() { parts[1] } else { parts[0] };
        if !self.fills_optional(harder, !self.key) {
            return required as usize;
        }
        let len = match self.generation.trial {
            Some(_) => 1,
            None if self.generation.configured => self.configured_len().max(required as usize),
            None => self.default_len(),
        };
        if !harder.recurs {
            self.copies = self.copies.saturating_mul(len as u32);
        }
        len
    }

    pub(super) fn default_len(&self) -> usize {
        if self.copies >= MAX_NESTED_ITEMS { 1 } else { DEFAULT_LEN }
    }

    /// The share of the budget for the part at this `position`, `among` those that recur.
    fn share(&self, position: usize, among: usize) -> u32 {
        let (position, among) = (position as u32, among.max(1) as u32);
        let turn = (position + hash::below(hash::mix(!self.key), among as u64) as u32) % among;
        self.budget / among + (turn < self.budget % among) as u32
    }

    fn part(&self, node: PlanId, key: u64) -> ValueDeserializer<'a> {
        ValueDeserializer { node: &self.nodes[node], key, ..*self }
    }
}

/// Redraws the items of a set, or the keys of a map, that repeat an earlier one.
#[derive(Default)]
pub(super) struct DistinctValues {
    fingerprints: BTreeSet<u64>,
    /// The type has no more values to give.
    exhausted: bool,
    widening: u32,
}

impl DistinctValues {
    pub(super) fn draw(&mut self, mut de: ValueDeserializer<'_>, build: &mut Build<'_>) -> DeResult<()> {
        let (generation, widening) = (de.generation, &de.c.state().widening);
        let (outer_fingerprint, outer_widening, key) = (generation.fingerprint.get(), widening.get(), de.key);
        let mut misses = 0;
        let result = loop {
            generation.fingerprint.set(0);
            widening.set(outer_widening + self.widening);
            let result = build(de);
            if result.is_err() || self.exhausted || self.fingerprints.insert(generation.fingerprint.get()) {
                break result;
            }
            misses += 1;
            self.widening += (misses % MISSES_TO_WIDEN == 0 && self.widening < 8) as u32;
            self.exhausted = misses == MAX_MISSES;
            de.key = hash::nth(!key, misses as u64);
        };
        widening.set(outer_widening);
        generation.fingerprint.set(hash::nth(outer_fingerprint, generation.fingerprint.get()));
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
        let mut item = self.de.part(node, hash::nth(self.de.key, index as u64));
        if item.node.recurs {
            item.budget = self.de.share(index, self.len);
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
                rest_de.budget = de.share(among - 1, among);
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
            let mut value = self.de.part(entry.value, hash::child(self.de.key, entry.key.name.hash));
            value.name = &entry.key.name;
            if value.node.recurs {
                value.budget = self.de.share(self.recurring.1, self.recurring.0);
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
            let value_key = hash::child(self.de.key, key.name.hash);
            let value = ValueDeserializer { node: &UNKNOWN, name: &key.name, key: value_key, ..self.de };
            self.value = Some((value, PartLabel::Field(key)));
            return NextKey::Fixed(key);
        }
        match &self.rest {
            Some(rest) if index < self.rest_len => {
                self.given += 1;
                let de = &self.rest_de;
                let mut value = de.part(rest.value, hash::nth(!de.key, index as u64));
                if value.node.recurs {
                    value.budget = de.share(index, self.rest_len);
                }
                self.value = Some((value, PartLabel::Item(index)));
                NextKey::Drawn(de.part(rest.key, hash::nth(de.key, index as u64)), PartLabel::Item(index))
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
