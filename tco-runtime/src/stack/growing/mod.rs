//! Where the stack can grow: decides whether a call that found no room gets a new segment.

mod bounds;
mod segment;
mod spare;
#[cfg(all(unix, any(target_arch = "x86_64", target_arch = "aarch64"), target_pointer_width = "64", not(feature = "sanitizer")))]
mod switch;
#[cfg(not(all(unix, any(target_arch = "x86_64", target_arch = "aarch64"), target_pointer_width = "64", not(feature = "sanitizer"))))]
use corosensei as switch;
mod window;

use core::cell::Cell;
use std::boxed::Box;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use self::segment::Segment;
use self::window::Growth;
pub use self::window::{fail_next_check, has_room};
use super::grower::{Grower, Limit, RUNAWAY_LIMIT};
use crate::stack_pointer::stack_address;

pub const GROWS: bool = true;

#[doc(hidden)]
#[macro_export]
macro_rules! __if_stack_grows {
    ({ $($grows:tt)* } else $fixed:tt) => { $($grows)* };
}
pub use __if_stack_grows as if_stack_grows;

/// What a segment counts against the limit when it is entered from a stack of unknown size. Such
/// visits are mostly shallow, and may alternate with those of `stacker` at every level.
const FOREIGN_CHARGE: usize = 64 << 10;

std::thread_local! {
    static IS_IN_DESTRUCTOR: Cell<bool> = const { Cell::new(false) };
}

/// The payload that unwinds to `with_stack`. Whoever else catches it can print it.
const EXHAUSTED: &str = "the stack of `tco::with_stack` is exhausted";

/// The full check, which also learns which stack this is.
#[cold]
pub fn needs_segment() -> bool {
    window::locate().is_none_or(|stack| stack.room() == 0)
}

/// Whether less than `bytes` is left of this stack, and a segment would have more.
pub fn has_less_than(bytes: usize) -> bool {
    window::locate().is_none_or(|stack| stack_address() - stack.bottom < bytes.min(window::RESERVE))
}

/// Whether three quarters of the reserve are gone, or all but 64 KiB.
pub fn is_nearly_used_up() -> bool {
    window::locate().is_none_or(|stack| {
        let enough = ((stack.low - stack.bottom) / 4).max(64 << 10);
        stack_address() - stack.bottom < enough
    })
}

/// While a destructor holds this, nothing that it calls meets a limit on growth.
pub struct Unlimited(bool);

impl Unlimited {
    #[inline(always)]
    pub fn enter() -> Self {
        Unlimited(IS_IN_DESTRUCTOR.replace(true))
    }
}

impl Drop for Unlimited {
    #[inline(always)]
    fn drop(&mut self) {
        IS_IN_DESTRUCTOR.set(self.0);
    }
}

#[track_caller]
pub fn with_room(grower: &Grower, checked_at: usize, body: &mut dyn FnMut()) {
    let (growth, charge) = match window::locate() {
        Some(stack) if stack.has_room_for_a_second_frame(checked_at) => return body(),
        Some(stack) => (stack.growth, segment::ROOM),
        None => (Growth::UpTo(window::last_allowance()), FOREIGN_CHARGE),
    };
    let is_exempt = || IS_IN_DESTRUCTOR.get() || std::thread::panicking();
    let left = match (growth, grower.limit) {
        (Growth::UpTo(_), Limit::Explicit) => usize::MAX,
        (Growth::UpTo(left), _) if left >= charge => left - charge,
        _ if is_exempt() => usize::MAX,
        (Growth::UpTo(_), _) => run_away(grower.name),
        (Growth::Fixed { is_exhausted }, _) => {
            // SAFETY: this runs on the stack that the flag belongs to.
            unsafe { (*is_exhausted).set(true) };
            exhaust(grower.name)
        }
    };
    match spare::take().map_or_else(|| Segment::new(segment::ROOM), Ok) {
        Ok(mut segment) => {
            segment.visit(Growth::UpTo(left), body);
            spare::keep(segment);
        }
        Err(error) => cannot_map(grower.name, &error, is_exempt()),
    }
}

/// A drop must not unwind: it would free a pinned value that it has not dropped.
#[track_caller]
fn cannot_map(name: &str, error: &std::io::Error, is_in_drop: bool) -> ! {
    if is_in_drop {
        _ = writeln!(std::io::stderr(), "`{name}` needs more stack for a drop, and no memory is left");
        std::process::abort();
    }
    panic!("`{name}` needs more stack, which cannot be mapped: {error}")
}

#[track_caller]
fn run_away(name: &str) -> ! {
    panic!(
        "runaway recursion: the stack has grown by {} GiB at `{name}`. If the recursion does end, \
         write `#[tco(deep)]` or run it in a larger `tco::with_stack`; if it is made of tail calls, \
         put them in `tail!(..)`. A small `tco::with_stack` turns this into an error",
        RUNAWAY_LIMIT >> 30
    )
}

#[track_caller]
fn exhaust(name: &str) -> ! {
    if cfg!(panic = "abort") {
        panic!(
            "`{name}` used up the stack of `tco::with_stack`, and `panic = \"abort\"` leaves no \
             way back; test `tco::remaining_stack()` first"
        );
    }
    resume_unwind(Box::new(EXHAUSTED))
}

/// Returns whether the stack was enough. A `catch_unwind` in `body` cannot hide that it was not.
pub fn with_stack(bytes: usize, body: &mut dyn FnMut()) -> bool {
    let Ok(mut segment) = Segment::new(bytes) else { return false };
    let is_exhausted = Cell::new(false);
    let growth = Growth::Fixed { is_exhausted: &is_exhausted };
    // A destructor that asks for a limit gets it.
    let was_in_destructor = IS_IN_DESTRUCTOR.replace(false);
    let outcome = catch_unwind(AssertUnwindSafe(|| segment.visit(growth, body)));
    IS_IN_DESTRUCTOR.set(was_in_destructor);
    match outcome {
        Err(payload) if !is_exhausted.get() || payload.downcast_ref() != Some(&EXHAUSTED) => resume_unwind(payload),
        _ => !is_exhausted.get(),
    }
}

pub fn remaining() -> Option<usize> {
    let stack = window::locate()?;
    let before_limit = match stack.growth {
        Growth::UpTo(left) => stack.room().saturating_add(left),
        Growth::Fixed { .. } => stack.room(),
    };
    Some(before_limit.min(stack_address().saturating_sub(stack.bottom)))
}
