//! The public handle through which users compose values.

use std::cell::Cell;
use std::fmt;
use std::ops::Deref;
use std::panic::{Location, RefUnwindSafe, UnwindSafe};
use std::rc::Rc;
use std::sync::Arc;

use super::node::SavedNode;
use super::sharing::{self, ShareRegistry};
use super::{CrossThreadState, LocalState, Node, Step, failure, hints, size_limit};
use crate::config::{self, Builder};
use crate::context::TestContext;
use crate::describe::{Name, Type};
use crate::seed::Key;
use crate::support::env;
use crate::values::wide::Wide;
use crate::{Compose, Error, ErrorKind, Generate};

/// Keeps the keys of a node's `create` calls apart from those of its items.
const CREATE_SALT: u64 = 0x6372_6561_7465_6421;

/// One test's seed, configuration and shared values.
///
/// ```
/// use compono::Composer;
///
/// let c = Composer::builder().seed(7).build();
/// let (first, second): (String, String) = (c.create(), c.create());
/// assert_ne!(first, second);
/// assert_eq!(first, Composer::builder().seed(7).build().create::<String>());
/// ```
pub struct Composer {
    pub(crate) state: Rc<LocalState>,
    /// From the root to the request that this composer serves. A factory's composer makes its requests below that.
    path: Vec<SavedNode>,
    pub(super) widening: Cell<u32>,
    pub(super) wide: Cell<Wide>,
    /// How many values were created so far. Each takes its key from its number.
    pub(super) created: Cell<u64>,
}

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
        self.state.shared.seed
    }

    /// Composes the next value.
    ///
    /// # Panics
    /// With the text of the [`Error`], if the value cannot be composed.
    #[track_caller]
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
        if let Err(excess) = config::check_collection_size(count) {
            let explanation = format!("`create_many::<{}>` asks for too many. {excess}", T::TYPE.short_name());
            failure::fail(&self.node(), ErrorKind::TooLarge, explanation);
        }
        size_limit::allow_for(&self.node(), count, count as u64);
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
        self.node().parameter(T::TYPE, &Name::new(name), Step::Parameter, Some(Location::caller())).value()
    }

    /// Gives every later request for `T` a clone of `value`, in place of any shared before.
    ///
    /// ```
    /// use std::sync::Arc;
    ///
    /// let c = compono::Composer::new();
    /// let ledger = Arc::new(String::from("main"));
    /// c.share(ledger.clone());
    /// assert!(Arc::ptr_eq(&ledger, &c.create()));
    /// ```
    pub fn share<T: Clone + 'static>(&self, value: T) {
        sharing::share(&self.state, None, value);
    }

    /// Gives a clone of `value` to later requests for `T` by a field or argument of this name.
    ///
    /// ```
    /// let c = compono::Composer::new();
    /// c.share_by_name("port", 8080_u16);
    /// assert_eq!(c.create_named::<Option<u16>>("port"), Some(8080));
    /// ```
    pub fn share_by_name<T: Clone + 'static>(&self, name: &'static str, value: T) {
        sharing::share(&self.state, Some(name), value);
    }
}

/// What generated code calls.
#[doc(hidden)]
impl Composer {
    #[track_caller]
    pub fn __create<T: 'static>(&self, ty: &'static Type) -> T {
        self.next_request(&self.node(), ty, Location::caller()).value()
    }

    #[track_caller]
    pub fn __try_create<T: 'static>(&self, ty: &'static Type) -> Result<T, Error> {
        let (node, location, mut value) = (self.node(), Location::caller(), None);
        failure::attempt(&node, &mut || value = Some(self.next_request(&node, ty, location).value()))?;
        Ok(value.expect("the attempt succeeded"))
    }

    /// `Generate::generate`, for a type that overrides `__make`.
    pub fn __generate<T: Generate>(&self) -> T {
        let node = self.node();
        let value = T::__make(&node);
        self.created.set(node.created.get());
        value
    }
}

