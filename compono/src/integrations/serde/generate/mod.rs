//! The deserializer that makes its input up. Only `deserializer` and `access` are generic.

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
use super::de_error::{DeError, ErrorHint};
use super::plan::{PlanId, PlanNode};
use super::scalar::IntegerWidth;
use crate::Composer;
use crate::engine::erased::id_without_lifetimes;
use crate::engine::name::Name;

/// How many branches of one recursive value may stay open.
const BUDGET: u32 = 32;
/// A fullness that never runs out.
pub(super) const UNLIMITED: u8 = u8::MAX;

/// A type that serde has shown, which need not be `'static`.
pub(super) struct DeTypeInfo {
    pub(super) id: fn() -> TypeId,
    pub(super) name: fn() -> &'static str,
}

impl DeTypeInfo {
    pub(super) const fn new<T>() -> DeTypeInfo {
        DeTypeInfo { id: id_without_lifetimes::<T>, name: type_name::<T> }
    }
}

/// A type that is asked for without a seed, and so can be deserialized again and again.
pub(super) struct DeType {
    pub(super) info: DeTypeInfo,
    pub(super) deserialize: fn(ValueDeserializer<'_>) -> Result<(), DeError>,
}

impl DeType {
    pub(super) fn of<T: Deserialize<'static>>() -> &'static DeType {
        const { &DeType { info: DeTypeInfo::new::<T>(), deserialize: deserialize_and_drop::<T> } }
    }
}

fn deserialize_and_drop<T: Deserialize<'static>>(de: ValueDeserializer<'_>) -> Result<(), DeError> {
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
    Integer(IntegerWidth),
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

/// What a spy saw.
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

/// What all parts of one value share.
#[derive(Default)]
pub(super) struct Generation {
    /// Present in a trial.
    pub(super) trial: Option<RefCell<TrialResult>>,
    configured: bool,
    catches_panics: bool,
    pub(super) steps: Cell<u64>,
    /// The steps of draws that were refused.
    wasted: Cell<u64>,
    /// A hash of the values given, to tell whether a set's item repeats another.
    fingerprint: Cell<u64>,
    /// The options, items and variants that led to a failure.
    avoided: RefCell<BTreeSet<u64>>,
    /// The last choice taken in the hope that configuration mends it.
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

/// One place in the value under way.
#[derive(Clone, Copy)]
pub(super) struct ValueDeserializer<'a> {
    generation: &'a Generation,
    /// The nearest request that the engine knows of. With no configuration, that is the outermost.
    c: &'a Composer,
    nodes: &'a [PlanNode],
    node: &'a PlanNode,
    name: &'a Name,
    pub(super) key: u64,
    /// The nearest choice inside the current slot that could be made otherwise, or zero.
    choice: u64,
    /// The marks of the recursive types around it.
    cycle_bits: u64,
    /// The visitor's value, where that is not the type of `c`.
    visited: Option<&'static DeTypeInfo>,
    visited_key: u64,
    budget: u32,
    /// The product of the lengths of the collections around it.
    copies: u32,
    depth: u16,
    /// How often a type was met inside itself on the way here.
    reentries: u8,
    /// How many more levels of what is optional get filled.
    pub(super) optional_depth: u8,
    /// The slot's type has refused several draws, so what it is read from is neither configured nor an id.
    is_refused: bool,
    /// A hook or singleton wants to see the visitor's value.
    finishing: bool,
}

impl<'a> ValueDeserializer<'a> {
    pub(super) fn new(
        generation: &'a Generation,
        c: &'a Composer,
        nodes: &'a [PlanNode],
        root: PlanId,
    ) -> ValueDeserializer<'a> {
        ValueDeserializer {
            generation,
            c,
            nodes,
            node: &nodes[root],
            name: c.name(),
            key: c.key,
            choice: 0,
            cycle_bits: 0,
            visited: None,
            visited_key: 0,
            budget: BUDGET,
            copies: 1,
            depth: 0,
            reentries: 0,
            optional_depth: UNLIMITED,
            is_refused: false,
            finishing: false,
        }
    }

    /// The same place under another name.
    pub(super) fn named(self, name: &'a Name) -> ValueDeserializer<'a> {
        ValueDeserializer { name, ..self }
    }
}
