//! What users and generated code call on a `Composer`.

use std::fmt;
use std::panic::Location;

use super::compose::Compose;
use super::config::Builder;
use super::describe::{Shape, Type};
use super::erased::unbox;
use super::error::Error;
use super::frame::{Ask, Composer, Step, request};
use super::name::Name;
use super::seed::hash;

/// Keeps a node's `create` calls apart from its items.
const CREATED: u64 = 0x6372_6561_7465_6421;

impl Composer {
    /// A composer with no configuration, seeded for the current test.
    ///
    /// # Panics
    /// If a `COMPONO_*` variable is malformed.
    #[track_caller]
    pub fn new() -> Composer {
        Composer::builder().build()
    }

    /// Starts a configuration.
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// The seed that all of this composer's values follow from.
    pub fn seed(&self) -> u64 {
        self.state().origin.seed
    }

    /// Composes the next value.
    ///
    /// # Panics
    /// With the text of the [`Error`], if the value cannot be composed.
    #[track_caller]
    #[inline]
    pub fn create<T: Compose>(&self) -> T {
        self.__create(T::TYPE)
    }

    /// Composes the next value, or says why that cannot be done.
    ///
    /// ```
    /// use compono::{Compose, Composer, ErrorKind};
    ///
    /// struct Socket;
    /// #[derive(Compose)]
    /// struct Client { socket: Socket }
    ///
    /// let error = Composer::new().try_create::<Client>().err().unwrap();
    /// assert_eq!(error.kind(), ErrorKind::Missing);
    /// ```
    #[track_caller]
    pub fn try_create<T: Compose>(&self) -> Result<T, Error> {
        self.__try_create(T::TYPE)
    }

    /// Composes the next `count` values.
    ///
    /// ```
    /// let three: Vec<u64> = compono::Composer::builder().seed(1).build().create_many(3);
    /// let ten: Vec<u64> = compono::Composer::builder().seed(1).build().create_many(10);
    /// assert_eq!(three, ten[..3]);
    /// ```
    ///
    /// # Panics
    /// As [`create`](Self::create) does, and if `count` is over ten million.
    #[track_caller]
    pub fn create_many<T: Compose>(&self, count: usize) -> Vec<T> {
        self.check_count(count, T::TYPE);
        let mut values = Vec::with_capacity(count);
        while values.len() < count {
            values.push(self.create());
        }
        values
    }

    /// Composes the value that a test's parameter of this name would get.
    ///
    /// ```
    /// let city: String = compono::Composer::new().create_named("city");
    /// assert!(city.starts_with("city_"));
    /// ```
    #[track_caller]
    pub fn create_named<T: Compose>(&self, name: &'static str) -> T {
        let name = Name::new(name);
        request!(self, self.named_ask(&name, T::TYPE, Step::Parameter, Some(Location::caller())))
    }

    pub(super) fn named_ask<'a>(
        &self,
        name: &'a Name,
        ty: &'static Type,
        step: Step,
        asked_at: Option<&'static Location<'static>>,
    ) -> Ask<'a> {
        if self.parent().is_none() {
            self.state().begin(0, asked_at);
            if !self.state().origin.config.is_empty() {
                self.note_parameter(name.text, ty);
            }
        }
        Ask { ty, name, key: hash::child(self.key, name.hash), step, walk: self.fresh_walk(ty) }
    }

    #[inline]
    fn next_ask(&self, ty: &'static Type, asked_at: &'static Location<'static>) -> Ask<'_> {
        let ordinal = self.created.get() + 1;
        self.created.set(ordinal);
        if matches!(self.step, Step::Root) {
            self.state().begin(ordinal, Some(asked_at));
        }
        let key = hash::nth(self.key ^ CREATED, ordinal);
        Ask { ty, name: self.name(), key, step: Step::Created, walk: self.fresh_walk(ty) }
    }

    /// Composes the value inside a wrapper.
    #[inline]
    pub(crate) fn inner<T: 'static>(&self, ty: &'static Type) -> T {
        request!(self, self.inner_ask(ty))
    }

    #[inline]
    pub(crate) fn inner_ask(&self, ty: &'static Type) -> Ask<'_> {
        Ask { ty, name: self.name(), key: self.key, step: Step::Inner, walk: self.walk }
    }

    /// Composes item `index` of `of`.
    #[inline]
    pub(crate) fn item<T: 'static>(&self, ty: &'static Type, index: usize, of: usize) -> T {
        request!(self, self.indexed_ask(ty, index, of))
    }

    #[inline]
    pub(crate) fn keyed_item<T: 'static>(&self, ty: &'static Type, index: usize, of: usize, key: u64) -> T {
        request!(self, self.item_ask(ty, index, of, key))
    }

    #[inline]
    fn indexed_ask(&self, ty: &'static Type, index: usize, of: usize) -> Ask<'_> {
        self.item_ask(ty, index, of, hash::nth(self.key, index as u64))
    }

    #[inline(always)]
    fn item_ask(&self, ty: &'static Type, index: usize, of: usize, key: u64) -> Ask<'_> {
        Ask { ty, name: self.name(), key, step: Step::Item { index: index as u32, of: of as u32 }, walk: self.walk }
    }

    /// This node, then each one above it, without the root.
    pub(crate) fn lineage(&self) -> impl Iterator<Item = &Composer> {
        std::iter::successors(Some(self), |node| node.parent()).filter(|node| node.parent().is_some())
    }
}

/// What generated code calls.
#[doc(hidden)]
impl Composer {
    #[track_caller]
    #[inline]
    pub fn __create<T: 'static>(&self, ty: &'static Type) -> T {
        request!(self, self.next_ask(ty, Location::caller()))
    }

    #[track_caller]
    pub fn __try_create<T: 'static>(&self, ty: &'static Type) -> Result<T, Error> {
        let asked_at = Location::caller();
        let mut value = None;
        self.attempt(&mut || value = Some(self.request(self.next_ask(ty, asked_at))))?;
        Ok(value.expect("the attempt succeeded"))
    }

    /// Chooses a variant: its index, and the key of its fields.
    #[inline]
    pub fn __variant(&self, shape: &'static Shape) -> (usize, u64) {
        let index = match self.walk.is_plain() && !shape.variants.is_empty() {
            true => hash::below(self.key, shape.variants.len() as u64) as usize,
            false => self.choose_variant(shape),
        };
        if !self.state().is_plain() && shape.variants.len() > 1 {
            self.note_untaken();
        }
        (index, hash::child(self.key, shape.variants[index].name.hash))
    }

    pub fn __key(&self) -> u64 {
        self.key
    }

    /// Composes a field that has an option, which yields only to what is more specific.
    pub fn __field_or<T: 'static>(
        &self,
        shape: &'static Shape,
        index: u32,
        key: u64,
        option: &mut dyn FnMut(&Composer) -> T,
    ) -> T {
        let mut value = None;
        let ask = self.field_ask(shape, index, key);
        let overridden = self.with_option(ask, &mut |field| value = Some(option(field)));
        match overridden {
            Some(found) => unbox(found),
            None => value.expect("the option was evaluated"),
        }
    }
}

impl Default for Composer {
    #[track_caller]
    fn default() -> Composer {
        Composer::new()
    }
}

impl fmt::Debug for Composer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Composer").field("seed", &self.seed()).finish_non_exhaustive()
    }
}
