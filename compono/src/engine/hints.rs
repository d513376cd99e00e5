//! Near misses: configuration that was almost used.

use std::any::TypeId;

use super::config::rules::Target;
use super::describe::Type;
use super::frame::{Composer, Step};
use super::lock;
use super::name::Name;
use super::state::{Origin, State};
use super::text::short_type;

/// Doubles' answers count as parameters, and there may be millions.
const MAX_PARAMETERS: usize = 64;

/// What was asked for, as far as a hint may need it.
#[derive(Default)]
pub(crate) struct Sightings {
    /// The trait objects that were not configured.
    objects: Vec<&'static str>,
    /// Each type of double, with the name of the parameter that it is, or `None` inside another value.
    doubles: Vec<(TypeId, Option<&'static str>)>,
    /// The test's parameters.
    parameters: Vec<(&'static str, &'static Type)>,
}

impl Sightings {
    /// The name of a parameter, or of a field inside one, that is one slip of the keyboard from `wanted`.
    fn name_like(&self, wanted: &str) -> Option<&'static str> {
        let (mut pending, mut seen, mut found) = (self.parameters.clone(), Vec::new(), None);
        while let Some((name, ty)) = pending.pop() {
            if name == wanted {
                return None;
            }
            found = found.or(is_one_slip(name.as_bytes(), wanted.as_bytes()).then_some(name));
            if !seen.contains(&ty.id) {
                seen.push(ty.id);
                ty.parts.iter().for_each(|part| pending.push((name, part)));
                (ty.shape)().fields.iter().for_each(|field| pending.push((field.name.text, field.ty)));
            }
        }
        found
    }
}

fn is_one_slip(left: &[u8], right: &[u8]) -> bool {
    match (left, right) {
        ([a, left @ ..], [b, right @ ..]) | ([left @ .., a], [right @ .., b]) if a == b => is_one_slip(left, right),
        ([a, b], [c, d]) => (a, b) == (d, c),
        _ => left.len() <= 1 && right.len() <= 1,
    }
}

impl Origin {
    /// Notes that a name was met at a type that no rule of that name has.
    pub(super) fn note_name(&self, name: &Name, ty: &'static Type) {
        if let Some(rule) = self.config.any_named(name.hash) {
            rule.met_as.get_or_init(|| ty);
        }
    }
}

impl Composer {
    /// Remarks on a parameter that is a double, once another of its type is made for a value to hold.
    pub(crate) fn note_double(&self) {
        let origin = &self.state().origin;
        let seen = match self.step {
            Step::Shared { .. } => return,
            Step::Parameter => (self.ty.id, Some(self.name().text)),
            _ => (self.ty.id, None),
        };
        let doubles = &mut lock(&origin.sightings).doubles;
        if doubles.contains(&seen) {
            return;
        }
        for (_, other) in doubles.iter().filter(|(id, other)| *id == seen.0 && other.is_some() != seen.1.is_some()) {
            origin.test.remark(&|| {
                let (name, ty) = (other.or(seen.1).unwrap_or_default(), self.ty.short_name());
                format!(
                    "Note: `{name}` is not the `{ty}` that other values hold. For that, write `#[shared] {name}: {ty}`."
                )
            });
        }
        doubles.push(seen);
    }

    pub(super) fn note_parameter(&self, name: &'static str, ty: &'static Type) {
        let parameters = &mut lock(&self.state().origin.sightings).parameters;
        if parameters.len() < MAX_PARAMETERS {
            parameters.push((name, ty));
        }
    }

    /// Notes each trait object that this request is, or is inside of.
    pub(crate) fn note_trait_objects(&self) {
        if self.state().is_plain() {
            return;
        }
        let sightings = &mut lock(&self.state().origin.sightings).objects;
        for node in std::iter::successors(Some(self), |node| node.wrapper()) {
            let name = (node.ty.name)();
            if name.contains("dyn ") && !sightings.contains(&name) {
                sightings.push(name);
            }
        }
    }
}

impl State {
    pub(crate) fn near_misses(&self) -> Vec<String> {
        let sightings = lock(&self.origin.sightings);
        let asked_instead = |offered: &str| {
            let (pointer, _) = offered.split_once('<').filter(|_| !offered.contains("dyn "))?;
            let asked = sightings.objects.iter().find(|asked| asked.split('<').next() == Some(pointer))?;
            Some(short_type(asked))
        };
        let mut hints = Vec::new();
        for rule in self.origin.config.rules().iter().filter(|rule| !rule.is_used()) {
            if let Some(met) = rule.met_as.get() {
                hints.push(format!(
                    "Note: {} was never used: `{}` was met as a `{}`.",
                    rule.describe(),
                    rule.label,
                    met.short_name()
                ));
            } else if let Target::Named(_) = rule.target
                && let Some(name) = sightings.name_like(rule.label)
            {
                hints.push(format!("Note: {} was never used. Did you mean `{name}`?", rule.describe()));
            } else if rule.target == Target::Type && rule.type_name.starts_with("core::result::Result<") {
                hints.push(format!(
                    "Note: {} was never used. For a factory that may fail, use `try_register`.",
                    rule.describe()
                ));
            } else if let (Target::Type, Some(asked)) = (rule.target, asked_instead(rule.type_name)) {
                hints.push(format!(
                    "Note: {} was never used, but `{asked}` was asked for. \
                     To serve that, write `b.register(|c| -> {asked} {{ .. }})`.",
                    rule.describe()
                ));
            }
        }
        for offer in self.shares.offers.borrow().iter().filter(|offer| !offer.share.tag.was_asked_for()) {
            if let Some(asked) = asked_instead(offer.type_name) {
                hints.push(format!(
                    "Note: the shared {} was never used, but `{asked}` was asked for. \
                     To serve that, write `#[shared(as {asked})]` or `c.share::<{asked}>(..)`.",
                    offer.describe()
                ));
            }
        }
        hints
    }
}
