//! Learns the structs and enums that list their fields and variants.

use std::rc::Rc;

use super::super::fault::Clue;
use super::super::plan::{Entry, Id, Plan};
use super::super::scalar::{Scalar, Sign, Width};
use super::super::supply::{Sighting, Want};
use super::Learner;
use super::leaves::listed_variants;
use super::place::{Outcome, Place};

/// How many draws a struct that checks its fields gets before they are changed.
const DRAWS: u64 = 24;
const MAX_VARIANTS: i64 = 1000;

impl Learner {
    pub(super) fn enumeration(&mut self, place: &Place, names: &'static [&'static str]) -> Id {
        let mut places = Vec::new();
        for name in names {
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

    fn attempt_fields(&mut self, place: &Place, entries: &[Entry], draw: u64) -> Outcome {
        self.attempt_with(place, Plan::record(entries), 1, draw)
    }

    /// The struct with as many of its fields as it accepts together.
    fn checked(&mut self, place: &Place, names: &'static [&'static str], mut entries: Vec<Entry>) -> Id {
        let mut outcome = self.run(place, Plan::record(&entries), 1, 0);
        // The visitor itself may check a field as soon as it has read it.
        let mut mended = 0;
        while !outcome.ok
            && !outcome.blocked
            && let Some(given) = outcome.keys_given.filter(|given| *given > mended)
        {
            let Some(culprit) = entries.get(given - 1).copied() else { break };
            let field = self.field_place(place, &entries[..given - 1], culprit.key);
            match self.stricter_leaf(field) {
                Some(value) => entries[given - 1].value = value,
                None => break,
            }
            (mended, outcome) = (given, self.attempt_fields(place, &entries, 0));
        }
        if outcome.blocked || place.passes(&outcome) {
            return self.add(Plan::record(&entries));
        }
        if (1..DRAWS).any(|draw| place.passes(&self.attempt_fields(place, &entries, draw))) {
            return self.add(Plan::record(&entries));
        }
        if let Some(entries) = self.with_one_stricter(place, &entries).or_else(|| self.without_some(place, &entries)) {
            return self.add(Plan::record(&entries));
        }
        let searched = self.search(place, names);
        match self.nodes[searched].is_viable() {
            true => searched,
            false => self.refused(Plan::record(&entries), place, &outcome),
        }
    }

    /// Starts from the fields that are required, and adds each other that is still accepted.
    fn without_some(&mut self, place: &Place, entries: &[Entry]) -> Option<Vec<Entry>> {
        let mut kept = vec![false; entries.len()];
        let chosen = |kept: &[bool]| -> Vec<Entry> {
            entries.iter().zip(kept).filter(|pair| *pair.1).map(|pair| *pair.0).collect()
        };
        loop {
            let outcome = self.attempt_fields(place, &chosen(&kept), 0);
            if place.accepts(&outcome) {
                break;
            }
            let is_missing = |entry: &Entry| outcome.clues.contains(&Clue::Missing(entry.key.text));
            let missing = (0..entries.len()).find(|at| !kept[*at] && is_missing(&entries[*at]));
            // It may want any one of several.
            let suffices = |at: &usize| {
                let entries = [&chosen(&kept)[..], &entries[*at..=*at]].concat();
                !kept[*at] && place.accepts(&self.attempt_fields(place, &entries, 0))
            };
            let next = missing.or_else(|| (0..entries.len()).find(suffices))?;
            kept[next] = true;
        }
        for at in 0..entries.len() {
            if !std::mem::replace(&mut kept[at], true) {
                kept[at] = place.accepts(&self.attempt_fields(place, &chosen(&kept), 0));
            }
        }
        Some(chosen(&kept))
    }

    /// Looks for the fields whose text or number the struct parses once it has them all.
    pub(super) fn with_one_stricter(&mut self, place: &Place, entries: &[Entry]) -> Option<Vec<Entry>> {
        (0..entries.len()).find_map(|at| {
            let with = |value| {
                let mut entries = entries.to_vec();
                entries[at].value = value;
                entries
            };
            let field = self.within(place, &|value| Plan::record(&with(value)));
            let entries = with(self.stricter_leaf(field)?);
            place.passes(&self.attempt_fields(place, &entries, 0)).then_some(entries)
        })
    }

    /// Learns a leaf again, this time with what is around it as the judge.
    fn stricter_leaf(&mut self, mut place: Place) -> Option<Id> {
        place.baseline = Rc::new(self.attempt(&place, Plan::Spy { through: true }));
        let node = match place.baseline.sighting? {
            Sighting::Visitor(Want::Text, _) => self.text(&place),
            Sighting::Visitor(Want::Integer(width), sight) => {
                self.integer(&place, Width::of_value(width, (sight.id)()))
            }
            Sighting::Visitor(Want::Float, _) => self.float(&place),
            Sighting::Visitor(Want::Bool, _) => self.boolean(&place),
            Sighting::Visitor(Want::Any, _) => {
                let text = self.passes(&place, Plan::Scalar(Scalar::Word("text")));
                if text { return None } else { self.reread(&place) }
            }
            _ => return None,
        };
        self.nodes[node].is_viable().then_some(node)
    }
}
