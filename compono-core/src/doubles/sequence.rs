//! `in_sequence`: rules whose calls must come in the order of the rules.

use std::cell::RefCell;
use std::sync::{Arc, Mutex};

use crate::support::lock;

thread_local! {
    static CURRENT: RefCell<Option<Arc<Mutex<Sequence>>>> = const { RefCell::new(None) };
}

#[derive(Default)]
struct Sequence {
    /// For each rule, how many calls it still expects, and its name in a report.
    steps: Vec<(usize, String)>,
    /// All steps before this one have had their calls.
    next: usize,
}

/// A rule's place in a sequence.
pub(super) struct SequenceStep {
    sequence: Arc<Mutex<Sequence>>,
    position: usize,
}

/// Expects the calls of the rules that `set_rules` sets to come in the order of those rules, across methods and doubles.
///
/// A rule here expects one call, or as many as its `times(n)` says. A call that comes too early fails at once. Unlike
/// `in_order!`, this needs no copies of arguments, and its rules may come from a loop.
///
/// ```
/// #[compono::double]
/// trait Store { fn open(&self) -> bool; fn save(&self, id: u64); }
///
/// let store = StoreDouble::new();
/// compono::in_sequence(|| {
///     store.on().open().returns(false);
///     store.on().open().returns(true);
///     store.on().save().times(2);
/// });
///
/// assert!(!store.open() && store.open());
/// (0..2).for_each(|id| store.save(id));
/// ```
pub fn in_sequence(set_rules: impl FnOnce()) {
    let _scope = SequenceScope::enter();
    set_rules();
}

/// Restores the sequence that was current. One inside another continues it.
struct SequenceScope(Option<Arc<Mutex<Sequence>>>);

impl SequenceScope {
    #[inline]
    fn enter() -> SequenceScope {
        let outer = CURRENT.take();
        CURRENT.set(Some(outer.clone().unwrap_or_default()));
        SequenceScope(outer)
    }
}

impl Drop for SequenceScope {
    #[inline]
    fn drop(&mut self) {
        CURRENT.set(self.0.take());
    }
}

impl SequenceStep {
    /// The next step of the sequence that this thread is writing, if it is writing one.
    pub(super) fn next() -> Option<SequenceStep> {
        let sequence = CURRENT.try_with(|current| current.borrow().clone()).ok()??;
        let mut locked = lock(&sequence);
        let position = locked.steps.len();
        locked.steps.push((0, String::new()));
        drop(locked);
        Some(SequenceStep { sequence, position })
    }

    pub(super) fn expect(&self, calls: usize, name: String) {
        lock(&self.sequence).steps[self.position] = (calls, name);
    }

    pub(super) fn precedes(&self, other: &SequenceStep) -> bool {
        Arc::ptr_eq(&self.sequence, &other.sequence) && self.position < other.position
    }

    /// Counts a call. If it is too early, returns the name of the rule whose turn it is.
    pub(super) fn count_call(&self) -> Option<String> {
        let Sequence { steps, next } = &mut *lock(&self.sequence);
        steps[self.position].0 = steps[self.position].0.saturating_sub(1);
        while *next < self.position && steps[*next].0 == 0 {
            *next += 1;
        }
        (*next < self.position).then(|| steps[*next].1.clone())
    }
}
