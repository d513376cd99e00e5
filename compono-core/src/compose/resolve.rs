//! The order in which a request looks for its value.

use std::any::Any;

use super::failure::{self, guard};
use super::sharing::{self, singletons};
use super::{Node, Slot, Step, hints, recursion};
use crate::config::{ConfigRule, Request, RuleAction, RuleTarget};
use crate::describe::{Name, Type};
use crate::support::lock;
use crate::support::text::short_type;
use crate::{ErrorKind, values};

/// What configuration says about a request.
#[derive(Default)]
pub(crate) struct Resolution {
    /// `None` leaves the value to the type's own maker.
    pub(crate) value: Option<Box<dyn Any>>,
    /// Whether the value must go through [`finish`], for a hook or a singleton.
    pub(crate) needs_finishing: bool,
}

/// Fills `slot` with the request's value, or fails.
pub(super) fn resolve(node: &mut Node<'_>, slot: &mut Slot<'_>) {
    if !slot.is_for(&node.ty.id) {
        failure::fail_misleading_alias(node);
    }
    recursion::take_budget(node);
    let Resolution { value, needs_finishing } = configured(node);
    if value.is_some() || needs_finishing {
        node.state().configured_requests.update(|count| count + 1);
    }
    match value {
        Some(value) => slot.put_boxed(value),
        None => {
            if let Some(known) = known_type_argument(node) {
                return resolve(&mut node.request_from_code(known, node.name, node.key, Step::Inner), slot);
            }
            let maker = node.ty.maker.or_else(|| values::primitive_maker(&node.ty.id));
            let maker = maker.unwrap_or_else(|| failure::fail_missing(node));
            recursion::check_finite(node);
            slot.put_made(&maker, node);
        }
    }
    if needs_finishing {
        finish(node, slot);
    }
}

/// How to make a type that a generic double could not describe, if the test named it as that double's type argument.
fn known_type_argument(node: &Node<'_>) -> Option<&'static Type> {
    if node.ty.maker.is_some() {
        return None;
    }
    let test = node.cross_thread_state().test.responsible();
    let known = lock(&test.type_arguments);
    known
        .iter()
        .find_map(|known| known.downcast_ref::<&Type>().filter(|ty| ty.id == node.ty.id && ty.maker.is_some()))
        .copied()
}

#[inline(always)]
pub(super) fn may_be_configured(node: &Node<'_>) -> bool {
    let filter = node.filter;
    // A tuple field has its owner's name, but a field rule knows it by its number.
    !filter.is_empty()
        && (filter.may_match(node.name, node.ty)
            || matches!(node.step, Step::Field { field, .. } if field.is_numbered && filter.may_match(&field.name, node.ty)))
}

/// Goes through shared values, rules, singletons, registrations and providers, in that order.
pub(crate) fn configured(node: &mut Node<'_>) -> Resolution {
    if !may_be_configured(node) {
        return Resolution::default();
    }
    let name = node.rule_name();
    let has_hook = rule(node, RuleTarget::Adjust).is_some();
    let cloned = |value| Resolution { value: Some(value), needs_finishing: false };
    let made = |value| Resolution { value, needs_finishing: has_hook };
    let shared = |node: &Node<'_>, name| match sharing::shared_value(node, name) {
        Some(value) => Some(cloned(value)),
        // The pointer's maker requests the double, and so gets the shared one.
        None => sharing::points_to_shared_double(node, name).then(|| made(None)),
    };

    if let Some(resolution) = name.and_then(|name| shared(node, Some(name))) {
        return resolution;
    }
    if let Some(rule) = field_rule(node).or_else(|| named_rule(node, name?)) {
        return made(Some(run_factory(node, rule)));
    }
    if let Some(resolution) = shared(node, None) {
        return resolution;
    }
    let is_singleton = rule(node, RuleTarget::Singleton).is_some() && recursion::count_same_type_above(node) == 0;
    if is_singleton && let Some(value) = singletons::get_or_start(node) {
        return cloned(value);
    }
    let value = match rule(node, RuleTarget::Type) {
        Some(rule) => Some(run_factory(node, rule)),
        None => ask_providers(node),
    };
    Resolution { value, needs_finishing: has_hook || is_singleton }
}

/// The value that takes precedence over a field's `#[compono]` option: one shared by name, or from a field rule.
pub(super) fn override_of_option(field: &mut Node<'_>) -> Option<Box<dyn Any>> {
    recursion::take_budget(field);
    if !may_be_configured(field) {
        return None;
    }
    let shared = field.rule_name().and_then(|name| sharing::shared_value(field, Some(name)));
    shared.or_else(|| Some(run_factory(field, field_rule(field)?)))
}

