//! The values at a plan's leaves: numbers, text, bytes and a few std types.

use std::any::{Any, TypeId};
use std::ffi::{CString, OsString};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};
use std::num::NonZero;
use std::ops::RangeInclusive;
use std::time::Duration;

use super::formats::TextFormat;
use crate::engine::seed::hash;
use crate::{Composer, Generate};

#[derive(Clone, Copy)]
pub(super) enum Scalar {
    Unit,
    Bool,
    /// The default of an integer type.
    Integer(IntegerWidth, Sign),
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
    /// A std type that the engine makes whole, because the defaults of its parts would not give its default.
    Native(fn(&Composer) -> Box<dyn Any>),
}

/// Which of a visitor's methods gets an integer.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sign {
    /// The one that the visitor asked for.
    Asked,
    Unsigned,
    Signed,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum IntegerWidth {
    U8,
    I8,
    U16,
    I16,
    Bits32,
    Size,
    Bits64,
}

impl IntegerWidth {
    /// The width of the type that serde calls `name`.
    pub(super) fn named(name: &str) -> Option<IntegerWidth> {
        Some(match name.trim_start_matches("a nonzero ") {
            "u8" => IntegerWidth::U8,
            "i8" => IntegerWidth::I8,
            "u16" => IntegerWidth::U16,
            "i16" => IntegerWidth::I16,
            "u32" | "i32" | "isize" => IntegerWidth::Bits32,
            "usize" => IntegerWidth::Size,
            "u64" | "i64" | "u128" | "i128" => IntegerWidth::Bits64,
            _ => return None,
        })
    }

    /// This width, unless the visitor's value is a pointer-sized integer, which serde reads as 64 bits.
    pub(super) fn of_value(self, id: TypeId) -> IntegerWidth {
        match id {
            _ if id == TypeId::of::<usize>() || id == TypeId::of::<NonZero<usize>>() => IntegerWidth::Size,
            _ if id == TypeId::of::<isize>() || id == TypeId::of::<NonZero<isize>>() => IntegerWidth::Bits32,
            _ => self,
        }
    }

    /// The largest default value, for a field that is not named as an id.
    pub(super) fn most(self) -> u64 {
        match self {
            IntegerWidth::U8 => 15,
            IntegerWidth::I8 => 11,
            IntegerWidth::U16 => 255,
            IntegerWidth::I16 => 181,
            IntegerWidth::Size => 100,
            IntegerWidth::Bits32 | IntegerWidth::Bits64 => 10_000,
        }
    }

    pub(super) fn draw(self, c: &Composer) -> i64 {
        match self {
            IntegerWidth::U8 => u8::generate(c) as i64,
            IntegerWidth::I8 => i8::generate(c) as i64,
            IntegerWidth::U16 => u16::generate(c) as i64,
            IntegerWidth::I16 => i16::generate(c) as i64,
            IntegerWidth::Bits32 => u32::generate(c) as i64,
            IntegerWidth::Size => usize::generate(c) as i64,
            IntegerWidth::Bits64 => i64::generate(c),
        }
    }
}

pub(super) fn bytes(key: u64, len: usize) -> Vec<u8> {
    (0..len as u64).map(|index| 1 + hash::below(hash::nth(key, index), IntegerWidth::U8.most()) as u8).collect()
}

/// The engine's default for a std type that needs it, by the visitor's value type and the struct's name.
pub(super) fn native(id: TypeId, name: &str) -> Option<Scalar> {
    macro_rules! natives {
        ($($name:pat, $ty:ty => |$c:ident| $value:expr;)*) => {$(
            if id == const { TypeId::of::<$ty>() } && matches!(name, $name) {
                return Some(Scalar::Native(|$c| Box::<$ty>::new($value)));
            }
        )*};
    }
    macro_rules! unnamed {
        ($($ty:ty),*) => { natives! { $("", $ty => |c| <$ty>::generate(c);)* } };
    }
    macro_rules! ranges {
        ($($int:ty),*) => {
            natives! { $("Range" | "RangeInclusive", ($int, $int) => |c| RangeInclusive::generate(c).into_inner();)* }
        };
    }
    natives! {
        "SystemTime", Duration => |c| Duration::from_millis(c.unix_millis());
        "Duration", Duration => |c| Duration::generate(c);
    }
    unnamed!(IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6, CString, OsString);
    ranges!(u32, i32, u64, i64, usize);
    None
}
