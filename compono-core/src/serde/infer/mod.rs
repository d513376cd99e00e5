//! Infers a type's plan. A trial deserializes one made-up input, and records the requests and the errors.
//!
//! For each position in the input, a first trial (the probe) shows what is asked for there. `infer_requested` then
//! picks the module that tries candidates for it. Nothing here sees a seed, a configuration or another type's plan, and
//! work is capped in steps rather than time, so a type always gets the same plan.

mod buffered;
mod debug_names;
mod declared;
mod field_names;
mod graph;
mod maps;
mod optional_fields;
mod required_fields;
mod scalars;
mod sequences;
mod trial;
mod validation;

use std::any::TypeId;
use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use self::optional_fields::QueuedRecord;
use self::trial::TrialPosition;
use super::generate::{DeType, DeTypeInfo, Observation, TrialResult, VisitorRequest};
use super::plan::{INFINITE, Plan, PlanId, PlanNode, Rejection, SerdeName};
use super::scalar::{self, Scalar};
use super::type_plan::{DebugFn, TypePlan};
use crate::Composer;
use crate::compose::{CrossThreadState, Node};
use crate::config::Config;
use crate::values::formats::DIGITS;

/// The steps that trials may take for one type, not counting the types of its parts.
const STEPS_PER_TYPE: u64 = 50_000;
const STEPS_IN_ALL: u64 = 100_000;
const FEW_STEPS: u64 = 800;
/// Types nested deeper than this are inferred only when generation reaches them.
const MAX_DEPTH: usize = 100;
/// How many recursive types are inferred a second time, using what the first pass found.
const MAX_SECOND_PASSES: u32 = 32;

/// A newtype that accepts this many values of its inner type is assumed to add no check of its own.
const NEWTYPE_DRAWS: u64 = 2;

/// Identifies something that is inferred once, however often it occurs.
#[derive(Clone, PartialEq, Eq, Hash)]
enum InferenceKey {
    Type(TypeId),
    /// A visitor's value, and the name that serde gives it.
    Named(TypeId, &'static str),
    /// A type that serde buffers, identified by what its visitors expect.
    Buffered(String),
}

struct Inferrer {
    c: Composer,
    /// The nodes inferred so far, mixed with those that only served as trial input.
    nodes: Vec<PlanNode>,
    subjects: HashMap<InferenceKey, PlanId>,
    keys: HashMap<&'static str, &'static SerdeName>,
    /// The nodes that stand for a struct or enum.
    named: Vec<PlanId>,
    /// The nodes that have no value yet, but may get one.
    waiting: Vec<PlanId>,
    /// The pending nodes that were met inside themselves.
    reentered: Vec<PlanId>,
    /// How often inference stopped at a node without a value, and the subjects that were left incomplete by it.
    stalls: u32,
    stalled: Vec<InferenceKey>,
    second_passes: u32,
    /// The nodes of types that take any value.
    accepts_anything: Vec<PlanId>,
    /// The records that lack only values which configuration can give.
    needs_configuration: Vec<PlanId>,
    /// The nodes of the tags of internally tagged enums.
    tags: Vec<PlanId>,
    /// The records whose optional fields are still to be found.
    queued: Vec<QueuedRecord>,
    /// The hole that the trial nodes currently lead to.
    linked: Option<PlanId>,
    steps: u64,
    /// Once `steps` passes this, each further type gets only `FEW_STEPS`.
    limit: u64,
    /// The steps left for the type being inferred.
    steps_left: u64,
    depth: usize,
    panics: bool,
}

pub(super) fn type_plan(de_type: &'static DeType, show: Option<DebugFn>, request: &Node<'_>) -> TypePlan {
    let shared = CrossThreadState::new(0, Config::default(), request.cross_thread_state().test.clone());
    let mut inferrer = Inferrer {
        c: Composer::root(shared),
        nodes: Vec::new(),
        subjects: HashMap::new(),
        keys: HashMap::new(),
        named: Vec::new(),
        waiting: Vec::new(),
        reentered: Vec::new(),
        stalls: 0,
        stalled: Vec::new(),
        second_passes: 0,
        accepts_anything: Vec::new(),
        needs_configuration: Vec::new(),
        tags: Vec::new(),
        queued: Vec::new(),
        linked: None,
        steps: 0,
        limit: STEPS_IN_ALL,
        steps_left: 0,
        depth: 0,
        panics: false,
    };
    let root = inferrer.infer_type(de_type);
    inferrer.add_optional_fields(root, show);
    inferrer.type_plan(root)
}

/// The items in their order, without repeats.
fn unique<T: Copy + Eq + Hash>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = HashSet::new();
    items.filter(|item| seen.insert(*item)).collect()
}

