//! Values that `Builder::singleton` has made once and then cloned.

use std::any::Any;

use super::other_threads;
use crate::compose::Node;
use crate::config::CloneSingleton;
use crate::describe::{Name, Type};
use crate::seed::{Key, hash};
use crate::support::maps::TypeIndex;

#[derive(Default)]
pub(super) struct Singletons {
    index: TypeIndex,
    pub(super) list: Vec<Singleton>,
}

pub(super) struct Singleton {
    key: Key,
    /// `None` while it is being made.
    clone: Option<CloneSingleton>,
}

/// A clone of the singleton, if it exists. If not, this request is to make it. The request then loses its name and
/// is keyed by its type alone, so that the value does not depend on who asked first.
pub(crate) fn get_or_start(node: &mut Node<'_>) -> Option<Box<dyn Any>> {
    if node.state().shares.is_stand_in {
        other_threads::fail_unreachable(node);
    }
    let mut singletons = node.state().shares.singletons.borrow_mut();
    let position = singletons.index.get(&(node.ty.id, 0)).copied().unwrap_or_else(|| {
        let (position, mut key) =
            (singletons.list.len(), node.cross_thread_state().root_key().child(stable_hash(node.ty)));
        while singletons.list.iter().any(|other| other.key == key) {
            key = key.nth(0);
        }
        singletons.index.insert((node.ty.id, 0), position);
        singletons.list.push(Singleton { key, clone: None });
        position
    });
    let (key, clone) = (singletons.list[position].key, singletons.list[position].clone.clone());
    drop(singletons);
    if clone.is_none() {
        (node.key, node.name) = (key, Name::ANONYMOUS);
    }
    clone.map(|clone| clone())
}

/// Stores the value of `node`, if that is the request which was to make the singleton.
pub(crate) fn store(node: &Node<'_>, keep: &mut dyn FnMut() -> CloneSingleton) {
    let singletons = &node.state().shares.singletons;
    let position = singletons.borrow().index.get(&(node.ty.id, 0)).copied();
    if let Some(position) = position.filter(|position| singletons.borrow().list[*position].key == node.key) {
        let clone = keep();
        singletons.borrow_mut().list[position].clone = Some(clone);
    }
}

/// A hash of the names in the source code. Unlike `type_name`, they are the same for every compiler.
fn stable_hash(ty: &Type) -> u64 {
    let own = !hash::text((ty.shape)().name);
    ty.parts.iter().fold(own, |so_far, part| hash::child(hash::mix(so_far), stable_hash(part)))
}
