//! The order in which a request looks for its answer.

use std::any::Any;

use super::config::provider::Request;
use super::config::rules::{Action, Rule, Target, TypeRules};
use super::describe::{Kind, Type};
use super::erased::AnyMut;
use super::error::ErrorKind;
use super::frame::{Ask, Composer, Step};
use super::name::Name;
use super::{type_map, values};

/// What configuration has to say about a request.
pub(crate) struct Answer {
    /// `None` leaves the value to the type's own maker.
    pub(crate) value: Option<Box<dyn Any>>,
    /// Whether [`Composer::finish`] wants to see the value.
    pub(crate) finishing: bool,
}

impl Composer {
    pub(crate) fn resolve(&mut self) -> Answer {
        self.descend();
        let answer = match self.is_unconfigured() {
            true => Answer { value: None, finishing: false },
            false => self.configured(),
        };
        if answer.value.is_none() {
            if self.ty.maker.is_none() {
                self.ty = values::primitive(&self.ty.id).unwrap_or_else(|| self.fail_missing());
            }
            self.check_finite();
        }
        answer
    }

    /// Whether it is certain that [`configured`](Self::configured) would have nothing to say.
    #[inline(always)]
    pub(crate) fn is_unconfigured(&self) -> bool {
        let state = self.state();
        state.is_plain()
            || state.ignores(self.name(), self.ty)
                && !matches!(self.step, Step::Field { field, .. } if field.numbered && !state.ignores(&field.name, self.ty))
    }

    pub(crate) fn configured(&mut self) -> Answer {
        let bits = type_map::bits(&self.ty.id);
        let rules = self.state().origin.config.rules_for(&self.ty.id, bits);
        let name = self.rule_name();
        let finishing = rules.has(TypeRules::ADJUST);
        let cloned = |value| Answer { value: Some(value), finishing: false };
        let made = |value| Answer { value, finishing };

        if let Some(value) = self.shared(bits, name, true) {
            return cloned(value);
        }
        if self.holds_shared_double(name, true) {
            return made(None);
        }
        if let Some(rule) = self.field_rule(rules).or_else(|| self.named_rule(rules, name)) {
            return made(Some(self.run_factory(rule)));
        }
        if let Some(value) = self.shared(bits, None, false) {
            return cloned(value);
        }
        if self.holds_shared_double(None, false) {
            return made(None);
        }
        let singleton = rules.has(TypeRules::SINGLETON) && !self.is_inside_own_type();
        if singleton {
            if let Some(value) = self.state().shares.singleton(self.ty) {
                return cloned(value);
            }
            self.become_singleton();
        }
        let value = match self.rule(rules, Target::Type) {
            Some(rule) => Some(self.run_factory(rule)),
            None => self.provided(),
        };
        Answer { value, finishing: finishing || singleton }
    }

    /// Applies the type's hook, and keeps a singleton.
    pub(crate) fn finish(&self, mut value: AnyMut<'_>) {
        let rules = self.rules();
        if let Some(rule @ Rule { action: Action::Adjust(hook), .. }) = self.rule(rules, Target::Adjust) {
            self.guard(&|| rule.describe(), &mut || hook(&mut value, self));
        }
        if self.state().shares.is_making_singleton(self)
            && let Some(Rule { action: Action::Keep(keep), .. }) = self.rule(rules, Target::Singleton)
        {
            self.state().shares.keep_singleton(self.ty, keep(&mut value));
        }
    }

    /// The value that outranks a field's own option, or else `None` once `option` has run.
    pub(super) fn with_option(&self, ask: Ask<'_>, option: &mut dyn FnMut(&Composer)) -> Option<Box<dyn Any>> {
        self.visit(ask, |field| {
            if !field.is_unconfigured() {
                if let Some(value) = field.shared(type_map::bits(&field.ty.id), field.rule_name(), true) {
                    return Some(value);
                }
                if let Some(rule) = field.field_rule(field.rules()) {
                    return Some(field.run_factory(rule));
                }
            }
            field.guard(&|| "its #[compono] option".to_owned(), &mut || option(field));
            None
        })
    }

