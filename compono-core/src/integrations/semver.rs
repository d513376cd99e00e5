//! Release versions, and requirements that a version of the same seed and path meets.

use semver::{Comparator, Op, Version, VersionReq};

use crate::values::generate_leaves;
use crate::values::numbers::unique;

generate_leaves! {
    Version => |node| {
        let number = unique(node, &node.cross_thread_state().used_numbers.integers, 32);
        Version::new(1 + node.key.nth(0).below(9), number / 100, number % 100)
    };
    VersionReq => |node| {
        let Version { major, minor, patch, pre, .. } = Version::__make(node);
        VersionReq { comparators: vec![Comparator { op: Op::Caret, major, minor: Some(minor), patch: Some(patch), pre }] }
    };
}
