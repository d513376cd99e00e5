//! Strings, and the types that are made from one.

use std::ffi::{CStr, CString, OsStr, OsString};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::wide::{self, Wide};
use super::{generate_leaves, generate_wrappers};
use crate::compose::Node;
use crate::seed::Key;

const EACH_BYTE: u64 = 0x0101_0101_0101_0101;

/// Eight characters of `[a-z2-7]`, one from the low five bits of each byte.
#[inline(always)]
fn characters(bits: u64) -> u64 {
    let digits = bits & const { EACH_BYTE * 31 };
    let past_z = (digits + const { EACH_BYTE * (128 - 26) }) >> 7 & EACH_BYTE;
    digits + const { EACH_BYTE * b'a' as u64 } - past_z * const { (b'a' + 26 - b'2') as u64 }
}

/// The name's prefix, then twelve random characters.
#[inline]
fn named_text(node: &Node<'_>) -> String {
    if node.wide != Wide::NONE
        && let Some(text) = wide::text(node)
    {
        return text;
    }
    let (bits, prefix_len) = (node.key.bits(), node.name.prefix_len as usize);
    // The last four characters take bits that the first eight left over.
    let spare = bits >> 5 & 0x0707_0707 | (bits >> 37 & 0x0303_0303) << 3;
    let suffix = characters(bits) as u128 | (characters(spare) as u128) << 64;
    // Strings are most of what composing costs, so the text is laid out in two words and copied once.
    let (low, high) = (node.name.prefix | suffix << (8 * prefix_len), suffix >> (128 - 8 * prefix_len));
    let bytes: Box<[u8]> = Box::from([low.to_le_bytes(), high.to_le_bytes()].as_flattened());
    let mut text = String::from_utf8(bytes.into_vec()).expect("it is ASCII");
    text.truncate(prefix_len + 12);
    text
}

/// Exactly `len` characters of `[a-z2-7]`.
pub(crate) fn random_text(key: Key, len: usize) -> String {
    let mut text = String::with_capacity(len + 8);
    while text.len() < len {
        for byte in &characters(key.nth(text.len() as u64).bits()).to_le_bytes() {
            text.push(char::from(*byte));
        }
    }
    text.truncate(len);
    text
}

generate_leaves! {
    String => |node| named_text(node);
    PathBuf => |node| String::__make(node).into();
    OsString => |node| String::__make(node).into();
    CString => |node| CString::new(String::__make(node)).expect("it holds no NUL");
}

/// What is composed and kept alive for a parameter of type `&Self`.
pub trait Owned {
    /// The owner.
    type Owner;
}

impl<T> Owned for T {
    type Owner = T;
}

/// Pointers to unsized text request its owned form, so that rules for that form apply to them too.
macro_rules! unsized_text {
    ($($borrowed:ty: $owned:ty),*) => {$(
        impl Owned for $borrowed {
            type Owner = $owned;
        }

        generate_wrappers! {
            [] Box<$borrowed>, $owned => |inner| inner.value::<$owned>().into();
            [] Rc<$borrowed>, $owned => |inner| inner.value::<$owned>().into();
            [] Arc<$borrowed>, $owned => |inner| inner.value::<$owned>().into();
            [] &'static $borrowed, $owned => |inner| Box::<$borrowed>::leak(inner.value::<$owned>().into());
        }
    )*};
}
unsized_text!(str: String, Path: PathBuf, OsStr: OsString, CStr: CString);
