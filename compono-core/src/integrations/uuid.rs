//! Version 4 UUIDs.

use uuid::{Builder, Uuid};

use crate::values::generate_leaves;

generate_leaves! {
    Uuid => |node| Builder::from_random_bytes(node.key.wide_bits().to_be_bytes()).into_uuid();
}
