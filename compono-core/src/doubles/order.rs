//! `in_order!`.

use std::fmt::Write;
use std::panic::Location;

use super::checked_calls::CheckedCalls;
use super::handle;
use super::history::{self, LISTED_CALLS};

/// Fails unless each check matches a call that came after the one which the check before it matched.
#[track_caller]
#[inline]
pub fn check_order(checks: &[&CheckedCalls<'_>]) {
    checks.iter().for_each(|check| check.is_finished.set(true));
    let mut previous = None;
    for (position, check) in checks.iter().enumerate() {
        let orders = check.records().into_iter().map(|call| Some(call.order));
        match orders.filter(|order| *order > previous).min() {
            Some(order) => previous = order,
            None => return handle::fail(&check.core().test(), report(checks, position, Location::caller())),
        }
    }
}

#[inline]
fn report(checks: &[&CheckedCalls<'_>], missing: usize, line: &Location<'_>) -> String {
    let (mut text, mut calls, mut call_count) = (format!("`in_order!` at {line} expected these calls:"), Vec::new(), 0);
    for (position, check) in checks.iter().enumerate() {
        let (name, filters) = (check.core().name(), check.describe_filters());
        let note = match position {
            _ if position != missing => "",
            0 => "   <- not made",
            _ => "   <- not made after the one above",
        };
        let _ = write!(text, "\n    {name}: {}{filters}{note}", check.method.1);
        if checks[..position].iter().all(|earlier| !std::ptr::eq(earlier.core(), check.core())) {
            for method in &check.core().state().methods {
                call_count += method.call_count;
                for call in method.history.iter().take(LISTED_CALLS) {
                    calls.push((call.order, (call.clone(), name.clone())));
                }
            }
        }
    }
    history::sort(&mut calls);
    text +=
        if calls.is_empty() { "\nNo calls were made to these doubles." } else { "\nTheir calls, in the order made:" };
    for (_, (call, name)) in calls.iter().take(LISTED_CALLS) {
        let _ = write!(text, "\n    {name}: {call}");
    }
    if call_count > LISTED_CALLS {
        let _ = write!(text, "\n    ... and {} more", call_count - LISTED_CALLS);
    }
    text
}
