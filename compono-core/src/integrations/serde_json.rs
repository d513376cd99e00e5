//! JSON: a flat object of strings, which any schema-less column or field accepts.

use std::collections::BTreeMap;

use serde_json::{Map, Number, Value};

use crate::values::generate_leaves;

generate_leaves! {
    Map<String, Value> => |node| {
        BTreeMap::<String, String>::__make(node).into_iter().map(|(key, text)| (key, Value::String(text))).collect()
    };
    Value => |node| Value::Object(Map::__make(node));
    Number => |node| u64::__make(node).into();
}
