//! Bounds the size of a recursive value.

use crate::seed::Key;

/// How many branches of a recursive value may still continue. A value divides its budget among those of its parts
/// that lead into a cycle, and a part that gets none must end as soon as it can.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct RecursionBudget(pub(crate) u32);

impl RecursionBudget {
    pub(crate) const SPENT: RecursionBudget = RecursionBudget(0);

    /// The budget of part `position` of `count`. The remainder goes to parts chosen by the owner's key, so that a
    /// budget of one can still reach every part.
    pub(crate) fn divide(self, owner: Key, position: u32, count: u32) -> RecursionBudget {
        let count = count.max(1);
        let shifted = (position + owner.inverted().mixed().below(u64::from(count)) as u32) % count;
        RecursionBudget(self.0 / count + u32::from(shifted < self.0 % count))
    }
}
