//! JSON: a flat object of strings, which any schema-less column or field accepts.

use std::collections::BTreeMap;

use serde_json::{Map, Number, Value};

use crate::engine::values::generate_leaves;

generate_leaves! {
    Map<String, Value> => |c| {
        BTreeMap::<String, String>::generate(c).into_iter().map(|(key, text)| (key, Value::String(text))).collect()
    };
    Value => |c| Value::Object(Map::generate(c));
    Number => |c| u64::generate(c).into();
}
