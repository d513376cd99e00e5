//! Wider values, for a type that refuses the harmless defaults: zero, negatives, fractions, large numbers, other
//! lengths, and text in common formats.

use super::formats::TEXT_FORMATS;
use super::strings::random_text;
use crate::compose::Node;
use crate::seed::Key;

const FLOATS: [(f64, f64); 12] = [
    (0.0, 1.0),
    (0.0, 0.0),
    (1.0, 1.0),
    (1.0, 10.0),
    (10.0, 90.0),
    (0.0, 0.001),
    (-1.0, 0.0),
    (-90.0, -1.0),
    (-10_000.0, -90.0),
    (10_000.0, 1e6),
    (1.5e9, 1.7e9),
    (-1e9, -10_000.0),
];

const INTEGERS: [(i64, i64); 16] = [
    (1, 9),
    (0, 0),
    (1, 1),
    (10, 99),
    (100, 599),
    (-9, -1),
    (-99, -10),
    (-9999, -100),
    (1970, 2030),
    (1024, 49_151),
    (49_152, 65_535),
    (100_000, 999_999),
    (1_000_000, 99_999_999),
    (1_500_000_000, 1_700_000_000),
    (-1_000_000_000, -10_000),
    (1_500_000_000_000, 1_700_000_000_000),
];

/// Of collections, and of plain text.
const LENGTHS: [usize; 12] = [1, 0, 2, 4, 5, 8, 12, 16, 20, 32, 64, 300];
const LONG_TEXT: usize = 5000;

/// A kind of leaf, with its share of the [`Wide`] modes.
#[derive(Clone, Copy)]
struct LeafKind {
    first: usize,
    count: usize,
    /// The class that is zero or empty.
    neutral: usize,
}

impl LeafKind {
    const FLOAT: LeafKind = LeafKind { first: 1, count: FLOATS.len(), neutral: 1 };
    /// The last two are powers of two and round numbers.
    const INTEGER: LeafKind = LeafKind::FLOAT.followed_by(INTEGERS.len() + 2);
    const TEXT: LeafKind = LeafKind {
        neutral: TEXT_FORMATS.len() + 1,
        ..LeafKind::INTEGER.followed_by(TEXT_FORMATS.len() + LENGTHS.len() + 1)
    };
    const LENGTH: LeafKind = LeafKind::TEXT.followed_by(LENGTHS.len());

    const fn followed_by(self, count: usize) -> LeafKind {
        LeafKind { first: self.first + self.count, count, neutral: 1 }
    }

    /// Which of this kind's classes of value the leaf takes, or `None` for its default.
    fn class(self, node: &Node<'_>) -> Option<usize> {
        if node.wide == Wide::NEUTRAL {
            return Some(self.neutral);
        }
        if node.wide != Wide::MIXED {
            return usize::from(node.wide.0).checked_sub(self.first).filter(|class| *class < self.count);
        }
        let key = node.key.inverted().mixed();
        // The first classes are the likeliest to be wanted.
        let count = if key.nth(0).coin() { self.count.min(6) } else { self.count };
        (key.nth(1).below(3) != 0).then(|| key.nth(2).below(count as u64) as usize)
    }
}

/// Which leaves below a request leave their defaults. Each mode but the last changes one kind of leaf to one class of
/// value, so that a type which is particular about its text still gets harmless numbers.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Wide(u8);

impl Wide {
    pub(crate) const NONE: Wide = Wide(0);
    /// Each leaf is zero, false or empty.
    pub(crate) const NEUTRAL: Wide = Wide(u8::MAX);
    /// Each leaf chooses for itself.
    const MIXED: Wide = Wide(LeafKind::LENGTH.followed_by(0).first as u8);

    /// The draws that try each mode, and a few mixtures.
    #[cfg(feature = "discover")]
    pub(crate) const FIRST_DRAWS: u64 = Wide::MIXED.0 as u64 + 100;
    const SEEDED_DRAWS: u64 = 1000;
    pub(crate) const DRAWS: u64 = 30_000;

    /// The mode and key of wide draw `number`. The later keys ignore the seed, and far outnumber the others. So a type
    /// that accepts few values composes on every seed, or on hardly any.
    pub(crate) fn draw(number: u64, seeded: Key) -> (Wide, Key) {
        let mode = Wide((number + 1).min(u64::from(Wide::MIXED.0)) as u8);
        (mode, if number < Wide::SEEDED_DRAWS { seeded } else { Key::new(0).nth(number) })
    }
}

#[cold]
pub(super) fn float(node: &Node<'_>) -> Option<f64> {
    let (least, most) = FLOATS[LeafKind::FLOAT.class(node)?];
    Some(least + (most - least) * (1 + node.key.below(1023)) as f64 / 1024.0)
}

/// The caller casts it, so an unsigned type gets a large number for a negative one.
#[cold]
pub(super) fn integer(node: &Node<'_>) -> Option<i64> {
    let class = LeafKind::INTEGER.class(node)?;
    Some(match INTEGERS.get(class) {
        Some((least, most)) => least + node.key.below((most - least + 1) as u64) as i64,
        None if class == INTEGERS.len() => 2 << node.key.below(12),
        None => 100 * (1 + node.key.below(100)) as i64,
    })
}

#[cold]
pub(super) fn text(node: &Node<'_>) -> Option<String> {
    let class = LeafKind::TEXT.class(node)?;
    Some(match TEXT_FORMATS.get(class) {
        Some(format) => {
            let mut plain = node.copy();
            plain.wide = Wide::NONE;
            format(&plain)
        }
        None => random_text(node.key, LENGTHS.get(class - TEXT_FORMATS.len()).copied().unwrap_or(LONG_TEXT)),
    })
}

/// Only the outermost collections change, as their lengths multiply.
#[cold]
pub(super) fn length(node: &Node<'_>) -> Option<usize> {
    Some(LENGTHS[LeafKind::LENGTH.class(node).filter(|_| node.enclosing_items == 1)?])
}
