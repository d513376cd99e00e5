//! Hints for a failing test about configuration that was almost used.

use std::sync::atomic::Ordering::Relaxed;

use super::{CrossThreadState, LocalState, Node};
use crate::config::RuleTarget;
use crate::describe::{Name, Type};
use crate::support::lock;
use crate::support::text::short_type;

/// A double's answers count as parameters, and there may be millions of those.
const MAX_PARAMETERS: usize = 64;

/// What was requested, as far as a hint may need to know.
#[derive(Default)]
pub(super) struct RequestLog {
    /// The names of the types with a trait object in them that no configuration provided.
    trait_objects: Vec<&'static str>,
    parameters: Vec<(&'static str, &'static Type)>,
}

impl RequestLog {
    /// The name of a parameter, or of a field inside one, that differs from `wanted` by one typing mistake.
    fn similar_name(&self, wanted: &str) -> Option<&'static str> {
        let (mut pending, mut seen, mut found) = (self.parameters.clone(), Vec::new(), None);
        while let Some((name, ty)) = pending.pop() {
            if name == wanted {
                return None;
            }
            found = found.or(is_one_edit_apart(name.as_bytes(), wanted.as_bytes()).then_some(name));
            if !seen.contains(&ty.id) {
                seen.push(ty.id);
                ty.parts.iter().for_each(|part| pending.push((name, part)));
                (ty.shape)().fields.iter().for_each(|field| pending.push((field.name.text, field.ty)));
            }
        }
        found
    }

    /// A requested pointer to a trait object, of the same kind as the pointer to a concrete type that was `provided`.
    fn trait_object_like(&self, provided: &str) -> Option<String> {
        let (pointer, _) = provided.split_once('<').filter(|_| !provided.contains("dyn "))?;
        Some(short_type(self.trait_objects.iter().find(|requested| requested.split('<').next() == Some(pointer))?))
    }
}

fn is_one_edit_apart(left: &[u8], right: &[u8]) -> bool {
    match (left, right) {
        ([a, left @ ..], [b, right @ ..]) | ([left @ .., a], [right @ .., b]) if a == b => {
            is_one_edit_apart(left, right)
        }
        ([a, b], [c, d]) => (a, b) == (d, c),
        _ => left.len() <= 1 && right.len() <= 1,
    }
}

/// Notes that `name` was requested with a type that no rule of that name has.
pub(super) fn log_name_at_other_type(node: &Node<'_>, name: &Name) {
    if let Some(rule) = node.cross_thread_state().config.any_rule_named(name.hash) {
        rule.other_type_seen.get_or_init(|| node.ty);
    }
}

pub(super) fn log_parameter(shared: &CrossThreadState, name: &'static str, ty: &'static Type) {
    if !shared.config.rules().is_empty() {
        let parameters = &mut lock(&shared.request_log).parameters;
        if parameters.len() < MAX_PARAMETERS {
            parameters.push((name, ty));
        }
    }
}

/// Notes the trait object that this request is, and the wrappers around it.
pub(crate) fn log_trait_objects(node: &Node<'_>) {
    if !node.state().is_configured() {
        return;
    }
    let (logged, mut next) = (&mut lock(&node.cross_thread_state().request_log).trait_objects, Some(node.copy()));
    while let Some(node) = next {
        let name = (node.ty.name)();
        if name.contains("dyn ") && !logged.contains(&name) {
            logged.push(name);
        }
        next = node.wrapper();
    }
}

/// A hint for each unused rule or shared value that nearly matched a request.
pub(crate) fn near_misses(state: &LocalState) -> Vec<String> {
    let (log, mut hints) = (lock(&state.shared.request_log), Vec::new());
    for rule in state.shared.config.rules().iter().filter(|rule| !rule.is_used()) {
        let why = if let Some(other) = rule.other_type_seen.get() {
            format!(": `{}` was met as a `{}`.", rule.label, other.short_name())
        } else if let RuleTarget::Named(_) = rule.target
            && let Some(name) = log.similar_name(rule.label)
        {
            format!(". Did you mean `{name}`?")
        } else if rule.target == RuleTarget::Type && rule.type_name.starts_with("core::result::Result<") {
            ". For a factory that may fail, use `try_register`.".to_owned()
        } else if let (RuleTarget::Type, Some(wanted)) = (rule.target, log.trait_object_like(rule.type_name)) {
            format!(", but `{wanted}` was asked for. To serve that, write `b.register(|c| -> {wanted} {{ .. }})`.")
        } else {
            continue;
        };
        hints.push(format!("Note: {} was never used{why}", rule.describe()));
    }
    for entry in state.shares.entries.borrow().iter().filter(|entry| !entry.value.info.was_requested.load(Relaxed)) {
        if let Some(wanted) = log.trait_object_like(entry.type_name) {
            hints.push(format!(
                "Note: the shared {} was never used, but `{wanted}` was asked for. \
                 To serve that, write `#[shared(as {wanted})]` or `c.share::<{wanted}>(..)`.",
                entry.describe()
            ));
        }
    }
    hints
}
