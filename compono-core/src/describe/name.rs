//! The name of a field or parameter, with everything that values derive from it computed at compile time.

use crate::seed::hash;

const PREFIX_LIMIT: u8 = 12;

/// A field's or parameter's name.
#[derive(Clone, Copy)]
pub struct Name {
    pub(crate) text: &'static str,
    pub(crate) hash: u64,
    /// What a `String` under this name starts with, as little-endian bytes of `[a-z0-9_]`.
    pub(crate) prefix: u128,
    pub(crate) prefix_len: u8,
    pub(crate) is_id: bool,
}

impl Name {
    /// Stands in where a request has no name.
    pub(crate) const ANONYMOUS: &'static Name = &Name::new("value");

    // One loop without calls: the compiler interprets this for every derived field.
    pub(crate) const fn new(text: &'static str) -> Name {
        let mut rest = text.as_bytes();
        let is_id = matches!(rest, b"id" | [.., b'_', b'i', b'd']);
        let mut state = hash::TEXT_START as u128;
        let mut prefix = 0;
        let mut prefix_len = 0;
        while let [byte, tail @ ..] = rest {
            rest = tail;
            state = ((state ^ *byte as u128) * hash::TEXT_STEP as u128) as u64 as u128;
            let kept = match *byte {
                b'a'..=b'z' | b'0'..=b'9' | b'_' => *byte,
                b'A'..=b'Z' => *byte | 0x20,
                _ => continue,
            };
            if prefix_len < PREFIX_LIMIT {
                prefix |= (kept as u128) << (8 * prefix_len);
                prefix_len += 1;
            }
        }
        prefix |= (b'_' as u128) << (8 * prefix_len);
        Name { text, hash: state as u64, prefix, prefix_len: prefix_len + 1, is_id }
    }
}
