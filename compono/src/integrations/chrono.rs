//! chrono's dates and times: in UTC, from the window that `SystemTime` uses, in whole milliseconds.

use chrono::{DateTime, FixedOffset, Month, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Utc, Weekday};

use crate::Composer;
use crate::engine::seed::hash;
use crate::engine::values::generate_leaves;

fn at(millis: i64) -> DateTime<Utc> {
    DateTime::from_timestamp_millis(millis).expect("the window is in range")
}

fn instant(c: &Composer) -> DateTime<Utc> {
    at(c.unix_millis() as i64)
}

generate_leaves! {
    DateTime<Utc> => |c| instant(c);
    DateTime<FixedOffset> => |c| instant(c).fixed_offset();
    NaiveDateTime => |c| instant(c).naive_utc();
    NaiveDate => |c| at(c.midnight_millis() as i64).date_naive();
    NaiveTime => |c| instant(c).time();
    TimeDelta => |c| TimeDelta::milliseconds(c.short_millis() as i64);
    Utc => |_| Utc;
    FixedOffset => |c| *instant(c).fixed_offset().offset();
    Weekday => |c| Weekday::try_from(hash::below(c.key, 7) as u8).expect("a week has seven days");
    Month => |c| Month::try_from(1 + hash::below(c.key, 12) as u8).expect("a year has twelve months");
}
