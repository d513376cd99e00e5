//! Infers a value that is asked for with `deserialize_any`. Usually serde buffers it and reads it later, as under
//! `flatten` and in untagged and internally tagged enums, which hides its type. So it is given an invalid value, and
//! each visitor that refuses it says in its error what it expects.

use std::rc::Rc;

use super::declared::wanted_variants;
use super::scalars::listed_variants;
use super::trial::TrialPosition;
use super::{InferenceKey, Inferrer};
use crate::serde::de_error::{ErrorHint, INVALID_FLOAT};
use crate::serde::generate::{DeTypeInfo, Observation, VisitorRequest};
use crate::serde::plan::{FieldPlan, Plan, PlanId};
use crate::serde::scalar::{Scalar, Sign, integer_class_named};
use crate::values::formats::WORD;
use crate::values::numbers::IntegerClass;

/// How deep an input may be, in case a buffered type is recursive and its signature does not show it.
const MAX_DEPTH: usize = 24;

/// Turns what a visitor says it expects, in serde's wording, into a request that has no name or length.
/// `None` is a hand-written visitor's own wording.
fn parse_expectation(text: &str) -> Option<VisitorRequest> {
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| text.starts_with(prefix));
    Some(match text {
        "a boolean" => VisitorRequest::Bool,
        "f32" | "f64" => VisitorRequest::Float,
        "a character" => VisitorRequest::Char,
        "a string" | "a borrowed string" | "path string" => VisitorRequest::Text,
        "a sequence" => VisitorRequest::Seq,
        "a map" => VisitorRequest::Map,
        "string or map" | "variant identifier" => VisitorRequest::Enum("", &[]),
        "unit" => VisitorRequest::Unit,
        _ if starts(&["unit struct ", "unit variant "]) => VisitorRequest::Unit,
        _ if starts(&["enum ", "variant of enum "]) => VisitorRequest::Enum("", &[]),
        _ if starts(&["struct ", "internally tagged enum ", "adjacently tagged enum "]) => {
            VisitorRequest::Struct("", &[])
        }
        _ if starts(&["a tuple of size ", "an array of length ", "tuple struct ", "tuple variant "]) => {
            VisitorRequest::Tuple(0)
        }
        _ if starts(&["any "]) => VisitorRequest::Any,
        _ => VisitorRequest::Integer(integer_class_named(text)?),
    })
}

/// Identifies a buffered type by its errors, from the first refusal of the invalid value to just after the last, where
/// an untagged enum gives its name.
fn signature(hints: &[ErrorHint]) -> Option<String> {
    let is_refusal = |hint: &ErrorHint| matches!(hint, ErrorHint::Expects(_));
    let (first, last) = (hints.iter().position(is_refusal)?, hints.iter().rposition(is_refusal)?);
    let (mut signature, mut is_named) = (String::new(), false);
    for hint in &hints[first..hints.len().min(last + 2)] {
        match hint {
            ErrorHint::Expects(text) => {
                is_named |= matches!(parse_expectation(text), Some(VisitorRequest::Struct(..)) | None);
                is_named |= text.starts_with("tuple ");
                signature += text;
            }
            // With one refusal, the enum that is named may be one further out.
            ErrorHint::Other(text) if first != last && text.contains("untagged enum") => {
                is_named = true;
                signature += text;
            }
            _ => {}
        }
        signature.push('\n');
    }
    is_named.then(|| signature.trim_end().to_owned())
}

impl Inferrer {
    pub(super) fn infer_buffered(&mut self, pos: &TrialPosition) -> PlanId {
        if pos.links.len() > MAX_DEPTH || self.steps_left == 0 {
            return self.add_rejected(Plan::Scalar(Scalar::Unit), "it is too large to learn");
        }
        // A type that is pending at another position may accept more on its own.
        let is_pending = |subject: &InferenceKey| {
            self.subjects.get(subject).is_some_and(|node| matches!(self.nodes[*node].plan, Plan::Pending))
        };
        match signature(&pos.baseline.hints)
            .map(InferenceKey::Buffered)
            .filter(|subject| !pos.links.is_empty() || !is_pending(subject))
        {
            Some(subject) => self.reuse_or_infer(pos, subject, &mut |inferrer| inferrer.infer_expected(pos)),
            None => self.infer_expected(pos),
        }
    }

