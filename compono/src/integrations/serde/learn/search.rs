//! Finds the required fields of a record that does not list them, by giving each that it reports missing.
//!
//! An untagged enum reports one for each of its variants, so the search branches.

use super::super::fault::{Clue, keep};
use super::super::plan::{Entry, Flaw, Id, Plan, snake_case};
use super::super::scalar::{Scalar, Sign};
use super::super::supply::Want;
use super::Outcome;
use super::checks::replaced;
use super::leaves::hints;
use super::optional::Unfinished;
use super::place::Place;
use super::{Learner, unique};

/// What the variants of a flattened enum are often called.
const COMMON_KEYS: [&str; 12] =
    ["type", "kind", "value", "data", "id", "name", "result", "error", "ok", "text", "url", "content"];

struct Search<'a> {
    place: &'a Place,
    listed: &'static [&'static str],
    found: Vec<Id>,
    /// The sets of fields tried: their names, and the nodes of their tags.
    visited: Vec<Vec<(&'static str, Id)>>,
    dead_end: Option<Id>,
}

fn missing(clues: &[&Clue]) -> Vec<&'static str> {
    unique(clues.iter().filter_map(|clue| if let Clue::Missing(name) = clue { Some(*name) } else { None }))
}

impl Learner {
    /// `listed` are the fields that the record is known to have, if it says.
    pub(super) fn search(&mut self, place: &Place, listed: &'static [&'static str]) -> Id {
        let mut search = Search { place, listed, found: Vec::new(), visited: Vec::new(), dead_end: None };
        let empty = self.attempt(place, Plan::record(&[]));
        self.extend(&mut search, &[], &[], &empty, &place.baseline);
        match (search.found.is_empty(), search.dead_end) {
            (false, _) => {
                let node = self.one_of(&search.found);
                self.mendable.extend((!self.nodes[node].is_viable()).then_some(node));
                node
            }
            (true, Some(dead_end)) => dead_end,
            (true, None) => self.refused(Plan::record(&[]), place, &empty),
        }
    }

    /// Learns a hidden struct that may be std's `Duration`, whose default is under a second.
    pub(super) fn duration(&mut self, place: &Place) -> Id {
        let (secs, nanos) = (self.scalar(Scalar::Between(0, 0, Sign::Unsigned)), self.scalar(Scalar::Nanos));
        let plan = Plan::record(&[self.entry("secs", secs), self.entry("nanos", nanos)]);
        if place.accepts(&self.attempt(place, plan.clone())) { self.add(plan) } else { self.search(place, &[]) }
    }

    /// Goes on from `entries`, whose last one turned `before` into `outcome`.
    fn extend(&mut self, search: &mut Search<'_>, entries: &[Entry], tags: &[Id], outcome: &Outcome, before: &Outcome) {
        let place = search.place;
        let mut is_complete = place.accepts(outcome);
        let mut names = missing(&outcome.since(before));
        let is_guessing = names.is_empty() && !is_complete;
        if is_guessing {
            let plan = Plan::record(entries);
            is_complete = (1..8).any(|draw| place.accepts(&self.attempt_with(place, plan.clone(), 0, draw)));
            if !is_complete && let Some(entries) = self.with_one_stricter(place, entries) {
                return self.complete(search, &entries);
            }
            if !is_complete {
                names = guesses(search.listed, &place.complaint(outcome));
            }
        }
        // A catch-all map reads any key, which makes none of them a field.
        let catch_all = if is_guessing && !is_complete { self.field(place, entries, "?", outcome) } else { None };
        let mut branches = Vec::new();
        for name in names {
            let is_given = entries.iter().any(|entry| entry.key.text == name);
            let field = if is_given || self.allowance == 0 { None } else { self.field(place, entries, name, outcome) };
            match field {
                Some(field) if catch_all.as_ref().is_some_and(|other| other.is_read_like(&field)) => {}
                Some(field) => branches.push((name, field)),
                // It is the record around this one that misses it, and so has accepted this one.
                None => is_complete |= !is_guessing && place.in_record && self.allowance > 0,
            }
        }
        if is_complete {
            self.complete(search, entries);
        } else if search.dead_end.is_none() && branches.is_empty() {
            search.dead_end = Some(self.refused(Plan::record(entries), place, outcome));
        }
        for (name, field) in branches {
            // An option that is missed when absent is mostly missed when `None`, too.
            let value = self.answer(&field);
            let filled = self.filled(value).filter(|_| {
                let with_none = [entries, &[self.entry(name, value)]].concat();
                self.attempt(place, Plan::record(&with_none)).clues == outcome.clues
            });
            let value = filled.unwrap_or(value);
            let entries = [entries, &[self.entry(name, value)]].concat();
            if !self.nodes[value].is_viable() {
                self.stalls += 1;
                let is_hidden =
                    field.baseline.seen_request() == Some(Want::Any) && !self.mendable.contains(&self.resolved(value));
                if is_hidden {
                    search.dead_end = search.dead_end.or_else(|| Some(self.dead_end(&entries)));
                } else {
                    search.found.push(self.flawed(Plan::record(&entries), "one of its fields has no value"));
                }
                continue;
            }
            let groups = self.groups(place, &field, entries);
            let is_split = groups.len() > 1;
            for (entries, next) in groups {
                let tags = [tags, &[if is_split { entries[entries.len() - 1].value } else { 0 }]].concat();
                let mut state: Vec<_> = entries.iter().map(|entry| entry.key.text).zip(tags.iter().copied()).collect();
                state.sort_unstable();
                let is_progress = !is_guessing || place.accepts(&next) || next.clues != outcome.clues;
                if is_progress && !search.visited.contains(&state) {
                    search.visited.push(state);
                    self.extend(search, &entries, &tags, &next, outcome);
                }
            }
        }
    }

    fn complete(&mut self, search: &mut Search<'_>, entries: &[Entry]) {
        let node = self.add(Plan::record(entries));
        self.unfinished.push(Unfinished { place: search.place.clone(), node, listed: search.listed });
        search.found.push(node);
    }

    /// The probed place of a field, unless the record pays it no heed.
    fn field(&mut self, place: &Place, others: &[Entry], name: &'static str, without: &Outcome) -> Option<Place> {
        let key = self.key(name);
        let mut field = self.field_place(place, others, key);
        self.probe(&mut field);
        let is_found = without.since(&field.baseline).contains(&&Clue::Missing(name));
        (is_found || field.is_read()).then_some(field)
    }

    /// Splits the last field's alternatives by what the record wants next, as it does by a tag.
    fn groups(&mut self, place: &Place, field: &Place, entries: Vec<Entry>) -> Vec<(Vec<Entry>, Outcome)> {
        let last = entries.len() - 1;
        let with = |value| replaced(&entries, last, value);
        let mut trials: Vec<(Id, Outcome)> = Vec::new();
        for alternative in self.alternatives(entries[last].value) {
            if self.nodes[alternative].is_viable() {
                trials.push((alternative, self.attempt(place, Plan::record(&with(alternative)))));
            }
        }
        let wants = |outcome: &Outcome| {
            let (accepts, missing) = (place.accepts(outcome), missing(&outcome.since(&place.baseline)));
            (accepts, (!accepts && missing.is_empty()).then(|| outcome.message.clone()), missing)
        };
        let is_tag = self.tags.contains(&self.resolved(entries[last].value))
            || field.baseline.expectations().contains(&"variant identifier")
            || matches!(field.baseline.seen_request(), Some(Want::Enum(..)));
        if !is_tag && trials.iter().all(|trial| wants(&trial.1) == wants(&trials[0].1)) {
            return trials.into_iter().take(1).map(|trial| (entries.clone(), trial.1)).collect();
        }
        let mut groups: Vec<(Vec<Id>, Outcome)> = Vec::new();
        for (alternative, outcome) in trials {
            let is_word = is_tag || self.is_constant(alternative);
            match groups.iter_mut().find(|group| !is_word && wants(&group.1) == wants(&outcome)) {
                Some(group) => group.0.push(alternative),
                None => groups.push((vec![alternative], outcome)),
            }
        }
        groups.into_iter().map(|(alternatives, outcome)| (with(self.one_of(&alternatives)), outcome)).collect()
    }

    fn is_constant(&self, node: Id) -> bool {
        matches!(self.nodes[self.resolved(node)].plan, Plan::Scalar(_) | Plan::Variant { .. })
    }

    /// A record whose last field has no value, with the way to the leaf that is to blame.
    fn dead_end(&mut self, entries: &[Entry]) -> Id {
        let last = &entries[entries.len() - 1];
        let (mut path, mut node) = (vec![last.key.name.text], last.value);
        let mut message = "it always holds itself".to_owned();
        for _ in 0..self.nodes.len().min(256) {
            if let Some(flaw) = &self.nodes[node].flaw {
                message.clone_from(&flaw.message);
                path.extend(flaw.hidden.iter().flatten());
                break;
            }
            let mut blamed = None;
            self.nodes[node].plan.clone().children(&mut |child, needed| {
                blamed = blamed.or((needed && !self.nodes[*child].is_viable()).then_some(*child));
            });
            node = blamed.unwrap_or(node);
        }
        let node = self.flawed(Plan::record(entries), "");
        self.nodes[node].flaw = Some(Box::new(Flaw { message, hidden: Some(path) }));
        node
    }
}

/// The keys to try on a record that refuses, but names no missing field in serde's words.
fn guesses(listed: &[&'static str], complaint: &str) -> Vec<&'static str> {
    let mut names = listed.to_vec();
    let flattened = complaint.strip_prefix("no variant of enum ").and_then(|rest| rest.split(' ').next());
    let words: Vec<String> = match flattened {
        Some(name) => snake_case(name).split('_').map(str::to_owned).collect(),
        None => hints(complaint).into_iter().map(str::to_owned).collect(),
    };
    for word in words.iter().map(String::as_str).chain(COMMON_KEYS) {
        let capitalised =
            word.get(..1).map(|initial| initial.to_uppercase() + &word[1..]).filter(|_| flattened.is_some());
        for word in [Some(word), capitalised.as_deref()].into_iter().flatten() {
            if !names.contains(&word) {
                names.push(keep(word));
            }
        }
    }
    names
}
