//! Numbers, `bool` and `char`.

use std::cmp::Ordering;
use std::convert::Infallible;
use std::num::NonZero;
use std::sync::atomic;

use super::generate_leaves;
use super::unique::Pool;
use crate::engine::describe::{Kind, Shape};
use crate::engine::error::ErrorKind;
use crate::engine::seed::hash;
use crate::engine::state::State;
use crate::{Composer, Generate};

/// A wide id is a keyed shuffle of the ordinal of its `create` call and a slot that is unique in that call.
const SLOT_BITS: u32 = 27;
const WIDE_ID_MASK: u64 = (1 << 52) - 1;

impl Composer {
    /// A number from 1 to `most`. In the keys of a set that ran out of those, one from a wider range that
    /// in the end takes in every value of `bits` bits.
    #[inline(always)]
    pub(crate) fn small(&self, most: u64, bits: u32) -> u64 {
        match self.state().widening.get() {
            0 => 1 + hash::below(self.key, most),
            level => widened(self.key, most, bits, level),
        }
    }

    /// Like [`small`](Self::small), but never the same twice until the pool is used up.
    #[inline(always)]
    pub(crate) fn pooled(&self, pool: &Pool, bits: u32) -> u64 {
        match self.state().widening.get() {
            0 => pool.draw(self.key),
            level => widened(self.key, pool.size as u64, bits, level),
        }
    }

    #[inline(always)]
    fn narrow(&self, pool: &Pool) -> u64 {
        if self.name().is_id { narrow_id(self.state(), self.key) } else { self.pooled(pool, 32) }
    }

    #[inline(always)]
    fn wide(&self) -> u64 {
        let state = self.state();
        if self.name().is_id { wide_id(state, self.key) } else { self.pooled(&state.origin.pools.integers, 53) }
    }

    /// Quarters are exact in binary and in decimal, so sums and JSON keep them.
    #[inline(always)]
    fn float(&self) -> f64 {
        self.pooled(&self.state().origin.pools.floats, 32) as f64 / 4.0
    }

    fn letter(&self) -> char {
        let offset = self.small(26, 32) as u32 - 1;
        char::from_u32(offset.wrapping_add('a' as u32) % 0x11_0000).unwrap_or('a')
    }
}

fn widened(key: u64, most: u64, bits: u32, level: u32) -> u64 {
    let span = u128::from(most) << (2 * level).min(64);
    let positive = (1_u64 << (bits - 1)) - 1;
    match span / 4 < u128::from(positive) || bits >= 32 {
        true => 1 + hash::below(key, span.min(u128::from(positive)) as u64),
        false => key >> (64 - bits),
    }
}

fn narrow_id(state: &State, key: u64) -> u64 {
    let mut ids = state.lasting_ids.borrow_mut();
    loop {
        if let id @ 1.. = ids.take(1, (key >> 33) as u32, u32::MAX >> 1) {
            return id as u64;
        }
    }
}

fn wide_id(state: &State, key: u64) -> u64 {
    let (wish, mask) = ((key >> (64 - SLOT_BITS)) as u32, (1 << SLOT_BITS) - 1);
    let ordinal = state.ordinal.get();
    let slot = match ordinal {
        // The top bit keeps these apart from narrow ids.
        0 => state.lasting_ids.borrow_mut().take(1, wish | 1 << 31, mask) & mask,
        _ => state.recent_ids.borrow_mut().take(ordinal as u32 | 1 << 31, wish, mask),
    };
    // Each step is a bijection on 52 bits.
    let mut id = ((ordinal << SLOT_BITS | slot as u64) ^ state.key) & WIDE_ID_MASK;
    id = id.wrapping_mul(hash::SPREAD) & WIDE_ID_MASK;
    id = (id ^ id >> 26).wrapping_mul(hash::SPREAD) & WIDE_ID_MASK;
    1 + (id ^ id >> 26)
}

// Below 32 bits, the limit is the square root of the type's maximum.
generate_leaves! {
    u8 => |c| c.small(15, 8) as u8;
    i8 => |c| c.small(11, 8) as i8;
    u16 => |c| c.small(255, 16) as u16;
    i16 => |c| c.small(181, 16) as i16;
    u32 => |c| c.narrow(&c.state().origin.pools.integers) as u32;
    i32 => |c| c.narrow(&c.state().origin.pools.integers) as i32;
    usize => |c| c.narrow(&c.state().origin.pools.sizes) as usize;
    isize => |c| c.narrow(&c.state().origin.pools.integers) as isize;
    u64 => |c| c.wide();
    i64 => |c| c.wide() as i64;
    u128 => |c| c.wide() as u128;
    i128 => |c| c.wide() as i128;
    f32 => |c| c.float() as f32;
    f64 => |c| c.float();
    bool => |c| c.key >> 63 == 1;
    char => |c| c.letter();
    () => |_| ();
    Ordering => |c| hash::below(c.key, 3).cmp(&1);
    atomic::AtomicBool => |c| Self::new(bool::generate(c));
}

macro_rules! non_zero {
    ($($int:ty),*) => {
        // Only a widened range holds a zero.
        generate_leaves! { $(NonZero<$int> => |c| Self::new(<$int>::generate(c)).unwrap_or(Self::MAX);)* }
    };
}
non_zero!(u8, i8, u16, i16, u32, i32, u64, i64, u128, i128, usize, isize);

macro_rules! atomics {
    ($($atomic:ident),*) => {
        generate_leaves! { $(atomic::$atomic => |c| Self::new(Generate::generate(c));)* }
    };
}
atomics!(
    AtomicU8,
    AtomicI8,
    AtomicU16,
    AtomicI16,
    AtomicU32,
    AtomicI32,
    AtomicU64,
    AtomicI64,
    AtomicUsize,
    AtomicIsize
);

impl Generate for Infallible {
    const __SHAPE: &'static Shape = &Shape::new(Kind::Enum, "Infallible", &[], &[]);

    fn generate(c: &Composer) -> Self {
        c.fail(ErrorKind::Cycle, "`Infallible` has no value.".to_owned())
    }
}
