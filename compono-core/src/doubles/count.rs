//! How many calls a rule or a check expects.

use std::fmt;

#[derive(Clone, Copy)]
pub(super) struct Count {
    pub(super) min: usize,
    pub(super) max: usize,
}

impl Count {
    pub(super) const ANY: Count = Count::at_least(0);

    pub(super) fn is_any(self) -> bool {
        self.min == 0 && self.max == usize::MAX
    }

    pub(super) const fn exactly(calls: usize) -> Count {
        Count { min: calls, max: calls }
    }

    pub(super) const fn at_least(min: usize) -> Count {
        Count { min, max: usize::MAX }
    }

    pub(super) const fn at_most(max: usize) -> Count {
        Count { min: 0, max }
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (relation, calls) = match *self {
            Count { min, max } if min == max => ("exactly", min),
            Count { min, max: usize::MAX } => ("at least", min),
            Count { max, .. } => ("at most", max),
        };
        write!(f, "{relation} {calls} call{}", if calls == 1 { "" } else { "s" })
    }
}
