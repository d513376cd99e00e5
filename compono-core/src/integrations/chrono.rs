//! chrono's dates and times: in UTC, from the window that `SystemTime` uses, in whole milliseconds.

use chrono::{DateTime, FixedOffset, Month, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Utc, Weekday};

use crate::compose::Node;
use crate::values::generate_leaves;
use crate::values::time::{midnight_millis, short_millis, unix_millis};

fn at(millis: i64) -> DateTime<Utc> {
    DateTime::from_timestamp_millis(millis).expect("the window is in range")
}

fn instant(node: &Node<'_>) -> DateTime<Utc> {
    at(unix_millis(node) as i64)
}

generate_leaves! {
    DateTime<Utc> => |node| instant(node);
    DateTime<FixedOffset> => |node| instant(node).fixed_offset();
    NaiveDateTime => |node| instant(node).naive_utc();
    NaiveDate => |node| at(midnight_millis(node) as i64).date_naive();
    NaiveTime => |node| instant(node).time();
    TimeDelta => |node| TimeDelta::milliseconds(short_millis(node) as i64);
    Utc => |_| Utc;
    FixedOffset => |node| *instant(node).fixed_offset().offset();
    Weekday => |node| Weekday::try_from(node.key.below(7) as u8).expect("a week has seven days");
    Month => |node| Month::try_from(1 + node.key.below(12) as u8).expect("a year has twelve months");
}
