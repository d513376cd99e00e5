//! Finds the optional fields of the records from `required_fields`, which no error reports as missing.
//!
//! This runs last and outermost first, so that a type too large for the step limit loses only deeply nested options.

use std::collections::VecDeque;

use super::debug_names::DebugNames;
use super::trial::TrialPosition;
use super::{Inferrer, TrialResult};
use crate::serde::de_error::ErrorHint;
use crate::serde::generate::VisitorRequest;
use crate::serde::plan::{FieldPlan, Plan, PlanId};
use crate::serde::scalar::Scalar;
use crate::serde::type_plan::DebugFn;
use crate::values::formats::KEY_FORMATS;

/// The steps allowed for all records together, and for one.
const STEPS: u64 = 14_000;
const STEPS_PER_RECORD: u64 = 10_000;

/// A record that has its required fields.
pub(super) struct QueuedRecord {
    pub(super) pos: TrialPosition,
    pub(super) node: PlanId,
    pub(super) listed: &'static [&'static str],
}

/// A record whose optional fields are being looked for.
pub(super) struct PartialRecord {
    pub(super) pos: TrialPosition,
    node: PlanId,
    pub(super) required: Vec<FieldPlan>,
    /// The result with only the required fields.
    pub(super) bare: TrialResult,
    /// A value that causes no error under a key that is not a field.
    pub(super) filler: PlanId,
    /// The names that have been tried on it.
    tried: Vec<&'static str>,
}

impl PartialRecord {
    /// Whether the added keys caused a new error. An untagged enum's other variants fail once either way.
    pub(super) fn reacts(&self, result: &TrialResult) -> bool {
        result.hints.len() > self.bare.hints.len() || !self.ends_as_before(result)
    }

    fn ends_as_before(&self, result: &TrialResult) -> bool {
        let is_duplicate = |hint: &&ErrorHint| matches!(hint, ErrorHint::Duplicate(_));
        result.ok == self.bare.ok
            && result.message == self.bare.message
            && !self.bare.since(result).iter().any(is_duplicate)
    }
}

impl Inferrer {
    pub(super) fn add_optional_fields(&mut self, root: PlanId, show: Option<DebugFn>) {
        let limit = self.steps + STEPS;
        self.limit = self.limit.min(limit);
        let (mut flattened, mut debug_names) = (Vec::new(), DebugNames::default());
        loop {
            let mut queue = VecDeque::new();
            while self.steps < limit {
                queue.extend(self.queued.drain(..).rev());
                let Some(queued) = queue.pop_front() else { break };
                self.steps_left = STEPS_PER_RECORD.min(limit - self.steps);
                flattened.extend(self.add_declared_fields(queued));
            }
            let Some(show) = show.filter(|_| !flattened.is_empty() && self.steps < limit) else { return };
            self.collect_debug_names(root, show, &mut debug_names);
            let before = self.nodes.len();
            for record in &mut flattened {
                if self.steps < limit {
                    self.steps_left = STEPS_PER_RECORD.min(limit - self.steps);
                    let names = debug_names.names_for(&record.pos.baseline.expectations(), &record.tried);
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
    fn add_declared_fields(&mut self, QueuedRecord { pos, node, listed }: QueuedRecord) -> Option<PartialRecord> {
        let Plan::Record { entries, .. } = &self.nodes[node].plan else { return None };
        let required = entries.to_vec();
        let (bare, filler) = (self.attempt(&pos, Plan::Same(node)), self.add_scalar(Scalar::Unit));
        let tried = required.iter().map(|entry| entry.key.text).collect();
        let mut record = PartialRecord { pos, node, required, bare, filler, tried };
        let names = if listed.is_empty() { self.names_by_index(&record) } else { listed.to_vec() };
        self.add_fields(&record, &names);
        if !listed.is_empty() {
            return None;
        }
        // Indices also reach a struct that is flattened into the record.
        let is_map = record.pos.baseline.seen_request() == Some(VisitorRequest::Map);
        record.tried.extend(&names);
        if (names.is_empty() || is_map)
            && let Some(found) = self.entries_with_keys(&record.pos, &record.required, &KEY_FORMATS.map(Scalar::Text))
        {
            if self.nodes[found.value].has_value() {
                record.filler = found.value;
            }
            if let Plan::Record { rest, .. } = &mut self.nodes[node].plan {
                *rest = Some(found);
            }
        }
        Some(record)
    }

    fn add_fields(&mut self, record: &PartialRecord, names: &[&'static str]) {
        let Plan::Record { entries, rest } = self.nodes[record.node].plan.clone() else { return };
        let (mut entries, known) = (entries.to_vec(), entries.len());
        for name in names {
            if entries.iter().any(|entry| entry.key.text == *name) || self.steps_left == 0 {
                continue;
            }
            let key = self.key(name);
            let mut field = self.field_position(&record.pos, &record.required, key);
            self.probe(&mut field);
            if field.is_read() && record.reacts(&field.baseline) {
                let value = self.infer_probed(&field);
                entries.push(FieldPlan { key, value, required: false });
            }
        }
        if entries.len() == known {
            return;
        }
        // Some may be aliases of others, rule them out, or belong to another variant.
        let accepts = |inferrer: &mut Inferrer, entries: &[FieldPlan]| {
            let given =
                entries.iter().map(|entry| FieldPlan { required: inferrer.nodes[entry.value].has_value(), ..*entry });
            let result = inferrer.run_trial(&record.pos, Plan::Record { entries: given.collect(), rest: None }, 0, 0);
            result.blocked || record.ends_as_before(&result)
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
