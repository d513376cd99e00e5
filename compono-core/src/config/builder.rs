//! Collects settings, then checks them all at once. `compose` adds the methods that build a composer.

use std::any::{Any, TypeId, type_name};
use std::fmt;
use std::marker::PhantomData;
use std::panic::Location;
use std::rc::Rc;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use super::profile::{AppliedProfile, SettingLocation};
use super::rules::{Config, ConfigRule, RuleAction, RuleTarget, describe_conflict};
use super::{Provider, build_error, check_collection_size};
use crate::seed::hash;
use crate::{BoxError, Composer, Error, ErrorKind};

/// Configures a [`Composer`]. The order of calls matters only among `replace`s and among providers.
///
/// ```
/// use compono::{Compose, Composer, field};
///
/// #[derive(Compose)]
/// struct Customer { email: String, currency: String, tags: Vec<String> }
///
/// let customer: Customer = Composer::builder()
///     .field(field!(Customer.email), |_| "a@example.com".to_string())
///     .named("currency", |_| "EUR".to_string())
///     .collection_size(5)
///     .build()
///     .create();
/// assert_eq!((&*customer.email, &*customer.currency), ("a@example.com", "EUR"));
/// assert_eq!(customer.tags.len(), 5);
/// ```
#[derive(Default)]
pub struct Builder {
    rules: Vec<ConfigRule>,
    providers: Vec<(Arc<dyn Provider>, &'static str)>,
    seeds: Vec<(u64, SettingLocation)>,
    sizes: Vec<(usize, SettingLocation)>,
    strict_at: Option<&'static Location<'static>>,
    pub(super) current_profile: Option<Arc<AppliedProfile>>,
    pub(super) applied_once: Vec<TypeId>,
    /// A profile's cycle or panic: its kind, explanation and cause.
    pub(super) profile_failure: Option<(ErrorKind, String, Option<String>)>,
}

impl Builder {
    /// Pins the seed.
    #[track_caller]
    pub fn seed(&mut self, seed: u64) -> &mut Builder {
        self.seed_at(seed, Location::caller())
    }

    pub(crate) fn seed_at(&mut self, seed: u64, location: &'static Location<'static>) -> &mut Builder {
        self.seeds.push((seed, SettingLocation { source: location, profile: self.current_profile.clone() }));
        self
    }

    /// Makes every `T` with `factory`.
    ///
    /// ```
    /// # use compono::{Composer, create};
    /// struct Port(u16);
    /// let c = Composer::builder().register(|_| Port(8080)).build();
    /// assert_eq!(create!(c, Port).0, 8080);
    /// ```
    #[track_caller]
    pub fn register<T: 'static>(&mut self, factory: impl Fn(&Composer) -> T + Send + Sync + 'static) -> &mut Builder {
        self.add::<T>(RuleTarget::Type, "", infallible(factory))
    }

