//! Each way of asking for a value.

use std::sync::Arc;

use compono::{Compose, Composer, compose, construct, create};
use serde::Deserialize;

use crate::{Iban, seeded};

#[derive(Debug, Deserialize)]
struct Event {
    topic: String,
}

#[derive(Deserialize)]
struct NoDebug {
    label: String,
}

#[derive(Deserialize)]
struct Payment {
    account: Option<Iban>,
}

#[compose]
fn as_a_parameter(event: Event, plain: &NoDebug, events: Vec<Option<Event>>) {
    assert!(event.topic.starts_with("topic_") && plain.label.starts_with("label_"));
    assert_eq!(events.iter().flatten().count(), 3);
}

#[compose]
#[case(Iban::valid())]
fn with_a_shared_parameter(
    #[case]
    #[shared]
    account: Iban,
    payment: Payment,
) {
    assert_eq!(payment.account, Some(account));
}

#[test]
fn as_a_field_of_a_derived_type() {
    #[derive(Compose)]
    struct Inbox {
        last: Arc<Event>,
        others: Vec<NoDebug>,
    }
    let inbox: Inbox = seeded(1).create();
    assert!(inbox.last.topic.starts_with("topic_"));
    assert_eq!(inbox.others.len(), 3);
}

#[test]
fn as_a_constructors_argument() {
    struct ByPath(Event, NoDebug);
    struct ByClosure(Event);
    let c =
        Composer::builder().register(construct!(ByPath)).register(construct!(|event: Event| ByClosure(event))).build();
    let (by_path, by_closure) = create!(c, (ByPath, ByClosure));
    assert!(by_path.0.topic.starts_with("topic_") && by_path.1.label.starts_with("label_"));
    assert!(by_closure.0.topic.starts_with("topic_"));
}

#[test]
fn compose_outranks_deserialize() {
    #[derive(Compose, Deserialize)]
    struct Both {
        #[compono(value = 0)]
        count: u32,
    }
    assert_eq!(create!(seeded(1), Both).count, 0);
}
