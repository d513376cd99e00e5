//! Walks the items of a sequence and the entries of a record.

use std::collections::BTreeSet;

use super::super::fault::Fault;
use super::super::plan::{Entry, Id, Key, Node, Plan, Rest};
use super::Source;
use super::late_fields::UNKNOWN;
use super::slot::{Build, Label};
use crate::engine::seed::hash;

const DEFAULT_LEN: usize = 3;
/// Inside this many items in all (seven levels of three), a collection of default size holds one.
const CROWDED: u32 = 2187;
/// After this many repeated items in a row, the range of their numbers grows.
const MISSES_TO_WIDEN: u32 = 48;
const MAX_MISSES: u32 = 4 * MISSES_TO_WIDEN;

impl<'a> Source<'a> {
    /// How many items to give, of a collection that needs these nodes.
    fn len_of(&mut self, parts: [&Node; 2], required: bool) -> usize {
        let harder = if parts[0].is_viable() { parts[1] } else { parts[0] };
        if !self.take(harder, !self.key) {
            return required as usize;
        }
        let len = match self.run.watch {
            Some(_) => 1,
            None if self.run.configured => self.configured_len().max(required as usize),
            None => self.default_len(),
        };
        if !harder.recurs {
            self.copies = self.copies.saturating_mul(len as u32);
        }
        len
    }

    pub(super) fn default_len(&self) -> usize {
        if self.copies >= CROWDED { 1 } else { DEFAULT_LEN }
    }

    /// The budget of the part in this `place`, `among` those that recur.
    fn share(&self, place: usize, among: usize) -> u32 {
        let (place, among) = (place as u32, among.max(1) as u32);
        let turn = (place + hash::below(hash::mix(!self.key), among as u64) as u32) % among;
        self.budget / among + (turn < self.budget % among) as u32
    }

    fn part(&self, node: Id, key: u64) -> Source<'a> {
        Source { node: &self.nodes[node], key, ..*self }
    }
}

/// Redraws the items of a set, or the keys of a map, that repeat an earlier one.
#[derive(Default)]
pub(super) struct Distinct {
    prints: BTreeSet<u64>,
    /// The type has no more values to give.
    exhausted: bool,
    widening: u32,
}

impl Distinct {
    pub(super) fn draw(&mut self, mut source: Source<'_>, build: &mut Build<'_>) -> Result<(), Fault> {
        let (run, widening) = (source.run, &source.c.state().widening);
        let (outer_print, outer_widening, key) = (run.print.get(), widening.get(), source.key);
        let mut misses = 0;
        let result = loop {
            run.print.set(0);
            widening.set(outer_widening + self.widening);
            let result = build(source);
            if result.is_err() || self.exhausted || self.prints.insert(run.print.get()) {
                break result;
            }
            misses += 1;
            self.widening += (misses % MISSES_TO_WIDEN == 0 && self.widening < 8) as u32;
            self.exhausted = misses == MAX_MISSES;
            source.key = hash::nth(!key, misses as u64);
        };
        widening.set(outer_widening);
        run.print.set(hash::nth(outer_print, run.print.get()));
        result
    }
}

pub(super) struct Items<'a> {
    pub(super) source: Source<'a>,
    pub(super) given: usize,
    pub(super) len: usize,
    pub(super) distinct: Option<Distinct>,
}

