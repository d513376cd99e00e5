//! The fields of a record that could not be learned to the end, because one of them has no value but the
//! configured one. Once that is given, the record reports the others one by one.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::sync::Mutex;

use crate::engine::lock;
use crate::integrations::serde::plan::{Plan, PlanNode, SerdeName};

/// What such a field holds. Its type is learned when it turns up.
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

    /// Gives the field to the record that missed it, and says whether that is news.
    pub(super) fn add(&self, name: &'static str) -> bool {
        static NAMES: Mutex<BTreeMap<&str, &SerdeName>> = Mutex::new(BTreeMap::new());
        let mut fields = self.fields.borrow_mut();
        let is_new = |record: &*const PlanNode| !fields.iter().any(|field| field.0 == *record && field.1.text == name);
        let Some(record) = self.exhausted.take().filter(is_new) else { return false };
        fields.push((record, lock(&NAMES).entry(name).or_insert_with(|| SerdeName::leak(name))));
        true
    }
}
