//! Learns a type's plan by trial: it deserializes made-up input, and reads the requests and the errors.
//!
//! Nothing here sees a seed, a configuration or another type's model, and work is capped by counting steps
//! rather than time. So a type always gets the same plan.

mod checks;
mod debug_words;
mod field_names;
mod graph;
mod hidden;
mod leaves;
mod listed;
mod maps;
mod optional;
mod place;
mod search;
mod sequences;

use std::any::TypeId;
use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use self::optional::Unfinished;
use self::place::Place;
use super::formats::DIGITS;
use super::model::{Model, Show};
use super::plan::{ENDLESS, Flaw, Id, Key, Node, Plan};
use super::scalar::{self, Scalar};
use super::supply::{Outcome, Sight, Sighting, Slot, Want};
use crate::Composer;
use crate::engine::config::Config;
use crate::engine::state::{Origin, State};

/// The steps that trials may take for one type, apart from those of the types that it names.
const STEPS_PER_TYPE: u64 = 50_000;
const STEPS_IN_ALL: u64 = 100_000;
const FEW_STEPS: u64 = 800;
/// How deep the learner goes before it leaves a type to be learned when it turns up.
const MAX_DEPTH: usize = 100;
/// How many recursive types are learned a second time, with what the first time found.
const MAX_SECOND_PASSES: u32 = 32;

/// How many values of what a newtype holds it must accept, to be taken as checking nothing itself.
const NEWTYPE_DRAWS: u64 = 2;

/// Something that is learned once, however often it turns up.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Subject {
    Slot(TypeId),
    /// A visitor's value, and the name that serde gives it.
    Shape(TypeId, &'static str),
    /// A hidden type, by what its visitors expect.
    Expectation(String),
}

struct Learner {
    c: Composer,
    /// The plans found, among the nodes that trials were made of.
    nodes: Vec<Node>,
    subjects: HashMap<Subject, Id>,
    keys: HashMap<&'static str, &'static Key>,
    /// The nodes that stand for a struct or enum.
    named: Vec<Id>,
    /// The nodes that have no value yet, but may get one.
    waiting: Vec<Id>,
    /// The pending nodes that were met inside themselves.
    reentered: Vec<Id>,
    /// How often a search could not go on for want of a pending value, and the subjects that this cut short.
    stalls: u32,
    stalled: Vec<Subject>,
    second_passes: u32,
    /// The nodes of types that take any value.
    lenient: Vec<Id>,
    /// The records that lack only values which configuration can give.
    mendable: Vec<Id>,
    /// The nodes of the tags of internally tagged enums.
    tags: Vec<Id>,
    /// The records whose optional fields are still to be found.
    unfinished: Vec<Unfinished>,
    /// The hole of the place that the nodes are set up for.
    linked: Option<Id>,
    steps: u64,
    /// The step past which each further type gets only a few.
    limit: u64,
    /// The steps left for the type under study.
    allowance: u64,
    depth: usize,
    panics: bool,
}

pub(super) fn model(slot: &'static Slot, show: Option<Show>, c: &Composer) -> Model {
    let origin = Origin::new(0, Config::default(), c.state().origin.test.clone());
    let mut learner = Learner {
        c: Composer::root(State::new(origin)),
        nodes: Vec::new(),
        subjects: HashMap::new(),
        keys: HashMap::new(),
        named: Vec::new(),
        waiting: Vec::new(),
        reentered: Vec::new(),
        stalls: 0,
        stalled: Vec::new(),
        second_passes: 0,
        lenient: Vec::new(),
        mendable: Vec::new(),
        tags: Vec::new(),
        unfinished: Vec::new(),
        linked: None,
        steps: 0,
        limit: STEPS_IN_ALL,
        allowance: 0,
        depth: 0,
        panics: false,
    };
    let root = learner.slot(slot);
    learner.add_optional_fields(root, show);
    learner.model(root)
}

/// The items in their order, without repeats.
fn unique<T: Copy + Eq + Hash>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = HashSet::new();
    items.filter(|item| seen.insert(*item)).collect()
}

impl Learner {
    fn slot(&mut self, slot: &'static Slot) -> Id {
        let subject = Subject::Slot((slot.sight.id)());
        if let Some(known) = self.recall(&subject) {
            return known;
        }
        if self.depth > MAX_DEPTH {
            return self.add(Plan::Unknown);
        }
        let outer = self.allowance;
        let node = self.study(subject, &mut |learner| {
            learner.allowance = learner.limit.saturating_sub(learner.steps).clamp(FEW_STEPS, STEPS_PER_TYPE);
            let place = learner.root_place(slot);
            learner.value(place)
        });
        self.allowance = outer;
        node
    }

    fn recall(&mut self, subject: &Subject) -> Option<Id> {
        let node = *self.subjects.get(subject)?;
        if matches!(self.nodes[node].plan, Plan::Pending) {
            self.reentered.push(node);
        }
        Some(node)
    }

