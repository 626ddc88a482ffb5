//! The descriptor of a call whose twin is known, and the ways in which a function passes one on.

use core::marker::PhantomData;

use super::arguments::Arguments;
use super::frame::{self, Descriptor, Done, Inside};
use super::word::{Code, Word};
use crate::types::Invariant;

/// Whether arguments would use up the headroom at once. They take the shortest way to the slot,
/// because a debug build keeps a copy for each function that they pass through.
pub const fn is_large<A>() -> bool {
    size_of::<A>() > 1024
}

/// A descriptor: a target with its arguments. Making a target is `unsafe`, so running one is not.
pub struct Call<Target, A> {
    pub(crate) target: Target,
    pub(crate) arguments: A,
}

/// The twin of a function from `A` to `R`, which may be a relay; see [`continue_from_relay`].
pub struct Twin<A, R, const MAY_RELAY: bool = true>(pub(crate) Code, Invariant<(A, R)>);

impl<A, R, const MAY_RELAY: bool> Twin<A, R, MAY_RELAY> {
    /// # Safety
    /// `code` must be such a twin, and the requirements of its function must hold when it is called.
    #[inline(always)]
    pub(crate) unsafe fn new(code: Code) -> Self {
        Twin(code, PhantomData)
    }
}

impl<A: Arguments, R, const MAY_RELAY: bool> Descriptor<R> for Call<Twin<A, R, MAY_RELAY>, A> {
    const CAN_SKIP_CHECK: bool = !MAY_RELAY && !is_large::<A>();

    #[inline(always)]
    fn run(self, inside: Inside) -> Done<R> {
        // SAFETY: see `Twin::new`; a descriptor's arguments outlive the frame.
        unsafe { self.arguments.call_twin(self.target.0, inside) }
    }

    #[inline(always)]
    fn run_or_defer(self, inside: Inside) -> Done<R> {
        if const { is_large::<A>() } {
            return inside.defer(self);
        }
        if inside.has_headroom() {
            return self.run(inside);
        }
        self.arguments.cold(inside, Word::from_code(self.target.0), |arguments, inside, twin| {
            // SAFETY: it is the same twin.
            inside.defer(Call { target: unsafe { Twin::<A, R>::new(twin.code()) }, arguments })
        })
    }
}

/// Continues the chain. The caller's locals are gone by now.
// Inlined in a debug build, it would enlarge the caller's frame once for each call site.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn continue_with<R>(call: impl Descriptor<R>, inside: Inside) -> Done<R> {
    call.run_or_defer(inside)
}

/// The same from a relay: a function with only one tail call to another, such as an
/// instruction that goes back to its dispatcher. Any other function checks the headroom at its own
/// calls, so a relay need not check on the way there.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn continue_from_relay<R, D: Descriptor<R>>(call: D, inside: Inside) -> Done<R> {
    if D::CAN_SKIP_CHECK { call.run(inside) } else { call.run_or_defer(inside) }
}

/// Runs a chain to its end, for a caller that is in no trampoline.
#[inline(always)]
pub fn run_to_end<R>(call: impl Descriptor<R>) -> R {
    frame::start(|inside| call.run_or_defer(inside))
}

/// The twin of a function that tail-calls no other: ends the chain with an ordinary call.
///
/// # Safety
/// The requirements of `entry` must hold.
#[inline(always)]
pub unsafe fn conclude<A: Arguments, R>(
    arguments: A,
    entry: A::Entry<R>,
    inside: Inside,
) -> Done<R> {
    // SAFETY: the caller's promise.
    inside.finish(unsafe { arguments.call_entry(A::entry_code(entry)) })
}

/// For a body that pends, although it has left no descriptor.
#[cold]
pub fn stray_await() -> ! {
    panic!("a macro awaited in a `#[tco]` function that is not async")
}

#[test]
fn a_relay_skips_the_check_only_for_small_arguments_to_a_function_that_checks() {
    fn skips<A: Arguments, const MAY_RELAY: bool>() -> bool {
        <Call<Twin<A, (), MAY_RELAY>, A>>::CAN_SKIP_CHECK
    }
    assert!(skips::<([u8; 1024],), false>());
    assert!(!skips::<([u8; 1025],), false>());
    assert!(!skips::<(u8,), true>());
}
