//! Learns the structs and enums that list their fields and variants.

use super::super::fault::Clue;
use super::super::plan::{Entry, Id, Plan};
use super::super::scalar::{Scalar, Sign};
use super::super::supply::Sighting;
use super::Learner;
use super::leaves::listed_variants;
use super::place::Place;

const MAX_VARIANTS: i64 = 1000;

/// A `Result` is always `Ok`.
pub(super) fn wanted_variants<'a>(names: &'a [&'static str]) -> &'a [&'static str] {
    if names == ["Ok", "Err"] { &names[..1] } else { names }
}

impl Learner {
    pub(super) fn enumeration(&mut self, place: &Place, names: &'static [&'static str]) -> Id {
        let mut places = Vec::new();
        for name in wanted_variants(names) {
            let key = self.key(name);
            let mut payload = self.within(place, &|payload| Plan::Variant { key, payload });
            self.probe(&mut payload);
            if payload.baseline.sighting.is_some() {
                places.push((key, payload));
            }
        }
        // Aliases are listed beside their variant. Only an identifier that is an enum tells them apart.
        if places.iter().any(|(_, payload)| payload.baseline.discriminant != places[0].1.baseline.discriminant) {
            places.dedup_by_key(|(_, payload)| payload.baseline.discriminant);
        }
        let mut variants = Vec::new();
        for (key, payload) in places {
            let plan = Plan::Variant { key, payload: self.answer(&payload) };
            variants.push(self.vetted(place, plan));
        }
        self.add(Plan::OneOf(variants.into()))
    }

    /// Learns the tag of an internally tagged enum, which lists its variants only on refusing one. With
    /// `#[serde(other)]` it refuses none, but takes them by index.
    pub(super) fn tag(&mut self, place: &Place) -> Id {
        let unknown = self.attempt(place, Plan::Scalar(Scalar::Word("?")));
        let candidates: Vec<Scalar> = match place.passes(&unknown) {
            true => (0..MAX_VARIANTS).map(|index| Scalar::Between(index, index, Sign::Unsigned)).collect(),
            false => listed_variants(place, &unknown).into_iter().map(Scalar::Word).collect(),
        };
        let (mut variants, mut last) = (Vec::new(), None);
        for scalar in candidates {
            let outcome = self.attempt(place, Plan::Scalar(scalar));
            if place.passes(&outcome) && last.replace(outcome.discriminant) != Some(outcome.discriminant) {
                variants.push(self.scalar(scalar));
            } else if matches!(scalar, Scalar::Between(..)) {
                break;
            }
        }
        let node = if variants.len() > 1 { self.one_of(&variants) } else { self.text(place) };
        self.tags.push(node);
        node
    }

    pub(super) fn structure(&mut self, place: &Place, names: &'static [&'static str]) -> Id {
        let mut fields = Vec::new();
        for name in names {
            let key = self.key(name);
            let mut field = self.within(place, &|value| Plan::record(&[Entry { key, value, required: true }]));
            field.reread = false;
            self.probe(&mut field);
            match field.baseline.sighting {
                Some(Sighting::Slot(slot)) => fields.push((key, slot, field.baseline.discriminant)),
                // How such a field is read may depend on the others, as in an adjacently tagged enum.
                Some(Sighting::Visitor(..)) => return self.search(place, names),
                None => {}
            }
        }
        let tells_aliases = fields.iter().any(|field| field.2 != fields[0].2);
        let mut entries: Vec<Entry> = Vec::new();
        for (at, (key, slot, discriminant)) in fields.iter().enumerate() {
            let entry = Entry { key, value: self.slot(slot), required: true };
            match entries.last_mut() {
                Some(last) if last.value == entry.value && fields[at - 1].2 == *discriminant => {
                    let outcome = self.run(place, Plan::record(&[*last, entry]), 0, 0);
                    match outcome.clues.first() {
                        Some(Clue::Duplicate(name)) if names.contains(name) => last.key = self.key(name),
                        _ if tells_aliases => {}
                        _ => entries.push(entry),
                    }
                }
                _ => entries.push(entry),
            }
        }
        self.leave_out_hopeless(place, &mut entries);
        self.checked(place, names, entries)
    }

    /// Marks as optional the fields that have no value, but do have a default.
    fn leave_out_hopeless(&mut self, place: &Place, entries: &mut [Entry]) {
        let (viable, hopeless): (Vec<Entry>, _) = entries.iter().partition(|entry| self.nodes[entry.value].is_viable());
        if !hopeless.is_empty() && place.accepts(&self.attempt(place, Plan::record(&viable))) {
            entries.iter_mut().for_each(|entry| entry.required = self.nodes[entry.value].is_viable());
        }
    }
}
