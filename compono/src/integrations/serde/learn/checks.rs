//! Satisfies a struct that checks its fields itself, beyond what their types do.

use std::rc::Rc;

use super::super::fault::Clue;
use super::super::plan::{Entry, Id, Plan};
use super::super::supply::{Sighting, Want};
use super::Learner;
use super::Outcome;
use super::place::{Place, mentions};

/// How many draws it gets before its fields are changed.
const DRAWS: u64 = 24;

pub(super) fn replaced(entries: &[Entry], at: usize, value: Id) -> Vec<Entry> {
    let mut entries = entries.to_vec();
    entries[at].value = value;
    entries
}

impl Learner {
    fn attempt_fields(&mut self, place: &Place, entries: &[Entry], draw: u64) -> Outcome {
        self.attempt_with(place, Plan::record(entries), 1, draw)
    }

    /// The struct with as many of its fields as it accepts together.
    pub(super) fn checked(&mut self, place: &Place, names: &'static [&'static str], mut entries: Vec<Entry>) -> Id {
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
            self.require_options(place, &mut entries);
            return self.add(Plan::record(&entries));
        }
        if self.passes_sometimes(place, &entries) {
            return self.add(Plan::record(&entries));
        }
        if let Some(mut entries) = self
            .with_blamed_stricter(place, &entries)
            .or_else(|| self.with_one_stricter(place, &entries))
            .or_else(|| self.without_some(place, &entries))
        {
            self.require_options(place, &mut entries);
            return self.add(Plan::record(&entries));
        }
        let searched = self.search(place, names);
        match self.nodes[searched].is_viable() {
            true => searched,
            false => self.refused(Plan::record(&entries), place, &outcome),
        }
    }

    /// Keeps those options filled that the struct cannot do without, even where recursion would cut them.
    fn require_options(&mut self, place: &Place, entries: &mut [Entry]) {
        let is_option = |entry: &Entry| matches!(self.nodes[self.resolved(entry.value)].plan, Plan::Option { .. });
        let fits = |learner: &mut Learner, entries: &[Entry]| {
            let outcome = learner.run(place, Plan::record(entries), 0, 0);
            outcome.blocked || place.passes(&outcome)
        };
        if !entries.iter().any(is_option) || fits(self, entries) {
            return;
        }
        let optional = entries.to_vec();
        for entry in entries.iter_mut() {
            entry.value = self.filled(entry.value).unwrap_or(entry.value);
        }
        for at in 0..entries.len() {
            let filled = std::mem::replace(&mut entries[at], optional[at]);
            if filled.value != optional[at].value && !fits(self, entries) {
                entries[at] = filled;
            }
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

    fn passes_sometimes(&mut self, place: &Place, entries: &[Entry]) -> bool {
        (0..DRAWS).any(|draw| place.passes(&self.attempt_fields(place, entries, draw)))
    }

    /// Mends one field after another, for as long as the error names them.
    fn with_blamed_stricter(&mut self, place: &Place, entries: &[Entry]) -> Option<Vec<Entry>> {
        let (mut entries, mut mended) = (entries.to_vec(), Vec::new());
        loop {
            let message = self.attempt_fields(place, &entries, 0).message;
            let is_blamed = |at: &usize| !mended.contains(at) && mentions(&message, entries[*at].key.name.text);
            let at = (0..entries.len()).find(is_blamed)?;
            let mut field = self.place_among(place, &entries, at);
            field.blamed = Some(entries[at].key.name.text);
            entries[at].value = self.stricter_leaf(field)?;
            if self.passes_sometimes(place, &entries) {
                return Some(entries);
            }
            mended.push(at);
        }
    }

    fn place_among(&mut self, place: &Place, entries: &[Entry], at: usize) -> Place {
        self.within(place, &|value| Plan::record(&replaced(entries, at, value)))
    }

    /// Looks for one field whose text or number the struct parses once it has them all.
    pub(super) fn with_one_stricter(&mut self, place: &Place, entries: &[Entry]) -> Option<Vec<Entry>> {
        (0..entries.len()).find_map(|at| {
            let field = self.place_among(place, entries, at);
            let entries = replaced(entries, at, self.stricter_leaf(field)?);
            place.passes(&self.attempt_fields(place, &entries, 0)).then_some(entries)
        })
    }

    /// Learns a leaf again, this time with what is around it as the judge.
    fn stricter_leaf(&mut self, mut place: Place) -> Option<Id> {
        place.baseline = Rc::new(self.attempt(&place, Plan::Spy { through: true }));
        let node = match place.baseline.sighting? {
            Sighting::Visitor(Want::Text, _) => self.text(&place),
            Sighting::Visitor(Want::Integer(width), sight) => self.integer(&place, width.of_value((sight.id)())),
            Sighting::Visitor(Want::Float, _) => self.float(&place),
            Sighting::Visitor(Want::Bool, _) => self.boolean(&place),
            Sighting::Visitor(Want::Option, _) => {
                let inside = self.within(&place, &|inner| Plan::Option { inner, required: true });
                let inner = self.stricter_leaf(inside)?;
                self.add(Plan::Option { inner, required: false })
            }
            Sighting::Visitor(Want::Any, _) => self.reread(&place),
            _ => return None,
        };
        self.nodes[node].is_viable().then_some(node)
    }
}
