//! Composes types through `Deserialize`.
//!
//! `learn` finds out, once per type and with no seed or configuration, which input the type accepts: a
//! `plan`. `supply` is a deserializer that follows a plan and makes the input up from the seed.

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

fn compose_into(c: &Composer, de_type: &'static DeType, show: Option<DebugFn>, build: &mut Build<'_>) {
    let type_plan = TypePlan::of(&c.ty.id, de_type, show, c);
    let generation = Generation::new(!c.state().is_plain(), type_plan.panics);
    if let Err(error) =
        ValueDeserializer::new(&generation, c, &type_plan.nodes, TypePlan::ROOT).build_with_retries(build)
    {
        c.raise(report::error(c, error));
    }
}
