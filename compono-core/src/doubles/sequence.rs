//! `in_sequence`: rules whose calls must come in the order of the rules.

use std::cell::RefCell;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use super::state::CallRule;
use crate::context::FACTORY_DEPTH;
use crate::support::lock;

thread_local! {
    static CURRENT: RefCell<Option<OpenSequence>> = const { RefCell::new(None) };
}

/// A sequence that is being written, and the `FACTORY_DEPTH` of the code that writes it.
type OpenSequence = (Arc<Mutex<Sequence>>, u32);

/// The sequence that the running code is writing. A factory that it sets off has no part in that.
fn current() -> Option<Arc<Mutex<Sequence>>> {
    let (sequence, depth) = CURRENT.try_with(|current| current.borrow().clone()).ok()??;
    (depth == FACTORY_DEPTH.get()).then_some(sequence)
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
struct SequenceScope(Option<OpenSequence>);

impl SequenceScope {
    #[inline]
    fn enter() -> SequenceScope {
        SequenceScope(CURRENT.replace(Some((current().unwrap_or_default(), FACTORY_DEPTH.get()))))
    }
}

impl Drop for SequenceScope {
    #[inline]
    fn drop(&mut self) {
        CURRENT.set(self.0.take());
    }
}

impl SequenceStep {
    /// The next step of the current sequence, if there is one.
    pub(super) fn next() -> Option<SequenceStep> {
        let sequence = current()?;
        let mut locked = lock(&sequence);
        let position = locked.steps.len();
        locked.steps.push((0, String::new()));
        drop(locked);
        Some(SequenceStep { sequence, position })
    }

    pub(super) fn expect(&self, calls: usize, name: String) {
        lock(&self.sequence).steps[self.position] = (calls, name);
    }

    /// The position of the rule's step, if that comes before this one in the same sequence.
    pub(super) fn earlier_position(&self, rule: &CallRule) -> Option<usize> {
        let step = rule.step.as_ref()?;
        (Arc::ptr_eq(&step.sequence, &self.sequence) && step.position < self.position).then_some(step.position)
    }

    /// Whether calls have been given all the earlier steps among these rules.
    pub(super) fn is_next_of(&self, rules: &[Arc<CallRule>]) -> bool {
        let mut earlier = rules.iter().filter(|rule| self.earlier_position(rule).is_some());
        earlier.all(|rule| rule.calls_matched.load(Relaxed) >= rule.max_calls())
    }

    /// Counts a call, which may overtake the calls of `under_way`. If it is too early, returns the name of the rule
    /// whose turn it is.
    pub(super) fn count_call(&self, under_way: &[Arc<CallRule>]) -> Option<String> {
        let Sequence { steps, next } = &mut *lock(&self.sequence);
        steps[self.position].0 = steps[self.position].0.saturating_sub(1);
        while *next < self.position && steps[*next].0 == 0 {
            *next += 1;
        }
        let is_under_way = |position| under_way.iter().any(|rule| self.earlier_position(rule) == Some(position));
        let due = (*next..self.position).find(|position| steps[*position].0 > 0 && !is_under_way(*position))?;
        Some(steps[due].1.clone())
    }
}
