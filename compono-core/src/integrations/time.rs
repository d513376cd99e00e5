//! time's dates and times: in UTC, from the window that `SystemTime` uses, in whole milliseconds.

use time::{Date, Duration, Month, OffsetDateTime, PrimitiveDateTime, Time, UtcDateTime, UtcOffset, Weekday};

use crate::compose::Node;
use crate::values::generate_leaves;
use crate::values::time::{midnight_millis, short_millis, unix_millis};

fn at(millis: u64) -> OffsetDateTime {
    OffsetDateTime::UNIX_EPOCH + Duration::milliseconds(millis as i64)
}

fn instant(node: &Node<'_>) -> OffsetDateTime {
    at(unix_millis(node))
}

generate_leaves! {
    OffsetDateTime => |node| instant(node);
    UtcDateTime => |node| instant(node).to_utc();
    PrimitiveDateTime => |node| PrimitiveDateTime::new(instant(node).date(), instant(node).time());
    Date => |node| at(midnight_millis(node)).date();
    Time => |node| instant(node).time();
    Duration => |node| Duration::milliseconds(short_millis(node) as i64);
    UtcOffset => |_| UtcOffset::UTC;
    Weekday => |node| Weekday::Monday.nth_next(node.key.below(7) as u8);
    Month => |node| Month::January.nth_next(node.key.below(12) as u8);
}