impl Inferrer {
    fn infer_type(&mut self, de_type: &'static DeType) -> PlanId {
        let subject = InferenceKey::Type((de_type.info.id)());
        if let Some(known) = self.known_node(&subject) {
            return known;
        }
        if self.depth > MAX_DEPTH {
            return self.add(Plan::Unknown);
        }
        let outer = self.steps_left;
        let node = self.infer_once(subject, &mut |inferrer| {
            inferrer.steps_left = inferrer.limit.saturating_sub(inferrer.steps).clamp(FEW_STEPS, STEPS_PER_TYPE);
            let pos = inferrer.root_position(de_type);
            inferrer.probe_and_infer(pos)
        });
        self.steps_left = outer;
        node
    }

    fn known_node(&mut self, subject: &InferenceKey) -> Option<PlanId> {
        let node = *self.subjects.get(subject)?;
        if matches!(self.nodes[node].plan, Plan::Pending) {
            self.reentered.push(node);
        }
        Some(node)
    }

    /// Infers a subject and caches its node. The node is pending meanwhile, so that a recursive type can refer to
    /// itself. If that left parts of it incomplete, they are inferred again once it has a value.
    fn infer_once(&mut self, subject: InferenceKey, infer: &mut dyn FnMut(&mut Inferrer) -> PlanId) -> PlanId {
        let node = self.add(Plan::Pending);
        self.subjects.insert(subject.clone(), node);
        if !matches!(subject, InferenceKey::Type(_)) {
            self.named.push(node);
        }
        let (stalls, stalled) = (self.stalls, self.stalled.len());
        self.depth += 1;
        let found = infer(self);
        self.set_plan(node, found);
        if self.stalls > stalls {
            let can_do_better = self.reentered.contains(&node) && self.nodes[node].has_value();
            if can_do_better && self.second_passes < MAX_SECOND_PASSES {
                self.second_passes += 1;
                for subject in self.stalled.split_off(stalled) {
                    self.subjects.remove(&subject);
                }
                self.stalls = stalls;
                let better = infer(self);
                if self.nodes[better].has_value() && self.resolved(better) != self.resolved(node) {
                    self.set_plan(node, better);
                }
            } else {
                self.stalled.push(subject);
            }
        }
        self.depth -= 1;
        node
    }

    /// Finds out what is asked for at a position, and infers a node for it.
    fn probe_and_infer(&mut self, mut pos: TrialPosition) -> PlanId {
        self.probe(&mut pos);
        self.infer_probed(&pos)
    }

    /// Infers a node for a position that has been probed.
    fn infer_probed(&mut self, pos: &TrialPosition) -> PlanId {
        match pos.baseline.observed {
            Some(Observation::Type(de_type)) => {
                let node = self.infer_type(de_type);
                // A record may collect JSON-like values only to deserialize them again.
                match pos.in_record && self.accepts_anything.contains(&self.resolved(node)) {
                    true => self.infer_reread(pos),
                    false => node,
                }
            }
            Some(Observation::Visitor(request, info)) => self.infer_requested(pos, request, info),
            None if pos.baseline.ok => self.add_scalar(Scalar::Unit),
            None if pos.baseline.blocked => self.add(Plan::Unknown),
            None => self.add_rejected(Plan::Unknown, &pos.baseline.message),
        }
    }

