//! Times and durations, which never come from the clock.

use std::time::{Duration, SystemTime};

use super::generate_leaves;
use crate::Composer;
use crate::engine::seed::hash;

/// 2020-01-01T00:00:00Z and 2025-01-01T00:00:00Z, in milliseconds since the Unix epoch.
const WINDOW: (u64, u64) = (1_577_836_800_000, 1_735_689_600_000);

impl Composer {
    /// An instant in the window, as milliseconds since the Unix epoch.
    pub(crate) fn unix_millis(&self) -> u64 {
        WINDOW.0 + hash::below(self.key, WINDOW.1 - WINDOW.0)
    }

    /// The start of a day in the window, never the same twice until all are used up.
    #[cfg(any(feature = "chrono", feature = "jiff", feature = "time"))]
    pub(crate) fn midnight_millis(&self) -> u64 {
        WINDOW.0 + (self.pooled(&self.state().origin.pools.days, 23) - 1) % 2_000_000 * 86_400_000
    }

    /// A duration under a second, in milliseconds.
    pub(crate) fn short_millis(&self) -> u64 {
        self.pooled(&self.state().origin.pools.durations, 32)
    }
}

generate_leaves! {
    Duration => |c| Duration::from_millis(c.short_millis());
    SystemTime => |c| SystemTime::UNIX_EPOCH + Duration::from_millis(c.unix_millis());
}
