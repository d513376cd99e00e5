//! Finds input for a struct that validates its fields, beyond what their own types check.

use std::rc::Rc;

use super::trial::{TrialPosition, mentions};
use super::{Inferrer, TrialResult};
use crate::serde::de_error::ErrorHint;
use crate::serde::generate::{Observation, VisitorRequest};
use crate::serde::plan::{FieldPlan, Plan, PlanId};
use crate::serde::scalar::integer_class_of;

/// How many random values are tried before the plans of the fields are changed.
const DRAWS: u64 = 24;

pub(super) fn replaced(entries: &[FieldPlan], at: usize, value: PlanId) -> Vec<FieldPlan> {
    let mut entries = entries.to_vec();
    entries[at].value = value;
    entries
}

impl Inferrer {
    fn attempt_fields(&mut self, pos: &TrialPosition, entries: &[FieldPlan], draw: u64) -> TrialResult {
        self.attempt_with(pos, Plan::record(entries), 1, draw)
    }

    /// The struct with as many of its fields as it accepts together.
    pub(super) fn satisfy_validation(
        &mut self,
        pos: &TrialPosition,
        names: &'static [&'static str],
        mut entries: Vec<FieldPlan>,
    ) -> PlanId {
        let mut result = self.run_trial(pos, Plan::record(&entries), 1, 0);
        // The visitor itself may check a field as soon as it has read it.
        let mut fixed = 0;
        while !result.ok
            && !result.blocked
            && let Some(given) = result.keys_given.filter(|given| *given > fixed)
        {
            let Some(culprit) = entries.get(given - 1).copied() else { break };
            let field = self.field_position(pos, &entries[..given - 1], culprit.key);
            match self.stricter_leaf(field) {
                Some(value) => entries[given - 1].value = value,
                None => break,
            }
            (fixed, result) = (given, self.attempt_fields(pos, &entries, 0));
        }
        if result.blocked || pos.passes(&result) {
            self.require_options(pos, &mut entries);
            return self.add(Plan::record(&entries));
        }
        if self.passes_sometimes(pos, &entries) {
            return self.add(Plan::record(&entries));
        }
        if let Some(mut entries) = self
            .with_blamed_stricter(pos, &entries)
            .or_else(|| self.with_one_stricter(pos, &entries))
            .or_else(|| self.without_some(pos, &entries))
        {
            self.require_options(pos, &mut entries);
            return self.add(Plan::record(&entries));
        }
        let searched = self.find_required_fields(pos, names);
        match self.nodes[searched].has_value() {
            true => searched,
            false => self.add_refused(Plan::record(&entries), pos, &result),
        }
    }

    /// Marks as required the options that the struct refuses as `None`, so that ending a recursion keeps them.
    fn require_options(&mut self, pos: &TrialPosition, entries: &mut [FieldPlan]) {
        let is_option = |entry: &FieldPlan| matches!(self.nodes[self.resolved(entry.value)].plan, Plan::Option { .. });
        let fits = |inferrer: &mut Inferrer, entries: &[FieldPlan]| {
            let result = inferrer.run_trial(pos, Plan::record(entries), 0, 0);
            result.blocked || pos.passes(&result)
        };
        if !entries.iter().any(is_option) || fits(self, entries) {
            return;
        }
        let optional = entries.to_vec();
        for entry in entries.iter_mut() {
            entry.value = self.always_some(entry.value).unwrap_or(entry.value);
        }
        for at in 0..entries.len() {
            let filled = std::mem::replace(&mut entries[at], optional[at]);
            if filled.value != optional[at].value && !fits(self, entries) {
                entries[at] = filled;
            }
        }
    }

    /// Starts from the fields that are required, and adds each other that is still accepted.
    fn without_some(&mut self, pos: &TrialPosition, entries: &[FieldPlan]) -> Option<Vec<FieldPlan>> {
        let mut kept = vec![false; entries.len()];
        let chosen = |kept: &[bool]| -> Vec<FieldPlan> {
            entries.iter().zip(kept).filter(|pair| *pair.1).map(|pair| *pair.0).collect()
        };
        loop {
            let result = self.attempt_fields(pos, &chosen(&kept), 0);
            if pos.accepts(&result) {
                break;
            }
            let is_missing = |entry: &FieldPlan| result.hints.contains(&ErrorHint::Missing(entry.key.text));
            let missing = (0..entries.len()).find(|at| !kept[*at] && is_missing(&entries[*at]));
            // It may want any one of several.
            let suffices = |at: &usize| {
                let entries = [&chosen(&kept)[..], &entries[*at..=*at]].concat();
                !kept[*at] && pos.accepts(&self.attempt_fields(pos, &entries, 0))
            };
            let next = missing.or_else(|| (0..entries.len()).find(suffices))?;
            kept[next] = true;
        }
        for at in 0..entries.len() {
            if !std::mem::replace(&mut kept[at], true) {
                kept[at] = pos.accepts(&self.attempt_fields(pos, &chosen(&kept), 0));
            }
        }
        Some(chosen(&kept))
    }

    fn passes_sometimes(&mut self, pos: &TrialPosition, entries: &[FieldPlan]) -> bool {
        (0..DRAWS).any(|draw| pos.passes(&self.attempt_fields(pos, entries, draw)))
    }

    /// Infers again each field that the error names, until the struct is accepted.
    fn with_blamed_stricter(&mut self, pos: &TrialPosition, entries: &[FieldPlan]) -> Option<Vec<FieldPlan>> {
        let (mut entries, mut fixed) = (entries.to_vec(), Vec::new());
        loop {
            let message = self.attempt_fields(pos, &entries, 0).message;
            let is_blamed = |at: &usize| !fixed.contains(at) && mentions(&message, entries[*at].key.name.text);
            let at = (0..entries.len()).find(is_blamed)?;
            let mut field = self.position_among(pos, &entries, at);
            field.blamed = Some(entries[at].key.name.text);
            entries[at].value = self.stricter_leaf(field)?;
            if self.passes_sometimes(pos, &entries) {
                return Some(entries);
            }
            fixed.push(at);
        }
    }

    fn position_among(&mut self, pos: &TrialPosition, entries: &[FieldPlan], at: usize) -> TrialPosition {
        self.within(pos, &|value| Plan::record(&replaced(entries, at, value)))
    }

    /// Looks for one field whose text or number the struct parses once it has them all.
    pub(super) fn with_one_stricter(&mut self, pos: &TrialPosition, entries: &[FieldPlan]) -> Option<Vec<FieldPlan>> {
        (0..entries.len()).find_map(|at| {
            let field = self.position_among(pos, entries, at);
            let entries = replaced(entries, at, self.stricter_leaf(field)?);
            pos.passes(&self.attempt_fields(pos, &entries, 0)).then_some(entries)
        })
    }

    /// Infers a scalar again, this time judged by the struct around it rather than by its own type.
    fn stricter_leaf(&mut self, mut pos: TrialPosition) -> Option<PlanId> {
        pos.baseline = Rc::new(self.attempt(&pos, Plan::Observe { skip_type: true }));
        let node = match pos.baseline.observed? {
            Observation::Visitor(VisitorRequest::Text, _) => self.infer_text(&pos),
            Observation::Visitor(VisitorRequest::Integer(width), info) => {
                self.infer_integer(&pos, integer_class_of(width, (info.id)()))
            }
            Observation::Visitor(VisitorRequest::Float, _) => self.infer_float(&pos),
            Observation::Visitor(VisitorRequest::Bool, _) => self.infer_bool(&pos),
            Observation::Visitor(VisitorRequest::Option, _) => {
                let inside = self.within(&pos, &|inner| Plan::Option { inner, required: true });
                let inner = self.stricter_leaf(inside)?;
                self.add(Plan::Option { inner, required: false })
            }
            Observation::Visitor(VisitorRequest::Any, _) => self.infer_reread(&pos),
            _ => return None,
        };
        self.nodes[node].has_value().then_some(node)
    }
}
