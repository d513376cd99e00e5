//! Finds the required fields of a record that does not list them, by adding each that it reports missing. An untagged
//! enum reports one for each of its variants, so the search branches.

use super::optional_fields::QueuedRecord;
use super::scalars::error_words;
use super::trial::TrialPosition;
use super::validation::replaced;
use super::{Inferrer, TrialResult, unique};
use crate::serde::de_error::{ErrorHint, leak_word};
use crate::serde::generate::VisitorRequest;
use crate::serde::plan::{FieldPlan, Plan, PlanId, Rejection, snake_case};
use crate::serde::scalar::{Scalar, Sign};

/// What the variants of a flattened enum are often called.
const COMMON_KEYS: [&str; 12] =
    ["type", "kind", "value", "data", "id", "name", "result", "error", "ok", "text", "url", "content"];

struct FieldSearch<'a> {
    pos: &'a TrialPosition,
    listed: &'static [&'static str],
    found: Vec<PlanId>,
    /// The sets of fields tried: their names, and the nodes of their tags.
    visited: Vec<Vec<(&'static str, PlanId)>>,
    dead_end: Option<PlanId>,
}

fn missing(hints: &[&ErrorHint]) -> Vec<&'static str> {
    unique(hints.iter().filter_map(|hint| if let ErrorHint::Missing(name) = hint { Some(*name) } else { None }))
}

