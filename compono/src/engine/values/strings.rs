//! Strings, and the types that are made from one.
#![allow(unsafe_code)]

use std::alloc::{Layout, alloc, handle_alloc_error};
use std::ffi::{CStr, CString, OsStr, OsString};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::generate_leaves;
use crate::engine::compose::Compose;
use crate::engine::describe::{Shape, Type};
use crate::engine::seed::hash;
use crate::{Composer, Generate};

const SUFFIX_LEN: usize = 12;
/// Room for the longest prefix, 13 bytes, and for both words of the suffix.
const CAPACITY: usize = 32;
const EACH_BYTE: u64 = 0x0101_0101_0101_0101;

/// Eight characters of `[a-z2-7]`, from the low five bits of each byte.
#[inline(always)]
fn characters(bits: u64) -> u64 {
    let digits = bits & const { EACH_BYTE * 31 };
    let past_z = (digits + const { EACH_BYTE * (128 - 26) }) >> 7 & EACH_BYTE;
    digits + const { EACH_BYTE * b'a' as u64 } - past_z * const { (b'a' + 26 - b'2') as u64 }
}

impl Generate for String {
    // Strings are most of what composing costs, and unoptimised builds pay for each layer of `String::push`.
    #[inline]
    fn generate(c: &Composer) -> String {
        let name = c.name();
        let prefix_len = name.prefix_len as usize;
        // The second word takes bits that the first left over: 60 of the key's 64 in all.
        let spare = c.key >> 5;
        let second = spare & 0x0707_0707 | (spare >> 32 & 0x0303_0303) << 3;
        let layout = const { Layout::new::<[u8; CAPACITY]>() };
        // SAFETY: the layout is not empty. A prefix is at most 13 bytes, so the three writes end by byte
        // 29 of 32. They fill every byte of the length with ASCII: `Name` keeps only `[a-z0-9_]` and
        // `characters` gives only `[a-z2-7]`. The allocation is what a `String` of this capacity has.
        unsafe {
            let bytes = alloc(layout);
            if bytes as usize == 0 {
                handle_alloc_error(layout);
            }
            *(bytes as *mut [u8; 16]) = name.prefix.to_le_bytes();
            *(bytes.add(prefix_len) as *mut [u8; 8]) = characters(c.key).to_le_bytes();
            *(bytes.add(prefix_len + 8) as *mut [u8; 8]) = characters(second).to_le_bytes();
            String::from_raw_parts(bytes, prefix_len + SUFFIX_LEN, CAPACITY)
        }
    }
}

/// Exactly `len` characters of `[a-z2-7]`.
pub(crate) fn random_text(key: u64, len: usize) -> String {
    let mut text = String::with_capacity(len + 8);
    while text.len() < len {
        for byte in &characters(hash::nth(key, text.len() as u64)).to_le_bytes() {
            text.push(char::from(*byte));
        }
    }
    text.truncate(len);
    text
}

generate_leaves! {
    PathBuf => |c| String::generate(c).into();
    OsString => |c| String::generate(c).into();
    CString => |c| CString::new(String::generate(c)).expect("it holds no NUL");
}

/// What is composed and kept alive for a parameter of type `&Self`.
pub trait Owned {
    /// The owner.
    type Owner;
}

impl<T> Owned for T {
    type Owner = T;
}

/// Pointers to unsized text ask for its owned form, so rules for that reach them.
macro_rules! unsized_text {
    ($($borrowed:ty: $owned:ty),*) => {$(
        impl Owned for $borrowed {
            type Owner = $owned;
        }

        unsized_text!(@from $owned: Box<$borrowed>, |owned: $owned| owned.into());
        unsized_text!(@from $owned: Rc<$borrowed>, |owned: $owned| owned.into());
        unsized_text!(@from $owned: Arc<$borrowed>, |owned: $owned| owned.into());
        unsized_text!(@from $owned: &'static $borrowed, |owned: $owned| &*Box::<$borrowed>::leak(owned.into()));
    )*};
    (@from $owned:ty: $pointer:ty, $convert:expr) => {
        impl Generate for $pointer {
            const __SHAPE: &'static Shape = Shape::WRAPPER;
            const __PARTS: &'static [&'static Type] = &[description::<$owned>()];

            #[inline]
            fn generate(c: &Composer) -> Self {
                $convert(c.inner(Self::__PARTS[0]))
            }
        }
    };
}
unsized_text!(str: String, Path: PathBuf, OsStr: OsString, CStr: CString);

const fn description<T: Compose>() -> &'static Type {
    T::TYPE
}
