//! How many items a collection holds, and the limits on that.

use crate::Composer;
use crate::engine::describe::Type;
use crate::engine::error::ErrorKind;

const DEFAULT_LEN: usize = 3;
/// Inside this many items in all (nine levels of three), a collection of default size holds one.
const CROWDED: u64 = 19_683;
/// The most items in one collection, times those of the collections around it.
pub(crate) const MAX_ITEMS: usize = 10_000_000;
/// The most that the collections of one value may take, by [`weight`].
const MAX_BYTES: u64 = 512 << 20;

/// A guess at an item's memory that allows for what it owns.
#[inline(always)]
fn weight(item_size: usize) -> u64 {
    3 * item_size as u64
}

pub(crate) fn too_many(len: usize) -> String {
    format!("A collection size of {len} is over the limit of {MAX_ITEMS} items. Ask for fewer.")
}

/// A collection under construction.
pub(crate) struct Filling {
    pub(crate) len: usize,
    outer_copies: u64,
}

impl Composer {
    /// Settles the length of a collection of `parts`: `given`, or else the configured or default one.
    #[inline]
    pub(crate) fn start_filling(&self, parts: &[&'static Type], item_size: usize, given: Option<usize>) -> Filling {
        let state = self.state();
        let outer_copies = state.size.copies.get();
        let len = match given {
            _ if self.cuts(parts) => 0,
            Some(len) => len,
            None => match if state.is_plain() { None } else { self.configured_len() } {
                Some(len) => len,
                None if outer_copies >= CROWDED => 1,
                None => DEFAULT_LEN,
            },
        };
        if len > MAX_ITEMS {
            self.fail(ErrorKind::TooLarge, too_many(len));
        }
        // Recursion is bounded by its budget, however many collections it passes through.
        let copies = if self.is_recursive() { outer_copies } else { outer_copies * len as u64 };
        let bytes = state.size.bytes.get() + (len as u64).saturating_mul(weight(item_size)).min(MAX_BYTES + 1);
        if copies > MAX_ITEMS as u64 || bytes > MAX_BYTES {
            self.fail_too_large(len, copies);
        }
        state.size.copies.set(copies);
        state.size.bytes.set(bytes);
        Filling { len, outer_copies }
    }

    #[inline(always)]
    pub(crate) fn end_filling(&self, filling: Filling) {
        self.state().size.copies.set(filling.outer_copies);
    }

    #[cold]
    fn fail_too_large(&self, len: usize, copies: u64) -> ! {
        let excess = match copies > MAX_ITEMS as u64 {
            true => format!("make {copies} items, over the limit of {MAX_ITEMS}"),
            false => format!("take over the limit of {} MiB", MAX_BYTES >> 20),
        };
        self.fail(
            ErrorKind::TooLarge,
            format!(
                "With a collection size of {len} here, this value's collections would {excess}. \
                 Lower the size, or set it for one field with `b.collection_size_of(field!(..), n)`."
            ),
        )
    }

    pub(crate) fn check_count(&self, count: usize, ty: &Type) {
        if count > MAX_ITEMS {
            let explanation = format!("`create_many::<{}>` asks for too many. {}", ty.short_name(), too_many(count));
            self.fail(ErrorKind::TooLarge, explanation);
        }
    }
}
