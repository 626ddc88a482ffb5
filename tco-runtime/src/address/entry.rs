//! What an entry does: checks the stack, answers the flag, and starts a chain at its twin.

use crate::chain::call::{Call, Packed};
use crate::stack::{Grower, Level};

/// Runs `first` and every tail call that follows. A trait's method `is_hidden` if its type has an
/// inherent one of the same name.
#[inline(always)]
#[cfg_attr(not(feature = "std"), expect(unused_variables))]
pub fn enter<D: Packed, R>(first: Call<D, R>, is_hidden: bool, grower: &'static Grower) -> R {
    let _level = Level::enter();
    let (first, entry) = first.0.unpack();
    #[cfg(feature = "std")]
    {
        use super::flag;
        use crate::chain::{arity::Arguments, call::Direct, frame};
        use crate::stack::{STACK_GROWS, has_room, needs_segment, with_room};

        // Where the stack grows, raising the flag makes the check fail.
        if if STACK_GROWS { !has_room() } else { flag::is_raised_for(entry) } {
            let Direct { twin, arguments } = first;
            return arguments.cold((twin, entry), (is_hidden, grower), |arguments, code, about| {
                let ((twin, entry), (is_hidden, grower)) = (code, about);
                // SAFETY: whoever made the call promised that this is the twin of `entry`.
                let is_first_meeting =
                    unsafe { flag::answer(entry, twin, D::IS_METHOD && !is_hidden) };
                let first = Direct { twin, arguments };
                match needs_segment() {
                    // SAFETY: it came in a `Call` that returns `R`.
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
    // SAFETY: it came in a `Call` that returns `R`.
    unsafe { first.begin() }
}
