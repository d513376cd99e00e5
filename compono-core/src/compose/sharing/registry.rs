//! The table of one composer's shared values.

use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::singletons::Singletons;
use crate::compose::Node;
use crate::config::{Config, RequestFilter};
use crate::describe::Type;
use crate::describe::probe::CloneForThreads;
use crate::seed::hash;
use crate::support::maps::{TypeIndex, type_hash};
use crate::support::text::short_type;

/// Clones a shared value, as its own type or as another that it serves.
pub(crate) type ConvertShared = Arc<dyn Fn(&dyn Any) -> Box<dyn Any> + Send + Sync>;

/// Makes a shared parameter, given the root node.
type MakeShared = Box<dyn FnOnce(&Node<'_>) -> Rc<dyn Any>>;

pub(crate) struct SharedValue {
    pub(crate) info: Arc<ShareInfo>,
    pub(crate) status: RefCell<ShareStatus>,
    pub(crate) clone_for_threads: Cell<CloneForThreads>,
    /// Whether the test fails if nothing requests it.
    pub(super) must_be_used: Cell<bool>,
}

/// The part of a [`SharedValue`] that any thread may see.
pub(crate) struct ShareInfo {
    /// The parameter or field that shares it, or the name that it serves.
    pub(crate) name: Option<&'static str>,
    pub(crate) was_requested: AtomicBool,
}

pub(crate) enum ShareStatus {
    /// Made on first use, so that shared parameters can hold each other in any order.
    Lazy(MakeShared),
    /// The test will provide it, but has not reached that statement.
    NotYetGiven,
    BeingMade,
    OnOtherThread,
    /// Several doubles could serve the request. Holds the explanation.
    Ambiguous(String),
    Ready(Rc<dyn Any>),
}

impl SharedValue {
    pub(crate) fn new(name: Option<&'static str>, status: ShareStatus) -> Rc<SharedValue> {
        SharedValue::with_info(Arc::new(ShareInfo { name, was_requested: AtomicBool::new(false) }), status)
    }

    pub(super) fn with_info(info: Arc<ShareInfo>, status: ShareStatus) -> Rc<SharedValue> {
        let (status, clone_for_threads, must_be_used) = (RefCell::new(status), Cell::new(None), Cell::new(false));
        Rc::new(SharedValue { info, status, clone_for_threads, must_be_used })
    }
}

/// The scope of what every request can see.
pub(crate) const WHOLE_TEST: u64 = 0;

/// One type that a shared value serves.
#[derive(Clone)]
pub(crate) struct ShareEntry {
    pub(crate) id: TypeId,
    pub(crate) type_name: &'static str,
    /// The name that a request must have, if it is shared by name.
    pub(crate) required_name: Option<&'static str>,
    /// The value whose fields alone it serves, or [`WHOLE_TEST`].
    pub(crate) scope: u64,
    /// Whether a double gets this entry without asking. Any other entry takes its place.
    pub(crate) is_automatic: bool,
    pub(crate) value: Rc<SharedValue>,
    pub(crate) convert: ConvertShared,
}

impl ShareEntry {
    fn key(&self) -> (TypeId, u64) {
        key(self.id, self.required_name.map(hash::text), self.scope)
    }

    pub(crate) fn describe(&self) -> String {
        format!("`{}: {}`", self.value.info.name.unwrap_or("_"), short_type(self.type_name))
    }
}

fn key(id: TypeId, name_hash: Option<u64>, scope: u64) -> (TypeId, u64) {
    (id, name_hash.unwrap_or(0) ^ scope)
}

#[derive(Default)]
pub(crate) struct ShareRegistry {
    /// Covers the configuration's rules as well as the entries here.
    pub(crate) filter: RequestFilter,
    pub(crate) entries: RefCell<Vec<ShareEntry>>,
    index: RefCell<TypeIndex>,
    pub(super) singletons: RefCell<Singletons>,
    /// Whether a double was made, which may want these values for its answers.
    pub(super) has_made_double: Cell<bool>,
    /// Whether this only stands in for the registry of a composer on another thread.
    pub(super) is_stand_in: bool,
    /// The types of which a variant was not chosen or a part was left empty. `None` unless some value must be used.
    pub(super) skipped: RefCell<Option<Vec<&'static Type>>>,
}

impl ShareRegistry {
    pub(crate) fn new(config: &Config, is_stand_in: bool) -> ShareRegistry {
        ShareRegistry { filter: RequestFilter::of(config), is_stand_in, ..ShareRegistry::default() }
    }

    /// Returns the entry's position, and the entry that was there.
    pub(super) fn insert(&self, entry: ShareEntry) -> (usize, Option<ShareEntry>) {
        self.filter.insert(entry.required_name.map_or(type_hash(&entry.id), hash::text));
        let (key, mut entries, mut index) = (entry.key(), self.entries.borrow_mut(), self.index.borrow_mut());
        if let Some(&position) = index.get(&key) {
            return (position, Some(std::mem::replace(&mut entries[position], entry)));
        }
        index.insert(key, entries.len());
        entries.push(entry);
        (entries.len() - 1, None)
    }

    /// The entry of one scope for a type under a name, or by type if that is `None`.
    pub(super) fn find(&self, id: TypeId, name_hash: Option<u64>, scope: u64) -> Option<ShareEntry> {
        let position = *self.index.borrow().get(&key(id, name_hash, scope))?;
        Some(self.entries.borrow()[position].clone())
    }

    /// Removes the newest entry, if it has this scope and the test need not check its use.
    #[inline]
    pub(super) fn pop(&self, scope: u64) -> Option<ShareEntry> {
        let entry =
            self.entries.borrow_mut().pop_if(|entry| entry.scope == scope && !entry.value.must_be_used.get())?;
        self.index.borrow_mut().remove(&entry.key());
        Some(entry)
    }

    /// Drops every value, newest first.
    pub(super) fn clear(&self) {
        self.index.take();
        let (mut entries, mut singletons) = (self.entries.take(), self.singletons.take());
        while entries.pop().is_some() || singletons.list.pop().is_some() {}
    }
}
