//! jiff's dates and times: in UTC, from the window that `SystemTime` uses, in whole milliseconds.

use jiff::civil::{Date, DateTime, Time, Weekday};
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Span, Timestamp, ZonedDateTime};

use crate::values::generate_leaves;
use crate::values::time::{midnight_millis, short_millis, unix_millis};

fn at(millis: u64) -> ZonedDateTime {
    Timestamp::from_millisecond(millis as i64).expect("the window is in range").to_zoned_datetime(TimeZone::UTC)
}

generate_leaves! {
    ZonedDateTime => |node| at(unix_millis(node));
    Timestamp => |node| at(unix_millis(node)).timestamp();
    DateTime => |node| at(unix_millis(node)).datetime();
    Date => |node| at(midnight_millis(node)).date();
    Time => |node| at(unix_millis(node)).time();
    SignedDuration => |node| SignedDuration::from_millis(short_millis(node) as i64);
    Span => |node| Span::new().milliseconds(short_millis(node) as i64);
    TimeZone => |_| TimeZone::UTC;
    Offset => |_| Offset::UTC;
    Weekday => |node| Weekday::Monday.wrapping_add(node.key.below(7) as i64);
}