    fn infer_expected(&mut self, pos: &TrialPosition) -> PlanId {
        let (mut found, mut tried) = (Vec::new(), Vec::new());
        let texts = pos.baseline.expectations();
        for text in &texts {
            let Some(request) = parse_expectation(text) else {
                found.push(self.try_each_kind(pos, text));
                continue;
            };
            if tried.contains(&request) {
                continue;
            }
            tried.push(request);
            let node = match request {
                VisitorRequest::Unit => self.add_verified(pos, Plan::Scalar(Scalar::Unit)),
                VisitorRequest::Bool => self.infer_bool(pos),
                VisitorRequest::Integer(width) => self.infer_integer(pos, width),
                VisitorRequest::Float => self.infer_float(pos),
                VisitorRequest::Char => self.infer_char(pos),
                VisitorRequest::Text => self.infer_text(pos),
                VisitorRequest::Seq => self.infer_list(pos, None),
                VisitorRequest::Tuple(_) => self.infer_tuple(pos, None),
                VisitorRequest::Map => self.infer_buffered_map(pos),
                VisitorRequest::Struct(..) if *text == "struct Duration" => self.infer_duration(pos),
                VisitorRequest::Struct(..) => self.find_required_fields(pos, &[]),
                VisitorRequest::Enum(..) => self.infer_buffered_enum(pos),
                _ => self.infer_any(pos),
            };
            found.push(node);
        }
        if texts.is_empty() {
            found.push(self.infer_any(pos));
        }
        self.usable_among(pos, &found)
    }

    /// A choice of those `nodes` that were not rejected, or else the most informative rejection.
    fn usable_among(&mut self, pos: &TrialPosition, nodes: &[PlanId]) -> PlanId {
        let usable: Vec<PlanId> = nodes.iter().copied().filter(|node| self.rejection(*node).is_none()).collect();
        if !usable.is_empty() {
            return self.one_of(&usable);
        }
        let has_path = |node: &&PlanId| self.rejection(**node).is_some_and(|rejection| rejection.hidden_path.is_some());
        match nodes.iter().find(has_path).or(nodes.first()) {
            Some(&node) => {
                let node = self.resolved(node);
                let is_buffered = pos.baseline.hints.iter().any(|hint| matches!(hint, ErrorHint::Other(_)));
                if let Some(rejection) = self.nodes[node].rejection.as_mut().filter(|_| is_buffered) {
                    rejection.hidden_path.get_or_insert_default();
                }
                node
            }
            None => self.infer_text(pos),
        }
    }

    fn infer_any(&mut self, pos: &TrialPosition) -> PlanId {
        let text = Plan::Scalar(Scalar::Text(WORD));
        if self.passes(pos, text.clone()) {
            let node = self.add(text);
            self.accepts_anything.push(node);
            return node;
        }
        match pos.reread || pos.baseline.expectations().is_empty() {
            true => self.try_each_kind(pos, ""),
            false => self.infer_reread(pos),
        }
    }

    /// Infers a type that is deserialized from a JSON-like value, whose own visitor refuses `Plan::Invalid`.
    pub(super) fn infer_reread(&mut self, pos: &TrialPosition) -> PlanId {
        let mut inner = pos.clone();
        inner.reread = true;
        self.probe_reread(&mut inner);
        match inner.baseline.expectations().is_empty() && pos.passes(&inner.baseline) {
            true => self.infer_text(pos),
            false => self.infer_buffered(&inner),
        }
    }

    pub(super) fn probe_reread(&mut self, pos: &mut TrialPosition) {
        let mut result = self.run_trial(pos, Plan::Scalar(Scalar::FixedFloat(INVALID_FLOAT)), 0, 0);
        if result.expectations().is_empty() {
            result = self.run_trial(pos, Plan::Scalar(Scalar::FixedBool(true)), 0, 0);
        }
        result.observed = Some(Observation::Visitor(VisitorRequest::Any, const { &DeTypeInfo::new::<()>() }));
        pos.baseline = Rc::new(result);
    }

