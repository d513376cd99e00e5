//! Finds the fields that a searched record can do without, and so never reports.
//!
//! This comes last and outermost first, so that a model too large for the work allowed loses only options
//! deep inside.

use std::collections::VecDeque;

use super::super::fault::Clue;
use super::super::formats::{KEYS, WORD};
use super::super::model::Show;
use super::super::plan::{Entry, Id, Key, Plan, Rest};
use super::super::scalar::{Scalar, Sign};
use super::Learner;
use super::debug_words::Vocabulary;
use super::leaves::listed_variants;
use super::place::{Outcome, Place};
use crate::engine::name::Name;

/// The steps that all of this may take, and that one record may.
const STEPS: u64 = 24_000;
const STEPS_PER_RECORD: u64 = 12_000;
const MAX_FIELDS: usize = 200;

/// The keys that name a field by its index. The last is one that no struct has.
static INDICES: [Key; MAX_FIELDS + 1] = {
    let mut keys = [const { Key { text: "", name: *Name::ANONYMOUS, index: Some(9999) } }; MAX_FIELDS + 1];
    let mut index = 0;
    while index < MAX_FIELDS {
        keys[index].index = Some(index as u64);
        index += 1;
    }
    keys
};

/// A record that has its required fields.
pub(super) struct Unfinished {
    place: Place,
    node: Id,
    listed: &'static [&'static str],
}

/// A record under study.
struct Record {
    place: Place,
    node: Id,
    required: Vec<Entry>,
    /// The outcome with those alone.
    bare: Outcome,
    /// A value that does no harm under a key that is no field's.
    filler: Id,
    /// The names that have been tried on it.
    tried: Vec<&'static str>,
}

impl Record {
    /// Whether the variant that accepted the bare record has now stumbled. The others fail once either way.
    fn reacts(&self, outcome: &Outcome) -> bool {
        let (bare, is_tripwire) = (&self.bare, |clue: &&Clue| matches!(clue, Clue::Duplicate(_)));
        outcome.ok != bare.ok
            || outcome.clues.len() > bare.clues.len()
            || outcome.message != bare.message
            || bare.since(outcome).iter().any(is_tripwire)
    }
}

