//! Values that every request for their type gets a clone of.

pub(crate) mod doubles;
pub(crate) mod fields;
mod other_threads;
mod registry;
pub(super) mod singletons;
pub(crate) mod unused;

use std::any::{Any, TypeId, type_name};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

pub(crate) use fields::ActiveScope;
pub(super) use other_threads::{ExportedEntry, release_copies};
pub(crate) use other_threads::{composer_for_answer, export_ready_values, make_available_to_doubles};
pub(crate) use registry::{ConvertShared, ShareEntry, ShareRegistry, ShareStatus, SharedValue, WHOLE_TEST};

use super::{LocalState, Node, Step, failure};
use crate::ErrorKind;
use crate::describe::probe::clone_as;
use crate::describe::{Name, ShapeKind, Type};
use crate::support::lock;

/// `Clone`, with advice for a type that is not.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be shared, as it is not `Clone`",
    label = "every request gets a clone of this",
    note = "derive `Clone` for it, or share an `Arc<{Self}>`"
)]
pub trait Shareable: Clone + 'static {}

#[diagnostic::do_not_recommend]
impl<T: Clone + 'static> Shareable for T {}

/// Shares a value that exists already, by type or under a name.
pub(super) fn share<T: Clone + 'static>(state: &LocalState, name: Option<&'static str>, value: T) {
    #[cfg(feature = "serde")]
    crate::describe::wrapping::register::<T>();
    let value = SharedValue::new(name, ShareStatus::Ready(Rc::new(value)));
    let convert = Arc::new(boxed_clone::<T> as fn(&dyn Any) -> _);
    let (id, type_name) = (TypeId::of::<T>(), type_name::<T>());
    add(
        state,
        ShareEntry { id, type_name, required_name: name, scope: WHOLE_TEST, is_automatic: false, value, convert },
    );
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
    let entry = find(node, node.ty, name).filter(|_| !is_being_made_for_sharing(node))?;
    let value = get_or_make(node, &entry.value)?;
    entry.value.info.was_requested.store(true, Relaxed);
    Some((entry.convert)(&*value))
}

/// The entry of the innermost scope that has one.
fn find(node: &Node<'_>, ty: &Type, name: Option<&Name>) -> Option<ShareEntry> {
    let (LocalState { shares, scopes, .. }, name_hash) = (node.state(), name.map(|name| name.hash));
    for scope in scopes.borrow().iter().rev().filter(|scope| scope.serves(node)) {
        if let Some(entry) = shares.find(ty.id, name_hash, scope.id) {
            return Some(entry);
        }
    }
    shares.find(ty.id, name_hash, WHOLE_TEST)
}

/// Whether a value of `ty` is shared with this request, under `name` or else by type.
pub(crate) fn serves(node: &Node<'_>, ty: &Type, name: Option<&Name>) -> bool {
    find(node, ty, name).is_some()
}

/// Adds an entry that the user asked for, and fails if that was done for its type before.
pub(crate) fn add_once(state: &LocalState, entry: ShareEntry) -> Result<(), String> {
    match add(state, entry.clone()) {
        Some(first) if !first.is_automatic && !Rc::ptr_eq(&first.value, &entry.value) => Err(format!(
            "{} and {} are both shared as the same type. Keep one, or share them with `by_name`.",
            first.describe(),
            entry.describe()
        )),
        _ => Ok(()),
    }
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
        ShareStatus::Lazy(make) => {
            let _scopes = fields::replace_scopes(node.state(), Vec::new());
            make(&node.ancestry().last().and_then(Node::parent).unwrap_or(node.copy()))
        }
        ShareStatus::OnOtherThread => {
            shared.status.replace(ShareStatus::OnOtherThread);
            other_threads::fail_unreachable(node)
        }
        ShareStatus::Ambiguous(explanation) => {
            shared.status.replace(ShareStatus::Ambiguous(explanation.clone()));
            failure::fail(node, ErrorKind::Conflict, explanation)
        }
        ShareStatus::NotYetGiven => {
            let explanation = format!(
                "The shared `{0}` is not made yet, as it has an option or a #[set] that reads other values. \
                 Declare `{0}` before the values that hold it, and let it read none that do.",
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
    let pointee = node.ty.pointee();
    !node.ty.parts.is_empty() && pointee.kind() == ShapeKind::Double && serves(node, pointee, name)
}
