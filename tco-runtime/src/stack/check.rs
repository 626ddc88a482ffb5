//! The check, and what follows when it fails.

use super::grower::Grower;
use super::platform;
pub use super::platform::{has_room, needs_segment};

/// Runs `body` after [`has_room`] said no: on a new segment, unless there is room after all.
#[cold]
#[inline(never)]
#[track_caller]
pub fn with_room<R>(body: impl FnOnce() -> R, grower: &Grower) -> R {
    let (mut body, mut result) = (Some(body), None);
    platform::with_room(grower, &mut || result = body.take().map(|body| body()));
    result.expect("the body ran")
}
