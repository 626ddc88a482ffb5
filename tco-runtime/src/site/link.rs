//! From a callee's marker to a link: where the call would go if it is eliminated.

use core::marker::PhantomData;

use super::held::{Expects, NoCall, Packed, Returning, Unconfirmed};
use super::identity::belongs_to;
use super::marker::{Linked, TraitMethod};
use super::verdict::{Witness, Yes, dead};
use crate::arguments::{Arguments, Arity, Callable, Counts};
use crate::call::{Dynamic, Static};
use crate::frame::{Safe, Unsafe};

/// The marker and the link of a callee that is not annotated.
#[derive(Clone, Copy, Default)]
pub struct Plain;

/// A target, and the arguments that it takes. `Owner` is the type whose marker led to it.
///
/// A link can call its function, so making one is `unsafe`: the call must also stand in the code as
/// the user wrote it, where the compiler checks it for `unsafe`.
pub struct Link<T, A, Owner: ?Sized = ()> {
    pub(crate) target: T,
    /// Invariant, so that generic parameters keep their bounds for inference.
    types: PhantomData<fn(A, &Owner) -> A>,
}

impl<T: Copy, A, Owner: ?Sized> Copy for Link<T, A, Owner> {}
impl<T: Copy, A, Owner: ?Sized> Clone for Link<T, A, Owner> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

/// The target of a self call, provided that `Callee` turns out to be `Own`.
pub struct Again<Own, Callee>(pub(crate) PhantomData<(Own, Callee)>);

impl<Own, Callee> Copy for Again<Own, Callee> {}
impl<Own, Callee> Clone for Again<Own, Callee> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, A, Owner: ?Sized> Link<T, A, Owner> {
    #[inline(always)]
    pub(crate) fn new(target: T) -> Self {
        let types = PhantomData;
        Link { target, types }
    }

    #[inline(always)]
    pub fn is_for<F>(&self, _callee: &F, suffix: &str) -> bool {
        belongs_to::<Owner, F>(suffix)
    }

    /// A link to the callee as it is written, whose `pack` takes the arguments.
    ///
    /// # Safety
    /// See [`Link`].
    #[inline(always)]
    pub unsafe fn pick<const N: usize, B: Arguments, O>(
        &self,
        _: Arity<N>,
        callee: B::Entry<O>,
    ) -> Link<Dynamic<B, O>, B>
    where
        Arity<N>: Counts<B>,
    {
        Link::new(Dynamic(callee))
    }

    #[inline(always)]
    pub fn hold<E: Returning, B, O>(
        self,
        _: E,
        packed: Packed<B, O>,
    ) -> Unconfirmed<T, A, B, O, E::Type> {
        Unconfirmed::new(self.target, packed.arguments)
    }
}

impl<A> Link<Again<(), ()>, A> {
    /// A link to the running function, whose arguments `_` stands for.
    #[inline(always)]
    pub fn again(_: Witness<A>) -> Self {
        Link::new(Again(PhantomData))
    }
}

impl<A: Arguments, R> Link<Dynamic<A, R>, A> {
    /// The same signature, for a callee that may prove to be the running function.
    #[inline(always)]
    pub fn restart(self) -> Link<Again<(), ()>, A> {
        Link::new(Again(PhantomData))
    }

    /// # Safety
    /// See [`Link`].
    #[inline(always)]
    pub unsafe fn dynamic<const N: usize>(_: Arity<N>, callee: A::Entry<R>) -> Self
    where
        Arity<N>: Counts<A>,
    {
        Link::new(Dynamic(callee))
    }

    /// A stand-in for the callee, through which arguments infer and coerce as in the real call.
    #[inline(always)]
    pub fn pack(&self) -> A::Pack<R> {
        A::pack()
    }
}

/// For a plain callee the eliminated form is dead code, and type-checks as the real call does.
impl Plain {
    pub fn is_for<F>(&self, _callee: &F, _suffix: &str) -> bool {
        false
    }

    pub fn pick<Count, F>(&self, _: Count, callee: F) -> Callee<F> {
        Callee(callee)
    }

    pub fn hold<E: Expects<T>, T>(self, _: E, _: T) -> NoCall {
        dead()
    }
}

/// A marker, at a call with `Count` arguments in a `Safe` or `Unsafe` context.
pub struct Probe<Marker, Count, Context>(PhantomData<(Marker, Count, Context)>);

