//! The first call to a function that a chain knows only by its address.
//!
//! It is an ordinary call, with the flag raised. An annotated callee cannot return before it has a
//! result, so it runs the rest of the chain, and its frames stay. To bound those frames, a thread
//! that has met many functions has each further one record its twin and leave at once, by unwinding.

use core::cell::Cell;
use core::mem::MaybeUninit;
use std::boxed::Box;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use crate::arguments::Arguments;
use crate::call::{Call, Dynamic, Static, Target};
use crate::flag;
use crate::frame::{self, Done, Inside};

/// How many functions may keep their frames. Most programs never meet more, and never unwind.
const NESTED_LIMIT: u32 = 32;

std::thread_local! {
    static NESTED: Cell<u32> = const { Cell::new(0) };
}

/// The payload with which an entry leaves. No hook sees it.
struct Introduced;

#[inline]
fn unwinds() -> bool {
    cfg!(panic = "unwind") && NESTED.get() >= NESTED_LIMIT
}

/// The caller's side.
///
/// # Safety
/// The callee's own requirements must hold.
pub(crate) unsafe fn call<A: Arguments, R>(
    call: Call<Dynamic<A, R>, A>,
    inside: Inside,
) -> Done<R> {
    let Call { target, arguments } = call;
    flag::raise(A::entry_address(target.0));
    if !unwinds() {
        // SAFETY: the caller's promise.
        return inside.finish(unsafe { arguments.call_entry(target.0) });
    }
    let kept = MaybeUninit::new(arguments);
    // SAFETY: the caller's promise; `kept` is read again only if the callee forgets this copy.
    let call = AssertUnwindSafe(|| unsafe { kept.assume_init_read().call_entry(target.0) });
    match catch_unwind(call) {
        Ok(value) => inside.finish(value),
        Err(payload) if payload.is::<Introduced>() => {
            // SAFETY: only `answer` throws this, after it forgot its arguments, and only in the entry
            // that the flag was raised for. That is our callee, as any later caller catches its own.

            target.continue_with(unsafe { kept.assume_init() }, inside)
        }
        Err(payload) => resume_unwind(payload),
    }
}

/// The callee's side.
///
/// # Safety
/// The flag must be raised for the twin's entry. If `is_unwrapped`, that entry must have done
/// nothing but pass on its arguments.
#[cold]
pub(crate) unsafe fn answer<A: Arguments, R, Safety>(
    first: Call<Static<A, R, Safety>, A>,
    is_unwrapped: bool,
) -> R {
    flag::answer(A::twin_address(first.target.0));
    if is_unwrapped && unwinds() {
        core::mem::forget(first);
        resume_unwind(Box::new(Introduced));
    }
    NESTED.set(NESTED.get().saturating_add(1));
    // The slot is no larger than a call to a function of the same type needs.
    frame::drive::<R, Call<Dynamic<A, R>, A>, _>(first)
}
