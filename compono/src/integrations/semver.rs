//! Release versions, and requirements that a version of the same seed and path meets.

use semver::{Comparator, Op, Version, VersionReq};

use crate::engine::seed::hash;
use crate::engine::values::generate_leaves;

generate_leaves! {
    Version => |c| {
        let number = c.pooled(&c.state().origin.pools.integers, 32);
        Version::new(1 + hash::below(hash::nth(c.key, 0), 9), number / 100, number % 100)
    };
    VersionReq => |c| {
        let Version { major, minor, patch, pre, .. } = Version::generate(c);
        VersionReq { comparators: vec![Comparator { op: Op::Caret, major, minor: Some(minor), patch: Some(patch), pre }] }
    };
}
