//! A type's finished plan, and the process-wide cache of them. A plan depends only on its type, so it makes no
//! difference which test or thread asked first.

use std::any::TypeId;
use std::fmt::Debug;
use std::sync::Mutex;

use super::generate::{DeType, ValueDeserializer};
use super::infer;
use super::plan::{PlanId, PlanNode};
use crate::Composer;
use crate::engine::lock;
use crate::engine::type_map::{self, Index};

/// Deserializes a value, and passes it to the callback as `Debug`.
pub(super) type DebugFn = fn(ValueDeserializer<'_>, &mut dyn FnMut(&dyn Debug));

pub(super) struct TypePlan {
    pub(super) nodes: Box<[PlanNode]>,
    /// Whether the type refused some input by panicking.
    pub(super) panics: bool,
}

struct Known {
    models: Vec<(TypeId, bool, &'static TypePlan)>,
    index: Index,
}

static KNOWN: Mutex<Option<Known>> = Mutex::new(None);

impl TypePlan {
    pub(super) const ROOT: PlanId = 0;

    pub(super) fn of(id: &TypeId, de_type: &'static DeType, show: Option<DebugFn>, c: &Composer) -> &'static TypePlan {
        let (bits, shown) = (type_map::bits(id), show.is_some());
        let find = |known: &Known| {
            let models = known.models.as_slice();
            Some(models[known.index.find(bits, &|at| models[at].0 == *id && models[at].1 == shown)?].2)
        };
        if let Some(known) = &*lock(&KNOWN)
            && let Some(type_plan) = find(known)
        {
            return type_plan;
        }
        // Inference runs the user's code, so it holds no lock. Threads that race get equal plans.
        let type_plan = infer::type_plan(de_type, show, c);
        let mut known = lock(&KNOWN);
        let known = known.get_or_insert_with(|| Known { models: Vec::new(), index: Index::default() });
        find(known).unwrap_or_else(|| {
            let type_plan = &*Box::leak(Box::new(type_plan));
            known.index.insert(bits, known.models.len());
            known.models.push((*id, shown, type_plan));
            type_plan
        })
    }
}
