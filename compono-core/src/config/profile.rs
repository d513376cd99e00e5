//! Reusable configuration.

use std::any::{TypeId, type_name};
use std::fmt;
use std::panic::Location;
use std::sync::Arc;

use super::Builder;
use crate::ErrorKind;
use crate::context::panics;
use crate::support::text::short_type;
use crate::support::type_id::id_without_lifetimes;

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
        if self.profile_failure.is_some() {
            return;
        }
        let applied = Arc::new(AppliedProfile { name, id, parent: self.current_profile.clone() });
        let chain = applied.chain();
        let repeat = chain[..chain.len() - 1].iter().rposition(|outer| outer.id == id);
        // A profile that holds data may apply itself with other data, so only depth reveals its cycle.
        if repeat.is_some() && !holds_data || chain.len() > MAX_DEPTH {
            let explanation = format!(
                "Profiles apply each other in a cycle: {}\nMove what they share into a profile of its own.",
                describe_chain(&chain[repeat.unwrap_or(0)..])
            );
            self.profile_failure = Some((ErrorKind::Cycle, explanation, None));
            return;
        }
        if !holds_data {
            if self.applied_once.contains(&id) {
                return;
            }
            self.applied_once.push(id);
        }
        self.current_profile = Some(applied.clone());
        let result = panics::catch(&mut || profile.configure(self));
        self.current_profile = applied.parent.clone();
        if let Err(payload) = result {
            let message = panics::message(&payload);
            let explanation = format!("Panic in profile `{}`: {message}", describe_chain(&[&applied]));
            self.profile_failure = Some((ErrorKind::Factory, explanation, Some(message)));
        }
    }
}

/// A profile that is being applied, inside its parent.
pub(super) struct AppliedProfile {
    name: &'static str,
    id: TypeId,
    parent: Option<Arc<AppliedProfile>>,
}

impl AppliedProfile {
    /// The profiles from the outermost to this one.
    fn chain(&self) -> Vec<&AppliedProfile> {
        let mut chain = self.parent.as_ref().map_or(Vec::new(), |parent| parent.chain());
        chain.push(self);
        chain
    }
}

fn describe_chain(chain: &[&AppliedProfile]) -> String {
    let mut names = Vec::new();
    for profile in chain {
        names.push(short_type(profile.name.trim_end_matches("::{{closure}}")));
    }
    names.join(" -> ")
}

/// Where a setting was made.
#[derive(Clone)]
pub(super) struct SettingLocation {
    pub(super) source: &'static Location<'static>,
    pub(super) profile: Option<Arc<AppliedProfile>>,
}

impl fmt::Display for SettingLocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.source.file(), self.source.line())?;
        self.profile.as_ref().map_or(Ok(()), |profile| write!(f, ", in profile {}", describe_chain(&profile.chain())))
    }
}
