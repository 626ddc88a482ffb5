//! The ways to a callee: by its twin, by its address, or round the caller's own loop.

use core::marker::PhantomData;

use super::answer::{No, Plain, Yes};
use super::identity::{Comparison, not_a_variant};
use crate::address::call::Address;
use crate::address::handler::Handler;
use crate::chain::arguments::{Arguments, Callable, Counts};
use crate::chain::word::Code;
use crate::types::{Identity, Invariant};

/// A way that a site has found. [`Plain`] stands in its place where there is none.
#[derive(Clone, Copy)]
pub struct Found<Way>(pub(crate) Way);

impl<Way> Found<Way> {
    #[inline]
    pub fn or<Other>(self, _: Other) -> Self {
        self
    }
}

/// Stands for a function from `A` to `O`. It is invariant, so that a generic parameter keeps its
/// bounds for inference.
pub struct Signature<A, O>(Invariant<(A, O)>);

impl<A, O> Copy for Signature<A, O> {}
impl<A, O> Clone for Signature<A, O> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<A, O> Signature<A, O> {
    #[inline]
    pub const fn unknown() -> Self {
        Signature(PhantomData)
    }

    /// Compiles only for a safe function.
    #[inline]
    pub fn is_safe(self, _: &impl Callable<A>) {}

    /// For dead code.
    pub fn arguments(self) -> A {
        super::answer::dead()
    }
}

/// A function and its twin, as the function's finder returns them. User code can write a finder of
/// its own, but only pass on a true pair.
pub struct TwinOf(fn() -> Identity, Code);

/// What a finder may return. No other crate can name this trait.
pub trait Finding {}
impl Finding for TwinOf {}
impl Finding for Plain {}

/// Keeps a forged finder from supplying the `unsafe` methods that a site goes on to call.
#[inline]
pub fn genuine<T: Finding>(finding: T) -> T {
    finding
}

impl TwinOf {
    /// # Safety
    /// `twin` must be the twin of `function`, unless that is an enum's variant. `_entry` is `function`
    /// again, so that a variant with another signature is refused at compile time.
    #[inline]
    pub unsafe fn new<A: Arguments, R, Safety, F>(
        _: impl Counts<A>,
        function: &F,
        _entry: A::Entry<R>,
        twin: A::Twin<R, Safety>,
    ) -> Self {
        TwinOf(Identity::lazy(not_a_variant(function)), A::twin_code(twin))
    }

    #[inline]
    pub fn by_twin<A, O>(self, signature: Signature<A, O>) -> Found<ByTwin<A, O>> {
        Found(ByTwin { twin: self.1, identity: Some(self.0), _signature: signature })
    }

    /// What the closure in `handler!` returns.
    ///
    /// # Safety
    /// `entry` must be `callee`.
    #[inline]
    pub unsafe fn address<A: Arguments, O, F>(
        self,
        signature: Signature<A, O>,
        callee: F,
        entry: A::Entry<O>,
    ) -> Address<A, O> {
        // SAFETY: the caller's promise, and the twin is the callee's.
        unsafe { Address::new(A::entry_code(entry), self.by_twin(signature).0.twin_of(&callee)) }
    }
}

impl Plain {
    #[inline]
    pub fn by_twin(self, _: Signature<(), ()>) -> Plain {
        Plain
    }

    /// # Safety
    /// None is needed; this has the signature of the other case.
    #[inline]
    pub unsafe fn address<F>(self, _: Signature<(), ()>, _: F, _: F) {}
}

/// A twin of a function from `A` to `O`. With an `identity`, it was found by the callee's name, and
/// may belong to another function that the callee hides.
pub struct ByTwin<A, O> {
    pub(crate) twin: Code,
    pub(crate) identity: Option<fn() -> Identity>,
    pub(crate) _signature: Signature<A, O>,
}

impl<A, O> Copy for ByTwin<A, O> {}
impl<A, O> Clone for ByTwin<A, O> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<A, O> ByTwin<A, O> {
    /// The twin, unless it is another function's.
    #[inline]
    pub(crate) fn twin_of<F>(self, _: &F) -> Option<Code> {
        match self.identity {
            Some(known) if known() != Identity::of::<F>() => None,
            _ => Some(self.twin),
        }
    }
}

/// The callee's address. A `Handler` also knows the twin. `IsKnown` says whether that spares a look-up.
#[derive(Clone, Copy)]
pub struct ByAddress<IsKnown = No>(pub(crate) Option<Code>, PhantomData<IsKnown>);

#[inline]
pub fn by_address() -> Found<ByAddress> {
    Found(ByAddress(None, PhantomData))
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
        Found(ByLoop(PhantomData))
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
        (Found(ByAddress(self.0.twin, PhantomData)), *self.0)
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