    /// Makes every `T` with a factory that may fail. Its error becomes the [`Error`]'s source.
    ///
    /// ```
    /// let c = compono::Composer::builder().try_register(|_| "eighty".parse::<u16>()).build();
    /// assert!(c.try_create::<u16>().unwrap_err().to_string().contains("invalid digit"));
    /// ```
    #[track_caller]
    pub fn try_register<T: 'static, E: Into<BoxError>>(
        &mut self,
        factory: impl Fn(&Composer) -> Result<T, E> + Send + Sync + 'static,
    ) -> &mut Builder {
        let factory = move |c: &Composer| match factory(c) {
            Ok(value) => Ok(Box::new(value) as Box<dyn Any>),
            Err(error) => Err(error.into()),
        };
        self.add::<T>(RuleTarget::Type, "", RuleAction::Factory(Arc::new(factory)))
    }

    /// Registers `factory` in place of any other registration of `T`. The last `replace` wins.
    ///
    /// ```
    /// fn base(b: &mut compono::Builder) {
    ///     b.register(|_| 80_u16);
    /// }
    ///
    /// let c = compono::Composer::builder().replace(|_| 443_u16).profile(base).build();
    /// assert_eq!(c.create::<u16>(), 443);
    /// ```
    #[track_caller]
    pub fn replace<T: 'static>(&mut self, factory: impl Fn(&Composer) -> T + Send + Sync + 'static) -> &mut Builder {
        self.register(factory);
        if let Some(rule) = self.rules.last_mut() {
            rule.replaces = true;
        }
        self
    }

    /// Makes one field of one type with `factory`. Name the field with `field!`.
    #[track_caller]
    pub fn field<T: 'static>(
        &mut self,
        field: FieldRef<T>,
        factory: impl Fn(&Composer) -> T + Send + Sync + 'static,
    ) -> &mut Builder {
        self.add::<T>(RuleTarget::Field(field.owner, field.name_hash()), field.label, infallible(factory))
    }

    /// Makes every field, parameter and constructor argument of this name and type with `factory`.
    #[track_caller]
    pub fn named<T: 'static>(
        &mut self,
        name: &'static str,
        factory: impl Fn(&Composer) -> T + Send + Sync + 'static,
    ) -> &mut Builder {
        self.add::<T>(RuleTarget::Named(hash::text(name)), name, infallible(factory))
    }

    /// Makes one `T`, when first asked for, and gives every request a clone.
    ///
    /// ```
    /// # use std::sync::Arc;
    /// let c = compono::Composer::builder().singleton::<Arc<String>>().build();
    /// assert!(Arc::<String>::ptr_eq(&c.create(), &c.create()));
    /// ```
    #[track_caller]
    pub fn singleton<T: Clone + 'static>(&mut self) -> &mut Builder {
        let keep = RuleAction::KeepSingleton(|value| {
            let kept = value.get_mut::<T>().clone();
            Rc::new(move || Box::new(kept.clone()))
        });
        self.add::<T>(RuleTarget::Singleton, "", keep)
    }

    /// Runs `hook` on each `T` once it is composed. Several hooks for one type run in the order given.
    ///
    /// ```
    /// # use compono::{Compose, Composer};
    /// #[derive(Compose)]
    /// struct Stay { first_day: u32, last_day: u32 }
    ///
    /// let c = Composer::builder().adjust(|stay: &mut Stay, _| stay.last_day += stay.first_day).build();
    /// let stay: Stay = c.create();
    /// assert!(stay.first_day < stay.last_day);
    /// ```
    #[track_caller]
    pub fn adjust<T: 'static>(&mut self, hook: impl Fn(&mut T, &Composer) + Send + Sync + 'static) -> &mut Builder {
        self.add::<T>(RuleTarget::Adjust, "", RuleAction::Adjust(Arc::new(move |value, c| hook(value.get_mut(), c))))
    }

    /// Sets how many items collections hold, in place of 3. At most ten million.
    #[track_caller]
    pub fn collection_size(&mut self, size: usize) -> &mut Builder {
        self.sizes.push((size, self.location()));
        self
    }

    /// Sets how many items the collection in one field holds.
    ///
    /// ```
    /// # use compono::{Compose, Composer, field};
    /// #[derive(Compose)]
    /// struct Basket { items: Vec<String>, coupons: Vec<String> }
    ///
    /// let basket: Basket = Composer::builder().collection_size_of(field!(Basket.coupons), 0).build().create();
    /// assert_eq!((basket.items.len(), basket.coupons.len()), (3, 0));
    /// ```
    #[track_caller]
    pub fn collection_size_of<T: 'static>(&mut self, field: FieldRef<T>, size: usize) -> &mut Builder {
        self.add::<T>(RuleTarget::FieldSize(field.owner, field.name_hash()), field.label, RuleAction::Size(size))
    }

    /// Asks `provider` for whatever no rule or registration answers, after the providers before it.
    pub fn provider<P: Provider>(&mut self, provider: P) -> &mut Builder {
        self.providers.push((Arc::new(provider), type_name::<P>()));
        self
    }

    /// Makes every double strict: a call that matches no rule fails, and so does a rule of the test that no call uses.
    ///
    /// ```should_panic
    /// #[compono::double]
    /// trait Mailer { fn send(&self); }
    ///
    /// let mailer: MailerDouble = compono::Composer::builder().strict_doubles().build().create();
    /// mailer.send();
    /// ```
    #[track_caller]
    pub fn strict_doubles(&mut self) -> &mut Builder {
        self.strict_at = Some(Location::caller());
        self
    }

    pub(crate) fn config(&self) -> Result<Config, Error> {
        if let Some((kind, explanation, cause)) = self.profile_failure.clone() {
            let mut error = build_error(kind, explanation);
            error.0.source = cause.map(Into::into);
            return Err(error);
        }
        let mut config = Config::default();
        config.strict_at = self.strict_at;
        config.providers.clone_from(&self.providers);
        let mut conflicts = Vec::new();
        for replacing in [false, true] {
            for rule in &self.rules {
                if rule.replaces == replacing
                    && let Err(conflict) = config.add(rule.unused_copy())
                {
                    conflicts.push(conflict);
                }
            }
        }
        config.seed = single_setting("the seed", &self.seeds, &mut conflicts);
        config.collection_size = single_setting("the collection size", &self.sizes, &mut conflicts);
        if !conflicts.is_empty() {
            conflicts.push("Keep one of each. To override a registration, use `replace`.".to_owned());
            return Err(build_error(ErrorKind::Conflict, conflicts.join("\n\n")));
        }
        if let Some((len, location)) = self.sizes.first() {
            check_collection_size(*len)
                .map_err(|excess| build_error(ErrorKind::TooLarge, format!("{excess} ({location})")))?;
        }
        Ok(config)
    }

    #[track_caller]
    fn location(&self) -> SettingLocation {
        SettingLocation { source: Location::caller(), profile: self.current_profile.clone() }
    }

    #[track_caller]
    pub(crate) fn add<T: 'static>(
        &mut self,
        target: RuleTarget,
        label: &'static str,
        action: RuleAction,
    ) -> &mut Builder {
        #[cfg(feature = "serde")]
        crate::describe::wrapping::register::<T>();
        self.push(TypeId::of::<T>(), type_name::<T>(), target, label, action)
    }

    #[track_caller]
    fn push(
        &mut self,
        id: TypeId,
        type_name: &'static str,
        target: RuleTarget,
        label: &'static str,
        action: RuleAction,
    ) -> &mut Builder {
        let (location, is_used, other_type_seen) = (self.location(), AtomicBool::new(false), OnceLock::new());
        self.rules.push(ConfigRule {
            id,
            type_name,
            target,
            label,
            action,
            location,
            replaces: false,
            is_used,
            other_type_seen,
        });
        self
    }
}

