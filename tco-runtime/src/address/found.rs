//! The twin of a function as a constant, for `handler!` and for a `tail!` in a macro.
//!
//! Generated code gives [`find_twin`] a closure that names the function, and the maker that it may
//! have. A constant cannot compare their types. So the twin that it gets does that, and the optimiser
//! leaves only the jump to the function's own twin.

use core::marker::PhantomData;
use core::ops::Deref;

use super::indirect::{KnownTwin, NO_TWIN, Pointer};
use crate::chain::abi::Abi;
use crate::chain::arity::{Arguments, HasTwin, Maker, TwinBody};
use crate::chain::call::{Descriptor, HasAbi, Packed};
use crate::chain::frame::Link;
use crate::chain::word::Code;
use crate::site::identity::is_same_type;
use crate::site::witness::Witness;

pub struct Candidate<M, A, R>(M, Witness<(A, R)>);

#[inline(always)]
pub fn candidate<M, A, R>(maker: M, signature: Witness<(A, R)>) -> Candidate<M, A, R> {
    Candidate(maker, signature)
}

/// A function of type `F`, and a maker with its signature.
pub struct Found<M, F, A, R>(M, Pointer<A, R>, PhantomData<F>);

type AbiOf<M, A> = <<M as Maker<A>>::Safety as HasAbi>::Abi;
type Function<M, A, R> = <AbiOf<M, A> as Abi<A>>::Function<R>;

impl<M: Maker<A, Output = R, Safety: HasAbi<Abi: Abi<A>>>, A: Arguments, R> Candidate<M, A, R> {
    /// # Safety
    /// Both arguments must be the function.
    #[inline(always)]
    pub unsafe fn of<F>(self, _: F, function: Function<M, A, R>) -> Found<M, F, A, R> {
        Found(self.0, AbiOf::<M, A>::pointer(function), PhantomData)
    }

    /// The same where nothing else says what the signature is.
    ///
    /// # Safety
    /// As for [`Self::of`].
    #[inline(always)]
    pub unsafe fn of_any<F>(self, function: F, again: Function<M, A, R>) -> Found<M, F, A, R> {
        // SAFETY: the caller's promise.
        unsafe { self.of(function, again) }
    }
}

/// Answers where there is no such maker.
pub struct NoMaker<A, R>(Witness<(A, R)>);

impl<M, A, R> Deref for Candidate<M, A, R> {
    type Target = NoMaker<A, R>;

    fn deref(&self) -> &Self::Target {
        &NoMaker(Witness::NEW)
    }
}

impl<A, R> NoMaker<A, R> {
    pub fn of<F>(&self, _: F, _: F) {}
}

impl NoMaker<(), ()> {
    pub fn of_any<F>(&self, _: F, _: F) {}
}

pub trait Outcome<Find> {
    const TWIN: Code;
}

impl<Find> Outcome<Find> for () {
    const TWIN: Code = NO_TWIN.code;
}

impl<Find, M, F, A: HasTwin<Finding<Find>>, R> Outcome<Find> for Found<M, F, A, R> {
    const TWIN: Code = A::TWIN;
}

/// A closure that captures anything has found a variable, which has no twin of its own.
#[inline(always)]
pub const fn find_twin<Find: Fn() -> O + Copy, O: Outcome<Find>>(_: Find) -> KnownTwin {
    if size_of::<Find>() == 0 { KnownTwin { code: O::TWIN, ..NO_TWIN } } else { NO_TWIN }
}

pub struct Finding<Find>(Find);

impl<Find, M, F, A, R> TwinBody<A> for Finding<Find>
where
    Find: FnOnce() -> Found<M, F, A, R> + Copy,
    M: Maker<A, Output = R>,
    A: Arguments,
{
    #[inline(always)]
    unsafe fn run(arguments: A, link: Link) {
        // SAFETY: `find_twin` was given one, and names this twin only if it has no bytes to read.
        let Found(maker, pointer, _) = unsafe { core::ptr::dangling::<Find>().read() }();
        // Any other function could keep the arguments, whose lifetimes here are not the caller's.
        if is_same_type::<(F, M), (<M::Packed as Packed>::Function, <M::Packed as Packed>::Maker)>()
        {
            // SAFETY: the caller's promise, which includes the requirements of `F`.
            unsafe { maker.make(arguments).0.run::<R>(link) }
        } else {
            // SAFETY: as above.
            unsafe { pointer.call(NO_TWIN, arguments).0.run_or_defer::<R>(link) }
        }
    }
}
