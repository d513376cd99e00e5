//! A type's finished plan, and the process-wide cache of them. A plan depends only on its type, so it makes no
//! difference which test or thread asked first.

use std::fmt::Debug;
use std::sync::{LazyLock, Mutex};

use super::generate::{DeType, ValueDeserializer};
use super::infer;
use super::plan::{PlanId, PlanNode};
use crate::compose::Node;
use crate::support::lock;
use crate::support::maps::TypeIndex;

/// Deserializes a value, and passes it to the callback as `Debug`.
pub(super) type DebugFn = fn(ValueDeserializer<'_>, &mut dyn FnMut(&dyn Debug));

pub(super) struct TypePlan {
    pub(super) nodes: Box<[PlanNode]>,
    /// Whether the type refused some input by panicking.
    pub(super) panics: bool,
}

impl TypePlan {
    pub(super) const ROOT: PlanId = 0;

    pub(super) fn of(de_type: &'static DeType, show: Option<DebugFn>, request: &Node<'_>) -> &'static TypePlan {
        static CACHE: LazyLock<Mutex<(TypeIndex, Vec<&'static TypePlan>)>> = LazyLock::new(Mutex::default);
        let key = ((de_type.info.id)(), u64::from(show.is_some()));
        let cached = |(index, plans): &(TypeIndex, Vec<&'static TypePlan>)| Some(plans[*index.get(&key)?]);
        if let Some(plan) = cached(&lock(&CACHE)) {
            return plan;
        }
        // Inference runs the user's code, so it holds no lock. Threads that race get equal plans, and the first is kept.
        let type_plan = infer::type_plan(de_type, show, request);
        let (index, plans) = &mut *lock(&CACHE);
        let position = *index.entry(key).or_insert_with(|| {
            plans.push(Box::leak(Box::new(type_plan)));
            plans.len() - 1
        });
        plans[position]
    }
}
