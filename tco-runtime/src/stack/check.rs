//! The check, and what follows when it fails.

use super::grower::Grower;
use super::platform;
pub use super::platform::{has_room, needs_segment};
use crate::stack_pointer::stack_address;

/// Runs `body` after [`has_room`] said no: on a new segment, unless there is room after all.
#[inline(always)]
#[track_caller]
pub fn with_room<R>(body: impl FnOnce() -> R, grower: &Grower) -> R {
    // Read here, because the call may be a jump that has given up the caller's frame.
    after_failed_check(body, grower, stack_address())
}

#[cold]
#[inline(never)]
#[track_caller]
fn after_failed_check<R>(body: impl FnOnce() -> R, grower: &Grower, checked_at: usize) -> R {
    let (mut body, mut result) = (Some(body), None);
    platform::with_room(grower, checked_at, &mut || result = body.take().map(|body| body()));
    result.expect("the body ran")
}
