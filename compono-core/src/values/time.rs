//! Times and durations, which never come from the clock.

use std::time::{Duration, SystemTime};

use super::generate_leaves;
use super::numbers::unique;
use crate::compose::Node;

/// 2020-01-01T00:00:00Z and 2025-01-01T00:00:00Z, in milliseconds since the Unix epoch.
const WINDOW: (u64, u64) = (1_577_836_800_000, 1_735_689_600_000);

/// An instant in the window, as milliseconds since the Unix epoch.
pub(crate) fn unix_millis(node: &Node<'_>) -> u64 {
    WINDOW.0 + node.key.below(WINDOW.1 - WINDOW.0)
}

/// The start of a day in the window, never the same twice until all are used up.
#[cfg(any(feature = "chrono", feature = "jiff", feature = "time"))]
pub(crate) fn midnight_millis(node: &Node<'_>) -> u64 {
    WINDOW.0 + (unique(node, &node.cross_thread_state().used_numbers.days, 23) - 1) % 2_000_000 * 86_400_000
}

/// A duration under a second, in milliseconds.
pub(crate) fn short_millis(node: &Node<'_>) -> u64 {
    unique(node, &node.cross_thread_state().used_numbers.durations, 32)
}

generate_leaves! {
    Duration => |node| Duration::from_millis(short_millis(node));
    SystemTime => |node| SystemTime::UNIX_EPOCH + Duration::from_millis(unix_millis(node));
}