    fn infer_requested(&mut self, pos: &TrialPosition, request: VisitorRequest, info: &'static DeTypeInfo) -> PlanId {
        let id = (info.id)();
        let name = if let VisitorRequest::Struct(name, _) = request { name } else { "" };
        if let Some(native) = scalar::native(id, name) {
            return self.add_scalar(native);
        }
        let named = |name| InferenceKey::Named(id, name);
        match request {
            VisitorRequest::Any => self.infer_buffered(pos),
            VisitorRequest::Ignored | VisitorRequest::Unit => self.add_scalar(Scalar::Unit),
            VisitorRequest::Bool => self.infer_bool(pos),
            VisitorRequest::Integer(width) => self.infer_integer(pos, scalar::integer_class_of(width, id)),
            VisitorRequest::Float => self.infer_float(pos),
            VisitorRequest::Char => self.infer_char(pos),
            VisitorRequest::Text => self.infer_text(pos),
            VisitorRequest::Identifier => self.infer_tag(pos),
            VisitorRequest::Bytes => self.infer_bytes(pos),
            VisitorRequest::Option => self.infer_option(pos),
            VisitorRequest::Newtype(name) => {
                self.reuse_or_infer(pos, named(name), &mut |this| this.infer_newtype(pos, name))
            }
            VisitorRequest::Seq => self.infer_list(pos, Some(id)),
            VisitorRequest::Tuple(len) => self.infer_tuple(pos, Some(len)),
            VisitorRequest::Map => self.infer_map_or_struct(pos),
            VisitorRequest::Struct("", fields) => self.infer_struct(pos, fields),
            VisitorRequest::Struct(name, fields) => {
                self.reuse_or_infer(pos, named(name), &mut |this| this.infer_struct(pos, fields))
            }
            VisitorRequest::Enum(name, names) => {
                self.reuse_or_infer(pos, named(name), &mut |this| this.infer_enum(pos, names))
            }
        }
    }

    /// Reuses the node of `subject` if it is accepted here too. The type around it may be stricter.
    fn reuse_or_infer(
        &mut self,
        pos: &TrialPosition,
        subject: InferenceKey,
        infer: &mut dyn FnMut(&mut Inferrer) -> PlanId,
    ) -> PlanId {
        match self.known_node(&subject) {
            Some(known) if self.rejection(known).is_none() && self.fits(pos, known, 1, 0) => known,
            _ => self.infer_once(subject, infer),
        }
    }

    fn infer_option(&mut self, pos: &TrialPosition) -> PlanId {
        let inside = self.within(pos, &|inner| Plan::Option { inner, required: true });
        let inner = self.probe_and_infer(inside);
        let required = !self.passes(pos, Plan::Scalar(Scalar::Unit));
        self.add(Plan::Option { inner, required })
    }

    fn infer_newtype(&mut self, pos: &TrialPosition, name: &'static str) -> PlanId {
        if name.ends_with("RawValue") {
            // serde_json passes raw text as a map of one entry, and does not check that it is JSON.
            let json = self.add_scalar(Scalar::Text(DIGITS));
            let record = Plan::record(&[self.entry(name, json)]);
            if self.passes(pos, record.clone()) {
                return self.add(record);
            }
        }
        let mut wrapped = self.within(pos, &Plan::Wrapper);
        self.probe(&mut wrapped);
        if let Some(de_type) = wrapped.baseline.seen_type() {
            let inner = self.infer_type(de_type);
            let wrapper = self.add(Plan::Wrapper(inner));
            if (0..NEWTYPE_DRAWS).all(|draw| self.fits(pos, wrapper, 0, draw)) {
                return wrapper;
            }
        }
        let inside = self.within(pos, &Plan::Newtype);
        let inner = self.probe_and_infer(inside);
        self.add(Plan::Newtype(inner))
    }

    fn key(&mut self, text: &'static str) -> &'static SerdeName {
        self.keys.entry(text).or_insert_with(|| SerdeName::leak(text))
    }

    fn add_scalar(&mut self, scalar: Scalar) -> PlanId {
        self.add(Plan::Scalar(scalar))
    }

    /// Adds a best guess that no trial accepted.
    fn add_rejected(&mut self, plan: Plan, message: &str) -> PlanId {
        let rejection = Some(Box::new(Rejection { message: message.to_owned(), hidden_path: None }));
        self.nodes.push(PlanNode { rejection, ..PlanNode::new(plan, INFINITE) });
        self.nodes.len() - 1
    }

    fn add_refused(&mut self, plan: Plan, pos: &TrialPosition, result: &TrialResult) -> PlanId {
        self.add_rejected(plan, &pos.error_text(result))
    }
}
