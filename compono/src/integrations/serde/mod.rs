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
mod formats;
mod generate;
mod infer;
mod plan;
mod report;
mod scalar;
mod type_plan;

use std::fmt::Debug;

use serde_core::de::DeserializeOwned;

use self::generate::{Build, DeType, Generation, ValueDeserializer};
use self::type_plan::{DebugFn, TypePlan};
use crate::Composer;
use crate::engine::construct::{Draw, Inferred};
use crate::engine::describe::{Kind, Shape, Type};
use crate::engine::probe::{Probe, Provided};

impl<T: DeserializeOwned + 'static> Probe<T> {
    /// `T` by way of `Deserialize`.
    pub const SERDE: &'static Type = &Type::made(|c| compose::<T>(c, None), constructed, &[]);

    /// Lets a shared `T` be found inside options and pointers. Other types are spared its build time.
    pub const NOTE_HOLDERS: fn() = crate::engine::holders::note::<T>;
}

impl<T: DeserializeOwned + Debug + 'static> Probe<T> {
    /// `T` by way of `Deserialize`, with `Debug` to tell the names that `flatten` hides.
    pub const SERDE_DEBUG: &'static Type = &Type::made(|c| compose::<T>(c, Some(show::<T>)), constructed, &[]);
}

#[diagnostic::do_not_recommend]
impl<T: DeserializeOwned> Provided for T {}

#[allow(missing_docs)]
impl<T: DeserializeOwned + Debug + 'static> Inferred<T, 2> {
    pub fn argument(&self, draw: &Draw<'_>) -> T {
        draw.next(Probe::<T>::SERDE_DEBUG)
    }
}

#[allow(missing_docs)]
impl<T: DeserializeOwned + 'static> Inferred<T, 3> {
    pub fn argument(&self, draw: &Draw<'_>) -> T {
        draw.next(Probe::<T>::SERDE)
    }
}

fn constructed() -> &'static Shape {
    const { &Shape::new(Kind::Constructed, "", &[], &[]) }
}

fn show<T: DeserializeOwned + Debug>(de: ValueDeserializer<'_>, read: &mut dyn FnMut(&dyn Debug)) {
    if let Ok(value) = T::deserialize(de) {
        read(&value);
    }
}

fn compose<T: DeserializeOwned>(c: &Composer, show: Option<DebugFn>) -> T {
    let mut made = None;
    compose_into(c, DeType::of::<T>(), show, &mut |de| T::deserialize(de).map(|value| made = Some(value)));
    made.expect("a failure unwinds")
}

/// The part of `compose` that need not be compiled for each type.
fn compose_into(c: &Composer, de_type: &'static DeType, show: Option<DebugFn>, build: &mut Build<'_>) {
    let type_plan = TypePlan::of(&c.ty.id, de_type, show, c);
    let generation = Generation::new(!c.state().is_plain(), type_plan.panics);
    if let Err(error) =
        ValueDeserializer::new(&generation, c, &type_plan.nodes, TypePlan::ROOT).build_with_retries(build)
    {
        c.raise(report::error(c, error));
    }
}
