//! What an entry does: checks the stack, answers the flag, and starts a chain at its twin.

use core::marker::PhantomData;
use core::mem::{ManuallyDrop, transmute_copy};

use super::call::conjure;
use crate::chain::arguments::{Arguments, Counts, HasTwin, MethodArguments, TwinBody};
use crate::chain::call::{Call, Twin, is_large};
use crate::chain::frame::{self, Descriptor, Done, Inside};
use crate::chain::word::Code;
use crate::stack::Grower;
use crate::types::Invariant;

/// What an entry's own path leads to: a function from `A` to `R`. A method may have no such path.
pub struct OwnAddress<A, R>(Option<Code>, Invariant<(A, R)>);

impl<A, R> OwnAddress<A, R> {
    #[inline(always)]
    pub fn only_if(self, is_own: bool) -> Self {
        OwnAddress(if is_own { self.0 } else { None }, PhantomData)
    }
}

/// The address of `function`, whatever lifetimes its signature has.
#[inline(always)]
pub fn address_of<N: Counts<A>, A: Arguments, R>(_: N, function: A::Entry<R>) -> OwnAddress<A, R> {
    OwnAddress(Some(A::entry_code(function)), PhantomData)
}

/// The twin of a function, for [`enter`].
///
/// # Safety
/// The result must go to `enter` in that function's entry.
#[inline(always)]
pub unsafe fn named_twin<A: Arguments, R, Safety>(_: &A, twin: A::Twin<R, Safety>) -> Twin<A, R> {
    // SAFETY: the caller's promise.
    unsafe { Twin::new(A::twin_code(twin)) }
}

/// Runs `twin` and every tail call that follows.
///
/// # Safety
/// `twin` must be the twin of the entry, and `arguments` must be those that the entry received. If
/// `own` has the entry's signature, it must be the entry.
#[inline(always)]
#[cfg_attr(not(feature = "std"), expect(unused_variables))]
pub unsafe fn enter<A: Arguments, R, OwnA, OwnR>(
    twin: Twin<A, R>,
    arguments: A,
    own: OwnAddress<OwnA, OwnR>,
    grower: &'static Grower,
) -> R {
    #[cfg(feature = "std")]
    {
        use super::flag;
        use crate::stack::{STACK_GROWS, has_room, needs_segment, with_room};
        use crate::types::Identity;

        // Where the stack grows, raising the flag makes the check fail.
        if if STACK_GROWS { !has_room() } else { own.0.is_some_and(flag::is_raised_for) } {
            return arguments.cold((twin, own.0), grower, |arguments, (twin, entry), grower| {
                // An attribute below `#[tco]` may have given the entry's name to another function.
                let is_first_meeting = Identity::of::<(OwnA, OwnR)>() == Identity::of::<(A, R)>()
                    // SAFETY: the caller's promise.
                    && entry.is_some_and(|entry| unsafe { flag::answer(entry, twin.0) });
                let first = Call { target: twin, arguments };
                match needs_segment() {
                    true => with_room(|| begin(first), grower),
                    // This frame stays until the chain ends, so it takes the smallest way in.
                    false if is_first_meeting => frame::drive(first),
                    false => begin(first),
                }
            });
        }
    }
    begin(Call { target: twin, arguments })
}

// Inlined in a debug build, it would enlarge the frames that a first call by address keeps.
#[cfg_attr(not(debug_assertions), inline(always))]
fn begin<A: Arguments, R>(first: Call<Twin<A, R>, A>) -> R {
    if const { is_large::<A>() } {
        frame::drive(first)
    } else {
        frame::start(|inside| first.run(inside))
    }
}

/// The type of the closure that holds the body of a trait's method, beside which no function can
/// stand. The closure captures `self`, which keeps its name that way, and nothing else.
pub struct BodyClosure<Body, Rest, R>(Invariant<(Body, Rest, R)>);

impl<Body, Rest, R> Copy for BodyClosure<Body, Rest, R> {}
impl<Body, Rest, R> Clone for BodyClosure<Body, Rest, R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Body: FnOnce(Rest, Inside) -> Done<R>, Rest, R> BodyClosure<Body, Rest, R> {
    #[inline(always)]
    pub fn unknown() -> Self {
        BodyClosure(PhantomData)
    }

    /// For a branch that never runs, in which `rest` are the arguments other than `self`.
    pub fn is(self, _rest: Rest, _: Body) -> R {
        unreachable!()
    }

    /// # Safety
    /// As for [`named_twin`]. The closure must capture the receiver by value, and nothing else.
    #[inline(always)]
    pub unsafe fn method_twin<A>(self, _: &A) -> Twin<A, R>
    where
        A: MethodArguments<Rest = Rest> + HasTwin<WithReceiver<Body>, R>,
    {
        // SAFETY: the caller's promise.
        unsafe { Twin::new(A::TWIN) }
    }

    /// # Safety
    /// As for [`named_twin`]. The closure must capture nothing.
    #[inline(always)]
    pub unsafe fn function_twin(self, _: &Rest) -> Twin<Rest, R>
    where
        Rest: HasTwin<WithoutReceiver<Body>, R>,
    {
        // SAFETY: the caller's promise.
        unsafe { Twin::new(Rest::TWIN) }
    }
}

pub struct WithReceiver<Body>(Body);

impl<A: MethodArguments, R, Body: FnOnce(A::Rest, Inside) -> Done<R>> TwinBody<A, R>
    for WithReceiver<Body>
{
    #[inline(always)]
    unsafe fn run(arguments: A, inside: Inside) -> Done<R> {
        const { assert!(size_of::<Body>() == size_of::<A::Receiver>()) };
        let (receiver, rest) = arguments.split();
        // SAFETY: the receiver is the closure's only field, and fills it.
        let body: Body = unsafe { transmute_copy(&ManuallyDrop::new(receiver)) };
        body(rest, inside)
    }
}

pub struct WithoutReceiver<Body>(Body);

impl<A, R, Body: FnOnce(A, Inside) -> Done<R> + Copy> TwinBody<A, R> for WithoutReceiver<Body> {
    #[inline(always)]
    unsafe fn run(arguments: A, inside: Inside) -> Done<R> {
        const { assert!(size_of::<Body>() == 0) };
        // SAFETY: a closure that captures nothing has one value.
        let body = unsafe { conjure::<Body>() };
        body(arguments, inside)
    }
}