#[inline(always)]
pub fn probe<Marker, Count, Context>(
    _: Marker,
    _: Count,
    _: Context,
) -> Probe<Marker, Count, Context> {
    Probe(PhantomData)
}

/// A safe context never reaches the twin of an `unsafe fn`, even through a forged marker.
#[diagnostic::on_unimplemented(
    message = "call to an unsafe method needs an `unsafe` block",
    label = "wrap this call in `unsafe {{ .. }}`"
)]
pub trait Permits<Safety> {}
impl Permits<Safe> for Safe {}
impl<Safety> Permits<Safety> for Unsafe {}

impl<Owner: ?Sized, Count, Safety, Kind, Role, Context: Permits<Safety>>
    Probe<Linked<Owner, Count, Safety, Kind, Role>, Count, Context>
{
    /// # Safety
    /// See [`Link`].
    #[inline(always)]
    pub unsafe fn __tco_link<A: Arguments, R>(
        self,
        twin: A::Twin<R, Safety>,
    ) -> Link<Static<A, R, Safety>, A, Owner>
    where
        Count: Counts<A>,
    {
        Link::new(Static(twin))
    }

    /// For a call with a turbofish. A twin cannot be given one, because the fallback of a plain
    /// callee would have to take the same kinds of generics.
    ///
    /// # Safety
    /// See [`Link`].
    #[inline(always)]
    pub unsafe fn __tco_link_by_address<A: Arguments, R>(
        self,
        callee: A::Entry<R>,
    ) -> Link<Dynamic<A, R>, A, Owner>
    where
        Count: Counts<A>,
    {
        Link::new(Dynamic(callee))
    }
}

impl<Safety, Kind, Count, Context> Probe<TraitMethod<Safety, Kind>, Count, Context> {
    /// # Safety
    /// See [`Link`].
    #[inline(always)]
    pub unsafe fn __tco_link_by_address<A: Arguments, R>(
        self,
        callee: A::Entry<R>,
    ) -> Link<Dynamic<A, R>, A>
    where
        Count: Counts<A>,
    {
        Link::new(Dynamic(callee))
    }
}

pub trait Unlinkable: Sized {
    #[inline(always)]
    fn __tco_link<Twin>(self, _: Twin) -> Plain {
        Plain
    }

    #[inline(always)]
    fn __tco_link_by_address<F>(self, _: F) -> Plain {
        Plain
    }
}

impl<Marker, Count, Context> Unlinkable for Probe<Marker, Count, Context> {}

/// A link, and a function with its signature.
pub struct Like<L, F>(pub L, pub F);

impl<T, A, Owner: ?Sized, F: Callable<A>> Like<Link<T, A, Owner>, F> {
    /// Coercion to a pointer relates generic parameters only as subtypes. A closure gets its
    /// signature from a bound only if they are equal, which this makes them.
    #[inline(always)]
    pub fn __tco_tie(self) -> Link<T, A, Owner> {
        self.0
    }
}

pub trait Unlike<L> {
    fn __tco_tie(self) -> L;
}

impl<L, F> Unlike<L> for Like<L, F> {
    #[inline(always)]
    fn __tco_tie(self) -> L {
        self.0
    }
}

/// A callee as it is written. That of `tail!` may be a reference to a fn pointer.
pub struct Callee<F>(pub F);

impl<F> Callee<F> {
    pub fn pack(self) -> F {
        self.0
    }
}

impl<F: Copy> Callee<&F> {
    #[inline(always)]
    pub fn __tco_value(self) -> F {
        *self.0
    }
}

pub trait NotAReference<F> {
    fn __tco_value(self) -> F;
}

impl<F> NotAReference<F> for Callee<F> {
    #[inline(always)]
    fn __tco_value(self) -> F {
        self.0
    }
}

/// Holds for `No` only when the in-trampoline flag exists at run time.
#[diagnostic::on_unimplemented(
    message = "this tail call finds its callee at run time, which needs the feature `std` of `tco`",
    label = "cannot be eliminated without `std`",
    note = "enable the feature, or call a `#[tco]` function by name and without a turbofish"
)]
pub trait StdOr {}
impl StdOr for Yes {}
#[cfg(feature = "std")]
impl StdOr for super::verdict::No {}

/// Fails to compile if the call is not known to be `Static` and there is no `std`.
#[inline(always)]
pub fn needs_std<IsStatic: StdOr>(_: IsStatic) {}
