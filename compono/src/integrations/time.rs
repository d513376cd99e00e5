//! time's dates and times: in UTC, from the window that `SystemTime` uses, in whole milliseconds.

use time::{Date, Duration, Month, OffsetDateTime, PrimitiveDateTime, Time, UtcDateTime, UtcOffset, Weekday};

use crate::Composer;
use crate::engine::seed::hash;
use crate::engine::values::generate_leaves;

fn at(millis: u64) -> OffsetDateTime {
    OffsetDateTime::UNIX_EPOCH + Duration::milliseconds(millis as i64)
}

fn instant(c: &Composer) -> OffsetDateTime {
    at(c.unix_millis())
}

generate_leaves! {
    OffsetDateTime => |c| instant(c);
    UtcDateTime => |c| instant(c).to_utc();
    PrimitiveDateTime => |c| PrimitiveDateTime::new(instant(c).date(), instant(c).time());
    Date => |c| at(c.midnight_millis()).date();
    Time => |c| instant(c).time();
    Duration => |c| Duration::milliseconds(c.short_millis() as i64);
    UtcOffset => |_| UtcOffset::UTC;
    Weekday => |c| Weekday::Monday.nth_next(hash::below(c.key, 7) as u8);
    Month => |c| Month::January.nth_next(hash::below(c.key, 12) as u8);
}
