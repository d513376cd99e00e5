//! The values at a plan's leaves: numbers, text, bytes and a few std types.

use std::any::{Any, TypeId};
use std::ffi::{CString, OsString};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};
use std::num::NonZero;
use std::ops::RangeInclusive;
use std::time::Duration;

use crate::Generate;
use crate::compose::Node;
use crate::seed::Key;
use crate::values::formats::TextFormat;
use crate::values::numbers::IntegerClass;
use crate::values::time::unix_millis;

#[derive(Clone, Copy)]
pub(super) enum Scalar {
    Unit,
    Bool,
    /// The default of an integer type.
    Integer(IntegerClass, Sign),
    /// An integer from the first to the second.
    Between(i64, i64, Sign),
    /// The nanoseconds of a default `Duration`.
    Nanos,
    Float,
    /// A float between 0 and 1.
    Fraction,
    Char,
    Text(TextFormat),
    /// For a visitor that takes only text borrowed from the input.
    BorrowedText(TextFormat),
    /// A default string between these two.
    Affixed(&'static str, &'static str),
    Bytes(usize),
    Word(&'static str),
    FixedFloat(f64),
    FixedBool(bool),
    /// A std type that the core makes whole, because the defaults of its parts would not give its default.
    Native(fn(&Node<'_>) -> Box<dyn Any>),
}

/// Which of a visitor's methods gets an integer.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sign {
    /// The one that the visitor asked for.
    Asked,
    Unsigned,
    Signed,
}

/// The class of the integer type that serde calls `name`.
pub(super) fn integer_class_named(name: &str) -> Option<IntegerClass> {
    Some(match name.trim_start_matches("a nonzero ") {
        "u8" => IntegerClass::U8,
        "i8" => IntegerClass::I8,
        "u16" => IntegerClass::U16,
        "i16" => IntegerClass::I16,
        "u32" | "i32" | "isize" => IntegerClass::Bits32,
        "usize" => IntegerClass::Usize,
        "u64" | "i64" | "u128" | "i128" => IntegerClass::Bits64,
        _ => return None,
    })
}

/// The `requested` class, unless the visitor's value is a pointer-sized integer, which serde reads as 64 bits.
pub(super) fn integer_class_of(requested: IntegerClass, id: TypeId) -> IntegerClass {
    match id {
        _ if id == TypeId::of::<usize>() || id == TypeId::of::<NonZero<usize>>() => IntegerClass::Usize,
        _ if id == TypeId::of::<isize>() || id == TypeId::of::<NonZero<isize>>() => IntegerClass::Bits32,
        _ => requested,
    }
}

pub(super) fn bytes(key: Key, len: usize) -> Vec<u8> {
    (0..len as u64).map(|index| 1 + key.nth(index).below(IntegerClass::U8.max_default()) as u8).collect()
}

/// The core's default for a std type that needs it, by the visitor's value type and the struct's name.
pub(super) fn native(id: TypeId, name: &str) -> Option<Scalar> {
    macro_rules! natives {
        ($($name:pat, $ty:ty => |$c:ident| $value:expr;)*) => {$(
            if id == const { TypeId::of::<$ty>() } && matches!(name, $name) {
                return Some(Scalar::Native(|$c| Box::<$ty>::new($value)));
            }
        )*};
    }
    macro_rules! unnamed {
        ($($ty:ty),*) => { natives! { $("", $ty => |node| <$ty>::__make(node);)* } };
    }
    macro_rules! ranges {
        ($($int:ty),*) => {
            natives! { $("Range" | "RangeInclusive", ($int, $int) => |node| RangeInclusive::__make(node).into_inner();)* }
        };
    }
    natives! {
        "SystemTime", Duration => |node| Duration::from_millis(unix_millis(node));
        "Duration", Duration => |node| Duration::__make(node);
    }
    unnamed!(IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6, CString, OsString);
    ranges!(u32, i32, u64, i64, usize);
    None
}
