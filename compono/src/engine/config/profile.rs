//! Reusable configuration.

use std::any::{TypeId, type_name};
use std::sync::Arc;

use super::builder::Builder;
use super::rules::Applied;
use crate::engine::erased::id_without_lifetimes;
use crate::engine::error::{Error, ErrorKind};
use crate::engine::panics;

/// How deep profiles may nest.
const MAX_DEPTH: usize = 100;

/// Configuration to apply to a [`Builder`]: any `Fn(&mut Builder)`, or a struct that holds settings.
///
/// ```
/// use compono::{Builder, Composer, Profile};
///
/// struct Currency(&'static str);
///
/// impl Profile for Currency {
///     fn configure(&self, b: &mut Builder) {
///         let code = self.0;
///         b.named("currency", move |_| code.to_string());
///     }
/// }
///
/// let c = Composer::builder().profile(Currency("EUR")).build();
/// assert_eq!(c.create_named::<String>("currency"), "EUR");
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a profile",
    label = "not a profile",
    note = "a profile is a function such as `fn app(b: &mut Builder) {{ .. }}`, or a type that implements `Profile`"
)]
pub trait Profile {
    /// Adds this profile's registrations and rules.
    fn configure(&self, b: &mut Builder);
}

impl<F: Fn(&mut Builder)> Profile for F {
    fn configure(&self, b: &mut Builder) {
        self(b);
    }
}

/// Fixes a closure's signature as a profile's.
pub fn profile<F: Fn(&mut Builder)>(closure: F) -> F {
    closure
}

impl Builder {
    /// Applies a profile. One that holds no data applies once, however many routes reach it.
    pub fn profile<P: Profile>(&mut self, profile: P) -> &mut Builder {
        self.apply(&profile, id_without_lifetimes::<P>(), type_name::<P>(), size_of::<P>() != 0);
        self
    }

    fn apply(&mut self, profile: &dyn Profile, id: TypeId, name: &'static str, holds_data: bool) {
        if self.broken.is_some() {
            return;
        }
        let applied = Arc::new(Applied { name, id, parent: self.applying.clone() });
        let repeat = applied.outwards().skip(1).position(|outer| outer.id == id);
        // A profile that holds data may apply itself with other data, so only depth shows its loop.
        if repeat.is_some() && !holds_data || applied.outwards().nth(MAX_DEPTH).is_some() {
            let length = repeat.map_or(MAX_DEPTH, |distance| distance + 2);
            let mut chain: Vec<String> = applied.outwards().take(length).map(Applied::short_name).collect();
            chain.reverse();
            let explanation = format!(
                "Profiles apply each other in a cycle: {}\nMove what they share into a profile of its own.",
                chain.join(" -> ")
            );
            self.broken = Some((ErrorKind::Cycle, explanation, None));
            return;
        }
        if !holds_data {
            if self.applied_once.contains(&id) {
                return;
            }
            self.applied_once.push(id);
        }
        self.applying = Some(applied.clone());
        let result = panics::catch(&mut || profile.configure(self));
        self.applying = applied.parent.clone();
        if let Err(payload) = result {
            let message = panics::message(&payload);
            let explanation = format!("Panic in profile `{}`: {message}", applied.short_name());
            self.broken = Some((ErrorKind::Factory, explanation, Some(message)));
        }
    }

    pub(super) fn profile_error(&self) -> Option<Error> {
        let (kind, explanation, cause) = self.broken.clone()?;
        let mut error = Error::new(kind, super::builder::HEADLINE, explanation);
        error.0.source = cause.map(Into::into);
        Some(error)
    }
}
