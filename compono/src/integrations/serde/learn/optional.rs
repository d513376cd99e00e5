//! Finds the fields that a searched record can do without, and so never reports.
//!
//! This comes last and outermost first, so that a model too large for the work allowed loses only options
//! deep inside.

use std::collections::VecDeque;

use super::super::fault::Clue;
use super::super::formats::KEYS;
use super::super::model::Show;
use super::super::plan::{Entry, Id, Plan};
use super::super::scalar::Scalar;
use super::super::supply::Want;
use super::Learner;
use super::Outcome;
use super::debug_words::Vocabulary;
use super::place::Place;

/// The steps that all of this may take, and that one record may.
const STEPS: u64 = 14_000;
const STEPS_PER_RECORD: u64 = 10_000;

/// A record that has its required fields.
pub(super) struct Unfinished {
    pub(super) place: Place,
    pub(super) node: Id,
    pub(super) listed: &'static [&'static str],
}

/// A record under study.
pub(super) struct Record {
    pub(super) place: Place,
    node: Id,
    pub(super) required: Vec<Entry>,
    /// The outcome with those alone.
    pub(super) bare: Outcome,
    /// A value that does no harm under a key that is no field's.
    pub(super) filler: Id,
    /// The names that have been tried on it.
    tried: Vec<&'static str>,
}

impl Record {
    /// Whether the variant that accepted the bare record has now stumbled. The others fail once either way.
    pub(super) fn reacts(&self, outcome: &Outcome) -> bool {
        outcome.clues.len() > self.bare.clues.len() || !self.ends_as_before(outcome)
    }

    fn ends_as_before(&self, outcome: &Outcome) -> bool {
        let is_tripwire = |clue: &&Clue| matches!(clue, Clue::Duplicate(_));
        outcome.ok == self.bare.ok
            && outcome.message == self.bare.message
            && !self.bare.since(outcome).iter().any(is_tripwire)
    }
}

impl Learner {
    pub(super) fn add_optional_fields(&mut self, root: Id, show: Option<Show>) {
        let limit = self.steps + STEPS;
        self.limit = self.limit.min(limit);
        let (mut flattened, mut vocabulary) = (Vec::new(), Vocabulary::default());
        loop {
            let mut queue = VecDeque::new();
            while self.steps < limit {
                queue.extend(self.unfinished.drain(..).rev());
                let Some(unfinished) = queue.pop_front() else { break };
                self.allowance = STEPS_PER_RECORD.min(limit - self.steps);
                flattened.extend(self.finish(unfinished));
            }
            let Some(show) = show.filter(|_| !flattened.is_empty() && self.steps < limit) else { return };
            self.sample(root, show, &mut vocabulary);
            let before = self.nodes.len();
            for record in &mut flattened {
                if self.steps < limit {
                    self.allowance = STEPS_PER_RECORD.min(limit - self.steps);
                    let names = vocabulary.names_for(&record.place.baseline.expectations(), &record.tried);
                    record.tried.extend(&names);
                    let fields = self.fields_among(record, &names);
                    self.add_fields(record, &fields);
                }
            }
            if self.nodes.len() == before {
                return;
            }
        }
    }

    /// Adds the fields that a record lists, or takes by index. Returns it if it may have more.
    fn finish(&mut self, Unfinished { place, node, listed }: Unfinished) -> Option<Record> {
        let Plan::Record { entries, .. } = &self.nodes[node].plan else { return None };
        let required = entries.to_vec();
        let (bare, filler) = (self.attempt(&place, Plan::Same(node)), self.scalar(Scalar::Unit));
        let tried = required.iter().map(|entry| entry.key.text).collect();
        let mut record = Record { place, node, required, bare, filler, tried };
        let names = if listed.is_empty() { self.names_by_index(&record) } else { listed.to_vec() };
        self.add_fields(&record, &names);
        if !listed.is_empty() {
            return None;
        }
        // Indices also reach a struct that is flattened into the record.
        let is_map = record.place.baseline.seen_request() == Some(Want::Map);
        record.tried.extend(&names);
        if (names.is_empty() || is_map)
            && let Some(found) = self.rest_with_keys(&record.place, &record.required, &KEYS.map(Scalar::Text))
        {
            if self.nodes[found.value].is_viable() {
                record.filler = found.value;
            }
            if let Plan::Record { rest, .. } = &mut self.nodes[node].plan {
                *rest = Some(found);
            }
        }
        Some(record)
    }

    fn add_fields(&mut self, record: &Record, names: &[&'static str]) {
        let Plan::Record { entries, rest } = self.nodes[record.node].plan.clone() else { return };
        let (mut entries, known) = (entries.to_vec(), entries.len());
        for name in names {
            if entries.iter().any(|entry| entry.key.text == *name) || self.allowance == 0 {
                continue;
            }
            let key = self.key(name);
            let mut field = self.field_place(&record.place, &record.required, key);
            self.probe(&mut field);
            if field.is_read() && record.reacts(&field.baseline) {
                let value = self.answer(&field);
                entries.push(Entry { key, value, required: false });
            }
        }
        if entries.len() == known {
            return;
        }
        // Some may be aliases of others, rule them out, or belong to another variant.
        let accepts = |learner: &mut Learner, entries: &[Entry]| {
            let given =
                entries.iter().map(|entry| Entry { required: learner.nodes[entry.value].is_viable(), ..*entry });
            let outcome = learner.run(&record.place, Plan::Record { entries: given.collect(), rest: None }, 0, 0);
            outcome.blocked || record.ends_as_before(&outcome)
        };
        if !accepts(self, &entries) {
            for entry in entries.split_off(known) {
                entries.push(entry);
                if !accepts(self, &entries) {
                    entries.pop();
                }
            }
        }
        self.nodes[record.node].plan = Plan::Record { entries: entries.into(), rest };
    }
}
