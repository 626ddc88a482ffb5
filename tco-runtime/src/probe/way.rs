//! The ways to a callee: by its twin, by its address, or round the caller's own loop.

use core::marker::PhantomData;

use super::answer::{No, Plain, Yes};
use super::identity::Comparison;
use crate::address::handler::Handler;
use crate::chain::arguments::{Arguments, Callable, Counts};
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
    pub const NEW: Self = Signature(PhantomData);

    /// Compiles only for a safe function.
    #[inline]
    pub fn is_safe(self, _: impl Callable<A>) {}

    /// For dead code.
    pub fn arguments(self) -> A {
        super::answer::dead()
    }
}

/// A function and its twin, as the function's finder returns them. User code can write a finder of
/// its own, but only pass on a true pair.
///
/// `IsCertain` is `No` if an attribute may have removed the function, and left its name to another.
pub struct TwinOf<IsCertain = Yes>(fn() -> Identity, Code, PhantomData<IsCertain>);

impl<IsCertain> TwinOf<IsCertain> {
    /// # Safety
    /// `twin` must be the twin of `F`. `_entry` is `F` again, so that an enum's variant of the same
    /// name and another signature is refused at compile time.
    #[inline(always)]
    pub unsafe fn new<A: Arguments, R, Safety, F>(
        _: impl Counts<A>,
        _: F,
        _entry: A::Entry<R>,
        twin: A::Twin<R, Safety>,
    ) -> Self {
        TwinOf(Identity::of::<F>, A::twin_code(twin), PhantomData)
    }
}

/// What a finder may return. No other crate can name this trait, so a forged finder cannot supply
/// the `unsafe` methods that a site goes on to call.
pub trait Finding {
    type Found<A, O>;
    fn found<A, O>(self) -> Self::Found<A, O>;
}

impl<IsCertain> Finding for TwinOf<IsCertain> {
    type Found<A, O> = Found<ByTwin<A, O>>;

    #[inline(always)]
    fn found<A, O>(self) -> Self::Found<A, O> {
        Found { way: Signature::NEW, twin: Some(self.1), owner: Some(self.0) }
    }
}

impl Finding for Plain {
    type Found<A, O> = Plain;

    #[inline(always)]
    fn found<A, O>(self) -> Plain {
        Plain
    }
}

/// The twin of a function from `A` to `O`.
pub type ByTwin<A, O> = Signature<A, O>;

/// The site calls the finder itself. Called from here, finders on a cycle would have the compiler
/// instantiate this function within itself, up to its recursion limit.
#[inline]
pub fn by_twin<A, O, T: Finding>(_: Signature<A, O>, finding: T) -> T::Found<A, O> {
    finding.found()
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
