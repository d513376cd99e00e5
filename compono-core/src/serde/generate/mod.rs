//! Generates a value: `ValueDeserializer` follows a plan and makes up the input. `deserializer` and `access` implement
//! serde's traits. They are compiled again for each user type, so the logic lives in the other modules.

/// Like `?`, for code that is compiled once per user type, where `?` and `map` add to the user's build.
macro_rules! try_de {
    ($result:expr) => {
        match $result {
            Ok(value) => value,
            Err(error) => return Err(error),
        }
    };
}

mod access;
mod collections;
mod configured;
mod deserializer;
mod fill;
mod input;
mod late_fields;

use std::any::{TypeId, type_name};
use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use serde_core::Deserialize;

pub(super) use self::fill::Build;
use self::late_fields::LateFields;
use super::de_error::{DeResult, ErrorHint};
use super::plan::{PlanId, PlanNode};
use crate::compose::Node;
use crate::compose::recursion::RecursionBudget;
use crate::describe::Name;
use crate::seed::Key;
use crate::support::type_id::id_without_lifetimes;
use crate::values::numbers::IntegerClass;
use crate::values::wide::Wide;

const BUDGET: RecursionBudget = RecursionBudget(32);
/// An `optional_depth` that fills every level.
pub(super) const UNLIMITED: u8 = u8::MAX;

/// The id and name of a type that serde has named, which need not be `'static`.
pub(super) struct DeTypeInfo {
    pub(super) id: fn() -> TypeId,
    pub(super) name: fn() -> &'static str,
}

impl DeTypeInfo {
    pub(super) const fn new<T>() -> DeTypeInfo {
        DeTypeInfo { id: id_without_lifetimes::<T>, name: type_name::<T> }
    }
}

/// A type that is asked for without a `DeserializeSeed`, and so can be deserialized any number of times.
pub(super) struct DeType {
    pub(super) info: DeTypeInfo,
    pub(super) deserialize: fn(ValueDeserializer<'_>) -> DeResult<()>,
}

impl DeType {
    pub(super) fn of<T: Deserialize<'static>>() -> &'static DeType {
        const { &DeType { info: DeTypeInfo::new::<T>(), deserialize: deserialize_and_drop::<T> } }
    }
}

fn deserialize_and_drop<T: Deserialize<'static>>(de: ValueDeserializer<'_>) -> DeResult<()> {
    try_de!(T::deserialize(de));
    Ok(())
}

/// What a visitor asks for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum VisitorRequest {
    Any,
    Ignored,
    Identifier,
    Unit,
    Bool,
    Integer(IntegerClass),
    Float,
    Char,
    Text,
    Bytes,
    Option,
    Newtype(&'static str),
    Seq,
    Tuple(usize),
    Map,
    /// A struct variant has no name.
    Struct(&'static str, &'static [&'static str]),
    Enum(&'static str, &'static [&'static str]),
}

/// What was asked for at a `Plan::Observe` node.
#[derive(Clone, Copy)]
pub(super) enum Observation {
    Type(&'static DeType),
    Visitor(VisitorRequest, &'static DeTypeInfo),
}

/// What a trial found out. The deserializer fills in all but the first three fields as it goes.
#[derive(Default)]
pub(super) struct TrialResult {
    pub(super) ok: bool,
    pub(super) message: String,
    pub(super) hints: Vec<ErrorHint>,
    pub(super) observed: Option<Observation>,
    /// The trial needed a value that has no plan yet, or none that works, so its failure proves nothing.
    pub(super) blocked: bool,
    /// Identifies the field or variant that the last name stood for. Aliases get the same number.
    pub(super) discriminant: u64,
    /// The type of a `Vec` of the last item asked for.
    pub(super) vec_of_item: Option<fn() -> TypeId>,
    /// How many keys the most recently read record has given; `None` once it has given them all.
    pub(super) keys_given: Option<usize>,
}

/// The state that all parts of one generated value share.
#[derive(Default)]
pub(super) struct Generation {
    /// Present in a trial.
    pub(super) trial: Option<RefCell<TrialResult>>,
    configured: bool,
    catches_panics: bool,
    /// Whether a part that refuses every default value is then offered wider ones.
    pub(super) offers_wide_values: bool,
    pub(super) steps: Cell<u64>,
    /// The steps of draws that were refused.
    wasted: Cell<u64>,
    /// A hash of the values given, to tell whether a set's item or a map's key repeats another.
    fingerprint: Cell<u64>,
    /// The options, items and variants that led to a failure.
    avoided: RefCell<BTreeSet<u64>>,
    /// The last choice of a node that has no known value, made because configuration may supply one.
    unproven_choice: Cell<u64>,
    late_fields: LateFields,
}

impl Generation {
    pub(super) fn new(configured: bool, catches_panics: bool) -> Generation {
        Generation { configured, catches_panics, ..Generation::default() }
    }

    pub(super) fn for_trial() -> Generation {
        Generation { trial: Some(RefCell::default()), ..Generation::default() }
    }

    /// Updates the trial's result, if this is a trial.
    fn log(&self, update: impl FnOnce(&mut TrialResult)) {
        if let Some(trial) = &self.trial {
            update(&mut trial.borrow_mut());
        }
    }
}

/// The deserializer for one part of the value being generated. Each child gets a modified copy.
#[derive(Clone, Copy)]
pub(super) struct ValueDeserializer<'a> {
    generation: &'a Generation,
    /// The nearest request that the core knows of. With no configuration, that is the outermost.
    request: &'a Node<'a>,
    nodes: &'a [PlanNode],
    node: &'a PlanNode,
    name: &'a Name,
    pub(super) key: Key,
    /// Identifies the nearest choice of an option, item or variant inside the current `DeType`, or is zero.
    choice: u64,
    /// The cycle bits of the recursive types around it.
    cycle_bits: u64,
    /// The visitor's value, where that is not the type of `request`.
    visited: Option<&'static DeTypeInfo>,
    visited_key: Key,
    budget: RecursionBudget,
    /// The product of the lengths of the collections around it.
    enclosing_items: u32,
    widening: u32,
    wide: Wide,
    depth: u16,
    /// How often a type was met inside itself on the way here.
    reentries: u8,
    /// How many more levels of options, collections and optional fields get filled.
    pub(super) optional_depth: u8,
    /// The `DeType` has refused several draws, so its input is no longer taken from configuration or drawn as an id.
    is_refused: bool,
    /// A hook or singleton wants to see the visitor's value.
    finishing: bool,
}

impl<'a> ValueDeserializer<'a> {
    pub(super) fn new(generation: &'a Generation, request: &'a Node<'a>, nodes: &'a [PlanNode], root: PlanId) -> Self {
        ValueDeserializer {
            generation,
            request,
            nodes,
            node: &nodes[root],
            name: request.name,
            key: request.key,
            choice: 0,
            cycle_bits: 0,
            visited: None,
            visited_key: request.key,
            budget: BUDGET,
            enclosing_items: 1,
            widening: request.widening,
            wide: request.wide,
            depth: 0,
            reentries: 0,
            optional_depth: UNLIMITED,
            is_refused: false,
            finishing: false,
        }
    }

    /// The same deserializer under another field name.
    pub(super) fn named(self, name: &'a Name) -> Self {
        ValueDeserializer { name, ..self }
    }
}
