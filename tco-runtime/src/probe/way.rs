//! The ways to a callee: by its twin, by its address, or round the caller's own loop.

use core::marker::PhantomData;

use super::answer::{No, Plain, Yes};
use super::identity::Comparison;
use crate::address::call::Address;
use crate::address::handler::Handler;
use crate::chain::arguments::Arguments;
use crate::chain::word::Code;
use crate::types::{Identity, Invariant};

/// A way that a site has found. [`Plain`] stands in its place where there is none.
#[derive(Clone, Copy)]
pub struct Found<Way> {
    pub(crate) way: Way,
    twin: Option<Code>,
    /// Whose twin that is, if it was found by the callee's name. The callee may hide that function.
    owner: Option<fn() -> Identity>,
}

impl<Way> Found<Way> {
    #[inline(always)]
    fn new(way: Way, twin: Option<Code>) -> Self {
        Found { way, twin, owner: None }
    }

    #[inline]
    pub fn or<Other>(self, _: Other) -> Self {
        self
    }

    /// The twin, unless it is that of another function than `F`.
    #[inline(always)]
    pub(crate) fn twin_of<F>(&self) -> Option<Code> {
        match self.owner {
            Some(owner) if !Identity::is::<F>(owner) => None,
            _ => self.twin,
        }
    }
}

/// The twin of a function from `A` to `O`. The types only serve inference. `MAY_RELAY` is passed
/// on to the descriptor.
pub struct ByTwin<A, O, const MAY_RELAY: bool = true>(pub(crate) Invariant<(A, O)>);

impl<A, O, const MAY_RELAY: bool> Copy for ByTwin<A, O, MAY_RELAY> {}
impl<A, O, const MAY_RELAY: bool> Clone for ByTwin<A, O, MAY_RELAY> {
    fn clone(&self) -> Self {
        *self
    }
}

/// Where a finder puts its function and its twin. User code can write a finder of its own, but only
/// have a true pair put there.
pub type FoundTwin<A, O, const MAY_RELAY: bool = true> = Found<ByTwin<A, O, MAY_RELAY>>;

/// What a finder may take. No other crate can name this trait, so a forged finder cannot supply the
/// `unsafe` methods that a site goes on to call.
pub trait Fillable {
    const EMPTY: Self;
}

// Without this bound the methods below might not apply, and a user's trait would answer in their place.
impl<A: Arguments, O, const MAY_RELAY: bool> Fillable for FoundTwin<A, O, MAY_RELAY> {
    const EMPTY: Self = Found { way: ByTwin(PhantomData), twin: None, owner: None };
}

impl Fillable for Plain {
    const EMPTY: Self = Plain;
}

/// The site calls the finder itself. Called from here, finders on a cycle would have the compiler
/// instantiate this function within itself, up to its recursion limit.
#[inline(always)]
pub fn nothing_found<T: Fillable>() -> T {
    T::EMPTY
}

impl<A: Arguments, O, const MAY_RELAY: bool> FoundTwin<A, O, MAY_RELAY> {
    /// # Safety
    /// `twin` must be the twin of `F`. `_entry` is `F` again, so that an enum's variant of the same
    /// name and another signature is refused at compile time.
    #[inline(always)]
    pub unsafe fn fill<F, R, Safety>(
        &mut self,
        _: F,
        _entry: A::Entry<R>,
        twin: A::Twin<R, Safety>,
    ) {
        self.owner = Some(Identity::of::<F>);
        self.twin = Some(A::twin_code(twin));
    }

    /// What the closure in `handler!` returns.
    ///
    /// # Safety
    /// `entry` must be `F`.
    #[inline]
    pub unsafe fn address<F>(self, _: F, entry: A::Entry<O>) -> Address<A, O> {
        // SAFETY: the caller's promise, and the twin is that of `F`.
        unsafe { Address::new(A::entry_code(entry), self.twin_of::<F>()) }
    }
}

impl Plain {
    /// # Safety
    /// None is needed; this has the signature of the other case.
    #[inline]
    pub unsafe fn address<F>(self, _: F, _: F) {}
}

/// The callee's address. A `Handler` also knows the twin. `IsKnown` says whether that spares a look-up.
#[derive(Clone, Copy)]
pub struct ByAddress<IsKnown = No>(PhantomData<IsKnown>);

#[inline]
pub fn by_address() -> Found<ByAddress> {
    Found::new(ByAddress(PhantomData), None)
}

/// The caller's own loop, provided that the callee proves to be of the type `Own`. `tail!` falls back
/// on the link's address, so it can take this way only if that is real.
pub struct ByLoop<Own, HasAddress = Yes>(pub(crate) Invariant<(Own, HasAddress)>);

impl<Own, HasAddress> Copy for ByLoop<Own, HasAddress> {}
impl<Own, HasAddress> Clone for ByLoop<Own, HasAddress> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Own> Comparison<Own, Own> {
    /// The comparison has fixed the generics of one mention of the callee. `_` is another, whose
    /// arguments can still show it to be a different instance.
    #[inline]
    pub fn __tco_by_loop<F>(self, _: &F) -> Found<ByLoop<Own>> {
        Found::new(ByLoop(PhantomData), None)
    }
}

pub trait NotOwn<Written>: Sized {
    #[inline]
    fn __tco_by_loop(self, _: &Written) -> Plain {
        Plain
    }
}

impl<Own, Written> NotOwn<Written> for Comparison<Own, Written> {}

/// The value that `tail!` calls, which may be a `Handler`, and may be behind a reference.
pub struct Value<F>(pub F);

impl<F: Copy> Value<&F> {
    #[inline]
    pub fn __tco_copied(self) -> Value<F> {
        Value(*self.0)
    }
}

impl<F: Copy> Value<Handler<F>> {
    #[inline]
    pub fn __tco_by_handler(self) -> (Found<ByAddress<Yes>>, F) {
        (Found::new(ByAddress(PhantomData), self.0.twin), *self.0)
    }
}

pub trait Bare<F> {
    fn __tco_copied(self) -> Self;
    fn __tco_by_handler(self) -> (Plain, F);
}

impl<F> Bare<F> for Value<F> {
    #[inline]
    fn __tco_copied(self) -> Self {
        self
    }

    #[inline]
    fn __tco_by_handler(self) -> (Plain, F) {
        (Plain, self.0)
    }
}
