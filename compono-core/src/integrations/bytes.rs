//! Byte buffers, which hold what a `String` would, so that they read well and never repeat.

use bytes::{Bytes, BytesMut};

use crate::compose::Node;
use crate::describe::Type;
use crate::values::constraints::WithLen;
use crate::values::generate_leaves;

generate_leaves! {
    Bytes => |node| String::__make(node).into();
    BytesMut => |node| Bytes::__make(node).into();
}

impl WithLen for Bytes {
    fn with_len(node: &Node<'_>, parts: &'static [&'static Type], len: Option<usize>) -> Bytes {
        String::with_len(node, parts, len).into()
    }
}

impl WithLen for BytesMut {
    fn with_len(node: &Node<'_>, parts: &'static [&'static Type], len: Option<usize>) -> BytesMut {
        Bytes::with_len(node, parts, len).into()
    }
}
