//! Learns maps, and tells them from the structs that ask to be read as one.

use std::any::TypeId;

use serde_core::de::IgnoredAny;

use super::super::formats::LADDER;
use super::super::plan::{Entry, Id, Plan, Rest};
use super::super::scalar::{Scalar, Sign, Width};
use super::super::supply::{Sighting, Want};
use super::Learner;
use super::leaves::listed_variants;
use super::place::Place;

impl Place {
    /// Whether anything looked at the spy in this probed place.
    pub(super) fn is_read(&self) -> bool {
        match self.baseline.sighting {
            Some(Sighting::Slot(slot)) => (slot.sight.id)() != TypeId::of::<IgnoredAny>(),
            Some(Sighting::Visitor(Want::Any, _)) => !self.baseline.expectations().is_empty(),
            Some(Sighting::Visitor(want, _)) => !matches!(want, Want::Ignored),
            None => false,
        }
    }

    pub(super) fn is_read_like(&self, other: &Place) -> bool {
        let slot = |place: &Place| place.baseline.seen_type().map(|slot| (slot.sight.id)());
        slot(self) == slot(other) && self.baseline.expectations() == other.baseline.expectations()
    }
}

fn with_rest(entries: &[Entry], key: Id, value: Id) -> Plan {
    Plan::Record { entries: entries.into(), rest: Some(Rest { key, value, required: true }) }
}

impl Learner {
    /// Learns a visitor of maps, whichever it stands for.
    pub(super) fn mapping(&mut self, place: &Place) -> Id {
        let unit = self.scalar(Scalar::Unit);
        let key = self.within(place, &|key| with_rest(&[], key, unit));
        let asked = self.attempt(&key, Plan::Spy { through: true });
        let has_fields =
            asked.seen_request() == Some(Want::Identifier) || asked.expectations().contains(&"field identifier");
        if has_fields {
            return self.search(place, &[]);
        }
        let takes_none = place.accepts(&self.attempt(place, Plan::record(&[])));
        let record = (!takes_none).then(|| self.search(place, &[]));
        if let Some(record) = record.filter(|record| self.nodes[*record].is_viable()) {
            return record;
        }
        match self.rest(place) {
            Some(rest) => {
                self.add(Plan::Record { entries: [].into(), rest: Some(Rest { required: !takes_none, ..rest }) })
            }
            None => record.unwrap_or_else(|| self.search(place, &[])),
        }
    }

    /// Learns a hidden map.
    pub(super) fn map(&mut self, place: &Place) -> Id {
        let rest = self.rest(place);
        self.vetted(place, Plan::Record { entries: [].into(), rest })
    }

    /// Infers a map's entries: first with keys of the type that it asks for, then with each kind of text, then numbers.
    fn rest(&mut self, place: &Place) -> Option<Rest> {
        let unit = self.scalar(Scalar::Unit);
        let key = self.within(place, &|key| with_rest(&[], key, unit));
        if let Some(slot) = self.run(&key, Plan::Spy { through: false }, 0, 0).seen_type() {
            let key = self.slot(slot);
            if !self.nodes[key].is_viable() {
                return Some(Rest { key, value: self.add(Plan::Unknown), required: false });
            }
            if let Ok(rest) = self.rest_under(place, &[], key) {
                return Some(rest);
            }
        }
        let number = Scalar::Integer(Width::U8, Sign::Unsigned);
        let keys: Vec<Scalar> = LADDER.iter().copied().map(Scalar::Text).chain([number]).collect();
        self.rest_with_keys(place, &[], &keys)
    }

    /// Infers the map entries that are accepted after `entries`, with the first of `keys` that works.
    pub(super) fn rest_with_keys(&mut self, place: &Place, entries: &[Entry], keys: &[Scalar]) -> Option<Rest> {
        for scalar in keys {
            let key = self.scalar(*scalar);
            let variants = match self.rest_under(place, entries, key) {
                Ok(rest) => return Some(rest),
                Err(variants) => variants,
            };
            if !variants.is_empty() {
                let words: Vec<Id> = variants.into_iter().map(|name| self.scalar(Scalar::Word(name))).collect();
                let key = self.one_of(&words);
                return self.rest_under(place, entries, key).ok();
            }
            if self.allowance == 0 {
                break;
            }
        }
        None
    }

    /// Infers the value under `key`. If the key is refused, the error holds the variants that were listed instead.
    fn rest_under(&mut self, place: &Place, entries: &[Entry], key: Id) -> Result<Rest, Vec<&'static str>> {
        let mut inside = self.within(place, &|value| with_rest(entries, key, value));
        self.probe(&mut inside);
        if !inside.is_read() {
            return Err(listed_variants(place, &inside.baseline));
        }
        let value = self.answer(&inside);
        self.fits(&inside, value, 0, 0).then_some(Rest { key, value, required: false }).ok_or_else(Vec::new)
    }
}
