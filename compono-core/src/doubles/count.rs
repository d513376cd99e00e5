//! How many calls a rule or a check expects.

use std::fmt;

#[derive(Clone, Copy)]
pub(crate) struct Count {
    pub(crate) min: usize,
    pub(crate) max: usize,
}

impl Count {
    pub(crate) const ANY: Count = Count::at_least(0);

    pub(crate) fn is_any(self) -> bool {
        self.min == 0 && self.max == usize::MAX
    }

    pub(crate) const fn exactly(calls: usize) -> Count {
        Count { min: calls, max: calls }
    }

    pub(crate) const fn at_least(min: usize) -> Count {
        Count { min, max: usize::MAX }
    }

    pub(crate) const fn at_most(max: usize) -> Count {
        Count { min: 0, max }
    }

    /// As in "exactly 1 call".
    pub(crate) fn of(self, noun: &str) -> String {
        let (relation, count) = match self {
            Count { min, max } if min == max => ("exactly", min),
            Count { min, max: usize::MAX } => ("at least", min),
            Count { max, .. } => ("at most", max),
        };
        format!("{relation} {count} {noun}{}", if count == 1 { "" } else { "s" })
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.of("call"))
    }
}
