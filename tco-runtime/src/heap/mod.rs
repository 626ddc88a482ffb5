//! `#[tco(deep)]` where the stack cannot grow: the call stack is kept on the heap.

mod arena;
mod frames;
mod stack;

pub use self::frames::{Frames, HeapBody, run_on_heap};