impl<'a> Items<'a> {
    pub(super) fn new(mut source: Source<'a>) -> Items<'a> {
        let (len, distinct) = match &source.node.plan {
            Plan::List { item, required, distinct } => {
                let item = &source.nodes[*item];
                (source.len_of([item, item], *required), *distinct)
            }
            Plan::Tuple(items) => (items.len(), false),
            Plan::Wrapper(_) => (1, false),
            _ => (0, false),
        };
        Items { source, given: 0, len, distinct: (distinct && len > 1).then(Distinct::default) }
    }

    pub(super) fn next(&mut self) -> Option<(Source<'a>, Label)> {
        let index = self.given;
        if index == self.len {
            return None;
        }
        self.given += 1;
        let node = match &self.source.node.plan {
            Plan::List { item, .. } => *item,
            Plan::Tuple(items) => items[index],
            Plan::Wrapper(inner) => return Some((self.source.part(*inner, self.source.key), Label::Inner)),
            _ => return None,
        };
        let mut item = self.source.part(node, hash::nth(self.source.key, index as u64));
        if item.node.recurs {
            item.budget = self.source.share(index, self.len);
        }
        Some((item, Label::Item(index)))
    }
}

pub(super) struct Entries<'a> {
    pub(super) source: Source<'a>,
    entries: &'a [Entry],
    rest: Option<Rest>,
    /// The place of the rest's entries, and their number.
    rest_source: Source<'a>,
    rest_len: usize,
    given: usize,
    /// How many parts recur, and how many of those have had their share.
    recurring: (usize, usize),
    /// The value that goes with the last key.
    pub(super) value: Option<(Source<'a>, Label)>,
    pub(super) distinct: Distinct,
}

pub(super) enum NextKey<'a> {
    Fixed(&'static Key),
    Drawn(Source<'a>, Label),
    End,
}

impl<'a> Entries<'a> {
    pub(super) fn new(source: Source<'a>) -> Entries<'a> {
        let (entries, rest): (&[Entry], _) = match &source.node.plan {
            Plan::Record { entries, rest } => (entries, *rest),
            _ => (&[], None),
        };
        let nodes = source.nodes;
        let mut among = entries.iter().filter(|entry| nodes[entry.value].recurs).count();
        let (mut rest_source, mut rest_len) = (source, 0);
        if let Some(rest) = &rest {
            if nodes[rest.value].recurs {
                among += 1;
                rest_source.budget = source.share(among - 1, among);
            }
            rest_len = rest_source.len_of([&nodes[rest.key], &nodes[rest.value]], rest.required);
        }
        let distinct = Distinct::default();
        Entries { source, entries, rest, rest_source, rest_len, given: 0, recurring: (among, 0), value: None, distinct }
    }

    pub(super) fn next(&mut self) -> NextKey<'a> {
        while self.given < self.entries.len() {
            let entry = &self.entries[self.given];
            self.given += 1;
            let mut value = self.source.part(entry.value, hash::child(self.source.key, entry.key.name.hash));
            value.name = &entry.key.name;
            if value.node.recurs {
                value.budget = self.source.share(self.recurring.1, self.recurring.0);
                self.recurring.1 += 1;
            }
            if entry.required || value.take(value.node, value.key) {
                self.note_return();
                self.value = Some((value, Label::Field(entry.key)));
                return NextKey::Fixed(entry.key);
            }
        }
        let index = self.given - self.entries.len();
        if !self.source.node.is_viable()
            && self.rest.is_none()
            && let Some(key) = self.source.run.late_fields.nth(self.source.node, index)
        {
            self.given += 1;
            let value_key = hash::child(self.source.key, key.name.hash);
            let value = Source { node: &UNKNOWN, name: &key.name, key: value_key, ..self.source };
            self.value = Some((value, Label::Field(key)));
            return NextKey::Fixed(key);
        }
        match &self.rest {
            Some(rest) if index < self.rest_len => {
                self.given += 1;
                let source = &self.rest_source;
                let mut value = source.part(rest.value, hash::nth(!source.key, index as u64));
                if value.node.recurs {
                    value.budget = source.share(index, self.rest_len);
                }
                self.value = Some((value, Label::Item(index)));
                NextKey::Drawn(source.part(rest.key, hash::nth(source.key, index as u64)), Label::Item(index))
            }
            _ => {
                self.source.run.log(|log| log.keys_given = None);
                NextKey::End
            }
        }
    }

    /// Tells the learner that the record's last value is done with.
    pub(super) fn note_return(&self) {
        self.source.run.log(|log| log.keys_given = Some(self.given));
    }
}
