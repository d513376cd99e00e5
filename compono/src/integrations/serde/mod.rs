//! Composes types through `Deserialize`.
//!
//! `learn` finds out, once per type and with no seed or configuration, which input the type accepts: a
//! `plan`. `supply` is a deserializer that follows a plan and makes the input up from the seed.

mod cast;
mod fault;
mod formats;
mod learn;
mod model;
mod plan;
mod report;
mod scalar;
mod supply;

use std::fmt::Debug;

use serde_core::de::DeserializeOwned;

use self::model::{Model, Show};
use self::supply::{Build, Run, Slot, Source};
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

fn show<T: DeserializeOwned + Debug>(source: Source<'_>, read: &mut dyn FnMut(&dyn Debug)) {
    if let Ok(value) = T::deserialize(source) {
        read(&value);
    }
}

fn compose<T: DeserializeOwned>(c: &Composer, show: Option<Show>) -> T {
    let mut made = None;
    compose_into(c, Slot::of::<T>(), show, &mut |source| T::deserialize(source).map(|value| made = Some(value)));
    made.expect("a failure unwinds")
}

fn compose_into(c: &Composer, slot: &'static Slot, show: Option<Show>, build: &mut Build<'_>) {
    let model = Model::of(&c.ty.id, slot, show, c);
    let run = Run::new(!c.state().is_plain(), model.panics);
    if let Err(fault) = Source::new(&run, c, &model.nodes, Model::ROOT).persist(build) {
        c.raise(report::error(c, fault));
    }
}
