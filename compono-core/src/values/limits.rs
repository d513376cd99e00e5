//! How many items a collection holds, and how a set finds enough distinct ones. The serde integration uses these too,
//! with other constants, as pinned seeds require.

use super::wide::{self, Wide};
use crate::ErrorKind;
use crate::compose::{Node, failure, resolve, size_limit};
use crate::config::{MAX_ITEMS, check_collection_size};

const DEFAULT_LEN: usize = 3;
/// The most memory that the collections of one value may take, by estimate.
const MAX_BYTES: u64 = 512 << 20;
/// An item's memory is estimated as this many times its size, to allow for what it owns.
const SIZE_ESTIMATE_FACTOR: u64 = 3;

/// The constants that shape one route's collections.
pub(crate) struct CollectionLimits {
    /// Inside this many items in all, a collection of default size holds one.
    pub(crate) single_item_from: u32,
    /// After this many repeated keys in a row, the range of the numbers in the keys grows fourfold.
    pub(crate) repeats_to_widen: usize,
}

impl CollectionLimits {
    /// The configured or default length of the collection at `node`.
    #[inline]
    pub(crate) fn len(&self, node: &Node<'_>, enclosing_items: u32) -> usize {
        match if node.state().is_configured() { resolve::configured_len(node) } else { None } {
            Some(len) => len,
            None if enclosing_items >= self.single_item_from => 1,
            None if node.wide != Wide::NONE => wide::length(node).unwrap_or(DEFAULT_LEN),
            None => DEFAULT_LEN,
        }
    }
}

/// Fails if `len` more items would make the value too large. `total_items` counts those of enclosing collections too.
#[inline]
pub(crate) fn reserve(node: &Node<'_>, len: usize, total_items: u64, item_size: usize) {
    let added = (len as u64).saturating_mul(SIZE_ESTIMATE_FACTOR * item_size as u64);
    let bytes = node.state().collection_bytes.get().saturating_add(added);
    if len > MAX_ITEMS || total_items > MAX_ITEMS as u64 || bytes > MAX_BYTES {
        fail_too_large(node, len, total_items);
    }
    node.state().collection_bytes.set(bytes);
    size_limit::allow_for(node, len, total_items);
}

#[cold]
fn fail_too_large(node: &Node<'_>, len: usize, total_items: u64) -> ! {
    // Collections of the default size are too large only where their holders multiply.
    if len <= DEFAULT_LEN && total_items <= MAX_ITEMS as u64 && size_limit::has_made_many(node) {
        size_limit::fail(node, Vec::new());
    }
    let excess = match total_items > MAX_ITEMS as u64 {
        true => format!("make {total_items} items, over the limit of {MAX_ITEMS}"),
        false => format!("take over the limit of {} MiB", MAX_BYTES >> 20),
    };
    let explanation = check_collection_size(len).err().unwrap_or(format!(
        "With a collection size of {len} here, this value's collections would {excess}. \
         Lower the size, or set it for one field with `b.collection_size_of(field!(..), n)`."
    ));
    failure::fail(node, ErrorKind::TooLarge, explanation)
}

/// Counts the repeats among the keys drawn for a set or map, and widens the range of their numbers in response.
#[derive(Default)]
pub(crate) struct RepeatCounter {
    /// How many times the range was widened.
    pub(crate) widenings: u32,
    pub(crate) repeats_in_a_row: usize,
    /// Those of `repeats_in_a_row` that came since the last widening.
    pub(crate) repeats_at_this_range: usize,
}

impl RepeatCounter {
    pub(crate) fn count_new_key(&mut self) {
        (self.repeats_in_a_row, self.repeats_at_this_range) = (0, 0);
    }

    pub(crate) fn count_repeat(&mut self, limits: &CollectionLimits, max_widenings: u32) {
        self.repeats_in_a_row += 1;
        self.repeats_at_this_range += 1;
        if self.repeats_at_this_range >= limits.repeats_to_widen && self.widenings < max_widenings {
            (self.widenings, self.repeats_at_this_range) = (self.widenings + 1, 0);
        }
    }
}