    /// The name that named rules and `by_name` shares go by. Wrappers pass it inward; items do not.
    pub(crate) fn rule_name(&self) -> Option<&Name> {
        match self.step {
            Step::Parameter | Step::Shared { .. } | Step::Argument { named: true } => Some(self.name()),
            Step::Field { field, .. } if !field.numbered => Some(self.name()),
            _ => self.wrapper()?.rule_name(),
        }
    }

    /// The option, pointer or newtype that this request fills.
    pub(crate) fn wrapper(&self) -> Option<&Composer> {
        let parent = self.parent()?;
        match self.step {
            Step::Inner => Some(parent),
            Step::Field { .. } if parent.ty.kind() == Kind::Wrapper => Some(parent),
            _ => None,
        }
    }

    fn rules(&self) -> TypeRules {
        self.state().origin.config.rules_for(&self.ty.id, type_map::bits(&self.ty.id))
    }

    fn rule(&self, rules: TypeRules, target: Target) -> Option<&Rule> {
        self.state().origin.config.find(rules, &self.ty.id, target)
    }

    fn field_rule(&self, rules: TypeRules) -> Option<&Rule> {
        let Step::Field { field, .. } = self.step else { return None };
        if !rules.has(TypeRules::FIELD) {
            return None;
        }
        self.rule(rules, Target::Field(self.parent()?.ty.id, field.name.hash))
    }

    fn named_rule(&self, rules: TypeRules, name: Option<&Name>) -> Option<&Rule> {
        let name = name?;
        let found = self.rule(rules, Target::Named(name.hash));
        if found.is_none() {
            self.state().origin.note_name(name, self.ty);
        }
        found
    }

    /// The length that a rule sets for the collection in this field.
    pub(crate) fn configured_len(&self) -> Option<usize> {
        let config = &self.state().origin.config;
        let mut node = if config.any_field_size { Some(self) } else { None };
        while let Some(at) = node {
            if let Step::Field { field, .. } = at.step
                && let Some(Rule { action: Action::Size(len), .. }) =
                    at.rule(at.rules(), Target::FieldSize(at.parent()?.ty.id, field.name.hash))
            {
                return Some(*len);
            }
            node = at.wrapper();
        }
        config.collection_size
    }

    /// Whether configuration answers for `ty` wherever it is asked for.
    pub(super) fn is_configured(&self, ty: &Type) -> bool {
        self.has_factory(ty) || self.state().shares.serves(ty, type_map::bits(&ty.id), None)
    }

    pub(super) fn has_factory(&self, ty: &Type) -> bool {
        self.state().origin.config.rules_for(&ty.id, type_map::bits(&ty.id)).has(TypeRules::TYPE)
    }

    fn is_inside_own_type(&self) -> bool {
        self.lineage().skip(1).any(|above| above.ty.id == self.ty.id)
    }

    fn run_factory(&self, rule: &Rule) -> Box<dyn Any> {
        let Action::Factory(factory) = &rule.action else { unreachable!("this target takes a factory") };
        rule.mark_used();
        let mut result = None;
        self.guard(&|| rule.describe(), &mut || result = Some(factory(self)));
        match result.expect("the factory returned") {
            Ok(value) => value,
            Err(error) => self.fail_with_cause(&rule.describe(), error),
        }
    }

    fn provided(&self) -> Option<Box<dyn Any>> {
        let providers = &self.state().origin.config.providers;
        if providers.is_empty() {
            return None;
        }
        for (provider, provider_name) in providers {
            let describe = || format!("the provider `{}`", super::text::short_type(provider_name));
            let mut value = None;
            self.guard(&describe, &mut || value = provider.provide(&Request::new(self), self));
            match value {
                Some(value) if (*value).type_id() == self.ty.id => return Some(value),
                Some(_) => self.fail(
                    ErrorKind::Factory,
                    format!(
                        "The answer of {} is not a `{}`. Check `request.is::<T>()` before answering.",
                        describe(),
                        self.ty.short_name()
                    ),
                ),
                None => {}
            }
        }
        None
    }
}
