//! Version 4 UUIDs.

use uuid::{Builder, Uuid};

use crate::engine::seed::hash;
use crate::engine::values::generate_leaves;

generate_leaves! {
    Uuid => |c| {
        let bits = u128::from(c.key) << 64 | u128::from(hash::nth(c.key, 0));
        Builder::from_random_bytes(bits.to_be_bytes()).into_uuid()
    };
}
