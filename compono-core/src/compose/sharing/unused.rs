//! Finds shared values that nothing requested. A test that verifies such a value would pass without checking anything.

use std::rc::Rc;
use std::sync::atomic::Ordering::Relaxed;

use super::{ShareEntry, SharedValue};
use crate::compose::LocalState;
use crate::config::RuleTarget;
use crate::describe::{ShapeKind, Type};

/// Makes the test fail if nothing requests `value`.
pub(crate) fn require_use(state: &LocalState, value: &SharedValue) {
    value.must_be_used.set(true);
    state.shares.skipped.borrow_mut().get_or_insert_default();
}

/// Notes that a value of `ty` left out a variant or a part, which under another seed might have used a shared value.
#[inline]
pub(crate) fn note_skipped_parts(state: &LocalState, ty: &'static Type) {
    if let Some(skipped) = &mut *state.shares.skipped.borrow_mut()
        && !skipped.iter().any(|known| known.id == ty.id)
    {
        skipped.push(ty);
    }
}

/// A message for each value that must be used, but that nothing requested or could have.
pub(crate) fn describe_all(state: &LocalState) -> Vec<String> {
    let (entries, mut messages) = (state.shares.entries.borrow(), Vec::new());
    for (position, entry) in entries.iter().enumerate() {
        let has_same_value = |other: &ShareEntry| Rc::ptr_eq(&other.value, &entry.value);
        if !entry.value.must_be_used.get()
            || entry.value.info.was_requested.load(Relaxed)
            || entries[..position].iter().any(has_same_value)
            || entries.iter().any(|other| has_same_value(other) && could_have_been_requested(state, other))
        {
            continue;
        }
        let named = entry.required_name.map(|name| format!(" named `{name}`")).unwrap_or_default();
        messages.push(format!(
            "Nothing asked for the shared {}, so no other value holds it.\n\
             Give the system under test a field or argument{named} of that type, or remove #[shared] if you pass it \
             by hand.",
            entry.describe()
        ));
    }
    messages
}

fn could_have_been_requested(state: &LocalState, entry: &ShareEntry) -> bool {
    let (required_name, mut seen, mut pending) = (entry.required_name, Vec::new(), Vec::new());
    for ty in state.shares.skipped.borrow().as_deref().unwrap_or_default() {
        // The name of an empty option or collection is not recorded, so it is assumed to match.
        pending.push((*ty, true));
    }
    while let Some((ty, name_matches)) = pending.pop() {
        if seen.contains(&(ty.id, name_matches)) {
            continue;
        }
        seen.push((ty.id, name_matches));
        let shape = (ty.shape)();
        for (index, &child) in ty.children().iter().enumerate() {
            let name_matches = match index.checked_sub(ty.parts.len()).map(|index| &shape.fields[index]) {
                None => name_matches,
                Some(field) if field.is_numbered => name_matches && shape.kind == ShapeKind::Wrapper,
                Some(field) => required_name == Some(field.name.text),
            };
            // A factory or constructor may request anything.
            let has_factory = child.maker.is_none() && state.shared.config.rule(child.id, RuleTarget::Type).is_some();
            let is_match = child.id == entry.id && (name_matches || required_name.is_none());
            if is_match || has_factory || child.kind() == ShapeKind::Constructed {
                return true;
            }
            pending.push((child, name_matches));
        }
    }
    false
}