impl Inferrer {
    /// `listed` are the fields that the record is known to have, if it says.
    pub(super) fn find_required_fields(&mut self, pos: &TrialPosition, listed: &'static [&'static str]) -> PlanId {
        let mut search = FieldSearch { pos, listed, found: Vec::new(), visited: Vec::new(), dead_end: None };
        let empty = self.attempt(pos, Plan::record(&[]));
        self.extend_record(&mut search, &[], &[], &empty, &pos.baseline);
        match (search.found.is_empty(), search.dead_end) {
            (false, _) => {
                let node = self.one_of(&search.found);
                self.needs_configuration.extend((!self.nodes[node].has_value()).then_some(node));
                node
            }
            (true, Some(dead_end)) => dead_end,
            (true, None) => self.add_refused(Plan::record(&[]), pos, &empty),
        }
    }

    /// Infers a buffered struct that may be std's `Duration`, whose default is under a second.
    pub(super) fn infer_duration(&mut self, pos: &TrialPosition) -> PlanId {
        let (secs, nanos) = (self.add_scalar(Scalar::Between(0, 0, Sign::Unsigned)), self.add_scalar(Scalar::Nanos));
        let plan = Plan::record(&[self.entry("secs", secs), self.entry("nanos", nanos)]);
        if pos.accepts(&self.attempt(pos, plan.clone())) { self.add(plan) } else { self.find_required_fields(pos, &[]) }
    }

    /// Adds the fields that are still missing. `result` is the trial of `entries`, and `before` the trial without the
    /// last of them.
    fn extend_record(
        &mut self,
        search: &mut FieldSearch<'_>,
        entries: &[FieldPlan],
        tags: &[PlanId],
        result: &TrialResult,
        before: &TrialResult,
    ) {
        let pos = search.pos;
        let mut is_complete = pos.accepts(result);
        let mut names = missing(&result.since(before));
        let is_guessing = names.is_empty() && !is_complete;
        if is_guessing {
            let plan = Plan::record(entries);
            is_complete = (1..8).any(|draw| pos.accepts(&self.attempt_with(pos, plan.clone(), 0, draw)));
            if !is_complete && let Some(entries) = self.with_one_stricter(pos, entries) {
                return self.add_complete(search, &entries);
            }
            if !is_complete {
                names = guesses(search.listed, &pos.error_text(result));
            }
        }
        // A flattened map reads any key. A guess that is read in the same way as `?` is therefore no field.
        let catch_all = if is_guessing && !is_complete { self.probe_field(pos, entries, "?", result) } else { None };
        let mut branches = Vec::new();
        for name in names {
            let is_given = entries.iter().any(|entry| entry.key.text == name);
            let field =
                if is_given || self.steps_left == 0 { None } else { self.probe_field(pos, entries, name, result) };
            match field {
                Some(field) if catch_all.as_ref().is_some_and(|other| other.is_read_like(&field)) => {}
                Some(field) => branches.push((name, field)),
                // The field is missing from the enclosing record, which has therefore accepted this one.
                None => is_complete |= !is_guessing && pos.in_record && self.steps_left > 0,
            }
        }
        if is_complete {
            self.add_complete(search, entries);
        } else if search.dead_end.is_none() && branches.is_empty() {
            search.dead_end = Some(self.add_refused(Plan::record(entries), pos, result));
        }
        for (name, field) in branches {
            // If `None` gives the same errors as leaving the field out, the option must be `Some`.
            let value = self.infer_probed(&field);
            let filled = self.always_some(value).filter(|_| {
                let with_none = [entries, &[self.entry(name, value)]].concat();
                self.attempt(pos, Plan::record(&with_none)).hints == result.hints
            });
            let value = filled.unwrap_or(value);
            let entries = [entries, &[self.entry(name, value)]].concat();
            if !self.nodes[value].has_value() {
                self.stalls += 1;
                let is_hidden = field.baseline.seen_request() == Some(VisitorRequest::Any)
                    && !self.needs_configuration.contains(&self.resolved(value));
                if is_hidden {
                    search.dead_end = search.dead_end.or_else(|| Some(self.dead_end(&entries)));
                } else {
                    search.found.push(self.add_rejected(Plan::record(&entries), "one of its fields has no value"));
                }
                continue;
            }
            let groups = self.group_by_tag(pos, &field, entries);
            let is_split = groups.len() > 1;
            for (entries, next) in groups {
                let tags = [tags, &[if is_split { entries[entries.len() - 1].value } else { 0 }]].concat();
                let mut state: Vec<_> = entries.iter().map(|entry| entry.key.text).zip(tags.iter().copied()).collect();
                state.sort_unstable();
                let is_progress = !is_guessing || pos.accepts(&next) || next.hints != result.hints;
                if is_progress && !search.visited.contains(&state) {
                    search.visited.push(state);
                    self.extend_record(search, &entries, &tags, &next, result);
                }
            }
        }
    }

    fn add_complete(&mut self, search: &mut FieldSearch<'_>, entries: &[FieldPlan]) {
        let node = self.add(Plan::record(entries));
        self.queued.push(QueuedRecord { pos: search.pos.clone(), node, listed: search.listed });
        search.found.push(node);
    }

    /// The probed position of a field, or `None` if the record ignores that key.
    fn probe_field(
        &mut self,
        pos: &TrialPosition,
        others: &[FieldPlan],
        name: &'static str,
        without: &TrialResult,
    ) -> Option<TrialPosition> {
        let key = self.key(name);
        let mut field = self.field_position(pos, others, key);
        self.probe(&mut field);
        let is_found = without.since(&field.baseline).contains(&&ErrorHint::Missing(name));
        (is_found || field.is_read()).then_some(field)
    }

    /// Groups the last field's alternatives by which fields the record asks for next, as an enum's tag decides.
    fn group_by_tag(
        &mut self,
        pos: &TrialPosition,
        field: &TrialPosition,
        entries: Vec<FieldPlan>,
    ) -> Vec<(Vec<FieldPlan>, TrialResult)> {
        let last = entries.len() - 1;
        let with = |value| replaced(&entries, last, value);
        let mut trials: Vec<(PlanId, TrialResult)> = Vec::new();
        for alternative in self.alternatives(entries[last].value) {
            if self.nodes[alternative].has_value() {
                trials.push((alternative, self.attempt(pos, Plan::record(&with(alternative)))));
            }
        }
        let wants = |result: &TrialResult| {
            let (accepts, missing) = (pos.accepts(result), missing(&result.since(&pos.baseline)));
            (accepts, (!accepts && missing.is_empty()).then(|| result.message.clone()), missing)
        };
        let is_tag = self.tags.contains(&self.resolved(entries[last].value))
            || field.baseline.expectations().contains(&"variant identifier")
            || matches!(field.baseline.seen_request(), Some(VisitorRequest::Enum(..)));
        if !is_tag && trials.iter().all(|trial| wants(&trial.1) == wants(&trials[0].1)) {
            return trials.into_iter().take(1).map(|trial| (entries.clone(), trial.1)).collect();
        }
        let mut groups: Vec<(Vec<PlanId>, TrialResult)> = Vec::new();
        for (alternative, result) in trials {
            let is_word =
                is_tag || matches!(self.nodes[self.resolved(alternative)].plan, Plan::Scalar(_) | Plan::Variant { .. });
            match groups.iter_mut().find(|group| !is_word && wants(&group.1) == wants(&result)) {
                Some(group) => group.0.push(alternative),
                None => groups.push((vec![alternative], result)),
            }
        }
        groups.into_iter().map(|(alternatives, result)| (with(self.one_of(&alternatives)), result)).collect()
    }

    /// Adds a rejected record whose last field has no value, with the path to the value that was refused.
    fn dead_end(&mut self, entries: &[FieldPlan]) -> PlanId {
        let last = &entries[entries.len() - 1];
        let (mut path, mut node) = (vec![last.key.name.text], last.value);
        let mut message = "it always holds itself".to_owned();
        for _ in 0..self.nodes.len().min(256) {
            if let Some(rejection) = &self.nodes[node].rejection {
                message.clone_from(&rejection.message);
                path.extend(rejection.hidden_path.iter().flatten());
                break;
            }
            let mut blamed = None;
            self.nodes[node].plan.clone().children(&mut |child, needed| {
                blamed = blamed.or((needed && !self.nodes[*child].has_value()).then_some(*child));
            });
            node = blamed.unwrap_or(node);
        }
        let node = self.add_rejected(Plan::record(entries), "");
        self.nodes[node].rejection = Some(Box::new(Rejection { message, hidden_path: Some(path) }));
        node
    }
}

/// The keys to try on a record that refuses, but names no missing field in serde's words.
fn guesses(listed: &[&'static str], error_text: &str) -> Vec<&'static str> {
    let mut names = listed.to_vec();
    let flattened = error_text.strip_prefix("no variant of enum ").and_then(|rest| rest.split(' ').next());
    let words: Vec<String> = match flattened {
        Some(name) => snake_case(name).split('_').map(str::to_owned).collect(),
        None => error_words(error_text).into_iter().map(str::to_owned).collect(),
    };
    for word in words.iter().map(String::as_str).chain(COMMON_KEYS) {
        let capitalised =
            word.get(..1).map(|initial| initial.to_uppercase() + &word[1..]).filter(|_| flattened.is_some());
        for word in [Some(word), capitalised.as_deref()].into_iter().flatten() {
            if !names.contains(&word) {
                names.push(leak_word(word));
            }
        }
    }
    names
}
