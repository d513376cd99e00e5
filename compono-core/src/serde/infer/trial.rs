//! Runs trials and judges their results. One call consumes a visitor, so each trial starts again from the nearest
//! `DeType`, with an input that leads down to the position being inferred.

use std::rc::Rc;

use super::{Inferrer, unique};
use crate::context::panics;
use crate::describe::Name;
use crate::seed::Key;
use crate::serde::de_error::{self, ErrorHint};
use crate::serde::generate::{DeType, Generation, Observation, TrialResult, ValueDeserializer, VisitorRequest};
use crate::serde::plan::{FieldPlan, Plan, PlanId, PlanNode, SerdeName};

/// The field name in trials. It is as long as a default string's prefix gets, so that trials hit any length limit.
pub(super) const SAMPLE_NAME: &Name = &Name::new("sample_field");
/// The steps charged on top of a trial's values: once, for each error, and for a panic.
const STEPS_PER_TRIAL: u64 = 4;
const STEPS_PER_HINT: u64 = 1;
const STEPS_PER_PANIC: u64 = 100;

/// A position in a type's input. Its hole is the node that each trial replaces with a candidate plan.
#[derive(Clone)]
pub(super) struct TrialPosition {
    de_type: &'static DeType,
    /// Each enclosing hole, outermost first, with the node to put in it to reach this position.
    pub(super) links: Vec<(PlanId, PlanId)>,
    hole: PlanId,
    /// An enclosing hole, and a record for it that gives this field twice. A struct reports the duplicate only after
    /// accepting the first value, which proves acceptance even while other fields are missing.
    duplicate: Option<(PlanId, PlanId)>,
    pub(super) in_record: bool,
    pub(super) in_tuple: bool,
    /// The input is deserialized into a JSON-like value first, and the real type from that.
    pub(super) reread: bool,
    /// The field that the struct's validation error names. An error about another field means that this one passed.
    pub(super) blamed: Option<&'static str>,
    /// The probe's result, which later trials are compared with.
    pub(super) baseline: Rc<TrialResult>,
}

impl TrialResult {
    /// The hints that `before` does not have, or has fewer of.
    pub(super) fn since<'a>(&'a self, before: &TrialResult) -> Vec<&'a ErrorHint> {
        let mut old: Vec<&ErrorHint> = before.hints.iter().collect();
        let mut new = Vec::new();
        for hint in &self.hints {
            match old.iter().position(|known| *known == hint) {
                Some(at) => _ = old.swap_remove(at),
                None => new.push(hint),
            }
        }
        new
    }

    /// What the visitors that refused the invalid value expect.
    pub(super) fn expectations(&self) -> Vec<&str> {
        unique(
            self.hints.iter().filter_map(|hint| if let ErrorHint::Expects(what) = hint { Some(&**what) } else { None }),
        )
    }

    /// The type that was asked for by name, if one was.
    pub(super) fn seen_type(&self) -> Option<&'static DeType> {
        if let Some(Observation::Type(de_type)) = self.observed { Some(de_type) } else { None }
    }

    /// What the visitor asked for, if no type was asked for by name.
    pub(super) fn seen_request(&self) -> Option<VisitorRequest> {
        if let Some(Observation::Visitor(request, _)) = self.observed { Some(request) } else { None }
    }
}

pub(super) fn mentions(message: &str, name: &str) -> bool {
    let message = message.to_lowercase();
    message.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name)
}

impl TrialPosition {
    /// Whether the result proves that the candidate was accepted.
    pub(super) fn accepts(&self, result: &TrialResult) -> bool {
        let baseline = &*self.baseline;
        // If even the invalid value succeeds, a value that is really accepted causes fewer errors.
        let is_better =
            || !baseline.ok || result.hints.len() < baseline.hints.len() || baseline.expectations().is_empty();
        result.ok && is_better()
            || self.duplicate.is_some()
                && result.since(baseline).iter().any(|hint| matches!(hint, ErrorHint::Duplicate(_)))
    }

    /// Like `accepts`, but an error about a later field or item also counts. For candidates that lack no parts.
    pub(super) fn passes(&self, result: &TrialResult) -> bool {
        let went_on = |hint: &&ErrorHint| match hint {
            ErrorHint::Missing(_) => self.in_record,
            ErrorHint::Length(len) => self.in_tuple && *len > 0,
            _ => false,
        };
        let blames_another =
            |name| result.keys_given.is_none() && !result.hints.is_empty() && !mentions(&result.message, name);
        self.accepts(result)
            || self.blamed.is_some_and(blames_another)
            || (self.in_record || self.in_tuple) && result.since(&self.baseline).iter().any(went_on)
    }

    /// The error about the candidate, even if an untagged enum discarded it.
    pub(super) fn error_text(&self, result: &TrialResult) -> String {
        let mut texts = result.since(&self.baseline).into_iter().filter_map(|hint| match hint {
            ErrorHint::Other(text) => Some(text),
            _ => None,
        });
        let specific = texts.clone().find(|text| !text.starts_with("invalid type"));
        specific.or(texts.next()).unwrap_or(&result.message).clone()
    }
}

