//! Learns maps, and tells them from the structs that ask to be read as one.

use std::any::TypeId;

use serde_core::de::IgnoredAny;

use super::super::formats::{Format, LADDER};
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
        let slot = |place: &Place| match place.baseline.sighting {
            Some(Sighting::Slot(slot)) => Some((slot.sight.id)()),
            _ => None,
        };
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
        let has_fields = matches!(asked.sighting, Some(Sighting::Visitor(Want::Identifier, _)))
            || asked.expectations().contains(&"field identifier");
        if has_fields {
            return self.search(place, &[]);
        }
        let takes_none = place.accepts(&self.attempt(place, Plan::record(&[])));
        let record = (!takes_none).then(|| self.search(place, &[]));
        if let Some(record) = record.filter(|record| self.nodes[*record].is_viable()) {
            return record;
        }
        match self.rest(place, &[], LADDER) {
            Some(rest) => {
                self.add(Plan::Record { entries: [].into(), rest: Some(Rest { required: !takes_none, ..rest }) })
            }
            None => record.unwrap_or_else(|| self.search(place, &[])),
        }
    }

    /// Learns a hidden map.
    pub(super) fn map(&mut self, place: &Place) -> Id {
        let rest = self.rest(place, &[], LADDER);
        self.vetted(place, Plan::Record { entries: [].into(), rest })
    }

    /// The entries that are taken after `entries`, under keys of their own type or of one of `formats`.
    pub(super) fn rest(&mut self, place: &Place, entries: &[Entry], formats: &[Format]) -> Option<Rest> {
        let unit = self.scalar(Scalar::Unit);
        if entries.is_empty() && formats.len() == LADDER.len() {
            let key = self.within(place, &|key| with_rest(entries, key, unit));
            if let Some(Sighting::Slot(slot)) = self.run(&key, Plan::Spy { through: false }, 0, 0).sighting {
                let key = self.slot(slot);
                if !self.nodes[key].is_viable() {
                    return Some(Rest { key, value: self.add(Plan::Unknown), required: false });
                }
                if let Some(rest) = self.rest_under(place, entries, key, &mut Vec::new()) {
                    return Some(rest);
                }
            }
        }
        let number = Scalar::Integer(Width::U8, Sign::Unsigned);
        let numbers = (formats.len() == LADDER.len()).then_some(number);
        for scalar in formats.iter().map(|format| Scalar::Text(*format)).chain(numbers) {
            let (key, mut variants) = (self.scalar(scalar), Vec::new());
            if let Some(rest) = self.rest_under(place, entries, key, &mut variants) {
                return Some(rest);
            }
            if !variants.is_empty() {
                let words: Vec<Id> = variants.into_iter().map(|name| self.scalar(Scalar::Word(name))).collect();
                let key = self.one_of(&words);
                return self.rest_under(place, entries, key, &mut Vec::new());
            }
            if self.allowance == 0 {
                break;
            }
        }
        None
    }

    /// If `key` is refused, `variants` gets those that the error lists.
    fn rest_under(
        &mut self,
        place: &Place,
        entries: &[Entry],
        key: Id,
        variants: &mut Vec<&'static str>,
    ) -> Option<Rest> {
        let mut inside = self.within(place, &|value| with_rest(entries, key, value));
        self.probe(&mut inside);
        if !inside.is_read() {
            *variants = listed_variants(place, &inside.baseline);
            return None;
        }
        let value = self.answer(&inside);
        self.fits(&inside, value, 0).then_some(Rest { key, value, required: false })
    }
}
