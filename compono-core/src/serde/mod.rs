//! Composes any type that implements `Deserialize`, by deserializing it from made-up input.
//!
//! serde offers no description of a type, so this takes two phases:
//!
//! 1. [`infer`] runs once per type. It deserializes trial inputs, and reads from the visitors' requests and errors
//!    which input is accepted. The result is a [`TypePlan`], a graph of [`plan`] nodes. It sees no seed or
//!    configuration.
//! 2. [`generate`] runs for each value. Its deserializer follows the plan, takes values from the configuration or draws
//!    them from the seed, and draws again if the type refuses. Trials use the same deserializer.
//!
//! Both limit their work in steps, each about one value. Pinned seeds depend on the order of trials, the step counts
//! and the hashes, so changing any of them changes users' values.

mod cast;
mod de_error;
mod generate;
mod infer;
mod plan;
mod report;
mod scalar;
mod type_plan;

use std::fmt::Debug;

use serde_core::Deserialize;

use self::generate::{Build, DeType, Generation, ValueDeserializer};
use self::type_plan::{DebugFn, TypePlan};
use crate::compose::construct::ArgumentSource;
use crate::compose::infer_arguments::ArgumentProbe;
use crate::compose::{Node, failure};
use crate::describe::probe::Provided;
use crate::describe::{Probe, Shape, ShapeKind, Type, wrapping};

impl<T: Deserialize<'static> + 'static> Probe<T> {
    /// `T` by way of `Deserialize`.
    pub const SERDE: &'static Type = &Type::with_maker(make::<T>, constructed, &[]);

    /// Lets a shared `T` be found inside options and pointers. Other types are spared its build time.
    pub const NOTE_HOLDERS: fn() = wrapping::register::<T>;
}

impl<T: Deserialize<'static> + Debug + 'static> Probe<T> {
    /// `T` by way of `Deserialize`, with `Debug` to tell the names that `flatten` hides.
    pub const SERDE_DEBUG: &'static Type = &Type::with_maker(make_with_debug::<T>, constructed, &[]);
}

#[diagnostic::do_not_recommend]
impl<T: Deserialize<'static>> Provided for T {}

#[allow(missing_docs)]
impl<T: Deserialize<'static> + Debug + 'static> ArgumentProbe<T, 4> {
    pub fn argument(&self, arguments: &ArgumentSource<'_>) -> T {
        arguments.next(Probe::<T>::SERDE_DEBUG)
    }
}

#[allow(missing_docs)]
impl<T: Deserialize<'static> + 'static> ArgumentProbe<T, 5> {
    pub fn argument(&self, arguments: &ArgumentSource<'_>) -> T {
        arguments.next(Probe::<T>::SERDE)
    }
}

fn constructed() -> &'static Shape {
    const { &Shape::new(ShapeKind::Constructed, "", &[], &[]) }
}

fn show<T: Deserialize<'static> + Debug>(de: ValueDeserializer<'_>, read: &mut dyn FnMut(&dyn Debug)) {
    if let Ok(value) = T::deserialize(de) {
        read(&value);
    }
}

fn make<T: Deserialize<'static>>(node: &Node<'_>) -> T {
    deserialize(node, None)
}

fn make_with_debug<T: Deserialize<'static> + Debug>(node: &Node<'_>) -> T {
    deserialize(node, Some(show::<T>))
}

fn deserialize<T: Deserialize<'static>>(node: &Node<'_>, show: Option<DebugFn>) -> T {
    let mut made = None;
    generate_with(node, DeType::of::<T>(), show, &mut |de| T::deserialize(de).map(|value| made = Some(value)));
    made.expect("a failure unwinds")
}

/// The part of `deserialize` that need not be compiled for each type.
fn generate_with(node: &Node<'_>, de_type: &'static DeType, show: Option<DebugFn>, build: &mut Build<'_>) {
    let type_plan = TypePlan::of(de_type, show, node);
    let mut attempt = |offers_wide_values| {
        let mut generation = Generation::new(node.state().is_configured(), type_plan.panics);
        generation.offers_wide_values = offers_wide_values;
        ValueDeserializer::new(&generation, node, &type_plan.nodes, TypePlan::ROOT).build_with_retries(build)
    };
    // Only once the whole has failed, since a pinned value may be one that leaves a refusing part out.
    if let Err(error) = attempt(false).or_else(|error| attempt(true).map_err(|_| error)) {
        failure::raise(node, report::error(node, error));
    }
}
