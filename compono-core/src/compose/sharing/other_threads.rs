//! Gives a double's composed answers the shared values and singletons of the composer that made the double.
//!
//! Those need not be `Send`, so only the composer's own thread gets them all. Any other thread gets the shared
//! parameters that are `Send + Sync`, and an error for the rest.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use super::registry::ShareInfo;
use super::{ActiveScope, ConvertShared, ShareEntry, ShareRegistry, ShareStatus, SharedValue};
use crate::compose::{CrossThreadState, LocalState, Node, failure};
use crate::seed::Key;
use crate::support::lock;
use crate::{Composer, ErrorKind};

/// What other threads know of a [`ShareEntry`].
#[derive(Clone)]
pub(crate) struct ExportedEntry {
    id: TypeId,
    type_name: &'static str,
    required_name: Option<&'static str>,
    scope: u64,
    info: Arc<ShareInfo>,
    convert: ConvertShared,
    /// `None` if the value is not made yet, or cannot leave its thread.
    value: Option<Arc<dyn Any + Send + Sync>>,
}

thread_local! {
    /// The registries of this thread's composers that have made a double.
    static REGISTRIES: RefCell<Vec<(*const CrossThreadState, Weak<ShareRegistry>)>> = const { RefCell::new(Vec::new()) };
}

/// Lets the doubles that this composer makes find its shared values, for as long as it lives.
pub(crate) fn make_available_to_doubles(state: &LocalState) {
    if !state.shares.has_made_double.replace(true) {
        REGISTRIES.with_borrow_mut(|registries| {
            registries.retain(|(_, registry)| registry.strong_count() > 0);
            registries.push((Arc::as_ptr(&state.shared), Rc::downgrade(&state.shares)));
        });
        export_ready_values(state);
    }
}

/// Gives other threads the shared values that are made by now, if a double may want them.
pub(crate) fn export_ready_values(state: &LocalState) {
    if state.shares.has_made_double.get() {
        let count = state.shares.entries.borrow().len();
        (0..count).for_each(|position| export(state, position));
    }
}

/// Updates what other threads know of the entry at `position`.
pub(super) fn export(state: &LocalState, position: usize) {
    if state.shares.is_stand_in {
        return;
    }
    let ShareEntry { id, type_name, required_name, scope, value: shared, convert, .. } =
        state.shares.entries.borrow()[position].clone();
    let value = match (shared.clone_for_threads.get(), &*shared.status.borrow()) {
        (Some(clone), ShareStatus::Ready(value)) => Some(clone(&**value).into()),
        _ => None,
    };
    let mut entry = ExportedEntry { id, type_name, required_name, scope, info: shared.info.clone(), convert, value };
    // Swapped, so that the old value is dropped only after the lock is released.
    let mut exported = lock(&state.shared.exported);
    match exported.get_mut(position) {
        Some(old) => std::mem::swap(old, &mut entry),
        None => exported.push(entry),
    }
}

/// Drops the copies for other threads.
pub(crate) fn release_copies(shared: &CrossThreadState) {
    let count = lock(&shared.exported).len();
    for position in 0..count {
        let copy = lock(&shared.exported)[position].value.take();
        drop(copy);
    }
}

/// A composer for one answer of a double, on any thread.
pub(crate) fn composer_for_answer(shared: Arc<CrossThreadState>, key: Key, scopes: &[ActiveScope]) -> Composer {
    let on_this_thread = REGISTRIES.try_with(|registries| {
        let is_owner = |owner: &*const CrossThreadState| *owner == Arc::as_ptr(&shared);
        registries.borrow().iter().find_map(|(owner, registry)| registry.upgrade().filter(|_| is_owner(owner)))
    });
    let registry = on_this_thread.unwrap_or_default().unwrap_or_else(|| Rc::new(copy_of_registry(&shared)));
    let composer = Composer::with_shares(shared, key, registry);
    composer.state.scopes.replace(scopes.to_vec());
    composer
}

fn copy_of_registry(shared: &CrossThreadState) -> ShareRegistry {
    let (registry, exported) = (ShareRegistry::new(&shared.config, true), lock(&shared.exported).clone());
    for ExportedEntry { id, type_name, required_name, scope, info, convert, value } in exported {
        let (status, convert): (_, ConvertShared) = match value {
            Some(value) => (ShareStatus::Ready(Rc::new(())), Arc::new(move |_| convert(&*value))),
            None => (ShareStatus::OnOtherThread, convert),
        };
        let value = SharedValue::with_info(info, status);
        registry.insert(ShareEntry { id, type_name, required_name, scope, is_automatic: false, value, convert });
    }
    registry
}

#[cold]
pub(super) fn fail_unreachable(node: &Node<'_>) -> ! {
    let explanation = format!(
        "`{}` is shared or a singleton, but the double was called on another thread than its composer's, or after \
         that was dropped. Only a shared parameter or field that is Send + Sync can follow it there.",
        node.ty.short_name()
    );
    failure::fail(node, ErrorKind::Missing, explanation)
}