fn infallible<T: 'static>(factory: impl Fn(&Composer) -> T + Send + Sync + 'static) -> RuleAction {
    RuleAction::Factory(Arc::new(move |c| Ok(Box::new(factory(c)))))
}

/// The one value of a setting; each further one is a conflict.
fn single_setting<T: Copy>(subject: &str, given: &[(T, SettingLocation)], conflicts: &mut Vec<String>) -> Option<T> {
    let [(value, first), rest @ ..] = given else { return None };
    for (_, other) in rest {
        conflicts.push(describe_conflict(subject, first, other));
    }
    Some(*value)
}

impl fmt::Debug for Builder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.rules.iter().map(ConfigRule::describe)).finish()
    }
}

/// A field whose type is `T`, from `field!`.
pub struct FieldRef<T> {
    owner: TypeId,
    name: &'static str,
    label: &'static str,
    value: PhantomData<fn() -> T>,
}

impl<T> FieldRef<T> {
    #[doc(hidden)]
    pub fn __new<Owner: 'static>(name: &'static str, label: &'static str, _: fn(&Owner) -> &T) -> FieldRef<T> {
        FieldRef { owner: TypeId::of::<Owner>(), name, label, value: PhantomData }
    }

    fn name_hash(&self) -> u64 {
        hash::text(self.name)
    }
}

impl<T> fmt::Debug for FieldRef<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.label)
    }
}
