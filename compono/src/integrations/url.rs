//! URLs under the domain reserved for examples.

use url::Url;

use crate::engine::values::generate_leaves;

generate_leaves! {
    Url => |c| Url::parse(&format!("https://example.com/{}", String::generate(c))).expect("the path is plain");
}