/// Runs the type's hooks on a new value, and keeps the value if it is a singleton.
pub(crate) fn finish(node: &Node<'_>, slot: &mut Slot<'_>) {
    for rule in node.cross_thread_state().config.hooks(node.ty.id) {
        let RuleAction::Adjust(hook) = &rule.action else { continue };
        guard(node, &|| rule.describe(), &mut || hook(slot, &node.composer()));
    }
    if let Some(ConfigRule { action: RuleAction::KeepSingleton(keep), .. }) = rule(node, RuleTarget::Singleton) {
        singletons::store(node, &mut || keep(slot));
    }
}

/// The length that configuration sets for this collection, if any.
pub(crate) fn configured_len(node: &Node<'_>) -> Option<usize> {
    let config = &node.cross_thread_state().config;
    let mut next = config.has_field_sizes.then(|| node.copy());
    while let Some(node) = next {
        if let Step::Field { field, .. } = node.step
            && let Some(ConfigRule { action: RuleAction::Size(len), .. }) =
                rule(&node, RuleTarget::FieldSize(node.parent()?.ty.id, field.name.hash))
        {
            return Some(*len);
        }
        next = node.wrapper();
    }
    config.collection_size
}

/// Whether configuration provides `ty` wherever it is requested.
pub(super) fn is_provided_everywhere(node: &Node<'_>, ty: &Type) -> bool {
    node.cross_thread_state().config.rule(ty.id, RuleTarget::Type).is_some() || sharing::serves(node, ty, None)
}

/// Whether a rule or a value that is shared by name provides this field of `owner`.
#[cfg(feature = "discover")]
pub(super) fn is_provided_at(node: &Node<'_>, owner: &Type, field: &crate::describe::Field) -> bool {
    let has_rule = |target| node.cross_thread_state().config.rule(field.ty.id, target).is_some();
    has_rule(RuleTarget::Field(owner.id, field.name.hash))
        || has_rule(RuleTarget::Named(field.name.hash))
        || sharing::serves(node, field.ty, Some(&field.name))
}

fn rule<'a>(node: &Node<'a>, target: RuleTarget) -> Option<&'a ConfigRule> {
    node.cross_thread_state().config.rule(node.ty.id, target)
}

fn field_rule<'a>(node: &Node<'a>) -> Option<&'a ConfigRule> {
    let Step::Field { field, .. } = node.step else { return None };
    rule(node, RuleTarget::Field(node.parent()?.ty.id, field.name.hash))
}

fn named_rule<'a>(node: &Node<'a>, name: &Name) -> Option<&'a ConfigRule> {
    let found = rule(node, RuleTarget::Named(name.hash));
    if found.is_none() {
        hints::log_name_at_other_type(node, name);
    }
    found
}

fn run_factory(node: &Node<'_>, rule: &ConfigRule) -> Box<dyn Any> {
    let RuleAction::Factory(factory) = &rule.action else { unreachable!("this target takes a factory") };
    rule.mark_used();
    let mut result = None;
    guard(node, &|| rule.describe(), &mut || result = Some(factory(&node.composer())));
    result
        .expect("the factory returned")
        .unwrap_or_else(|error| failure::fail_with_cause(node, &rule.describe(), error))
}

fn ask_providers(node: &Node<'_>) -> Option<Box<dyn Any>> {
    let providers = &node.cross_thread_state().config.providers;
    if providers.is_empty() {
        return None;
    }
    let outermost = node.outermost_wrapper();
    let owner = outermost.parent().filter(|_| matches!(outermost.step, Step::Field { .. } | Step::Argument { .. }));
    let request =
        Request { ty: node.ty, name: node.rule_name().map(|name| name.text), owner: owner.map(|owner| owner.ty) };
    let composer = node.composer();
    for (provider, provider_name) in providers {
        let describe = || format!("the provider `{}`", short_type(provider_name));
        let mut value = None;
        guard(node, &describe, &mut || value = provider.provide(&request, &composer));
        let Some(value) = value else { continue };
        if (*value).type_id() != node.ty.id {
            let (provider, ty) = (describe(), node.ty.short_name());
            let explanation =
                format!("The answer of {provider} is not a `{ty}`. Check `request.is::<T>()` before answering.");
            failure::fail(node, ErrorKind::Factory, explanation);
        }
        return Some(value);
    }
    None
}
