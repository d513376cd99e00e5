//! Decimals that look like money: positive, with two places.

use std::ops::Bound;

use rust_decimal::Decimal;

use crate::seed::Key;
use crate::values::constraints::InRange;
use crate::values::generate_leaves;
use crate::values::numbers::unique;

generate_leaves! {
    // The last digit of ten times a unique number is free, so amounts reach 1,000.00 and still do not repeat.
    Decimal => |node| {
        let tens = unique(node, &node.cross_thread_state().used_numbers.floats, 32) as i64;
        Decimal::new(tens * 10 - node.key.nth(0).below(10) as i64, 2)
    };
}

impl InRange for Decimal {
    type End = Decimal;

    fn within(key: Key, start: Bound<&Decimal>, end: Bound<&Decimal>) -> Option<Decimal> {
        let places =
            |bound| if let Bound::Included(end) | Bound::Excluded(end) = bound { Decimal::scale(end) } else { 0 };
        let scale = places(start).max(places(end)).max(2);
        let units = |end: &Decimal| end.mantissa().saturating_mul(10_i128.pow(scale - end.scale()));
        Decimal::try_from_i128_with_scale(i128::within(key, start.map(units).as_ref(), end.map(units).as_ref())?, scale)
            .ok()
    }
}
