//! jiff's dates and times: in UTC, from the window that `SystemTime` uses, in whole milliseconds.

use jiff::civil::{Date, DateTime, Time, Weekday};
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Span, Timestamp, ZonedDateTime};

use crate::engine::seed::hash;
use crate::engine::values::generate_leaves;

fn at(millis: u64) -> ZonedDateTime {
    Timestamp::from_millisecond(millis as i64).expect("the window is in range").to_zoned_datetime(TimeZone::UTC)
}

generate_leaves! {
    ZonedDateTime => |c| at(c.unix_millis());
    Timestamp => |c| at(c.unix_millis()).timestamp();
    DateTime => |c| at(c.unix_millis()).datetime();
    Date => |c| at(c.midnight_millis()).date();
    Time => |c| at(c.unix_millis()).time();
    SignedDuration => |c| SignedDuration::from_millis(c.short_millis() as i64);
    Span => |c| Span::new().milliseconds(c.short_millis() as i64);
    TimeZone => |_| TimeZone::UTC;
    Offset => |_| Offset::UTC;
    Weekday => |c| Weekday::Monday.wrapping_add(hash::below(c.key, 7) as i64);
}
