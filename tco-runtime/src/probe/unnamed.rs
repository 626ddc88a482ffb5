//! Links to a method that the site cannot name, and so can neither compare nor call by address.
//!
//! User code can forge the hidden items that lead to one, so only the twin's own type is trusted. It
//! gives the link its signature, and gives the site a function to call that is as `unsafe` as it is.

use core::marker::PhantomData;

use super::answer::{No, Plain, Witness};
use super::link::Link;
use super::way::{ByLoop, ByTwin, FoundTwin};
use crate::chain::arguments::{Arguments, Counts, MethodArguments};
use crate::chain::frame::{Safe, Unsafe};

pub trait Safety {
    type Requirement;
    const REQUIREMENT: Self::Requirement;
}

impl Safety for Safe {
    type Requirement = fn();
    const REQUIREMENT: fn() = || ();
}

impl Safety for Unsafe {
    type Requirement = unsafe fn();
    const REQUIREMENT: unsafe fn() = || ();
}

pub type MethodLink<A, O> = Link<ByTwin<A, O>, A, O, ()>;

impl<A: Arguments, O, const MAY_RELAY: bool> FoundTwin<A, O, MAY_RELAY> {
    /// # Safety
    /// The site must call the requirement, outside any `unsafe` block of its own.
    #[inline]
    pub unsafe fn link_method<S: Safety>(
        self,
        twin: A::Twin<O, S>,
    ) -> (MethodLink<A, O>, S::Requirement) {
        link_twin::<A, O, S>(twin)
    }
}

impl Plain {
    /// # Safety
    /// None is needed; this has the signature of the other case.
    #[inline]
    pub unsafe fn link_method(self, (): ()) -> (Plain, fn()) {
        (Plain, Safe::REQUIREMENT)
    }
}

/// A link through `twin`, a closure that calls a hidden method on its first argument.
///
/// # Safety
/// As for `FoundTwin::link_method`, and the closure must lend the method none of its variables.
#[inline]
pub unsafe fn link_receiver<A: MethodArguments, O, S: Safety>(
    _: impl Counts<A>,
    _: Witness<A::Receiver>,
    twin: A::Twin<O, S>,
) -> (MethodLink<A, O>, S::Requirement) {
    link_twin::<A, O, S>(twin)
}

#[inline]
fn link_twin<A: Arguments, O, S: Safety>(
    twin: A::Twin<O, S>,
) -> (MethodLink<A, O>, S::Requirement) {
    // With a twin the entry is never used, so the twin stands in for it.
    let twin = A::twin_code(twin);
    (Link::new(ByTwin(PhantomData), (), twin, Some(twin)), S::REQUIREMENT)
}

/// A link that only supplies the types of `callee`, for `deep`, which makes the call itself.
#[inline]
pub fn link_for_types<A: Arguments, O, F>(
    _: impl Counts<A>,
    callee: F,
    _: A::Entry<O>,
) -> Link<(), A, O, F> {
    Link::new((), callee, || (), None)
}

/// A link to the caller itself, which takes `A` and returns `O`. Its way never uses the address.
#[inline]
pub fn link_own<A, O>(_: Witness<A>, _: Witness<O>) -> Link<ByLoop<(), No>, A, O, ()> {
    Link::new(ByLoop(PhantomData), (), || (), None)
}
