//! Satisfies a struct that checks its fields itself, beyond what their types do.

use std::rc::Rc;

use super::Inferrer;
use super::TrialResult;
use super::trial::{TrialPosition, mentions};
use crate::integrations::serde::de_error::ErrorHint;
use crate::integrations::serde::generate::{Observation, VisitorRequest};
use crate::integrations::serde::plan::{FieldPlan, Plan, PlanId};

/// How many draws it gets before its fields are changed.
const DRAWS: u64 = 24;

pub(super) fn replaced(entries: &[FieldPlan], at: usize, value: PlanId) -> Vec<FieldPlan> {
    let mut entries = entries.to_vec();
    entries[at].value = value;
    entries
}

impl Inferrer {
    fn attempt_fields(&mut self, position: &TrialPosition, entries: &[FieldPlan], draw: u64) -> TrialResult {
        self.attempt_with(position, Plan::record(entries), 1, draw)
    }

    /// The struct with as many of its fields as it accepts together.
    pub(super) fn satisfy_validation(
        &mut self,
        position: &TrialPosition,
        names: &'static [&'static str],
        mut entries: Vec<FieldPlan>,
    ) -> PlanId {
        let mut result = self.run_trial(position, Plan::record(&entries), 1, 0);
        // The visitor itself may check a field as soon as it has read it.
        let mut fixed = 0;
        while !result.ok
            && !result.blocked
            && let Some(given) = result.keys_given.filter(|given| *given > fixed)
        {
            let Some(culprit) = entries.get(given - 1).copied() else { break };
            let field = self.field_position(position, &entries[..given - 1], culprit.key);
            match self.stricter_leaf(field) {
                Some(value) => entries[given - 1].value = value,
                None => break,
            }
            (fixed, result) = (given, self.attempt_fields(position, &entries, 0));
        }
        if result.blocked || position.passes(&result) {
            self.require_options(position, &mut entries);
            return self.add(Plan::record(&entries));
        }
        if self.passes_sometimes(position, &entries) {
            return self.add(Plan::record(&entries));
        }
        if let Some(mut entries) = self
            .with_blamed_stricter(position, &entries)
            .or_else(|| self.with_one_stricter(position, &entries))
            .or_else(|| self.without_some(position, &entries))
        {
            self.require_options(position, &mut entries);
            return self.add(Plan::record(&entries));
        }
        let searched = self.find_required_fields(position, names);
        match self.nodes[searched].has_value() {
            true => searched,
            false => self.add_refused(Plan::record(&entries), position, &result),
        }
    }

    /// Keeps those options filled that the struct cannot do without, even where recursion would cut them.
    fn require_options(&mut self, position: &TrialPosition, entries: &mut [FieldPlan]) {
        let is_option = |entry: &FieldPlan| matches!(self.nodes[self.resolved(entry.value)].plan, Plan::Option { .. });
        let fits = |inferrer: &mut Inferrer, entries: &[FieldPlan]| {
            let result = inferrer.run_trial(position, Plan::record(entries), 0, 0);
            result.blocked || position.passes(&result)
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
    fn without_some(&mut self, position: &TrialPosition, entries: &[FieldPlan]) -> Option<Vec<FieldPlan>> {
        let mut kept = vec![false; entries.len()];
        let chosen = |kept: &[bool]| -> Vec<FieldPlan> {
            entries.iter().zip(kept).filter(|pair| *pair.1).map(|pair| *pair.0).collect()
        };
        loop {
            let result = self.attempt_fields(position, &chosen(&kept), 0);
            if position.accepts(&result) {
                break;
            }
            let is_missing = |entry: &FieldPlan| result.hints.contains(&ErrorHint::Missing(entry.key.text));
            let missing = (0..entries.len()).find(|at| !kept[*at] && is_missing(&entries[*at]));
            // It may want any one of several.
            let suffices = |at: &usize| {
                let entries = [&chosen(&kept)[..], &entries[*at..=*at]].concat();
                !kept[*at] && position.accepts(&self.attempt_fields(position, &entries, 0))
            };
            let next = missing.or_else(|| (0..entries.len()).find(suffices))?;
            kept[next] = true;
        }
        for at in 0..entries.len() {
            if !std::mem::replace(&mut kept[at], true) {
                kept[at] = position.accepts(&self.attempt_fields(position, &chosen(&kept), 0));
            }
        }
        Some(chosen(&kept))
    }

    fn passes_sometimes(&mut self, position: &TrialPosition, entries: &[FieldPlan]) -> bool {
        (0..DRAWS).any(|draw| position.passes(&self.attempt_fields(position, entries, draw)))
    }

    /// Mends one field after another, for as long as the error names them.
    fn with_blamed_stricter(&mut self, position: &TrialPosition, entries: &[FieldPlan]) -> Option<Vec<FieldPlan>> {
        let (mut entries, mut fixed) = (entries.to_vec(), Vec::new());
        loop {
            let message = self.attempt_fields(position, &entries, 0).message;
            let is_blamed = |at: &usize| !fixed.contains(at) && mentions(&message, entries[*at].key.name.text);
            let at = (0..entries.len()).find(is_blamed)?;
            let mut field = self.position_among(position, &entries, at);
            field.blamed = Some(entries[at].key.name.text);
            entries[at].value = self.stricter_leaf(field)?;
            if self.passes_sometimes(position, &entries) {
                return Some(entries);
            }
            fixed.push(at);
        }
    }

    fn position_among(&mut self, position: &TrialPosition, entries: &[FieldPlan], at: usize) -> TrialPosition {
        self.within(position, &|value| Plan::record(&replaced(entries, at, value)))
    }

    /// Looks for one field whose text or number the struct parses once it has them all.
    pub(super) fn with_one_stricter(
        &mut self,
        position: &TrialPosition,
        entries: &[FieldPlan],
    ) -> Option<Vec<FieldPlan>> {
        (0..entries.len()).find_map(|at| {
            let field = self.position_among(position, entries, at);
            let entries = replaced(entries, at, self.stricter_leaf(field)?);
            position.passes(&self.attempt_fields(position, &entries, 0)).then_some(entries)
        })
    }

    /// Learns a leaf again, this time with what is around it as the judge.
    fn stricter_leaf(&mut self, mut position: TrialPosition) -> Option<PlanId> {
        position.baseline = Rc::new(self.attempt(&position, Plan::Observe { skip_type: true }));
        let node = match position.baseline.observed? {
            Observation::Visitor(VisitorRequest::Text, _) => self.infer_text(&position),
            Observation::Visitor(VisitorRequest::Integer(width), info) => {
                self.infer_integer(&position, width.of_value((info.id)()))
            }
            Observation::Visitor(VisitorRequest::Float, _) => self.infer_float(&position),
            Observation::Visitor(VisitorRequest::Bool, _) => self.infer_bool(&position),
            Observation::Visitor(VisitorRequest::Option, _) => {
                let inside = self.within(&position, &|inner| Plan::Option { inner, required: true });
                let inner = self.stricter_leaf(inside)?;
                self.add(Plan::Option { inner, required: false })
            }
            Observation::Visitor(VisitorRequest::Any, _) => self.infer_reread(&position),
            _ => return None,
        };
        self.nodes[node].has_value().then_some(node)
    }
}
