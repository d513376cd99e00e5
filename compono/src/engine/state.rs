//! What all nodes of one composer share.

use std::cell::{Cell, RefCell};
use std::panic::Location;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use super::config::Config;
use super::describe::{Field, Type};
use super::hints::Sightings;
use super::lending::Published;
use super::lock;
use super::name::Name;
use super::recursion::Graph;
use super::seed::hash;
use super::shares::Shares;
use super::test_info::TestInfo;
use super::type_map;
use super::values::unique::{IdSet, Pools};

/// The part of a composer that may cross threads: enough for a double to compose its answers.
pub(crate) struct Origin {
    pub(crate) seed: u64,
    pub(crate) config: Config,
    pub(crate) test: Arc<TestInfo>,
    pub(crate) pools: Pools,
    pub(crate) sightings: Mutex<Sightings>,
    /// A later one of the same type and name replaces an earlier.
    pub(super) published: Mutex<Vec<Published>>,
}

impl Origin {
    pub(crate) fn new(seed: u64, config: Config, test: Arc<TestInfo>) -> Arc<Origin> {
        Arc::new(Origin {
            seed,
            config,
            test,
            pools: Pools::new(),
            sightings: Mutex::default(),
            published: Mutex::new(Vec::new()),
        })
    }

    /// The key of its own composer's root.
    pub(super) fn key(&self) -> u64 {
        hash::nth(self.seed, 0)
    }
}

pub(crate) struct State {
    pub(crate) origin: Arc<Origin>,
    pub(crate) key: u64,
    pub(super) plain: Cell<bool>,
    pub(crate) shares: Rc<Shares>,
    /// How many callers will catch a failure and turn it into an `Error`.
    pub(crate) catching: Cell<u32>,
    /// Which call of `create` on the root is under way; zero for parameters.
    pub(crate) ordinal: Cell<u64>,
    pub(crate) asked_at: Cell<Option<&'static Location<'static>>>,
    pub(crate) recent_ids: RefCell<IdSet>,
    pub(crate) lasting_ids: RefCell<IdSet>,
    pub(crate) size: Size,
    /// How far a set has widened the range of the numbers in its keys.
    pub(crate) widening: Cell<u32>,
    pub(super) last_graph: Cell<(*const Type, Option<&'static Graph>)>,
    /// Whether the user holds this composer, with no composed test to report on it.
    pub(crate) reports_itself: bool,
}

/// How large the value under way is getting.
pub(crate) struct Size {
    /// The product of the lengths of the collections around the current request.
    pub(crate) copies: Cell<u64>,
    pub(crate) bytes: Cell<u64>,
}

impl State {
    pub(crate) fn new(origin: Arc<Origin>) -> State {
        let key = origin.key();
        State::keyed(origin, key, Rc::default())
    }

    pub(super) fn keyed(origin: Arc<Origin>, key: u64, shares: Rc<Shares>) -> State {
        State {
            plain: Cell::new(origin.config.is_empty() && shares.offers.borrow().is_empty()),
            origin,
            key,
            shares,
            catching: Cell::new(0),
            ordinal: Cell::new(0),
            asked_at: Cell::new(None),
            recent_ids: RefCell::default(),
            lasting_ids: RefCell::default(),
            size: Size { copies: Cell::new(1), bytes: Cell::new(0) },
            widening: Cell::new(0),
            last_graph: Cell::new((std::ptr::null(), None)),
            reports_itself: false,
        }
    }

    /// Whether no rule, registration, provider or shared value exists.
    #[inline(always)]
    pub(crate) fn is_plain(&self) -> bool {
        self.plain.get()
    }

    /// Whether it is certain that nothing is configured for this name or for this type.
    #[inline]
    pub(super) fn ignores(&self, name: &Name, ty: &Type) -> bool {
        let sieve = &self.origin.config.sieve;
        !sieve.may_hold(name.hash) && !sieve.may_hold(type_map::bits(&ty.id))
    }

    #[inline(always)]
    pub(super) fn ignores_field(&self, field: &Field) -> bool {
        self.is_plain() || !field.numbered && self.ignores(&field.name, field.ty)
    }

    /// Starts on a value that is no part of another.
    #[inline]
    pub(crate) fn begin(&self, ordinal: u64, asked_at: Option<&'static Location<'static>>) {
        self.ordinal.set(ordinal);
        self.asked_at.set(asked_at);
        self.size.copies.set(1);
        self.size.bytes.set(0);
        self.widening.set(0);
    }

    /// Drops every shared value, also the copies for other threads, which may be doubles that hold the origin.
    pub(crate) fn release_shares(&self) {
        let published = std::mem::take(&mut *lock(&self.origin.published));
        drop(published);
        self.shares.release();
    }

    pub(super) fn close(&self) {
        if !self.reports_itself {
            return;
        }
        if std::thread::panicking() {
            for hint in self.near_misses() {
                eprintln!("{hint}");
            }
            self.origin.test.announce_pinned(&self.origin);
        }
        self.origin.test.raise_faults();
    }
}
