//! Byte buffers, which hold what a `String` would, so that they read well and never repeat.

use bytes::{Bytes, BytesMut};

use crate::Composer;
use crate::engine::describe::Type;
use crate::engine::values::constraints::WithLen;
use crate::engine::values::generate_leaves;

generate_leaves! {
    Bytes => |c| String::generate(c).into();
    BytesMut => |c| Bytes::generate(c).into();
}

impl WithLen for Bytes {
    fn with_len(c: &Composer, parts: &'static [&'static Type], len: Option<usize>) -> Bytes {
        String::with_len(c, parts, len).into()
    }
}

impl WithLen for BytesMut {
    fn with_len(c: &Composer, parts: &'static [&'static Type], len: Option<usize>) -> BytesMut {
        Bytes::with_len(c, parts, len).into()
    }
}
