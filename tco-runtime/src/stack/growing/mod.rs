//! Where the stack can grow: decides whether a call that found no room gets a new segment.

mod bounds;
mod segment;
mod window;

use core::cell::Cell;
use std::boxed::Box;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use self::segment::Segment;
use self::window::{Growth, RUNAWAY_LIMIT};
pub use self::window::{fail_next_check, has_room};
use super::grower::{Grower, Limit};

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

/// The payload that unwinds to `with_stack`.
struct Exhausted;

/// The full check, which also learns which stack this is.
#[cold]
pub fn needs_segment() -> bool {
    window::locate().is_none_or(|stack| stack.room() == 0)
}

/// Runs a destructor, and all that it calls, with no limit on growth.
#[inline(always)]
pub fn without_limit(destructor: impl FnOnce()) {
    struct Restore(bool);
    impl Drop for Restore {
        #[inline(always)]
        fn drop(&mut self) {
            IS_IN_DESTRUCTOR.set(self.0);
        }
    }
    let _restore = Restore(IS_IN_DESTRUCTOR.replace(true));
    destructor();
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
        (_, Limit::None) | (Growth::UpTo(_), Limit::Explicit) => usize::MAX,
        (Growth::UpTo(left), _) if left >= charge => left - charge,
        _ if is_exempt() => usize::MAX,
        (Growth::UpTo(_), _) => run_away(grower.name),
        (Growth::Fixed, _) => exhaust(grower.name),
    };
    match Segment::spare_or_new() {
        Ok(segment) => segment.visit(Growth::UpTo(left), body),
        Err(error) => panic!("`{}` needs more stack, which cannot be mapped: {error}", grower.name),
    }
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
    resume_unwind(Box::new(Exhausted))
}

/// `body` does not finish if the stack is exhausted or cannot be mapped.
pub fn with_stack(bytes: usize, body: &mut dyn FnMut()) {
    let Ok(segment) = Segment::new(bytes) else { return };
    // A destructor that asks for a limit gets it.
    let was_in_destructor = IS_IN_DESTRUCTOR.replace(false);
    let outcome = catch_unwind(AssertUnwindSafe(|| segment.visit(Growth::Fixed, body)));
    IS_IN_DESTRUCTOR.set(was_in_destructor);
    match outcome {
        Err(payload) if !payload.is::<Exhausted>() => resume_unwind(payload),
        _ => {}
    }
}

pub fn remaining() -> Option<usize> {
    Some(match window::locate() {
        Some(stack) => match stack.growth {
            Growth::UpTo(left) => stack.room().saturating_add(left),
            Growth::Fixed => stack.room(),
        },
        None => window::last_allowance(),
    })
}
