//! The table of one composer's shared values.

use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::singletons::Singletons;
use crate::compose::Node;
use crate::config::{Config, RequestFilter};
use crate::describe::probe::CloneForThreads;
use crate::describe::{Name, Type};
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
    /// The parameter that shares it, or the name that it serves.
    pub(crate) name: Option<&'static str>,
    pub(crate) by_name: bool,
    pub(crate) was_requested: AtomicBool,
}

pub(crate) enum ShareStatus {
    /// Made on first use, so that shared parameters can hold each other in any order.
    Lazy(MakeShared),
    /// The test will provide it, but has not reached that statement.
    NotYetGiven,
    BeingMade,
    OnOtherThread,
    Ready(Rc<dyn Any>),
}

impl SharedValue {
    pub(crate) fn new(name: Option<&'static str>, by_name: bool, status: ShareStatus) -> Rc<SharedValue> {
        SharedValue::with_info(Arc::new(ShareInfo { name, by_name, was_requested: AtomicBool::new(false) }), status)
    }

    pub(super) fn with_info(info: Arc<ShareInfo>, status: ShareStatus) -> Rc<SharedValue> {
        let (status, clone_for_threads, must_be_used) = (RefCell::new(status), Cell::new(None), Cell::new(false));
        Rc::new(SharedValue { info, status, clone_for_threads, must_be_used })
    }
}

/// One type that a shared value serves.
#[derive(Clone)]
pub(crate) struct ShareEntry {
    pub(crate) id: TypeId,
    pub(crate) type_name: &'static str,
    pub(crate) value: Rc<SharedValue>,
    pub(crate) convert: ConvertShared,
}

impl ShareEntry {
    /// The name that a request must have, if it is shared by name.
    pub(super) fn required_name(&self) -> Option<&'static str> {
        self.value.info.name.filter(|_| self.value.info.by_name)
    }

    pub(crate) fn describe(&self) -> String {
        format!("`{}: {}`", self.value.info.name.unwrap_or("_"), short_type(self.type_name))
    }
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
        let name_hash = entry.required_name().map(hash::text);
        self.filter.insert(name_hash.unwrap_or(type_hash(&entry.id)));
        let (key, mut entries, mut index) =
            ((entry.id, name_hash.unwrap_or(0)), self.entries.borrow_mut(), self.index.borrow_mut());
        if let Some(&position) = index.get(&key) {
            return (position, Some(std::mem::replace(&mut entries[position], entry)));
        }
        index.insert(key, entries.len());
        entries.push(entry);
        (entries.len() - 1, None)
    }

    /// The entry for `ty` under `name`, or by type if that is `None`.
    pub(super) fn find(&self, ty: &Type, name: Option<&Name>) -> Option<ShareEntry> {
        let position = *self.index.borrow().get(&(ty.id, name.map_or(0, |name| name.hash)))?;
        Some(self.entries.borrow()[position].clone())
    }

    pub(crate) fn serves(&self, ty: &Type, name: Option<&Name>) -> bool {
        self.find(ty, name).is_some()
    }

    /// Drops every value, newest first.
    pub(super) fn clear(&self) {
        self.index.take();
        let (mut entries, mut singletons) = (self.entries.take(), self.singletons.take());
        while entries.pop().is_some() || singletons.list.pop().is_some() {}
    }
}
