//! The fast path: while little stack is in use, a call runs on the spot and compiles to a jump.

use crate::stack_pointer::{IS_EXACT, stack_address};

/// Bytes of stack that a chain may use before a call returns to the trampoline. Counting bytes
/// keeps the bound whatever the optimiser does.
const HEADROOM: usize = 4096;

/// Zero if the stack pointer is within [`HEADROOM`] below the trampoline's frame at `frame`.
#[inline(always)]
pub(crate) fn excess(frame: usize) -> usize {
    if IS_EXACT { frame.wrapping_sub(stack_address()) / HEADROOM } else { 1 }
}