impl Inferrer {
    /// A node that is only ever part of a trial's input.
    fn add_trial_node(&mut self, plan: Plan) -> PlanId {
        self.nodes.push(PlanNode::new(plan, 0));
        self.nodes.len() - 1
    }

    pub(super) fn root_position(&mut self, de_type: &'static DeType) -> TrialPosition {
        let (hole, baseline) = (self.add_trial_node(Plan::Invalid), Rc::default());
        TrialPosition {
            de_type,
            links: Vec::new(),
            hole,
            duplicate: None,
            in_record: false,
            in_tuple: false,
            reread: false,
            blamed: None,
            baseline,
        }
    }

    /// The position of the child of the plan that `around` builds.
    pub(super) fn within(&mut self, pos: &TrialPosition, around: &dyn Fn(PlanId) -> Plan) -> TrialPosition {
        let mut inside = pos.clone();
        inside.hole = self.add_trial_node(Plan::Invalid);
        inside.links.push((pos.hole, self.add_trial_node(around(inside.hole))));
        inside
    }

    /// The position of a field that comes after `others`.
    pub(super) fn field_position(
        &mut self,
        pos: &TrialPosition,
        others: &[FieldPlan],
        key: &'static SerdeName,
    ) -> TrialPosition {
        let record = |value, times| {
            let entry = FieldPlan { key, value, required: true };
            Plan::Record { entries: [others, &[entry, entry][..times]].concat().into(), rest: None }
        };
        let mut field = self.within(pos, &|value| record(value, 1));
        field.duplicate = Some((pos.hole, self.add_trial_node(record(field.hole, 2))));
        (field.in_record, field.in_tuple) = (true, false);
        field
    }

    pub(super) fn entry(&mut self, name: &'static str, value: PlanId) -> FieldPlan {
        FieldPlan { key: self.key(name), value, required: true }
    }

    /// Finds out what is asked for at a position, and keeps the result as its baseline.
    pub(super) fn probe(&mut self, pos: &mut TrialPosition) {
        match pos.reread {
            true => self.probe_reread(pos),
            false => pos.baseline = Rc::new(self.run_trial(pos, Plan::Observe { skip_type: false }, 0, 0)),
        }
    }

    /// Tries the smallest value of `plan`.
    pub(super) fn attempt(&mut self, pos: &TrialPosition, plan: Plan) -> TrialResult {
        self.attempt_with(pos, plan, 0, 0)
    }

    pub(super) fn attempt_with(
        &mut self,
        pos: &TrialPosition,
        plan: Plan,
        optional_depth: u8,
        draw: u64,
    ) -> TrialResult {
        if self.steps_left == 0 {
            return TrialResult {
                message: "the work allowed for learning it ran out".to_owned(),
                ..TrialResult::default()
            };
        }
        self.run_trial(pos, plan, optional_depth, draw)
    }

    pub(super) fn passes(&mut self, pos: &TrialPosition, plan: Plan) -> bool {
        pos.passes(&self.attempt(pos, plan))
    }

    /// False only if a trial shows that `node` is refused here.
    pub(super) fn fits(&mut self, pos: &TrialPosition, node: PlanId, optional_depth: u8, draw: u64) -> bool {
        !self.nodes[node].has_value() || {
            let result = self.attempt_with(pos, Plan::Same(node), optional_depth, draw);
            result.blocked || pos.passes(&result)
        }
    }

    /// Runs a trial even if no steps are left. Each `draw` gives other random values.
    pub(super) fn run_trial(&mut self, pos: &TrialPosition, plan: Plan, optional_depth: u8, draw: u64) -> TrialResult {
        if self.linked.replace(pos.hole) != Some(pos.hole) {
            for (hole, node) in pos.links.iter().chain(&pos.duplicate) {
                self.nodes[*hole].plan = Plan::Same(*node);
            }
        }
        self.nodes[pos.hole].plan = plan;
        let root = pos.links.first().map_or(pos.hole, |link| link.0);
        let generation = Generation::for_trial();
        let request = self.c.node();
        let mut de = ValueDeserializer::new(&generation, &request, &self.nodes, root).named(SAMPLE_NAME);
        (de.key, de.optional_depth) = (Key::new(0).nth(draw), optional_depth);
        let mut result = Ok(Ok(()));
        let hints = de_error::collect_hints(&mut || result = panics::quietly(|| (pos.de_type.deserialize)(de)));

        let mut steps = generation.steps.get() + STEPS_PER_TRIAL + STEPS_PER_HINT * hints.len() as u64;
        let (ok, message) = match result {
            Ok(Ok(())) => (true, String::new()),
            Ok(Err(error)) => (false, error.0.message),
            Err(payload) => {
                (self.panics, steps) = (true, steps + STEPS_PER_PANIC);
                (false, format!("it panicked: {}", panics::message(&payload)))
            }
        };
        self.steps += steps;
        self.steps_left = self.steps_left.saturating_sub(steps);
        TrialResult { ok, message, hints, ..generation.trial.unwrap_or_default().into_inner() }
    }
}
