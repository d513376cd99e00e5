//! The sibling crate's types carry no annotation.

use compono::compose;
use payments::{Card, Limits};

use crate::profiles::domain;

#[compose(profile = domain)]
fn cards_come_by_their_fields(cards: Vec<Card>) {
    assert!(cards[0].token != cards[1].token && cards[0].holder.starts_with("holder_"));
}

#[compose(profile = domain)]
fn limits_come_through_their_constructor(limits: Limits, cents: u32) {
    let clamped = limits.clamp(cents);
    assert_eq!(limits.clamp(clamped), clamped);
}