    /// Learns a subject, which may turn up inside itself meanwhile.
    fn study(&mut self, subject: Subject, learn: &mut dyn FnMut(&mut Learner) -> Id) -> Id {
        let node = self.add(Plan::Pending);
        self.subjects.insert(subject.clone(), node);
        if !matches!(subject, Subject::Slot(_)) {
            self.named.push(node);
        }
        let (stalls, stalled) = (self.stalls, self.stalled.len());
        self.depth += 1;
        let found = learn(self);
        self.settle(node, found);
        if self.stalls > stalls {
            let can_do_better = self.reentered.contains(&node) && self.nodes[node].is_viable();
            if can_do_better && self.second_passes < MAX_SECOND_PASSES {
                self.second_passes += 1;
                for subject in self.stalled.split_off(stalled) {
                    self.subjects.remove(&subject);
                }
                self.stalls = stalls;
                let better = learn(self);
                if self.nodes[better].is_viable() && self.resolved(better) != self.resolved(node) {
                    self.settle(node, better);
                }
            } else {
                self.stalled.push(subject);
            }
        }
        self.depth -= 1;
        node
    }

    /// Learns what goes in a place.
    fn value(&mut self, mut place: Place) -> Id {
        self.probe(&mut place);
        self.answer(&place)
    }

    /// Learns what goes in a place that has been probed.
    fn answer(&mut self, place: &Place) -> Id {
        match place.baseline.sighting {
            Some(Sighting::Slot(slot)) => {
                let node = self.slot(slot);
                // A record may collect values of any kind only to read them again.
                match place.in_record && self.lenient.contains(&self.resolved(node)) {
                    true => self.reread(place),
                    false => node,
                }
            }
            Some(Sighting::Visitor(want, sight)) => self.wanted(place, want, sight),
            None if place.baseline.ok => self.scalar(Scalar::Unit),
            None if place.baseline.blocked => self.add(Plan::Unknown),
            None => self.flawed(Plan::Unknown, &place.baseline.message),
        }
    }

    fn wanted(&mut self, place: &Place, want: Want, sight: &'static Sight) -> Id {
        let id = (sight.id)();
        let name = if let Want::Struct(name, _) = want { name } else { "" };
        if let Some(native) = scalar::native(id, name) {
            return self.scalar(native);
        }
        match want {
            Want::Any => self.hidden(place),
            Want::Ignored | Want::Unit => self.scalar(Scalar::Unit),
            Want::Bool => self.boolean(place),
            Want::Integer(width) => self.integer(place, width.of_value(id)),
            Want::Float => self.float(place),
            Want::Char => self.character(place),
            Want::Text => self.text(place),
            Want::Identifier => self.tag(place),
            Want::Bytes => self.bytes(place),
            Want::Option => self.option(place),
            Want::Newtype(name) => {
                self.reuse_or(place, Subject::Shape(id, name), &mut |this| this.newtype(place, name))
            }
            Want::Seq => self.list(place, Some(id)),
            Want::Tuple(len) => self.tuple(place, Some(len)),
            Want::Map => self.mapping(place),
            Want::Struct("", fields) => self.structure(place, fields),
            Want::Struct(name, fields) => {
                self.reuse_or(place, Subject::Shape(id, name), &mut |this| this.structure(place, fields))
            }
            Want::Enum(name, names) => {
                self.reuse_or(place, Subject::Shape(id, name), &mut |this| this.enumeration(place, names))
            }
        }
    }

    /// What is known of `subject` if that works here too. What is around it may accept less.
    fn reuse_or(&mut self, place: &Place, subject: Subject, learn: &mut dyn FnMut(&mut Learner) -> Id) -> Id {
        match self.recall(&subject) {
            Some(known) if self.flaw(known).is_none() && self.fits(place, known, 1, 0) => known,
            _ => self.study(subject, learn),
        }
    }

    fn option(&mut self, place: &Place) -> Id {
        let inside = self.within(place, &|inner| Plan::Option { inner, required: true });
        let inner = self.value(inside);
        let required = !self.passes(place, Plan::Scalar(Scalar::Unit));
        self.add(Plan::Option { inner, required })
    }

    fn newtype(&mut self, place: &Place, name: &'static str) -> Id {
        if name.ends_with("RawValue") {
            // serde_json passes raw text as a map of one entry, and does not check that it is JSON.
            let json = self.scalar(Scalar::Text(DIGITS));
            let record = Plan::record(&[self.entry(name, json)]);
            if self.passes(place, record.clone()) {
                return self.add(record);
            }
        }
        let mut wrapped = self.within(place, &Plan::Wrapper);
        self.probe(&mut wrapped);
        if let Some(slot) = wrapped.baseline.seen_type() {
            let inner = self.slot(slot);
            let wrapper = self.add(Plan::Wrapper(inner));
            if (0..NEWTYPE_DRAWS).all(|draw| self.fits(place, wrapper, 0, draw)) {
                return wrapper;
            }
        }
        let inside = self.within(place, &Plan::Newtype);
        let inner = self.value(inside);
        self.add(Plan::Newtype(inner))
    }

    fn key(&mut self, text: &'static str) -> &'static Key {
        self.keys.entry(text).or_insert_with(|| Key::leak(text))
    }

    fn scalar(&mut self, scalar: Scalar) -> Id {
        self.add(Plan::Scalar(scalar))
    }

    /// A best guess, which no trial accepted.
    fn flawed(&mut self, plan: Plan, message: &str) -> Id {
        let flaw = Some(Box::new(Flaw { message: message.to_owned(), hidden: None }));
        self.nodes.push(Node { flaw, ..Node::new(plan, ENDLESS) });
        self.nodes.len() - 1
    }

    fn refused(&mut self, plan: Plan, place: &Place, outcome: &Outcome) -> Id {
        self.flawed(plan, &place.complaint(outcome))
    }
}
