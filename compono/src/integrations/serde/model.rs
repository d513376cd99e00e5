//! What has been learned in this process. A model follows from its type alone, so it makes no difference
//! which test or thread asked first.

use std::any::TypeId;
use std::fmt::Debug;
use std::sync::Mutex;

use super::learn;
use super::plan::{Id, Node};
use super::supply::{Slot, Source};
use crate::Composer;
use crate::engine::lock;
use crate::engine::type_map::{self, Index};

/// Deserializes a value, and lends it out as `Debug`.
pub(super) type Show = fn(Source<'_>, &mut dyn FnMut(&dyn Debug));

pub(super) struct Model {
    pub(super) nodes: Box<[Node]>,
    /// Whether the type refused some input by panicking.
    pub(super) panics: bool,
}

struct Known {
    models: Vec<(TypeId, bool, &'static Model)>,
    index: Index,
}

static KNOWN: Mutex<Option<Known>> = Mutex::new(None);

impl Model {
    pub(super) const ROOT: Id = 0;

    pub(super) fn of(id: &TypeId, slot: &'static Slot, show: Option<Show>, c: &Composer) -> &'static Model {
        let (bits, shown) = (type_map::bits(id), show.is_some());
        let find = |known: &Known| {
            let models = known.models.as_slice();
            Some(models[known.index.find(bits, &|at| models[at].0 == *id && models[at].1 == shown)?].2)
        };
        if let Some(known) = &*lock(&KNOWN)
            && let Some(model) = find(known)
        {
            return model;
        }
        // Learning runs the user's code, so it holds no lock. Threads that race learn the same.
        let model = learn::model(slot, show, c);
        let mut known = lock(&KNOWN);
        let known = known.get_or_insert_with(|| Known { models: Vec::new(), index: Index::default() });
        find(known).unwrap_or_else(|| {
            let model = &*Box::leak(Box::new(model));
            known.index.insert(bits, known.models.len());
            known.models.push((*id, shown, model));
            model
        })
    }
}
