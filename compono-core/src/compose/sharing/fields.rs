//! `#[compono(shared)]`: fields that the other fields of the same value get a clone of.
//!
//! Each such value opens a scope. Requests see its entries while the value is being made, and so do the composed
//! answers of the doubles that were made meanwhile.

use std::any::{Any, TypeId};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::doubles::{self, Reach, SharedDouble};
use super::{ShareEntry, ShareStatus, Shareable, SharedValue, boxed_clone, other_threads, unused};
use crate::ErrorKind;
use crate::compose::{LocalState, Node, failure};
use crate::describe::probe::{CloneForThreads, clone_as};
use crate::describe::{Shape, Type};
use crate::seed::{Key, hash};
use crate::support::lock;

#[derive(Clone, Copy)]
pub(crate) struct ActiveScope {
    pub(super) id: u64,
    /// The request for a shared field itself, which the scope must not serve.
    own_request: Option<(Key, TypeId)>,
}

impl ActiveScope {
    #[inline]
    pub(super) fn serves(&self, node: &Node<'_>) -> bool {
        self.own_request != Some((node.key, node.ty.id))
    }
}

/// Restores the scopes that were active before.
pub(super) struct OuterScopes<'a>(&'a LocalState, Vec<ActiveScope>);

#[inline]
pub(super) fn replace_scopes(state: &LocalState, scopes: Vec<ActiveScope>) -> OuterScopes<'_> {
    OuterScopes(state, state.scopes.replace(scopes))
}

impl Drop for OuterScopes<'_> {
    fn drop(&mut self) {
        self.0.scopes.replace(std::mem::take(&mut self.1));
    }
}

type ComposeBoxed = fn(&mut Node<'_>) -> Box<dyn Any>;

/// Describes one shared field.
pub struct SharedField {
    index: u32,
    required_name: Option<&'static str>,
    /// `None` if an option gives its value.
    compose: Option<ComposeBoxed>,
    clone: fn(&dyn Any) -> Box<dyn Any>,
    clone_for_threads: CloneForThreads,
}

/// Describes the field at `index` of its shape.
pub fn shared_field<T: Shareable>(
    index: u32,
    required_name: Option<&'static str>,
    has_option: bool,
    clone_for_threads: CloneForThreads,
) -> SharedField {
    let compose = if has_option { None } else { Some(compose_boxed::<T> as ComposeBoxed) };
    SharedField { index, required_name, compose, clone: boxed_clone::<T>, clone_for_threads }
}

pub(crate) fn compose_boxed<T: 'static>(node: &mut Node<'_>) -> Box<dyn Any> {
    Box::new(node.value::<T>())
}

/// The shared fields of a value that is being made.
pub struct FieldScope<'a> {
    node: &'a Node<'a>,
    id: u64,
    first_entry: usize,
    values: Vec<Rc<SharedValue>>,
    _outer: OuterScopes<'a>,
}

impl Node<'_> {
    /// Shares these fields until the result is dropped.
    #[inline]
    pub fn share_fields<'a>(&'a self, shape: &'static Shape, fields: &[SharedField]) -> FieldScope<'a> {
        static SCOPES_OPENED: AtomicU64 = AtomicU64::new(0);
        let (state, id) = (self.state(), hash::mix(SCOPES_OPENED.fetch_add(1, Relaxed)) | 1);
        let mut scopes = state.scopes.borrow().clone();
        scopes.push(ActiveScope { id, own_request: None });
        let (first_entry, _outer) = (state.shares.entries.borrow().len(), replace_scopes(state, scopes));
        let (mut scope, mut doubles) =
            (FieldScope { node: self, id, first_entry, values: Vec::new(), _outer }, Vec::new());
        for field in fields {
            scope.add(shape, field, &mut doubles);
        }
        doubles::share_all(state, &doubles, id);
        scope
    }
}

impl FieldScope<'_> {
    #[inline]
    fn add(&mut self, shape: &'static Shape, field: &SharedField, doubles: &mut Vec<SharedDouble>) {
        let SharedField { index, required_name, .. } = *field;
        let (state, name, ty) =
            (self.node.state(), shape.fields[index as usize].name.text, shape.fields[index as usize].ty);
        let status = field.compose.map_or(ShareStatus::NotYetGiven, |compose| self.lazy(shape, index, ty, compose));
        let value = SharedValue::new(Some(name), status);
        value.clone_for_threads.set(field.clone_for_threads);
        if required_name.is_some() {
            unused::require_use(state, &value);
        }
        self.values.push(value.clone());
        let reach = if required_name.is_some() { Reach::ByName } else { Reach::Automatic };
        let double_name = required_name.unwrap_or(name);
        match doubles::double_in(ty) {
            Some(double) if double.id == ty.id => {
                return doubles.push(SharedDouble { ty, name: double_name, reach, value });
            }
            Some(double) if field.compose.is_some() && required_name.is_none() => {
                let value =
                    SharedValue::new(Some(name), self.lazy(shape, index, double, doubles::info(double).compose));
                doubles.push(SharedDouble { ty: double, name, reach, value });
            }
            _ => {}
        }
        let (type_name, scope, convert) = ((ty.name)(), self.id, Arc::new(field.clone));
        let entry = ShareEntry { id: ty.id, type_name, required_name, scope, is_automatic: false, value, convert };
        if let Err(explanation) = super::add_once(state, entry) {
            failure::fail(self.node, ErrorKind::Conflict, explanation);
        }
    }

    /// Makes a `ty` for the field at `index`, on first use.
    #[inline]
    fn lazy(&self, shape: &'static Shape, index: u32, ty: &'static Type, compose: ComposeBoxed) -> ShareStatus {
        let (owner, mut scopes) = (self.node.to_composer(), self.node.state().scopes.borrow().clone());
        ShareStatus::Lazy(Box::new(move |_| {
            let owner = owner.node();
            let mut request = owner.field_request(shape, index);
            request.ty = ty;
            scopes.last_mut().expect("the value's scope is open").own_request = Some((request.key, ty.id));
            let _outer = replace_scopes(owner.state(), scopes);
            compose(&mut request).into()
        }))
    }

    /// A clone of the shared field at `position`, which is made now if nothing needed it before.
    pub fn get<T: Clone + 'static>(&self, position: usize) -> T {
        let value = super::get_or_make(self.node, &self.values[position]);
        clone_as(&*value.expect("a field is not taken while it is being made"))
    }

    /// Shares the value that a field's option gave.
    pub fn give<T: Clone + 'static>(&self, position: usize, value: T) -> T {
        self.values[position].status.replace(ShareStatus::Ready(Rc::new(value.clone())));
        value
    }
}

impl Drop for FieldScope<'_> {
    fn drop(&mut self) {
        let state = self.node.state();
        let count = state.shares.entries.borrow().len();
        for position in self.first_entry..count {
            let value = state.shares.entries.borrow()[position].value.clone();
            // A field that was never made holds the composer, and so itself.
            if state.shares.entries.borrow()[position].scope == self.id
                && matches!(*value.status.borrow(), ShareStatus::Lazy(_))
            {
                value.status.replace(ShareStatus::NotYetGiven);
            }
            other_threads::export(state, position);
        }
        // Only a double's composed answers could still ask for the fields.
        if !state.shares.has_made_double.get() && !state.shares.is_stand_in {
            while state.shares.pop(self.id).is_some() {
                lock(&state.shared.exported).pop();
            }
        }
    }
}
