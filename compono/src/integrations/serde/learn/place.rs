//! Trials. A visitor is used up by one call, so each trial starts from the nearest type that can be
//! deserialized again, with an input that leads to the place under study.

use std::rc::Rc;

use super::super::fault::{self, Clue};
use super::super::plan::{Entry, Id, Key, Node, Plan};
use super::super::supply::{Outcome, Run, Sighting, Slot, Source, Want};
use super::{Learner, unique};
use crate::engine::name::Name;
use crate::engine::panics;
use crate::engine::seed::hash;

/// As long as a string's prefix gets, so that a limit on length is met while learning.
pub(super) const SAMPLE_NAME: &Name = &Name::new("sample_field");
/// What a trial costs, in steps, before its first and for each error.
const STEPS_PER_TRIAL: u64 = 4;
const STEPS_PER_CLUE: u64 = 1;
const STEPS_PER_PANIC: u64 = 100;

/// A hole in an input.
#[derive(Clone)]
pub(super) struct Place {
    slot: &'static Slot,
    /// Each hole further out, with the node in it that leads on.
    links: Vec<(Id, Id)>,
    hole: Id,
    /// A hole further out, and a record for it that gives the field twice. A struct complains of that only
    /// once it has accepted the first, whatever else is missing.
    tripwire: Option<(Id, Id)>,
    pub(super) in_record: bool,
    pub(super) in_tuple: bool,
    /// The input is first read into a JSON-like value, and then from there.
    pub(super) reread: bool,
    /// The field that a struct's own check complains of. Its complaining of another is progress.
    pub(super) blamed: Option<&'static str>,
    /// The outcome with a spy in the hole.
    pub(super) baseline: Rc<Outcome>,
}

impl Outcome {
    /// The clues that `before` does not have, or has fewer of.
    pub(super) fn since<'a>(&'a self, before: &Outcome) -> Vec<&'a Clue> {
        let mut old: Vec<&Clue> = before.clues.iter().collect();
        let mut new = Vec::new();
        for clue in &self.clues {
            match old.iter().position(|known| *known == clue) {
                Some(at) => _ = old.swap_remove(at),
                None => new.push(clue),
            }
        }
        new
    }

    /// What the visitors that refused bait expect.
    pub(super) fn expectations(&self) -> Vec<&str> {
        unique(self.clues.iter().filter_map(|clue| if let Clue::Expects(what) = clue { Some(&**what) } else { None }))
    }

    /// The type that was asked for by name, if one was.
    pub(super) fn seen_type(&self) -> Option<&'static Slot> {
        if let Some(Sighting::Slot(slot)) = self.sighting { Some(slot) } else { None }
    }

    /// What the visitor asked for, if no type was asked for by name.
    pub(super) fn seen_request(&self) -> Option<Want> {
        if let Some(Sighting::Visitor(want, _)) = self.sighting { Some(want) } else { None }
    }
}

pub(super) fn mentions(message: &str, name: &str) -> bool {
    let message = message.to_lowercase();
    message.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name)
}

impl Place {
    pub(super) fn depth(&self) -> usize {
        self.links.len()
    }

    /// Whether what was in the hole is known to have been accepted.
    pub(super) fn accepts(&self, outcome: &Outcome) -> bool {
        let baseline = &*self.baseline;
        // Where even bait is let through, a value that is accepted draws fewer complaints.
        let is_better =
            || !baseline.ok || outcome.clues.len() < baseline.clues.len() || baseline.expectations().is_empty();
        outcome.ok && is_better()
            || self.tripwire.is_some() && outcome.since(baseline).iter().any(|clue| matches!(clue, Clue::Duplicate(_)))
    }

    /// As `accepts`, for a value that is complete in itself, so that what is found wanting comes after it.
    pub(super) fn passes(&self, outcome: &Outcome) -> bool {
        let went_on = |clue: &&Clue| match clue {
            Clue::Missing(_) => self.in_record,
            Clue::Length(len) => self.in_tuple && *len > 0,
            _ => false,
        };
        let blames_another =
            |name| outcome.keys_given.is_none() && !outcome.clues.is_empty() && !mentions(&outcome.message, name);
        self.accepts(outcome)
            || self.blamed.is_some_and(blames_another)
            || (self.in_record || self.in_tuple) && outcome.since(&self.baseline).iter().any(went_on)
    }

    /// The error about what was in the hole, even if an untagged enum swallowed it.
    pub(super) fn complaint(&self, outcome: &Outcome) -> String {
        let mut texts = outcome.since(&self.baseline).into_iter().filter_map(|clue| match clue {
            Clue::Other(text) => Some(text),
            _ => None,
        });
        let specific = texts.clone().find(|text| !text.starts_with("invalid type"));
        specific.or(texts.next()).unwrap_or(&outcome.message).clone()
    }
}

