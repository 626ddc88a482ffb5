//! What an entry does: checks the stack, answers the flag, and starts a chain at its twin.

use crate::chain::arity::Arguments;
use crate::chain::call::{Call, Direct, Packed};
use crate::chain::word::Code;
use crate::stack::{Grower, Level};

/// Runs `first` and every tail call that follows. A trait's method `is_hidden` if its type has an
/// inherent one of the same name.
#[inline(always)]
pub fn enter<D: Packed, R>(first: Call<D, R>, is_hidden: bool, grower: &'static Grower) -> R {
    let (first, entry) = first.0.unpack();
    let is_method = D::IS_METHOD && !is_hidden;
    // So many arguments make the start long, and are mostly an interpreter's, which seldom starts a chain.
    #[cfg(not(debug_assertions))]
    if const { size_of::<D::Arguments>() > 5 * size_of::<usize>() } {
        // SAFETY: as below.
        return unsafe { checked_apart(first, entry, is_method, grower) };
    }
    // SAFETY: it came in a `Call` that returns `R`, whose maker promised that this is the twin of `entry`.
    unsafe { checked(first, entry, is_method, grower) }
}

/// # Safety
/// As for [`checked`].
#[cfg(not(debug_assertions))]
#[inline(never)]
unsafe fn checked_apart<A: Arguments, R>(
    first: Direct<A>,
    entry: Code,
    is_method: bool,
    grower: &'static Grower,
) -> R {
    // SAFETY: the caller's promise.
    unsafe { checked(first, entry, is_method, grower) }
}

/// Functions with one signature share this, which matters to the build where there are hundreds.
///
/// # Safety
/// `first` must be a valid call that returns `R`, to the twin of `entry` unless that is null.
#[inline(always)]
#[cfg_attr(not(feature = "std"), expect(unused_variables))]
unsafe fn checked<A: Arguments, R>(
    first: Direct<A>,
    entry: Code,
    is_method: bool,
    grower: &'static Grower,
) -> R {
    let _level = Level::enter();
    #[cfg(feature = "std")]
    {
        use super::flag;
        use crate::chain::frame;
        use crate::stack::{STACK_GROWS, has_room, needs_segment, with_room};

        // Where the stack grows, raising the flag makes the check fail.
        if if STACK_GROWS { !has_room() } else { flag::is_raised_for(entry) } {
            let Direct { twin, arguments } = first;
            return arguments.cold((twin, entry), (is_method, grower), |arguments, code, about| {
                let ((twin, entry), (is_method, grower)) = (code, about);
                // SAFETY: the caller's promise.
                let is_first_meeting = unsafe { flag::answer(entry, twin, is_method) };
                let first = Direct { twin, arguments };
                match needs_segment() {
                    // SAFETY: the caller's promise.
                    true => with_room(|| unsafe { first.begin() }, grower),
                    // This frame stays until the chain ends, so it takes the smallest way in.
                    // SAFETY: as above.
                    false if is_first_meeting => unsafe { frame::drive(first) },
                    // SAFETY: as above.
                    false => unsafe { first.begin() },
                }
            });
        }
    }
    // SAFETY: the caller's promise.
    unsafe { first.begin() }
}
