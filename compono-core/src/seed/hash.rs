//! The hashes behind every value. Pinned seeds depend on them, so they never change.
//!
//! `#[inline(always)]` is the one hint that unoptimised builds honour.

/// FNV-1a's offset basis and prime.
pub(crate) const TEXT_START: u64 = 0xcbf2_9ce4_8422_2325;
pub(crate) const TEXT_STEP: u64 = 0x0000_0100_0000_01b3;
/// 2^64 divided by the golden ratio: spreads consecutive numbers.
pub(crate) const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;

/// SplitMix64's finaliser: a bijection in which each input bit reaches each output bit.
#[inline(always)]
pub(crate) fn mix(mut x: u64) -> u64 {
    x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}

/// Combines `parent` with the hash of a name.
#[inline(always)]
pub(crate) fn child(parent: u64, name: u64) -> u64 {
    mix(parent ^ name)
}

/// Combines `parent` with an index.
#[inline(always)]
pub(crate) fn nth(parent: u64, index: u64) -> u64 {
    mix(parent.wrapping_add(index.wrapping_add(1).wrapping_mul(SPREAD)))
}

pub(crate) fn text(text: &str) -> u64 {
    text.bytes().fold(TEXT_START, |state, byte| (state ^ u64::from(byte)).wrapping_mul(TEXT_STEP))
}