    /// Offers each kind of value to a visitor that describes what it `expects` in its own words.
    fn try_each_kind(&mut self, pos: &TrialPosition, expects: &str) -> PlanId {
        let lower = expects.to_lowercase();
        let mentions = |words: &[&str]| words.iter().any(|word| lower.contains(word));
        let takes_kind = |inferrer: &mut Inferrer, plan| {
            let result = inferrer.attempt(pos, plan);
            let is_refusal = |hint: &ErrorHint| match hint {
                ErrorHint::Other(text) => text.starts_with("invalid type: ") && text.ends_with(expects),
                ErrorHint::Expects(text) => text.ends_with(expects),
                _ => false,
            };
            match expects {
                "" => pos.passes(&result) || result.hints != pos.baseline.hints && !result.hints.iter().any(is_refusal),
                _ => !result.hints.iter().any(is_refusal) && inferrer.steps_left > 0,
            }
        };
        let mut found = Vec::new();
        if takes_kind(self, Plan::Scalar(Scalar::Text(WORD))) {
            found.push(self.infer_text(pos));
        }
        if [Sign::Unsigned, Sign::Signed]
            .into_iter()
            .any(|sign| takes_kind(self, Plan::Scalar(Scalar::Between(1, 1, sign))))
        {
            found.push(self.infer_integer(pos, IntegerClass::Bits64));
        } else if takes_kind(self, Plan::Scalar(Scalar::FixedFloat(0.5))) {
            found.push(self.infer_float(pos));
        }
        if takes_kind(self, Plan::Scalar(Scalar::FixedBool(false))) {
            found.push(self.infer_bool(pos));
        }
        let has_value =
            |inferrer: &Inferrer, found: &[PlanId]| found.iter().any(|node| inferrer.nodes[*node].has_value());
        if (!has_value(self, &found) || mentions(&["map", "struct", "object", "table"]))
            && takes_kind(self, Plan::record(&[]))
        {
            found.push(self.infer_map_or_struct(pos));
        }
        if (!has_value(self, &found) || mentions(&["seq", "list", "array"])) && takes_kind(self, Plan::Tuple([].into()))
        {
            found.push(self.infer_list(pos, None));
        }
        if !has_value(self, &found) {
            let last_resorts = [Scalar::Unit, Scalar::Bytes(16)];
            let accepted = last_resorts.into_iter().find(|scalar| self.passes(pos, Plan::Scalar(*scalar)));
            found.extend(accepted.map(|scalar| self.add_scalar(scalar)));
        }
        self.usable_among(pos, &found)
    }

    /// Infers a tag, or an enum whose variant is a word or the one key of a map.
    fn infer_buffered_enum(&mut self, pos: &TrialPosition) -> PlanId {
        let refusal = self.attempt(pos, Plan::Scalar(Scalar::Text(WORD)));
        let names = listed_variants(pos, &refusal);
        if names.is_empty() {
            return self.unlisted_variants(pos);
        }
        let subject = InferenceKey::Buffered(names.join("\n"));
        self.reuse_or_infer(pos, subject, &mut |inferrer| {
            let mut variants = Vec::new();
            for name in wanted_variants(&names) {
                let word = Plan::Scalar(Scalar::Word(name));
                if inferrer.passes(pos, word.clone()) {
                    variants.push(inferrer.add(word));
                    continue;
                }
                let entry = inferrer.entry(name, 0);
                let with = |value| Plan::record(&[FieldPlan { value, ..entry }]);
                let mut payload = inferrer.within(pos, &with);
                inferrer.probe(&mut payload);
                if payload.is_read() {
                    let value = inferrer.infer_probed(&payload);
                    variants.push(inferrer.add(with(value)));
                }
            }
            inferrer.usable_among(pos, &variants)
        })
    }

    /// An enum with `#[serde(other)]` lists nothing, but takes its variants by index.
    fn unlisted_variants(&mut self, pos: &TrialPosition) -> PlanId {
        if !pos.baseline.expectations().contains(&"variant identifier") {
            return self.infer_text(pos);
        }
        let index = |index| Plan::Scalar(Scalar::Between(index, index, Sign::Unsigned));
        let indices: Vec<PlanId> = (0..16).map(|at| self.add(index(at))).collect();
        let passing: Vec<PlanId> = indices.into_iter().filter(|node| self.passes(pos, Plan::Same(*node))).collect();
        if passing.is_empty() { self.infer_text(pos) } else { self.one_of(&passing) }
    }
}
