//! Gets a record to name its optional fields, by giving a key twice: only a field's key is a duplicate.

use super::super::fault::Clue;
use super::super::formats::WORD;
use super::super::plan::{Entry, Id, Key, Plan};
use super::super::scalar::{Scalar, Sign};
use super::Learner;
use super::Outcome;
use super::leaves::listed_variants;
use super::optional::Record;
use crate::engine::name::Name;

const MAX_FIELDS: usize = 200;

/// The keys that name a field by its index. The last is one that no struct has.
static INDICES: [Key; MAX_FIELDS + 1] = {
    let mut keys = [const { Key { text: "", hash: 0, name: *Name::ANONYMOUS, index: Some(9999) } }; MAX_FIELDS + 1];
    let mut index = 0;
    while index < MAX_FIELDS {
        keys[index].index = Some(index as u64);
        index += 1;
    }
    keys
};

/// How many structs that deny unknown fields refused an index.
fn out_of_range(outcome: &Outcome) -> usize {
    outcome.clues.iter().filter(|clue| matches!(clue, Clue::Other(text) if text.contains("field index"))).count()
}

fn duplicates(record: &Record, outcome: &Outcome) -> Vec<&'static str> {
    let name = |clue: &Clue| if let Clue::Duplicate(name) = clue { Some(*name) } else { None };
    outcome.since(&record.bare).into_iter().filter_map(name).collect()
}

impl Learner {
    fn attempt_twice(&mut self, record: &Record, keys: &[&'static Key], value: Id) -> Outcome {
        let mut entries = record.required.clone();
        for key in keys {
            entries.extend([Entry { key, value, required: true }; 2]);
        }
        self.attempt(&record.place, Plan::record(&entries))
    }

    /// A derived struct without `flatten` takes a field's index for its name.
    pub(super) fn names_by_index(&mut self, record: &Record) -> Vec<&'static str> {
        let beyond = self.attempt_twice(record, &[&INDICES[MAX_FIELDS]], record.filler);
        let denied = if record.reacts(&beyond) { Some(out_of_range(&beyond)) } else { None };
        if denied == Some(0) {
            return self.names_on_refusal(record);
        }
        let mut names = Vec::new();
        for key in &INDICES[..MAX_FIELDS] {
            let outcome = self.attempt_twice(record, &[key], record.filler);
            let is_denied = denied.is_some_and(|denied| out_of_range(&outcome) >= denied);
            if !record.reacts(&outcome) || is_denied || self.allowance == 0 {
                break;
            }
            let found = duplicates(record, &outcome);
            let is_new = |name: &&str| !names.contains(name);
            names.extend(if found.iter().any(is_new) { found } else { self.name_of_strict(record, key) });
        }
        names
    }

    /// A field that is no option must be given a value of its kind before it can be a duplicate.
    fn name_of_strict(&mut self, record: &Record, key: &'static Key) -> Vec<&'static str> {
        let scalars = [Scalar::Between(1, 1, Sign::Unsigned), Scalar::Truth(false), Scalar::Text(WORD)];
        let mut values = vec![Plan::record(&[]), Plan::Tuple([].into())];
        values.extend(scalars.map(Plan::Scalar));
        let mut tried_variant = false;
        while let Some(value) = values.pop() {
            let value = self.add(value);
            let outcome = self.attempt_twice(record, &[key], value);
            let found = duplicates(record, &outcome);
            if !found.is_empty() {
                return found;
            }
            if let Some(variant) = listed_variants(&record.place, &outcome).first().filter(|_| !tried_variant) {
                values.push(Plan::Scalar(Scalar::Word(variant)));
                tried_variant = true;
            }
        }
        Vec::new()
    }

    /// A hand-written visitor may list its fields on meeting one that it does not know.
    fn names_on_refusal(&mut self, record: &Record) -> Vec<&'static str> {
        let key = self.key("?");
        let mut clues = self.attempt_twice(record, &[key], record.filler).clues.into_iter();
        clues.find_map(|clue| if let Clue::Fields(names) = clue { Some(names) } else { None }).unwrap_or_default()
    }

    /// Those of `names` that are fields, found by halving.
    pub(super) fn fields_among(&mut self, record: &Record, names: &[&'static str]) -> Vec<&'static str> {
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
        let (first, second) = names.split_at(names.len() / 2);
        [self.fields_among(record, first), self.fields_among(record, second)].concat()
    }
}
