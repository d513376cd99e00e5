//! Infers the structs and enums that pass their field or variant names to the deserializer.

use super::Inferrer;
use super::scalars::listed_variants;
use super::trial::TrialPosition;
use crate::serde::de_error::ErrorHint;
use crate::serde::generate::Observation;
use crate::serde::plan::{FieldPlan, Plan, PlanId};
use crate::serde::scalar::{Scalar, Sign};

const MAX_VARIANTS: i64 = 1000;

/// A `Result` is always `Ok`.
pub(super) fn wanted_variants<'a>(names: &'a [&'static str]) -> &'a [&'static str] {
    if names == ["Ok", "Err"] { &names[..1] } else { names }
}

impl Inferrer {
    pub(super) fn infer_enum(&mut self, pos: &TrialPosition, names: &'static [&'static str]) -> PlanId {
        let mut payloads = Vec::new();
        for name in wanted_variants(names) {
            let key = self.key(name);
            let mut payload = self.within(pos, &|payload| Plan::Variant { key, payload });
            self.probe(&mut payload);
            if payload.baseline.observed.is_some() {
                payloads.push((key, payload));
            }
        }
        // Aliases are listed beside their variant. Only an identifier that is an enum tells them apart.
        if payloads.iter().any(|(_, payload)| payload.baseline.discriminant != payloads[0].1.baseline.discriminant) {
            payloads.dedup_by_key(|(_, payload)| payload.baseline.discriminant);
        }
        let mut variants = Vec::new();
        for (key, payload) in payloads {
            let plan = Plan::Variant { key, payload: self.infer_probed(&payload) };
            variants.push(self.add_verified(pos, plan));
        }
        self.add(Plan::OneOf(variants.into()))
    }

    /// Infers the tag of an internally tagged enum, which lists its variants only on refusing one. With
    /// `#[serde(other)]` it refuses none, but takes them by index.
    pub(super) fn infer_tag(&mut self, pos: &TrialPosition) -> PlanId {
        let unknown = self.attempt(pos, Plan::Scalar(Scalar::Word("?")));
        let candidates: Vec<Scalar> = match pos.passes(&unknown) {
            true => (0..MAX_VARIANTS).map(|index| Scalar::Between(index, index, Sign::Unsigned)).collect(),
            false => listed_variants(pos, &unknown).into_iter().map(Scalar::Word).collect(),
        };
        let (mut variants, mut last) = (Vec::new(), None);
        for scalar in candidates {
            let result = self.attempt(pos, Plan::Scalar(scalar));
            if pos.passes(&result) && last.replace(result.discriminant) != Some(result.discriminant) {
                variants.push(self.add_scalar(scalar));
            } else if matches!(scalar, Scalar::Between(..)) {
                break;
            }
        }
        let node = if variants.len() > 1 { self.one_of(&variants) } else { self.infer_text(pos) };
        self.tags.push(node);
        node
    }

    pub(super) fn infer_struct(&mut self, pos: &TrialPosition, names: &'static [&'static str]) -> PlanId {
        let mut fields = Vec::new();
        for name in names {
            let key = self.key(name);
            let mut field = self.within(pos, &|value| Plan::record(&[FieldPlan { key, value, required: true }]));
            field.reread = false;
            self.probe(&mut field);
            match field.baseline.observed {
                Some(Observation::Type(de_type)) => fields.push((key, de_type, field.baseline.discriminant)),
                // How such a field is read may depend on the others, as in an adjacently tagged enum.
                Some(Observation::Visitor(..)) => return self.find_required_fields(pos, names),
                None => {}
            }
        }
        let tells_aliases = fields.iter().any(|field| field.2 != fields[0].2);
        let mut entries: Vec<FieldPlan> = Vec::new();
        for (at, (key, de_type, discriminant)) in fields.iter().enumerate() {
            let entry = FieldPlan { key, value: self.infer_type(de_type), required: true };
            match entries.last_mut() {
                Some(last) if last.value == entry.value && fields[at - 1].2 == *discriminant => {
                    let result = self.run_trial(pos, Plan::record(&[*last, entry]), 0, 0);
                    match result.hints.first() {
                        Some(ErrorHint::Duplicate(name)) if names.contains(name) => last.key = self.key(name),
                        _ if tells_aliases => {}
                        _ => entries.push(entry),
                    }
                }
                _ => entries.push(entry),
            }
        }
        self.omit_valueless_fields(pos, &mut entries);
        self.satisfy_validation(pos, names, entries)
    }

    /// Marks as optional the fields that have no value, but do have a default.
    fn omit_valueless_fields(&mut self, pos: &TrialPosition, entries: &mut [FieldPlan]) {
        let (with_value, valueless): (Vec<FieldPlan>, _) =
            entries.iter().partition(|entry| self.nodes[entry.value].has_value());
        if !valueless.is_empty() && pos.accepts(&self.attempt(pos, Plan::record(&with_value))) {
            entries.iter_mut().for_each(|entry| entry.required = self.nodes[entry.value].has_value());
        }
    }
}
