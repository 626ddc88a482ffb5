//! Whether a call goes to a function with a maker, or to one that the site knows.

use core::marker::PhantomData;

use super::by_default;
use super::gate::{Closed, Condition, Gate, Open, OpenIf};
use super::identity::is_same_type;
use super::witness::{Returns, Witness, dead};
use crate::chain::arity::{Arguments, Callable, Maker};
use crate::chain::call::{Call, Direct, Packed};

/// Is `M` a maker from `A` to `R`, and does it belong to the callee?
pub struct HasMaker<G, M, Callee, A, R>(M, Witness<(G, Callee, A, R)>);

/// The callee of `self.m(..)`. An inherent method that takes `self` just as it is comes before all else.
pub struct InherentMethod;

/// The callee of `f(..)`. A plain function can hide an annotated one, and leave its maker in sight.
pub struct Named<F>(F);

impl<F> Witness<F> {
    #[inline(always)]
    pub fn named(self) -> Witness<Named<F>> {
        Witness::NEW
    }
}

impl<D: Packed> Condition for (InherentMethod, D) {
    #[inline(always)]
    fn holds() -> bool {
        D::IS_METHOD
    }
}

impl<F, D: Packed> Condition for (Named<F>, D) {
    #[inline(always)]
    fn holds() -> bool {
        is_same_type::<F, D::Function>()
    }
}

#[inline(always)]
pub fn has_maker<G, M, Callee, A, R>(
    _: Gate<G>,
    maker: M,
    _: Witness<Callee>,
    _: Witness<A>,
    _: Returns<R>,
) -> HasMaker<G, M, Callee, A, R> {
    HasMaker(maker, Witness::NEW)
}

impl<M, Callee, A, R, D> HasMaker<OpenIf<(Callee, D)>, M, Callee, A, R>
where
    M: Maker<A, Packed = D, Output = R>,
{
    /// The site calls it. A call from here would count towards the `recursion_limit`.
    #[inline(always)]
    pub fn maker(self) -> M {
        self.0
    }
}

/// A maker with another result closes the gate too, and must still have its generics inferred.
pub struct HasOtherResult<G, M, A, R>(PhantomData<(G, M, A, R)>);

impl<M: Maker<A>, A: Arguments, R> HasOtherResult<Closed, M, A, R> {
    pub fn maker(&self) -> A::SafeFunction<Call<Direct<()>, R>> {
        dead()
    }
}

pub struct HasNoMaker<G, A, R>(PhantomData<(G, A, R)>);

impl<A: Arguments, R> HasNoMaker<Closed, A, R> {
    pub fn maker(&self) -> A::SafeFunction<Call<Direct<()>, R>> {
        dead()
    }
}

by_default!([G, M, Callee, A, R] HasMaker<G, M, Callee, A, R> => HasOtherResult<G, M, A, R>);
by_default!([G, M, A, R] HasOtherResult<G, M, A, R> => HasNoMaker<G, A, R>);

/// Stands in for the companion of a function that has none.
#[allow(non_upper_case_globals)]
pub trait NoCompanion {
    const __tco: () = ();
    const __tco_is_generic: Gate<Closed> = Gate::NEW;
}

impl<T: ?Sized> NoCompanion for T {}

/// Can `A` and `B` be the same type? Each function has a type of its own.
pub struct Comparison<A, B>(PhantomData<(A, B)>);

#[inline(always)]
pub const fn compare<A, B>(_: &A, _: &B) -> Comparison<A, B> {
    Comparison(PhantomData)
}

impl<T> Comparison<T, T> {
    #[inline(always)]
    pub fn same(self) -> Gate<Open> {
        Gate::NEW
    }
}

pub struct Different(PhantomData<()>);

impl Different {
    #[inline(always)]
    pub fn same(&self) -> Gate<Closed> {
        Gate::NEW
    }
}

by_default!([A, B] Comparison<A, B> => Different);

/// Makes `A` the very types that `F` takes, and not just ones that coerce to them. Only then does a
/// closure among the arguments get its signature from the bounds of `F`.
pub struct Parameters<F: ?Sized, A>(Witness<F>, Witness<A>);

#[inline(always)]
pub fn parameters<F: ?Sized, A>(_: &F, _: Witness<A>) -> Parameters<F, A> {
    Parameters(Witness::NEW, Witness::NEW)
}

impl<F: Callable<A>, A> Parameters<F, A> {
    pub fn unify(self) {}
}

impl Different {
    pub fn unify(&self) {}
}

by_default!([F: ?Sized, A] Parameters<F, A> => Different);

/// Whether `name` is among the `names` that an annotated trait lists.
pub const fn is_listed(names: Option<&[u64]>, name: u64) -> bool {
    let Some(mut names) = names else { return false };
    while let [first, rest @ ..] = names {
        if *first == name {
            return true;
        }
        names = rest;
    }
    false
}
