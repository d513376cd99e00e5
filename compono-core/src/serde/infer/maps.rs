//! Infers maps, and tells them apart from structs that call `deserialize_map`.

use std::any::TypeId;

use serde_core::de::IgnoredAny;

use super::Inferrer;
use super::scalars::listed_variants;
use super::trial::TrialPosition;
use crate::serde::generate::{Observation, VisitorRequest};
use crate::serde::plan::{FieldPlan, MapPlan, Plan, PlanId};
use crate::serde::scalar::{Scalar, Sign};
use crate::values::formats::TEXT_FORMATS;
use crate::values::numbers::IntegerClass;

impl TrialPosition {
    /// Whether the probe's value was read, rather than ignored.
    pub(super) fn is_read(&self) -> bool {
        match self.baseline.observed {
            Some(Observation::Type(de_type)) => (de_type.info.id)() != TypeId::of::<IgnoredAny>(),
            Some(Observation::Visitor(VisitorRequest::Any, _)) => !self.baseline.expectations().is_empty(),
            Some(Observation::Visitor(request, _)) => !matches!(request, VisitorRequest::Ignored),
            None => false,
        }
    }

    pub(super) fn is_read_like(&self, other: &TrialPosition) -> bool {
        let de_type = |pos: &TrialPosition| pos.baseline.seen_type().map(|de_type| (de_type.info.id)());
        de_type(self) == de_type(other) && self.baseline.expectations() == other.baseline.expectations()
    }
}

fn with_rest(entries: &[FieldPlan], key: PlanId, value: PlanId) -> Plan {
    Plan::Record { entries: entries.into(), rest: Some(MapPlan { key, value, required: true }) }
}

impl Inferrer {
    /// Infers a visitor of maps, which may build a map or a struct.
    pub(super) fn infer_map_or_struct(&mut self, pos: &TrialPosition) -> PlanId {
        let unit = self.add_scalar(Scalar::Unit);
        let key = self.within(pos, &|key| with_rest(&[], key, unit));
        let asked = self.attempt(&key, Plan::Observe { skip_type: true });
        let has_fields = asked.seen_request() == Some(VisitorRequest::Identifier)
            || asked.expectations().contains(&"field identifier");
        if has_fields {
            return self.find_required_fields(pos, &[]);
        }
        let takes_none = pos.accepts(&self.attempt(pos, Plan::record(&[])));
        let record = (!takes_none).then(|| self.find_required_fields(pos, &[]));
        if let Some(record) = record.filter(|record| self.nodes[*record].has_value()) {
            return record;
        }
        match self.infer_entries(pos) {
            Some(rest) => {
                self.add(Plan::Record { entries: [].into(), rest: Some(MapPlan { required: !takes_none, ..rest }) })
            }
            None => record.unwrap_or_else(|| self.find_required_fields(pos, &[])),
        }
    }

    /// Infers a map that serde buffers.
    pub(super) fn infer_buffered_map(&mut self, pos: &TrialPosition) -> PlanId {
        let rest = self.infer_entries(pos);
        self.add_verified(pos, Plan::Record { entries: [].into(), rest })
    }

    /// Infers a map's entries: first with keys of the type that it asks for, then with each kind of text, then numbers.
    fn infer_entries(&mut self, pos: &TrialPosition) -> Option<MapPlan> {
        let unit = self.add_scalar(Scalar::Unit);
        let key = self.within(pos, &|key| with_rest(&[], key, unit));
        if let Some(de_type) = self.run_trial(&key, Plan::Observe { skip_type: false }, 0, 0).seen_type() {
            let key = self.infer_type(de_type);
            if !self.nodes[key].has_value() {
                return Some(MapPlan { key, value: self.add(Plan::Unknown), required: false });
            }
            if let Ok(rest) = self.entries_under(pos, &[], key) {
                return Some(rest);
            }
        }
        let number = Scalar::Integer(IntegerClass::U8, Sign::Unsigned);
        let keys: Vec<Scalar> = TEXT_FORMATS.iter().copied().map(Scalar::Text).chain([number]).collect();
        self.entries_with_keys(pos, &[], &keys)
    }

    /// Infers the map entries that are accepted after `entries`, with the first of `keys` that works.
    pub(super) fn entries_with_keys(
        &mut self,
        pos: &TrialPosition,
        entries: &[FieldPlan],
        keys: &[Scalar],
    ) -> Option<MapPlan> {
        for scalar in keys {
            let key = self.add_scalar(*scalar);
            let variants = match self.entries_under(pos, entries, key) {
                Ok(rest) => return Some(rest),
                Err(variants) => variants,
            };
            if !variants.is_empty() {
                let words: Vec<PlanId> = variants.into_iter().map(|name| self.add_scalar(Scalar::Word(name))).collect();
                let key = self.one_of(&words);
                return self.entries_under(pos, entries, key).ok();
            }
            if self.steps_left == 0 {
                break;
            }
        }
        None
    }

    /// Infers the value under `key`. If the key is refused, the error holds the variants that were listed instead.
    fn entries_under(
        &mut self,
        pos: &TrialPosition,
        entries: &[FieldPlan],
        key: PlanId,
    ) -> Result<MapPlan, Vec<&'static str>> {
        let mut inside = self.within(pos, &|value| with_rest(entries, key, value));
        self.probe(&mut inside);
        if !inside.is_read() {
            return Err(listed_variants(pos, &inside.baseline));
        }
        let value = self.infer_probed(&inside);
        self.fits(&inside, value, 0, 0).then_some(MapPlan { key, value, required: false }).ok_or_else(Vec::new)
    }
}
