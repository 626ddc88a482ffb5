//! `#[tco(deep)]`: native calls near the top of the stack, and frames on the heap below.

mod arena;
mod frames;

pub use self::frames::{Body, Frames, on_heap};
use crate::stack_pointer::{IS_EXACT, stack_address};

/// How much stack the native calls may use. Counting bytes holds for frames of any size.
const NATIVE_BYTES: usize = 32 * 1024;

/// Where the stack pointer cannot be read, the address of a local stands in for it. That may not
/// show what a call costs, as on wasm, so each call is charged this much besides.
const PORTABLE_CHARGE: usize = 256;

/// What is left for native calls, as the lowest address that they may reach.
#[derive(Clone, Copy)]
pub struct Budget(usize);

#[inline(always)]
fn stack_pointer() -> Option<usize> {
    IS_EXACT.then(stack_address)
}

impl Budget {
    #[inline(always)]
    pub fn full() -> Self {
        let top = match stack_pointer() {
            Some(top) => top,
            None => stack_address(),
        };
        Budget(top.saturating_sub(NATIVE_BYTES))
    }

    /// The budget for this call's callees, unless this call must move to the heap.
    #[inline(always)]
    pub fn descend(self) -> Option<Self> {
        match stack_pointer() {
            Some(top) if top > self.0 => Some(self),
            // An address far above the limit is on some other stack, and says nothing.
            None if stack_address().wrapping_sub(self.0) < 2 * NATIVE_BYTES => {
                Some(Budget(self.0 + PORTABLE_CHARGE))
            }
            _ => None,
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
