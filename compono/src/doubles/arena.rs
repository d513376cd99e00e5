//! Memory that is handed out in pieces and freed all at once, so that most calls of a double allocate nothing.

#![allow(unsafe_code)]

use std::alloc::{Layout, alloc, dealloc, handle_alloc_error};
use std::ptr;

const ALIGN: usize = 8;
const USUAL_CHUNK: Layout = match Layout::from_size_align(1024, ALIGN) {
    Ok(layout) => layout,
    Err(_) => unreachable!(),
};

pub(super) struct Arena {
    last: *mut Chunk,
    /// How many bytes of the last chunk are not handed out. Pieces are taken from its end.
    free: usize,
}

/// The start of an allocation, which the pieces follow.
#[repr(align(8))]
struct Chunk {
    previous: *mut Chunk,
    layout: Layout,
}

impl Arena {
    pub(super) const EMPTY: Arena = Arena { last: ptr::null_mut(), free: 0 };

    /// Room for a `T`, valid until the arena drops. Whatever is put there is not dropped with it.
    #[inline(always)]
    pub(super) fn room<T>(&mut self) -> *mut T {
        const { assert!(align_of::<T>() <= ALIGN && size_of::<T>() > 0) };
        let size = const { size_of::<T>().next_multiple_of(ALIGN) };
        if self.free < size {
            self.grow(size);
        }
        self.free -= size;
        (self.last as *mut u8).wrapping_add(const { size_of::<Chunk>() } + self.free) as *mut T
    }

    fn grow(&mut self, size: usize) {
        let layout = match size <= const { USUAL_CHUNK.size() - size_of::<Chunk>() } {
            true => USUAL_CHUNK,
            false => Layout::from_size_align(size + size_of::<Chunk>(), ALIGN).expect("an entry is small"),
        };
        // SAFETY: the layout is not empty, and has room and alignment for a `Chunk`.
        unsafe {
            let chunk = alloc(layout) as *mut Chunk;
            if chunk as usize == 0 {
                handle_alloc_error(layout);
            }
            *chunk = Chunk { previous: self.last, layout };
            (self.last, self.free) = (chunk, layout.size() - const { size_of::<Chunk>() });
        }
    }
}

impl Drop for Arena {
    fn drop(&mut self) {
        while self.last as usize != 0 {
            // SAFETY: `grow` allocated each chunk with the layout that it holds, and linked it once.
            unsafe {
                let Chunk { previous, layout } = *self.last;
                dealloc(self.last as *mut u8, layout);
                self.last = previous;
            }
        }
    }
}