impl Learner {
    pub(super) fn look_for_optional_fields(&mut self, place: &Place, node: Id, listed: &'static [&'static str]) {
        self.unfinished.push(Unfinished { place: place.clone(), node, listed });
    }

    pub(super) fn add_optional_fields(&mut self, root: Id, show: Option<Show>) {
        let limit = self.steps + STEPS;
        let (mut flattened, mut vocabulary) = (Vec::new(), Vocabulary::default());
        loop {
            let mut queue = VecDeque::new();
            while self.steps < limit {
                queue.extend(self.unfinished.drain(..).rev());
                let Some(unfinished) = queue.pop_front() else { break };
                self.allowance = STEPS_PER_RECORD;
                flattened.extend(self.finish(unfinished));
            }
            let Some(show) = show.filter(|_| !flattened.is_empty() && self.steps < limit) else { return };
            self.sample(root, show, &mut vocabulary);
            let before = self.nodes.len();
            for record in &mut flattened {
                if self.steps < limit {
                    self.allowance = STEPS_PER_RECORD;
                    let names = vocabulary.names_for(&record.place.baseline.expectations(), &record.tried);
                    record.tried.extend(&names);
                    let fields = self.reacting(record, &names);
                    self.add_fields(record, &fields);
                }
            }
            if self.nodes.len() == before {
                return;
            }
        }
    }

    /// Adds the fields that a record lists, or takes by index. Returns it if it does neither.
    fn finish(&mut self, Unfinished { place, node, listed }: Unfinished) -> Option<Record> {
        let Plan::Record { entries, .. } = &self.nodes[node].plan else { return None };
        let required = entries.to_vec();
        let (bare, filler) = (self.attempt(&place, Plan::Same(node)), self.scalar(Scalar::Unit));
        let tried = required.iter().map(|entry| entry.key.text).collect();
        let mut record = Record { place, node, required, bare, filler, tried };
        let names = if listed.is_empty() { self.names_by_index(&record) } else { listed.to_vec() };
        if !names.is_empty() {
            self.add_fields(&record, &names);
            return None;
        }
        if let Some(found) = self.rest(&record.place, &record.required, &KEYS) {
            if self.nodes[found.value].is_viable() {
                record.filler = found.value;
            }
            self.replace(node, &record.required, Some(found));
        }
        Some(record)
    }

    /// Gives each of `keys` twice, which a field of that key refuses whatever its type.
    fn attempt_twice(&mut self, record: &Record, keys: &[&'static Key], value: Id) -> Outcome {
        let mut entries = record.required.clone();
        for key in keys {
            entries.extend([Entry { key, value, required: true }; 2]);
        }
        self.attempt(&record.place, Plan::Record { entries: entries.into(), rest: None })
    }

    /// A buffered struct takes a field's index for its name, and names the field when it is given twice.
    fn names_by_index(&mut self, record: &Record) -> Vec<&'static str> {
        let out_of_range = |outcome: &Outcome| {
            outcome
                .clues
                .iter()
                .filter(|clue| matches!(clue, Clue::Other(text) if text.contains("field index")))
                .count()
        };
        let beyond = self.attempt_twice(record, &[&INDICES[MAX_FIELDS]], record.filler);
        let is_strict = record.reacts(&beyond);
        if is_strict && out_of_range(&beyond) == 0 {
            return beyond
                .clues
                .iter()
                .rev()
                .find_map(|clue| if let Clue::Fields(names) = clue { Some(names.clone()) } else { None })
                .unwrap_or_default();
        }
        let mut names = Vec::new();
        for key in &INDICES[..MAX_FIELDS] {
            let mut outcome = self.attempt_twice(record, &[key], record.filler);
            if !record.reacts(&outcome)
                || is_strict
                    && outcome.clues.len() == beyond.clues.len()
                    && out_of_range(&outcome) >= out_of_range(&beyond)
                || self.allowance == 0
            {
                break;
            }
            // A field that is no option must be given a value of its kind before it can be a duplicate.
            let scalars = [Scalar::Truth(false), Scalar::Between(1, 1, Sign::Unsigned), Scalar::Text(WORD)];
            let mut values = vec![Plan::record(&[]), Plan::Tuple([].into())];
            values.extend(scalars.map(Plan::Scalar));
            loop {
                let duplicate = |clue: &&Clue| if let Clue::Duplicate(name) = clue { Some(*name) } else { None };
                let found: Vec<_> = outcome.since(&record.bare).iter().filter_map(duplicate).collect();
                let variant =
                    listed_variants(&record.place, &outcome).first().map(|name| Plan::Scalar(Scalar::Word(name)));
                let is_new = found.iter().any(|name| !names.contains(name));
                names.extend(found);
                match variant.filter(|_| values.len() == 4).or_else(|| values.pop()) {
                    Some(value) if !is_new => {
                        let is_word = matches!(value, Plan::Scalar(Scalar::Word(_)));
                        values.truncate(if is_word { 0 } else { 4 });
                        let value = self.add(value);
                        outcome = self.attempt_twice(record, &[key], value);
                    }
                    _ => break,
                }
            }
        }
        names
    }

    /// Those of `names` that are fields, found by halving.
    fn reacting(&mut self, record: &Record, names: &[&'static str]) -> Vec<&'static str> {
        if names.is_empty() || self.allowance == 0 {
            return Vec::new();
        }
        let keys: Vec<_> = names.iter().map(|name| self.key(name)).collect();
        let outcome = self.attempt_twice(record, &keys, record.filler);
        if !record.reacts(&outcome) {
            return Vec::new();
        }
        if names.len() == 1 {
            return names.to_vec();
        }
        let named = names.iter().position(|name| outcome.clues.contains(&Clue::Duplicate(name)));
        let at = named.unwrap_or(names.len() / 2);
        let mut found = self.reacting(record, &names[..at]);
        found.extend(named.map(|at| names[at]));
        found.extend(self.reacting(record, &names[at + named.is_some() as usize..]));
        found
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
            outcome.blocked || !record.reacts(&outcome)
        };
        if !accepts(self, &entries) {
            for entry in entries.split_off(known) {
                entries.push(entry);
                if !accepts(self, &entries) {
                    entries.pop();
                }
            }
        }
        self.replace(record.node, &entries, rest);
    }

    fn replace(&mut self, node: Id, entries: &[Entry], rest: Option<Rest>) {
        self.nodes[node].plan = Plan::Record { entries: entries.into(), rest };
    }
}
