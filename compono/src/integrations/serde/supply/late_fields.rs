//! The fields of a record that could not be learned to the end, because one of them has no value but the
//! configured one. Once that is given, the record reports the others one by one.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::sync::Mutex;

use super::super::plan::{Key, Node, Plan};
use crate::engine::lock;

/// What such a field holds. Its type is learned when it turns up.
pub(super) static UNKNOWN: Node = Node::new(Plan::Unknown, 1);

#[derive(Default)]
pub(super) struct LateFields {
    fields: RefCell<Vec<(*const Node, &'static Key)>>,
    /// The record that has just run out of fields.
    exhausted: Cell<Option<*const Node>>,
}

impl LateFields {
    pub(super) fn nth(&self, record: &Node, index: usize) -> Option<&'static Key> {
        let fields = self.fields.borrow();
        let field = fields.iter().filter(|field| std::ptr::eq(field.0, record)).nth(index);
        self.exhausted.set(field.is_none().then_some(record));
        field.map(|field| field.1)
    }

    /// Gives the field to the record that missed it, and says whether that is news.
    pub(super) fn add(&self, name: &'static str) -> bool {
        static KEYS: Mutex<BTreeMap<&str, &Key>> = Mutex::new(BTreeMap::new());
        let mut fields = self.fields.borrow_mut();
        let is_new = |record: &*const Node| !fields.iter().any(|field| field.0 == *record && field.1.text == name);
        let Some(record) = self.exhausted.take().filter(is_new) else { return false };
        fields.push((record, lock(&KEYS).entry(name).or_insert_with(|| Key::leak(name))));
        true
    }
}
