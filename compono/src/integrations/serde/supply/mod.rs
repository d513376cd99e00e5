//! The deserializer that makes its input up. Only `deserializer` and `access` are generic.

/// Like `?`, for code that is compiled once per user type, where `?` and `map` add to the user's build.
macro_rules! try_de {
    ($result:expr) => {
        match $result {
            Ok(value) => value,
            Err(fault) => return Err(fault),
        }
    };
}

mod access;
mod configured;
mod deserializer;
mod feed;
mod late_fields;
mod parts;
mod slot;

use std::any::{TypeId, type_name};
use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use serde_core::Deserialize;

use self::late_fields::LateFields;
pub(super) use self::slot::Build;
use super::fault::{Clue, Fault};
use super::plan::{Id, Node};
use super::scalar::Width;
use crate::Composer;
use crate::engine::erased::id_without_lifetimes;
use crate::engine::name::Name;

/// How many branches of one recursive value may stay open.
const BUDGET: u32 = 32;
/// A fullness that never runs out.
pub(super) const FULL: u8 = u8::MAX;

/// A type that serde has shown, which need not be `'static`.
pub(super) struct Sight {
    pub(super) id: fn() -> TypeId,
    pub(super) name: fn() -> &'static str,
}

impl Sight {
    pub(super) const fn new<T>() -> Sight {
        Sight { id: id_without_lifetimes::<T>, name: type_name::<T> }
    }
}

/// A type that is asked for without a seed, and so can be deserialized again and again.
pub(super) struct Slot {
    pub(super) sight: Sight,
    pub(super) trial: fn(Source<'_>) -> Result<(), Fault>,
}

impl Slot {
    pub(super) fn of<T: Deserialize<'static>>() -> &'static Slot {
        const { &Slot { sight: Sight::new::<T>(), trial: deserialize_and_drop::<T> } }
    }
}

fn deserialize_and_drop<T: Deserialize<'static>>(source: Source<'_>) -> Result<(), Fault> {
    try_de!(T::deserialize(source));
    Ok(())
}

/// What a visitor asks for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Want {
    Any,
    Ignored,
    Identifier,
    Unit,
    Bool,
    Integer(Width),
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
pub(super) enum Sighting {
    Slot(&'static Slot),
    Visitor(Want, &'static Sight),
}

/// What a trial found out. The deserializer fills in all but the first three fields as it goes.
#[derive(Default)]
pub(super) struct Outcome {
    pub(super) ok: bool,
    pub(super) message: String,
    pub(super) clues: Vec<Clue>,
    pub(super) sighting: Option<Sighting>,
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
pub(super) struct Run {
    /// Present in a trial.
    pub(super) watch: Option<RefCell<Outcome>>,
    configured: bool,
    catches_panics: bool,
    pub(super) steps: Cell<u64>,
    /// The steps of draws that were refused.
    wasted: Cell<u64>,
    /// A hash of the values given, to tell whether a set's item repeats another.
    print: Cell<u64>,
    /// The options, items and variants that led to a failure.
    avoided: RefCell<BTreeSet<u64>>,
    /// The last choice taken in the hope that configuration mends it.
    ventured: Cell<u64>,
    late_fields: LateFields,
}

impl Run {
    pub(super) fn new(configured: bool, catches_panics: bool) -> Run {
        Run { configured, catches_panics, ..Run::default() }
    }

    pub(super) fn trial() -> Run {
        Run { watch: Some(RefCell::default()), ..Run::default() }
    }

    /// Updates the trial's result, if this is a trial.
    fn log(&self, update: impl FnOnce(&mut Outcome)) {
        if let Some(watch) = &self.watch {
            update(&mut watch.borrow_mut());
        }
    }
}

/// One place in the value under way.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    run: &'a Run,
    /// The nearest request that the engine knows of. With no configuration, that is the outermost.
    c: &'a Composer,
    nodes: &'a [Node],
    node: &'a Node,
    name: &'a Name,
    pub(super) key: u64,
    /// The nearest choice inside the current slot that could be made otherwise, or zero.
    choice: u64,
    /// The marks of the recursive types around it.
    marks: u64,
    /// The visitor's value, where that is not the type of `c`.
    visited: Option<&'static Sight>,
    visited_key: u64,
    budget: u32,
    /// The product of the lengths of the collections around it.
    copies: u32,
    depth: u16,
    /// How often a type was met inside itself on the way here.
    laps: u8,
    /// How many more levels of what is optional get filled.
    pub(super) fullness: u8,
    /// The slot's type has refused several draws, so what it is read from is neither configured nor an id.
    is_refused: bool,
    /// A hook or singleton wants to see the visitor's value.
    finishing: bool,
}

impl<'a> Source<'a> {
    pub(super) fn new(run: &'a Run, c: &'a Composer, nodes: &'a [Node], root: Id) -> Source<'a> {
        Source {
            run,
            c,
            nodes,
            node: &nodes[root],
            name: c.name(),
            key: c.key,
            choice: 0,
            marks: 0,
            visited: None,
            visited_key: 0,
            budget: BUDGET,
            copies: 1,
            depth: 0,
            laps: 0,
            fullness: FULL,
            is_refused: false,
            finishing: false,
        }
    }

    /// The same place under another name.
    pub(super) fn named(self, name: &'a Name) -> Source<'a> {
        Source { name, ..self }
    }
}
