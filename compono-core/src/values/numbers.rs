//! Numbers, `bool` and `char`.

use std::cmp::Ordering;
use std::convert::Infallible;
use std::num::NonZero;
use std::sync::atomic;

use super::generate_leaves;
use super::wide::{self, Wide};
use crate::compose::{Node, failure};
use crate::describe::{Shape, ShapeKind};
use crate::seed::{NumberPool, UsedNumbers};
use crate::{ErrorKind, Generate};

/// The integer types, grouped by the default values that they get.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum IntegerClass {
    U8,
    I8,
    U16,
    I16,
    /// `u32`, `i32` and `isize`.
    Bits32,
    Usize,
    /// The types of 64 and 128 bits.
    Bits64,
}

impl IntegerClass {
    /// The largest default, unless it is an id or widened. Below 32 bits that is the square root of the type's
    /// maximum, so that a product of two cannot overflow.
    #[inline(always)]
    pub(crate) fn max_default(self) -> u64 {
        match self {
            IntegerClass::U8 => 15,
            IntegerClass::I8 => 11,
            IntegerClass::U16 => 255,
            IntegerClass::I16 => 181,
            IntegerClass::Usize => UsedNumbers::MAX_SIZE as u64,
            IntegerClass::Bits32 | IntegerClass::Bits64 => UsedNumbers::MAX_INTEGER as u64,
        }
    }

    #[inline]
    pub(crate) fn default_value(self, node: &Node<'_>) -> i64 {
        if node.wide != Wide::NONE
            && let Some(number) = wide::integer(node)
        {
            // A size may be allocated.
            return if self == IntegerClass::Usize { number.rem_euclid(1 << 20) } else { number };
        }
        let used = || &node.cross_thread_state().used_numbers;
        (match self {
            IntegerClass::U8 => return small(node, self.max_default(), 8) as u8 as i64,
            IntegerClass::I8 => return small(node, self.max_default(), 8) as i8 as i64,
            IntegerClass::U16 => return small(node, self.max_default(), 16) as u16 as i64,
            IntegerClass::I16 => return small(node, self.max_default(), 16) as i16 as i64,
            IntegerClass::Bits64 if node.name.is_id => node.state().used_ids.borrow_mut().wide(node.key),
            _ if node.name.is_id => node.state().used_ids.borrow_mut().narrow(node.key),
            IntegerClass::Bits32 => unique(node, &used().integers, 32),
            IntegerClass::Usize => unique(node, &used().sizes, 32),
            IntegerClass::Bits64 => unique(node, &used().integers, 53),
        }) as i64
    }
}

/// A number from 1 to `max`. If the request is widened, one from a wider range, which at its widest has every value
/// of `bits` bits.
fn small(node: &Node<'_>, max: u64, bits: u32) -> u64 {
    if node.widening == 0 {
        return 1 + node.key.below(max);
    }
    let (count, max_positive) = (u128::from(max) << (2 * node.widening).min(64), (1_u128 << (bits - 1)) - 1);
    match count / 4 < max_positive || bits >= 32 {
        true => 1 + node.key.below(count.min(max_positive) as u64),
        false => node.key.bits() >> (64 - bits),
    }
}

/// As [`small`], but never the same number twice until the pool is used up.
#[inline(always)]
pub(crate) fn unique(node: &Node<'_>, pool: &NumberPool, bits: u32) -> u64 {
    if node.widening == 0 { pool.draw(node.key) } else { small(node, pool.size as u64, bits) }
}

#[inline]
fn float(node: &Node<'_>) -> f64 {
    if node.wide != Wide::NONE
        && let Some(number) = wide::float(node)
    {
        return number;
    }
    // Quarters are exact in binary and in decimal, so sums and JSON preserve them.
    unique(node, &node.cross_thread_state().used_numbers.floats, 32) as f64 / 4.0
}

#[inline]
fn character(node: &Node<'_>) -> char {
    let wide = (node.wide != Wide::NONE).then(|| wide::text(node)?.chars().next()).flatten();
    wide.or_else(|| char::from_u32((small(node, 26, 32) as u32 - 1).wrapping_add('a' as u32) % 0x11_0000))
        .unwrap_or('a')
}

macro_rules! integers {
    ($($class:ident: $($int:ty),*;)*) => {
        generate_leaves! { $($($int => |node| IntegerClass::$class.default_value(node) as $int;)*)* }
    };
}
integers!(U8: u8; I8: i8; U16: u16; I16: i16; Bits32: u32, i32, isize; Usize: usize; Bits64: u64, i64, u128, i128;);

generate_leaves! {
    f64 => |node| float(node);
    f32 => |node| f64::__make(node) as f32;
    bool => |node| node.wide != Wide::NEUTRAL && node.key.coin();
    char => |node| character(node);
    () => |_| ();
    Ordering => |node| node.key.below(3).cmp(&1);
    atomic::AtomicBool => |node| Self::new(bool::__make(node));
}

macro_rules! non_zero {
    ($($int:ty),*) => {
        // Only a widened range holds a zero.
        generate_leaves! { $(NonZero<$int> => |node| Self::new(<$int>::__make(node)).unwrap_or(Self::MAX);)* }
    };
}
non_zero!(u8, i8, u16, i16, u32, i32, u64, i64, u128, i128, usize, isize);

macro_rules! atomics {
    ($($atomic:ident),*) => {
        generate_leaves! { $(atomic::$atomic => |node| Self::new(Generate::__make(node));)* }
    };
}
atomics!(AtomicU8, AtomicU16, AtomicU32, AtomicU64, AtomicUsize);
atomics!(AtomicI8, AtomicI16, AtomicI32, AtomicI64, AtomicIsize);

impl Generate for Infallible {
    const __SHAPE: &'static Shape = &Shape::new(ShapeKind::Enum, "Infallible", &[], &[]);
    crate::__make_with!(|node| failure::fail(node, ErrorKind::Cycle, "`Infallible` has no value.".to_owned()));
}
