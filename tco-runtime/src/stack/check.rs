//! The check, and what follows when it fails.

use core::mem::{MaybeUninit, replace};

use super::grower::{Grower, Limit};
use super::level::Level;
use super::platform;
pub use super::platform::{has_room, needs_segment};
use crate::stack_pointer::stack_address;

/// Runs `body` where it has room.
#[inline(always)]
#[track_caller]
pub fn checked<R>(grower: &Grower, body: impl FnOnce() -> R) -> R {
    let _level = Level::enter();
    if has_room() { body() } else { with_room(body, grower) }
}

/// Runs `body` after [`has_room`] said no: on a new segment, unless there is room after all.
// Inlined in a debug build, it would add a copy of the arguments to every frame.
#[cfg_attr(not(debug_assertions), inline(always))]
#[track_caller]
pub fn with_room<R>(body: impl FnOnce() -> R, grower: &Grower) -> R {
    // Read here, because the call may be a jump that has given up the caller's frame.
    after_failed_check(body, grower, stack_address())
}

/// Runs `body`, which may use `bytes` with no check, on a segment if less is left of this stack.
#[inline(always)]
pub fn with_reserve<R>(bytes: usize, body: impl FnOnce() -> R) -> R {
    const GROWER: Grower = Grower { name: "a tail call", limit: Limit::Any };
    // No stack has room at address 0.
    if platform::has_less_than(bytes) { after_failed_check(body, &GROWER, 0) } else { body() }
}

/// A debug build keeps a copy of a value for each move of it. So each move of the body and of the
/// result has a frame of its own, which is gone before the next.
#[cold]
#[inline(never)]
#[track_caller]
fn after_failed_check<F: FnOnce() -> R, R>(body: F, grower: &Grower, checked_at: usize) -> R {
    let mut slot =
        Slot { body: MaybeUninit::uninit(), has_body: false, result: MaybeUninit::uninit() };
    slot.fill(body);
    platform::with_room(grower, checked_at, &mut || slot.run());
    // SAFETY: `with_room` returns only if `run` has.
    unsafe { slot.result.as_ptr().read() }
}

/// With an `Option` for each, a large body takes the optimiser half a minute.
struct Slot<F, R> {
    body: MaybeUninit<F>,
    has_body: bool,
    result: MaybeUninit<R>,
}

impl<F: FnOnce() -> R, R> Slot<F, R> {
    #[inline]
    fn fill(&mut self, body: F) {
        // SAFETY: the pointer comes from a unique borrow.
        unsafe { self.body.as_mut_ptr().write(body) };
        self.has_body = true;
    }

    #[inline]
    fn run(&mut self) {
        assert!(replace(&mut self.has_body, false));
        // SAFETY: the body was there, and is now marked as taken.
        unsafe { self.result.as_mut_ptr().write(self.body.as_ptr().read()()) };
    }
}

impl<F, R> Drop for Slot<F, R> {
    fn drop(&mut self) {
        if self.has_body {
            // SAFETY: it has not been taken.
            unsafe { self.body.assume_init_drop() }
        }
    }
}
