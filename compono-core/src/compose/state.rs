//! What all requests of one composer have in common.

use std::cell::{Cell, RefCell};
use std::panic::Location;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use super::hints::{self, RequestLog};
use super::sharing::{self, ActiveScope, ExportedEntry, ShareRegistry};
use crate::config::Config;
use crate::context::TestContext;
use crate::seed::{Key, UsedIds, UsedNumbers};

/// The part of a composer that any thread may use. It is enough for a double to compose its answers.
pub(crate) struct CrossThreadState {
    pub(crate) seed: u64,
    pub(crate) config: Config,
    pub(crate) test: Arc<TestContext>,
    pub(crate) used_numbers: UsedNumbers,
    pub(super) request_log: Mutex<RequestLog>,
    /// What other threads know of each entry of the composer's [`ShareRegistry`].
    pub(super) exported: Mutex<Vec<ExportedEntry>>,
}

impl CrossThreadState {
    pub(crate) fn new(seed: u64, config: Config, test: Arc<TestContext>) -> Arc<CrossThreadState> {
        let (used_numbers, request_log, exported) = (UsedNumbers::new(), Mutex::default(), Mutex::default());
        Arc::new(CrossThreadState { seed, config, test, used_numbers, request_log, exported })
    }

    pub(super) fn root_key(&self) -> Key {
        Key::new(self.seed).nth(0)
    }

    /// The seed that replays this composer: its test's, unless it has one pinned.
    pub(super) fn replay_seed(&self) -> u64 {
        self.config.seed.or(self.test.seed.get().copied()).unwrap_or(self.seed)
    }
}

/// The part of a composer that stays on its thread.
pub(crate) struct LocalState {
    pub(crate) shared: Arc<CrossThreadState>,
    pub(crate) shares: Rc<ShareRegistry>,
    /// The values under construction whose `#[compono(shared)]` fields requests can see, outermost first.
    pub(crate) scopes: RefCell<Vec<ActiveScope>>,
    /// Whether a caller will catch a failure as an `Error`. If not, a failure panics with its text.
    pub(crate) is_catching: Cell<bool>,
    /// Where the user asked for the current outermost value.
    pub(super) requested_at: Cell<Option<&'static Location<'static>>>,
    /// An estimate of the memory that the collections of the current outermost value take.
    pub(crate) collection_bytes: Cell<u64>,
    /// How many requests configuration has had a say in.
    pub(super) configured_requests: Cell<u64>,
    /// How many of its collections were large enough to raise its limit on values.
    pub(super) size_allowances: Cell<u32>,
    pub(crate) used_ids: RefCell<UsedIds>,
    /// Whether the user built this composer, so that no runner reports on it.
    pub(super) is_standalone: Cell<bool>,
}

impl LocalState {
    pub(super) fn new(shared: Arc<CrossThreadState>, root_key: Key, shares: Rc<ShareRegistry>) -> LocalState {
        LocalState {
            shared,
            shares,
            scopes: RefCell::new(Vec::new()),
            is_catching: Cell::new(false),
            requested_at: Cell::new(None),
            collection_bytes: Cell::new(0),
            configured_requests: Cell::new(0),
            size_allowances: Cell::new(0),
            used_ids: RefCell::new(UsedIds::new(root_key)),
            is_standalone: Cell::new(false),
        }
    }

    /// Starts a value that is no part of another. `ordinal` counts the calls of `create`, and is zero for parameters.
    pub(super) fn start_outermost(&self, ordinal: u64, requested_at: Option<&'static Location<'static>>) {
        self.used_ids.borrow_mut().ordinal = ordinal;
        self.requested_at.set(requested_at);
        self.collection_bytes.set(0);
        self.shares.filter.values_made.set(0);
        self.size_allowances.set(0);
    }

    /// Whether there is any rule, registration, provider or shared value.
    pub(crate) fn is_configured(&self) -> bool {
        !self.shares.filter.is_empty()
    }
}

/// How a node refers to its state. Were the type visible, each module that derives `Compose` would repeat the debug
/// information of all that it holds, which adds several percent to users' builds.
pub(super) trait OpaqueState {
    fn get(&self) -> &LocalState;
    fn to_rc(&self) -> Rc<LocalState>;
}

impl OpaqueState for Rc<LocalState> {
    fn get(&self) -> &LocalState {
        self
    }

    fn to_rc(&self) -> Rc<LocalState> {
        self.clone()
    }
}

impl Drop for LocalState {
    fn drop(&mut self) {
        if !self.is_standalone.get() {
            return;
        }
        let CrossThreadState { test, config, .. } = &*self.shared;
        if std::thread::panicking() {
            for hint in hints::near_misses(self) {
                eprintln!("{hint}");
            }
            if let (Some(seed), None) = (config.seed, &test.runner) {
                eprintln!("Seed: {seed} (pinned)");
            }
        }
        // Doubles among the copies for other threads refer back to this state.
        sharing::release_copies(&self.shared);
        TestContext::raise_failures();
    }
}
