//! Finds fields during generation. Inference stops at a field that only configuration can fill. Once that field is
//! given, the record reports its other missing fields one by one.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::sync::Mutex;

use crate::serde::plan::{Plan, PlanNode, SerdeName};
use crate::support::lock;

/// The node of such a field. Its type is inferred when it is asked for.
pub(super) static UNKNOWN: PlanNode = PlanNode::new(Plan::Unknown, 1);

#[derive(Default)]
pub(super) struct LateFields {
    fields: RefCell<Vec<(*const PlanNode, &'static SerdeName)>>,
    /// The record that has just run out of fields.
    exhausted: Cell<Option<*const PlanNode>>,
}

impl LateFields {
    pub(super) fn nth(&self, record: &PlanNode, index: usize) -> Option<&'static SerdeName> {
        let fields = self.fields.borrow();
        let field = fields.iter().filter(|field| std::ptr::eq(field.0, record)).nth(index);
        self.exhausted.set(field.is_none().then_some(record));
        field.map(|field| field.1)
    }

    /// Adds the field to the record that just reported it missing. Returns false if there is none, or it has the field.
    pub(super) fn add(&self, name: &'static str) -> bool {
        static NAMES: Mutex<BTreeMap<&str, &SerdeName>> = Mutex::new(BTreeMap::new());
        let mut fields = self.fields.borrow_mut();
        let is_new = |record: &*const PlanNode| !fields.iter().any(|field| field.0 == *record && field.1.text == name);
        let Some(record) = self.exhausted.take().filter(is_new) else { return false };
        fields.push((record, lock(&NAMES).entry(name).or_insert_with(|| SerdeName::leak(name))));
        true
    }
}
