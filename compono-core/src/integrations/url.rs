//! URLs under the domain reserved for examples.

use url::Url;

use crate::values::generate_leaves;

generate_leaves! {
    Url => |node| Url::parse(&format!("https://example.com/{}", String::__make(node))).expect("the path is plain");
}