impl Learner {
    /// A node that is only ever part of a trial's input.
    fn scaffold(&mut self, plan: Plan) -> Id {
        self.nodes.push(Node::new(plan, 0));
        self.nodes.len() - 1
    }

    pub(super) fn root_place(&mut self, slot: &'static Slot) -> Place {
        let (hole, baseline) = (self.scaffold(Plan::Bait), Rc::default());
        Place {
            slot,
            links: Vec::new(),
            hole,
            tripwire: None,
            in_record: false,
            in_tuple: false,
            reread: false,
            blamed: None,
            baseline,
        }
    }

    /// The place inside what `around` builds.
    pub(super) fn within(&mut self, place: &Place, around: &dyn Fn(Id) -> Plan) -> Place {
        let mut inside = place.clone();
        inside.hole = self.scaffold(Plan::Bait);
        inside.links.push((place.hole, self.scaffold(around(inside.hole))));
        inside
    }

    /// The place of a field that comes after `others`.
    pub(super) fn field_place(&mut self, place: &Place, others: &[Entry], key: &'static Key) -> Place {
        let record = |value, times| {
            let entry = Entry { key, value, required: true };
            Plan::Record { entries: [others, &[entry, entry][..times]].concat().into(), rest: None }
        };
        let mut field = self.within(place, &|value| record(value, 1));
        field.tripwire = Some((place.hole, self.scaffold(record(field.hole, 2))));
        (field.in_record, field.in_tuple) = (true, false);
        field
    }

    pub(super) fn entry(&mut self, name: &'static str, value: Id) -> Entry {
        Entry { key: self.key(name), value, required: true }
    }

    /// Finds out what is asked of a place, and keeps that as its baseline.
    pub(super) fn probe(&mut self, place: &mut Place) {
        match place.reread {
            true => self.probe_reread(place),
            false => place.baseline = Rc::new(self.run(place, Plan::Spy { through: false }, 0, 0)),
        }
    }

    /// Tries the smallest value of `plan`.
    pub(super) fn attempt(&mut self, place: &Place, plan: Plan) -> Outcome {
        self.attempt_with(place, plan, 0, 0)
    }

    pub(super) fn attempt_with(&mut self, place: &Place, plan: Plan, fullness: u8, draw: u64) -> Outcome {
        if self.allowance == 0 {
            return Outcome { message: "the work allowed for learning it ran out".to_owned(), ..Outcome::default() };
        }
        self.run(place, plan, fullness, draw)
    }

    pub(super) fn passes(&mut self, place: &Place, plan: Plan) -> bool {
        place.passes(&self.attempt(place, plan))
    }

    /// Whether nothing speaks against `node` here, with this many levels of what is optional filled.
    pub(super) fn fits(&mut self, place: &Place, node: Id, fullness: u8, draw: u64) -> bool {
        !self.nodes[node].is_viable() || {
            let outcome = self.attempt_with(place, Plan::Same(node), fullness, draw);
            outcome.blocked || place.passes(&outcome)
        }
    }

    pub(super) fn run(&mut self, place: &Place, plan: Plan, fullness: u8, draw: u64) -> Outcome {
        if self.linked.replace(place.hole) != Some(place.hole) {
            for (hole, node) in place.links.iter().chain(&place.tripwire) {
                self.nodes[*hole].plan = Plan::Same(*node);
            }
        }
        self.nodes[place.hole].plan = plan;
        let root = place.links.first().map_or(place.hole, |link| link.0);
        let run = Run::trial();
        let mut source = Source::new(&run, &self.c, &self.nodes, root).named(SAMPLE_NAME);
        (source.key, source.fullness) = (hash::nth(0, draw), fullness);
        let mut result = Ok(Ok(()));
        let clues = fault::gather(&mut || result = panics::quietly(|| (place.slot.trial)(source)));

        let mut steps = run.steps.get() + STEPS_PER_TRIAL + STEPS_PER_CLUE * clues.len() as u64;
        let (ok, message) = match result {
            Ok(Ok(())) => (true, String::new()),
            Ok(Err(fault)) => (false, fault.0.message),
            Err(payload) => {
                (self.panics, steps) = (true, steps + STEPS_PER_PANIC);
                (false, format!("it panicked: {}", panics::message(&payload)))
            }
        };
        self.steps += steps;
        self.allowance = self.allowance.saturating_sub(steps);
        Outcome { ok, message, clues, ..run.watch.unwrap_or_default().into_inner() }
    }
}
