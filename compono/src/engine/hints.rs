//! Near misses: configuration that was almost used.

use std::sync::Mutex;

use super::config::rules::Target;
use super::describe::Type;
use super::frame::Composer;
use super::lock;
use super::name::Name;
use super::state::{Origin, State};
use super::text::short_type;

/// The trait objects that were asked for and not configured.
#[derive(Default)]
pub(crate) struct Sightings(Mutex<Vec<&'static str>>);

impl Origin {
    /// Notes that a name was met at a type that no rule of that name has.
    pub(super) fn note_name(&self, name: &Name, ty: &'static Type) {
        if let Some(rule) = self.config.any_named(name.hash) {
            rule.met_as.get_or_init(|| ty);
        }
    }
}

impl Composer {
    /// Notes each trait object that this request is, or is inside of.
    pub(crate) fn note_trait_objects(&self) {
        if self.state().is_plain() {
            return;
        }
        let mut sightings = lock(&self.state().origin.sightings.0);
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
        let sightings = lock(&self.origin.sightings.0);
        let asked_instead = |offered: &str| {
            let (pointer, _) = offered.split_once('<').filter(|_| !offered.contains("dyn "))?;
            let asked = sightings.iter().find(|asked| asked.split('<').next() == Some(pointer))?;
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
        for offer in self.shares.offers.borrow().iter().filter(|offer| !offer.share.asked.get()) {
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
