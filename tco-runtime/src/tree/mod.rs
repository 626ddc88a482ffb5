//! The `Drop` of an annotated type. The compiler drops a value's fields after its `drop` has returned,
//! on the same stack. So when that runs low, `drop` takes the children out and drops them itself.

mod children;
mod field;
mod known;
#[cfg(feature = "std")]
mod postponed;

pub use self::field::{Field, OtherField, needs_placeholder, take};
pub use self::known::DropsSafely;
use crate::stack::{STACK_GROWS, drop_with_room, has_room, needs_segment, platform};

pub const POSTPONES: bool = false;

/// Runs `take_apart` on a new segment if there is no room here. It is told whether the reserve is nearly
/// used up too. Until then, it does nothing that a program could notice.
#[inline(always)]
pub fn dismantle(take_apart: impl FnOnce(bool)) {
    #[cold]
    #[inline(never)]
    fn in_reserve(take_apart: impl FnOnce(bool)) {
        if needs_segment() {
            let is_urgent = platform::is_nearly_used_up();
            drop_with_room(|| take_apart(is_urgent));
        }
    }
    if !has_room() {
        in_reserve(take_apart);
    }
}

/// Drops what `take_apart` took out: fields, or the whole value if it `is_node`.
#[inline]
pub fn discard<T>(_taken: T, _is_node: bool) {}

/// The same for a type that borrows nothing, and so may be dropped later.
pub mod owned {
    use super::STACK_GROWS;

    pub const POSTPONES: bool = !STACK_GROWS && cfg!(feature = "std");

    #[inline(always)]
    pub fn dismantle(take_apart: impl FnOnce(bool)) {
        match STACK_GROWS {
            #[cfg(feature = "std")]
            false => super::postponed::dismantle(|| take_apart(true)),
            _ => super::dismantle(take_apart),
        }
    }

    #[inline]
    pub fn discard<T: 'static>(taken: T, is_node: bool) {
        match STACK_GROWS {
            #[cfg(feature = "std")]
            false => super::postponed::discard(taken, is_node),
            _ => super::discard(taken, is_node),
        }
    }
}
