//! `flatten`, and the enums whose content serde buffers.

use std::collections::{BTreeMap, HashSet};
use std::mem::discriminant;

use serde::Deserialize;

use crate::values;

fn variants<T>(values: &[T]) -> usize {
    values.iter().map(discriminant).collect::<HashSet<_>>().len()
}

fn assert_full(values: &impl std::fmt::Debug) {
    let text = format!("{values:?}");
    assert!(!["None", "[]", "{}"].iter().any(|gap| text.contains(gap)), "{text}");
}

#[derive(Debug, Deserialize)]
enum Unit {
    Metre,
    Scaled(u8),
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Size {
    width: u16,
    unit: Unit,
    max_depth: Option<f64>,
    #[serde(default)]
    notes: Vec<String>,
}

#[test]
fn untagged_enums() {
    #[derive(Debug, Deserialize)]
    #[serde(untagged)]
    enum Setting {
        Off,
        Flag(bool),
        Count(u8),
        Pair(u8, String),
        Sized(Size),
        Named { name: String, alias: Option<String> },
        Text(String),
    }
    let settings = values!(Setting, 100);
    assert_eq!(variants(&settings), 7);
    assert_full(&settings);
    assert!(settings.iter().all(|setting| !matches!(setting, Setting::Count(16..))));
}

#[test]
fn internally_tagged_enums() {
    #[derive(Debug, Deserialize)]
    #[serde(tag = "type", deny_unknown_fields)]
    enum Shape {
        Point,
        Circle { radius: u32, label: Option<String> },
        Ring { radius: String },
        Boxed(Size),
    }
    let shapes = values!(Shape);
    assert_eq!(variants(&shapes), 4);
    assert_full(&shapes);
    assert!(shapes.iter().all(|shape| !matches!(shape, Shape::Ring { radius } if !radius.starts_with("radius_"))));
}

#[test]
fn an_enum_with_a_catch_all_variant() {
    #[derive(Debug, Deserialize)]
    #[serde(tag = "type")]
    enum Message {
        Ping {
            sequence: u32,
        },
        Size(Size),
        #[serde(other)]
        Other,
    }
    assert_eq!(variants(&values!(Message)), 3);
}

#[test]
fn adjacently_tagged_enums() {
    #[derive(Debug, Deserialize)]
    #[serde(tag = "kind", content = "body")]
    enum Reply {
        Empty,
        Maybe(Option<String>),
        Pair(u8, u8),
        Sized { size: Size, hint: Option<u32> },
    }
    let replies = values!(Reply);
    assert_eq!(variants(&replies), 4);
    assert_full(&replies);
}

#[test]
fn flattened_structs_enums_and_maps() {
    #[derive(Debug, Deserialize)]
    #[serde(tag = "state")]
    enum State {
        Open,
        Closed { closed_by: String },
    }
    #[derive(Debug, Deserialize)]
    struct Item {
        name: String,
        comment: Option<String>,
        #[serde(flatten)]
        size: Size,
        #[serde(flatten)]
        state: State,
    }
    #[derive(Debug, Deserialize)]
    struct Extensible {
        item: Option<Item>,
        #[serde(flatten)]
        extra: BTreeMap<String, serde_json::Value>,
    }
    let values = values!(Extensible);
    assert_full(&values);
    assert!(values.iter().all(|value| value.extra.len() == 3));
    assert_eq!(
        values.iter().map(|value| discriminant(&value.item.as_ref().unwrap().state)).collect::<HashSet<_>>().len(),
        2
    );
}

#[test]
fn without_debug_a_flattened_struct_gets_its_required_fields() {
    #[derive(Deserialize)]
    struct Item {
        name: String,
        #[serde(flatten)]
        size: Size,
    }
    assert!(values!(Item).iter().all(|item| item.name.starts_with("name_") && item.size.width > 0));
}

#[test]
fn a_hidden_duration_is_short() {
    #[derive(Deserialize)]
    #[serde(tag = "type")]
    enum Retry {
        After { delay: std::time::Duration },
    }
    assert!(values!(Retry).iter().all(|Retry::After { delay }| (1..1000).contains(&delay.as_millis())));
}
