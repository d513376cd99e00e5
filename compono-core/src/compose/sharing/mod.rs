//! Values that every request for their type gets a clone of.

mod other_threads;
mod registry;
pub(super) mod singletons;
pub(crate) mod unused;

use std::any::{Any, TypeId, type_name};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

pub(super) use other_threads::ExportedEntry;
pub(crate) use other_threads::{composer_for_answer, export_ready_values, make_available_to_doubles};
pub(crate) use registry::{ConvertShared, ShareEntry, ShareRegistry, ShareStatus, SharedValue};

use super::{LocalState, Node, Step, failure};
use crate::ErrorKind;
use crate::describe::probe::clone_as;
use crate::describe::{Name, ShapeKind};
use crate::support::lock;

/// Shares a value that exists already, by type or under a name.
pub(super) fn share<T: Clone + 'static>(state: &LocalState, name: Option<&'static str>, value: T) {
    #[cfg(feature = "serde")]
    crate::describe::wrapping::register::<T>();
    let value = SharedValue::new(name, name.is_some(), ShareStatus::Ready(Rc::new(value)));
    let convert = Arc::new(boxed_clone::<T> as fn(&dyn Any) -> _);
    add(state, ShareEntry { id: TypeId::of::<T>(), type_name: type_name::<T>(), value, convert });
}

pub(crate) fn boxed_clone<T: Clone + 'static>(value: &dyn Any) -> Box<dyn Any> {
    Box::new(clone_as::<T>(value))
}

/// Adds an entry, and returns the one that it replaces.
pub(crate) fn add(state: &LocalState, entry: ShareEntry) -> Option<ShareEntry> {
    let (position, replaced) = state.shares.insert(entry);
    other_threads::export(state, position);
    replaced
}

/// Drops every shared value. That includes the copies for other threads, which may be doubles that refer back to the
/// composer.
pub(crate) fn release(state: &LocalState) {
    let exported = std::mem::take(&mut *lock(&state.shared.exported));
    drop(exported);
    state.shares.clear();
}

/// A clone of the value that is shared under `name`, or by type if that is `None`.
pub(super) fn shared_value(node: &Node<'_>, name: Option<&Name>) -> Option<Box<dyn Any>> {
    let entry = node.state().shares.find(node.ty, name).filter(|_| !is_being_made_for_sharing(node))?;
    let value = get_or_make(node, &entry.value)?;
    entry.value.info.was_requested.store(true, Relaxed);
    Some((entry.convert)(&*value))
}

fn is_being_made_for_sharing(node: &Node<'_>) -> bool {
    // A value shared by name is meant to differ from the one shared by type, also inside a wrapper.
    matches!(node.step, Step::SharedParameter { .. })
        || matches!(node.outermost_wrapper().step, Step::SharedParameter { by_name: true })
}

/// The shared value, which is made now if this is its first use. `None` for a request from inside that very value.
pub(crate) fn get_or_make(node: &Node<'_>, shared: &SharedValue) -> Option<Rc<dyn Any>> {
    let value = match shared.status.replace(ShareStatus::BeingMade) {
        ShareStatus::BeingMade => return None,
        ShareStatus::Ready(value) => value,
        ShareStatus::Lazy(make) => make(&node.ancestry().last().and_then(Node::parent).unwrap_or(node.copy())),
        ShareStatus::OnOtherThread => other_threads::fail_unreachable(node),
        ShareStatus::NotYetGiven => {
            let explanation = format!(
                "The shared `{0}` is not made yet, as its #[set] reads other parameters. \
                 Declare `{0}` before the shared parameters that hold it, and let it read none that do.",
                shared.info.name.unwrap_or_default()
            );
            failure::fail(node, ErrorKind::Cycle, explanation)
        }
    };
    shared.status.replace(ShareStatus::Ready(value.clone()));
    Some(value)
}

/// Whether this is a pointer to a double that is shared. That takes precedence over a registration of the pointer.
pub(super) fn points_to_shared_double(node: &Node<'_>, name: Option<&Name>) -> bool {
    let mut pointee = node.ty;
    while let (ShapeKind::Wrapper, [part]) = (pointee.kind(), pointee.parts) {
        pointee = part;
    }
    !node.ty.parts.is_empty() && pointee.kind() == ShapeKind::Double && node.state().shares.serves(pointee, name)
}
