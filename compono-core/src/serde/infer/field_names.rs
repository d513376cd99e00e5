//! Finds the names of a record's optional fields by giving a key twice: only a real field causes a "duplicate field"
//! error, which names it.

use super::optional_fields::PartialRecord;
use super::scalars::listed_variants;
use super::{Inferrer, TrialResult};
use crate::describe::Name;
use crate::serde::de_error::ErrorHint;
use crate::serde::plan::{FieldPlan, Plan, PlanId, SerdeName};
use crate::serde::scalar::{Scalar, Sign};
use crate::values::formats::WORD;

const MAX_FIELDS: usize = 200;

/// The keys that name a field by its index. The last is one that no struct has.
static INDICES: [SerdeName; MAX_FIELDS + 1] = {
    let mut keys =
        [const { SerdeName { text: "", hash: 0, name: *Name::ANONYMOUS, index: Some(9999) } }; MAX_FIELDS + 1];
    let mut index = 0;
    while index < MAX_FIELDS {
        keys[index].index = Some(index as u64);
        index += 1;
    }
    keys
};

/// How many structs that deny unknown fields refused an index.
fn out_of_range(result: &TrialResult) -> usize {
    result.hints.iter().filter(|hint| matches!(hint, ErrorHint::Other(text) if text.contains("field index"))).count()
}

fn duplicates(record: &PartialRecord, result: &TrialResult) -> Vec<&'static str> {
    let name = |hint: &ErrorHint| if let ErrorHint::Duplicate(name) = hint { Some(*name) } else { None };
    result.since(&record.bare).into_iter().filter_map(name).collect()
}

impl Inferrer {
    fn attempt_twice(&mut self, record: &PartialRecord, keys: &[&'static SerdeName], value: PlanId) -> TrialResult {
        let mut entries = record.required.clone();
        for key in keys {
            entries.extend([FieldPlan { key, value, required: true }; 2]);
        }
        self.attempt(&record.pos, Plan::record(&entries))
    }

    /// A derived struct without `flatten` takes a field's index for its name.
    pub(super) fn names_by_index(&mut self, record: &PartialRecord) -> Vec<&'static str> {
        let beyond = self.attempt_twice(record, &[&INDICES[MAX_FIELDS]], record.filler);
        let denied = if record.reacts(&beyond) { Some(out_of_range(&beyond)) } else { None };
        if denied == Some(0) {
            return self.names_on_refusal(record);
        }
        let mut names = Vec::new();
        for key in &INDICES[..MAX_FIELDS] {
            let result = self.attempt_twice(record, &[key], record.filler);
            let is_denied = denied.is_some_and(|denied| out_of_range(&result) >= denied);
            if !record.reacts(&result) || is_denied || self.steps_left == 0 {
                break;
            }
            let found = duplicates(record, &result);
            let is_new = |name: &&str| !names.contains(name);
            names.extend(if found.iter().any(is_new) { found } else { self.name_of_strict(record, key) });
        }
        names
    }

    /// A field that is not an `Option` is reported as a duplicate only after it has accepted a value.
    fn name_of_strict(&mut self, record: &PartialRecord, key: &'static SerdeName) -> Vec<&'static str> {
        let scalars = [Scalar::Between(1, 1, Sign::Unsigned), Scalar::FixedBool(false), Scalar::Text(WORD)];
        let mut values = vec![Plan::record(&[]), Plan::Tuple([].into())];
        values.extend(scalars.map(Plan::Scalar));
        let mut tried_variant = false;
        while let Some(value) = values.pop() {
            let value = self.add(value);
            let result = self.attempt_twice(record, &[key], value);
            let found = duplicates(record, &result);
            if !found.is_empty() {
                return found;
            }
            if let Some(variant) = listed_variants(&record.pos, &result).first().filter(|_| !tried_variant) {
                values.push(Plan::Scalar(Scalar::Word(variant)));
                tried_variant = true;
            }
        }
        Vec::new()
    }

    /// A hand-written visitor may list its fields on meeting one that it does not know.
    fn names_on_refusal(&mut self, record: &PartialRecord) -> Vec<&'static str> {
        let key = self.key("?");
        let mut hints = self.attempt_twice(record, &[key], record.filler).hints.into_iter();
        hints.find_map(|hint| if let ErrorHint::Fields(names) = hint { Some(names) } else { None }).unwrap_or_default()
    }

    /// Those of `names` that are fields, found by halving.
    pub(super) fn fields_among(&mut self, record: &PartialRecord, names: &[&'static str]) -> Vec<&'static str> {
        if names.is_empty() || self.steps_left == 0 {
            return Vec::new();
        }
        let keys: Vec<_> = names.iter().map(|name| self.key(name)).collect();
        let result = self.attempt_twice(record, &keys, record.filler);
        if !record.reacts(&result) {
            return Vec::new();
        }
        if names.len() == 1 {
            return names.to_vec();
        }
        let (first, second) = names.split_at(names.len() / 2);
        [self.fields_among(record, first), self.fields_among(record, second)].concat()
    }
}
