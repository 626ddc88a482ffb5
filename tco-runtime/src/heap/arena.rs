//! Memory for frames: a stack of chunks, in which nothing moves and the last block is freed first.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::alloc::Layout;
use core::mem::{self, MaybeUninit};

const LARGEST_STEP: usize = 1 << 20;

pub type Chunk = *mut [MaybeUninit<u8>];

pub struct Arena {
    current: Chunk,
    /// The first free byte of `current`.
    cursor: *mut u8,
    /// Full chunks. The first of these, or else `current`, is borrowed from the caller.
    below: Vec<Chunk>,
    /// Emptied chunks, which are kept for reuse. So a released block can still be read.
    spare: Vec<Chunk>,
    /// The size of the full chunks.
    pub full_bytes: usize,
}

impl Arena {
    /// Blocks are valid only while `first` is.
    #[inline]
    pub fn new(first: Chunk) -> Self {
        Arena {
            current: first,
            cursor: first.cast(),
            below: Vec::new(),
            spare: Vec::new(),
            full_bytes: 0,
        }
    }

    #[inline]
    pub fn allocate(&mut self, layout: Layout) -> *mut u8 {
        loop {
            let padding = self.cursor.addr().wrapping_neg() & (layout.align() - 1);
            let free = self.current.addr() + self.current.len() - self.cursor.addr();
            if padding + layout.size() <= free {
                let block = self.cursor.wrapping_add(padding);
                self.cursor = block.wrapping_add(layout.size());
                return block;
            }
            self.next_chunk(layout.size() + layout.align());
        }
    }

    /// Frees `block`, which is not empty, and every block that was allocated after it.
    #[inline]
    pub fn release(&mut self, block: *mut u8) {
        while block.addr().wrapping_sub(self.current.addr()) >= self.current.len() {
            self.previous_chunk();
        }
        self.cursor = block;
    }

    /// Frees all spare chunks but the next. No released block may be read after this.
    #[inline]
    pub fn trim(&mut self) {
        if self.spare.len() > 1 {
            // SAFETY: a spare came from `Box::into_raw`, and is in one place only.
            self.spare
                .drain(..self.spare.len() - 1)
                .for_each(|chunk| drop(unsafe { Box::from_raw(chunk) }));
        }
    }

    #[cold]
    fn next_chunk(&mut self, needed: usize) {
        let fitting = self.spare.iter().rposition(|chunk| chunk.len() >= needed);
        let next = match fitting {
            Some(index) => self.spare.remove(index),
            None => {
                let size = needed.max(self.current.len().saturating_mul(4).min(LARGEST_STEP));
                Box::into_raw(Box::new_uninit_slice(size))
            }
        };
        self.full_bytes += self.current.len();
        self.below.push(mem::replace(&mut self.current, next));
        self.cursor = next.cast();
    }

    #[cold]
    fn previous_chunk(&mut self) {
        let previous = self.below.pop().expect("a released block is in one of the chunks");
        self.full_bytes -= previous.len();
        self.spare.push(mem::replace(&mut self.current, previous));
    }
}

impl Drop for Arena {
    #[inline]
    fn drop(&mut self) {
        if self.below.capacity() > 0 {
            self.free_chunks();
        }
    }
}

impl Arena {
    #[cold]
    fn free_chunks(&mut self) {
        let in_use = self.below.iter().chain([&self.current]).skip(1);
        for &chunk in in_use.chain(&self.spare) {
            // SAFETY: every chunk but the first came from `Box::into_raw`, and is in one place only.
            drop(unsafe { Box::from_raw(chunk) });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_of_any_size_gets_a_chunk_that_is_used_again() {
        let mut first = [MaybeUninit::uninit(); 64];
        let mut arena = Arena::new(&raw mut first[..]);
        let large = Layout::from_size_align(2 * LARGEST_STEP, 4096).unwrap();
        let blocks = [(); 2].map(|()| {
            let (below, block) = (arena.allocate(Layout::new::<u8>()), arena.allocate(large));
            assert!(arena.current.len() < 3 * LARGEST_STEP);
            arena.release(below);
            block
        });
        assert_eq!((blocks[0], blocks[0].addr() % 4096), (blocks[1], 0));
    }
}
