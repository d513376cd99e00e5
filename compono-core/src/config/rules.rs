//! A checked configuration, indexed for look-up.

use std::any::{Any, TypeId};
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::Provider;
use super::profile::SettingLocation;
use crate::compose::Slot;
use crate::describe::Type;
use crate::seed::hash;
use crate::support::maps::{NumberIndex, TypeIndex, type_hash};
use crate::support::text::short_type;
use crate::{BoxError, Composer};

/// What a rule applies to, besides its type. A field is given by its owner and the hash of its name.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum RuleTarget {
    Type,
    Field(TypeId, u64),
    Named(u64),
    FieldSize(TypeId, u64),
    Adjust,
    Singleton,
    StandIn,
}

impl RuleTarget {
    fn index_hash(self) -> u64 {
        match self {
            RuleTarget::Type => 0,
            RuleTarget::Adjust => 1,
            RuleTarget::Singleton => 2,
            RuleTarget::StandIn => 3,
            RuleTarget::Named(name) => name,
            RuleTarget::Field(owner, name) => hash::child(type_hash(&owner), name),
            RuleTarget::FieldSize(owner, name) => !hash::child(type_hash(&owner), name),
        }
    }
}

type Factory = dyn Fn(&Composer) -> Result<Box<dyn Any>, BoxError> + Send + Sync;
type Hook = dyn Fn(&mut Slot<'_>, &Composer) + Send + Sync;
pub(crate) type CloneSingleton = Rc<dyn Fn() -> Box<dyn Any>>;

#[derive(Clone)]
pub(crate) enum RuleAction {
    Factory(Arc<Factory>),
    Adjust(Arc<Hook>),
    KeepSingleton(fn(&mut Slot<'_>) -> CloneSingleton),
    Size(usize),
    Value(Arc<dyn Any + Send + Sync>),
}

/// One call of a builder's method.
pub(crate) struct ConfigRule {
    pub(crate) id: TypeId,
    pub(crate) type_name: &'static str,
    pub(crate) target: RuleTarget,
    /// The field or name, as written.
    pub(crate) label: &'static str,
    pub(crate) action: RuleAction,
    pub(super) location: SettingLocation,
    pub(super) replaces: bool,
    pub(super) is_used: AtomicBool,
    /// Another type that was requested under a named rule's name.
    pub(crate) other_type_seen: OnceLock<&'static Type>,
}

impl ConfigRule {
    pub(super) fn unused_copy(&self) -> ConfigRule {
        let (action, location) = (self.action.clone(), self.location.clone());
        ConfigRule { action, location, is_used: AtomicBool::new(false), other_type_seen: OnceLock::new(), ..*self }
    }

    pub(crate) fn mark_used(&self) {
        self.is_used.store(true, Relaxed);
    }

    pub(crate) fn is_used(&self) -> bool {
        self.is_used.load(Relaxed)
    }

    fn subject(&self) -> String {
        let (ty, label) = (short_type(self.type_name), self.label);
        match self.target {
            RuleTarget::Type => format!("the registration of `{ty}`"),
            RuleTarget::Field(..) => format!("the rule for field `{label}`"),
            RuleTarget::Named(_) => format!("the rule for `{label}: {ty}`"),
            RuleTarget::FieldSize(..) => format!("the collection size of `{label}`"),
            RuleTarget::Adjust => format!("the hook for `{ty}`"),
            RuleTarget::Singleton => format!("the singleton `{ty}`"),
            RuleTarget::StandIn => format!("the stand-in for `{ty}`"),
        }
    }

    pub(crate) fn describe(&self) -> String {
        format!("{} ({})", self.subject(), self.location)
    }
}

#[derive(Default)]
pub(crate) struct Config {
    pub(crate) seed: Option<u64>,
    pub(crate) collection_size: Option<usize>,
    /// Where `strict_doubles` was called.
    pub(crate) strict_at: Option<&'static std::panic::Location<'static>>,
    /// Each with its type's name.
    pub(crate) providers: Vec<(Arc<dyn Provider>, &'static str)>,
    pub(crate) has_field_sizes: bool,
    rules: Vec<ConfigRule>,
    by_target: TypeIndex,
    by_name: NumberIndex,
}

impl Config {
    pub(crate) fn rules(&self) -> &[ConfigRule] {
        &self.rules
    }

    pub(crate) fn rule(&self, id: TypeId, target: RuleTarget) -> Option<&ConfigRule> {
        Some(&self.rules[*self.by_target.get(&(id, target.index_hash()))?])
    }

    /// A type's hooks, in the order given.
    pub(crate) fn hooks(&self, id: TypeId) -> impl Iterator<Item = &ConfigRule> {
        let first = self.by_target.get(&(id, RuleTarget::Adjust.index_hash())).map_or(self.rules.len(), |first| *first);
        self.rules[first..].iter().filter(move |rule| rule.id == id && rule.target == RuleTarget::Adjust)
    }

    /// The first named rule with this name, whatever its type.
    pub(crate) fn any_rule_named(&self, name_hash: u64) -> Option<&ConfigRule> {
        Some(&self.rules[*self.by_name.get(&name_hash)?])
    }

    /// Adds a rule, or describes its conflict with an earlier one.
    pub(super) fn add(&mut self, rule: ConfigRule) -> Result<(), String> {
        let key = (rule.id, rule.target.index_hash());
        if rule.target == RuleTarget::Adjust && self.by_target.contains_key(&key) {
            self.rules.push(rule);
            return Ok(());
        }
        if let Some(&position) = self.by_target.get(&key) {
            // Asking twice for the same singleton is no conflict.
            if !rule.replaces && rule.target != RuleTarget::Singleton {
                return Err(describe_conflict(&rule.subject(), &self.rules[position].location, &rule.location));
            }
            self.rules[position] = rule;
            return Ok(());
        }
        match rule.target {
            RuleTarget::Named(name) if self.any_rule_named(name).is_none() => {
                self.by_name.insert(name, self.rules.len());
            }
            RuleTarget::FieldSize(..) => self.has_field_sizes = true,
            _ => {}
        }
        self.by_target.insert(key, self.rules.len());
        self.rules.push(rule);
        Ok(())
    }
}

pub(super) fn describe_conflict(subject: &str, first: &SettingLocation, second: &SettingLocation) -> String {
    format!("Conflict: {subject} is given twice:\n    {first}\n    {second}")
}