impl Composer {
    pub(crate) fn root(shared: Arc<CrossThreadState>) -> Composer {
        let (key, shares) = (shared.root_key(), Rc::new(ShareRegistry::new(&shared.config, false)));
        Composer::with_shares(shared, key, shares)
    }

    pub(super) fn with_shares(shared: Arc<CrossThreadState>, key: Key, shares: Rc<ShareRegistry>) -> Composer {
        let (state, path) = (Rc::new(LocalState::new(shared, key, shares)), vec![SavedNode::root(key)]);
        Composer { state, path, widening: Cell::new(0), wide: Cell::new(Wide::NONE), created: Cell::new(0) }
    }

    /// The request that this composer serves.
    #[inline]
    pub(crate) fn node(&self) -> Node<'_> {
        let mut node =
            Node::restore(&self.state, &self.state.shares.filter, &self.path).expect("a path starts with the root");
        (node.widening, node.wide, node.created) = (self.widening.get(), self.wide.get(), self.created.clone());
        node
    }

    fn next_request<'a>(&self, node: &'a Node<'_>, ty: &'static Type, at: &'static Location<'static>) -> Node<'a> {
        let ordinal = self.created.get() + 1;
        self.created.set(ordinal);
        if let Step::Root = node.step {
            self.state.start_outermost(ordinal, Some(at));
        }
        node.request_from_code(ty, node.name, node.key.salted(CREATE_SALT).nth(ordinal), Step::Created)
    }
}

impl Node<'_> {
    /// The request for a value that a test or a double knows by name.
    pub(crate) fn parameter<'a>(
        &'a self,
        ty: &'static Type,
        name: &'a Name,
        step: Step,
        requested_at: Option<&'static Location<'static>>,
    ) -> Node<'a> {
        if let Step::Root = self.step {
            self.state().start_outermost(0, requested_at);
            hints::log_parameter(self.cross_thread_state(), name.text, ty);
        }
        self.request_from_code(ty, name, self.key.child(name.hash), step)
    }

    /// A composer for the user's code that makes this request's value.
    pub fn composer(&self) -> NodeComposer<'_> {
        NodeComposer { composer: self.to_composer(), created: &self.created }
    }

    pub(super) fn to_composer(&self) -> Composer {
        let (state, widening, created) = (self.state.to_rc(), Cell::new(self.widening), self.created.clone());
        Composer { state, path: self.save(), widening, wide: Cell::new(self.wide), created }
    }
}

/// A node's composer. On drop it hands its count back, so that a hook does not get its factory's values again.
pub struct NodeComposer<'a> {
    composer: Composer,
    created: &'a Cell<u64>,
}

impl Deref for NodeComposer<'_> {
    type Target = Composer;

    fn deref(&self) -> &Composer {
        &self.composer
    }
}

impl Drop for NodeComposer<'_> {
    fn drop(&mut self) {
        self.created.set(self.composer.created.get());
    }
}

impl Builder {
    /// Builds the composer.
    ///
    /// # Panics
    /// With the text of the error that [`try_build`](Self::try_build) would return.
    #[track_caller]
    pub fn build(&self) -> Composer {
        match self.try_build() {
            Ok(composer) => composer,
            Err(error) => panic!("{error}"),
        }
    }

    /// Builds the composer, or reports every conflict, a broken profile or a malformed variable.
    ///
    /// ```
    /// let error = compono::Composer::builder().seed(1).seed(2).try_build().unwrap_err();
    /// assert_eq!(error.kind(), compono::ErrorKind::Conflict);
    /// ```
    pub fn try_build(&self) -> Result<Composer, Error> {
        let env = env::get().map_err(|problem| config::build_error(ErrorKind::Environment, problem.to_owned()))?;
        let (config, test) = (self.config()?, TestContext::current());
        let seed = config.seed.unwrap_or_else(|| test.next_composer_seed(env));
        let composer = Composer::root(CrossThreadState::new(seed, config, test));
        composer.state.is_standalone.set(true);
        Ok(composer)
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

// A composer can still be used after a request has failed.
impl UnwindSafe for Composer {}
impl RefUnwindSafe for Composer {}
