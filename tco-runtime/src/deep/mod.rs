//! `#[tco(deep)]`: native calls near the top of the stack, and frames on the heap below.

mod arena;
mod frames;

pub use self::frames::{Body, Frames, on_heap};
use crate::headroom::stack_pointer;

/// How much stack the native calls may use. Counting bytes holds for frames of any size.
const NATIVE_BYTES: usize = 32 * 1024;

/// The same limit where the stack pointer cannot be read.
const NATIVE_CALLS: usize = 128;

/// What is left for native calls: the lowest address that they may reach, or else their number.
#[derive(Clone, Copy)]
pub struct Budget(usize);

impl Budget {
    #[inline(always)]
    pub fn full() -> Self {
        match stack_pointer() {
            Some(top) => Budget(top.saturating_sub(NATIVE_BYTES)),
            None => Budget(NATIVE_CALLS),
        }
    }

    /// The budget for this call's callees, unless this call must move to the heap.
    #[inline(always)]
    pub fn descend(self) -> Option<Self> {
        match stack_pointer() {
            Some(top) if top > self.0 => Some(self),
            Some(_) => None,
            None => self.0.checked_sub(1).map(Budget),
        }
    }
}

/// A native tail call, with its arguments evaluated.
pub trait Later {
    type Output;
    fn call(self, budget: Budget) -> Self::Output;
}

impl<R, F: FnOnce(Budget) -> R> Later for F {
    type Output = R;

    #[inline(always)]
    fn call(self, budget: Budget) -> R {
        self(budget)
    }
}
