//! A checked configuration, indexed for look-up.

use std::any::{Any, TypeId};
use std::panic::Location;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::provider::Provider;
use super::sieve::Sieve;
use crate::Composer;
use crate::engine::describe::Type;
use crate::engine::erased::AnyMut;
use crate::engine::shares::Kept;
use crate::engine::text::short_type;
use crate::engine::type_map::{self, Index};
use crate::engine::{BoxError, seed::hash};

/// What a rule applies to, beside its type. Names are given by hash.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Target {
    Type,
    Field(TypeId, u64),
    Named(u64),
    FieldSize(TypeId, u64),
    Adjust,
    Singleton,
    StandIn,
}

pub(crate) type Factory = dyn Fn(&Composer) -> Result<Box<dyn Any>, BoxError> + Send + Sync;
pub(crate) type Hook = dyn Fn(&mut AnyMut<'_>, &Composer) + Send + Sync;

#[derive(Clone)]
pub(crate) enum Action {
    Factory(Arc<Factory>),
    Adjust(Arc<Hook>),
    Keep(fn(&mut AnyMut<'_>) -> Kept),
    Size(usize),
    Value(Arc<dyn Any + Send + Sync>),
}

/// Where a setting was made.
#[derive(Clone)]
pub(crate) struct Site {
    pub(crate) location: &'static Location<'static>,
    pub(crate) profile: Option<Arc<Applied>>,
}

/// A profile that is being applied, inside its parent.
pub(crate) struct Applied {
    pub(crate) name: &'static str,
    pub(crate) id: TypeId,
    pub(crate) parent: Option<Arc<Applied>>,
}

impl Applied {
    /// This profile, then each one around it.
    pub(crate) fn outwards(&self) -> impl Iterator<Item = &Applied> {
        std::iter::successors(Some(self), |applied| applied.parent.as_deref())
    }

    pub(crate) fn short_name(&self) -> String {
        short_type(self.name.trim_end_matches("::{{closure}}"))
    }
}

impl Site {
    pub(crate) fn describe(&self) -> String {
        let place = format!("{}:{}", self.location.file(), self.location.line());
        let Some(profile) = &self.profile else { return place };
        let mut chain: Vec<String> = profile.outwards().map(Applied::short_name).collect();
        chain.reverse();
        format!("{place}, in profile {}", chain.join(" -> "))
    }
}

pub(crate) struct Rule {
    pub(crate) id: TypeId,
    pub(crate) type_name: &'static str,
    pub(crate) target: Target,
    /// The field or name, as written.
    pub(crate) label: &'static str,
    pub(crate) action: Action,
    pub(crate) site: Site,
    pub(crate) replaces: bool,
    pub(crate) used: AtomicBool,
    /// Another type at which a named rule's name was met.
    pub(crate) met_as: OnceLock<&'static Type>,
}

impl Rule {
    pub(super) fn unused_copy(&self) -> Rule {
        let (action, site) = (self.action.clone(), self.site.clone());
        Rule { action, site, used: AtomicBool::new(false), met_as: OnceLock::new(), ..*self }
    }

    pub(crate) fn mark_used(&self) {
        self.used.store(true, Relaxed);
    }

    pub(crate) fn is_used(&self) -> bool {
        self.used.load(Relaxed)
    }

    pub(super) fn subject(&self) -> String {
        let (ty, label) = (short_type(self.type_name), self.label);
        match self.target {
            Target::Type => format!("the registration of `{ty}`"),
            Target::Field(..) => format!("the rule for field `{label}`"),
            Target::Named(_) => format!("the rule for `{label}: {ty}`"),
            Target::FieldSize(..) => format!("the collection size of `{label}`"),
            Target::Adjust => format!("the hook for `{ty}`"),
            Target::Singleton => format!("the singleton `{ty}`"),
            Target::StandIn => format!("the stand-in for `{ty}`"),
        }
    }

    pub(crate) fn describe(&self) -> String {
        format!("{} ({})", self.subject(), self.site.describe())
    }
}

/// Which kinds of rule one type has, so that most requests need one look-up.
#[derive(Clone, Copy)]
pub(crate) struct TypeRules {
    kinds: u8,
    bits: u64,
}

impl TypeRules {
    pub(crate) const TYPE: u8 = 1;
    pub(crate) const FIELD: u8 = 2;
    pub(crate) const ADJUST: u8 = 4;
    pub(crate) const SINGLETON: u8 = 8;

    #[inline(always)]
    pub(crate) fn has(self, kind: u8) -> bool {
        self.kinds & kind != 0
    }
}

impl Target {
    #[inline]
    fn kind(self) -> u8 {
        match self {
            Target::Type => TypeRules::TYPE,
            Target::Field(..) => TypeRules::FIELD,
            Target::Adjust => TypeRules::ADJUST,
            Target::Singleton => TypeRules::SINGLETON,
            Target::Named(_) => 16,
            Target::FieldSize(..) => 32,
            Target::StandIn => 64,
        }
    }

    fn hash(self, type_bits: u64) -> u64 {
        let detail = match self {
            Target::Field(owner, name) | Target::FieldSize(owner, name) => hash::mix(type_map::bits(&owner)) ^ name,
            Target::Named(name) => name,
            _ => 0,
        };
        hash::nth(type_bits ^ detail, u64::from(self.kind()))
    }
}

#[derive(Default)]
pub(crate) struct Config {
    pub(crate) seed: Option<u64>,
    pub(crate) collection_size: Option<usize>,
    pub(crate) providers: Vec<(Arc<dyn Provider>, &'static str)>,
    /// Also of the values shared so far.
    pub(crate) sieve: Sieve,
    pub(crate) any_field_size: bool,
    rules: Vec<Rule>,
    by_target: Index,
    by_name: Index,
    types: Vec<(TypeId, u8)>,
    by_type: Index,
}

impl Config {
    pub(crate) fn is_empty(&self) -> bool {
        self.rules.is_empty() && self.providers.is_empty() && self.collection_size.is_none()
    }

    pub(crate) fn rules(&self) -> &[Rule] {
        &self.rules
    }

    fn type_position(&self, id: &TypeId, bits: u64) -> Option<usize> {
        self.by_type.find(bits, &|at| self.types[at].0 == *id)
    }

    #[inline]
    pub(crate) fn rules_for(&self, id: &TypeId, bits: u64) -> TypeRules {
        match self.type_position(id, bits) {
            Some(at) => TypeRules { kinds: self.types[at].1, bits },
            None => TypeRules { kinds: 0, bits },
        }
    }

    fn position(&self, id: &TypeId, bits: u64, target: Target) -> Option<usize> {
        self.by_target.find(target.hash(bits), &|at| self.rules[at].id == *id && self.rules[at].target == target)
    }

    #[inline]
    pub(crate) fn find(&self, rules: TypeRules, id: &TypeId, target: Target) -> Option<&Rule> {
        if !rules.has(target.kind()) {
            return None;
        }
        Some(&self.rules[self.position(id, rules.bits, target)?])
    }

    /// A named rule of this name, at any type.
    pub(crate) fn any_named(&self, name: u64) -> Option<&Rule> {
        Some(&self.rules[self.by_name.find(name, &|_| true)?])
    }

    /// The value that stands in for the fixture of this type.
    pub(crate) fn stand_in(&self, id: &TypeId) -> Option<Arc<dyn Any + Send + Sync>> {
        match &self.find(self.rules_for(id, type_map::bits(id)), id, Target::StandIn)?.action {
            Action::Value(value) => Some(value.clone()),
            _ => None,
        }
    }

    /// Adds a rule, or describes its conflict with one that is there.
    pub(super) fn add(&mut self, rule: Rule) -> Result<(), String> {
        let bits = type_map::bits(&rule.id);
        if let Some(at) = self.position(&rule.id, bits, rule.target) {
            // Asking twice for a singleton leaves nothing to choose between.
            if !rule.replaces && rule.target != Target::Singleton {
                return Err(conflict(&rule.subject(), &self.rules[at].site, &rule.site));
            }
            self.rules[at] = rule;
            return Ok(());
        }
        match self.type_position(&rule.id, bits) {
            Some(at) => self.types[at].1 |= rule.target.kind(),
            None => {
                self.by_type.insert(bits, self.types.len());
                self.types.push((rule.id, rule.target.kind()));
            }
        }
        match rule.target {
            Target::Named(name) | Target::Field(_, name) => self.sieve.insert(name),
            Target::FieldSize(..) => self.any_field_size = true,
            _ => self.sieve.insert(bits),
        }
        if let Target::Named(name) = rule.target {
            self.by_name.insert(name, self.rules.len());
        }
        self.by_target.insert(rule.target.hash(bits), self.rules.len());
        self.rules.push(rule);
        Ok(())
    }
}

pub(super) fn conflict(subject: &str, first: &Site, second: &Site) -> String {
    format!("Conflict: {subject} is given twice:\n    {}\n    {}", first.describe(), second.describe())
}
