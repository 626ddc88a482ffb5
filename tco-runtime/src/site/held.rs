//! Evaluated arguments, and the checks that can be made only once their types are known.

use core::marker::PhantomData;

use super::link::{Again, StdOr};
use super::verdict::{No, Witness, Yes, dead};
use crate::arguments::Arguments;
use crate::call::{Call, Dynamic, Exit, Static};
use crate::frame::{Done, Inside};

/// The arguments of a call to a function that returns `O`.
pub struct Packed<A, O> {
    pub(crate) arguments: A,
    output: PhantomData<fn() -> O>,
}

impl<A, O> Packed<A, O> {
    #[inline(always)]
    pub(crate) fn new(arguments: A) -> Self {
        let output = PhantomData;
        Packed { arguments, output }
    }
}

/// The caller's return type, at a call whose value is returned.
pub type Returns<R> = Witness<R>;

/// The caller's return type, at a call whose value is dropped.
pub struct Discards<R>(pub Returns<R>);

pub trait Returning {
    type Type;
}

impl<R> Returning for Returns<R> {
    type Type = R;
}

impl<R> Returning for Discards<R> {
    type Type = R;
}

/// What an ordinary call at this place may return.
pub trait Expects<T> {}
impl<R> Expects<R> for Returns<R> {}
impl<R, T> Expects<T> for Discards<R> {}

/// A target that takes `A`, with the arguments `B` of a callee that returns `O`, in a caller that
/// returns `R`.
pub struct Unconfirmed<T, A, B, O, R>(Call<T, B>, PhantomData<fn(A) -> (O, R)>);

impl<T, A, B, O, R> Unconfirmed<T, A, B, O, R> {
    #[inline(always)]
    pub(crate) fn new(target: T, arguments: B) -> Self {
        Unconfirmed(Call { target, arguments }, PhantomData)
    }
}

/// A target whose signature is the callee's. Confirming also infers a generic twin.
pub struct Confirmed<C, O, R>(pub(crate) C, pub(crate) PhantomData<fn() -> (O, R)>);

impl<A: Arguments, O, R, Safety> Unconfirmed<Static<A, O, Safety>, A, A, O, R> {
    #[inline(always)]
    pub fn __tco_confirm(self) -> Confirmed<Call<Static<A, O, Safety>, A>, O, R> {
        Confirmed(self.0, PhantomData)
    }
}

impl<A: Arguments, O, R> Unconfirmed<Dynamic<A, O>, A, A, O, R> {
    #[inline(always)]
    pub fn __tco_confirm(self) -> Confirmed<Call<Dynamic<A, O>, A>, O, R> {
        Confirmed(self.0, PhantomData)
    }
}

impl<F, A, O, R> Unconfirmed<Again<F, F>, (), A, O, R> {
    #[inline(always)]
    pub fn __tco_confirm(self) -> Confirmed<Call<Again<F, F>, A>, R, R> {
        Confirmed(self.0, PhantomData)
    }
}

pub trait Unconfirmable: Sized {
    fn __tco_confirm(self) -> NoCall {
        dead()
    }
}

impl<T> Unconfirmable for T {}

/// Whether a target works without the feature `std`.
pub trait Target {
    type IsStatic;
}

impl<A: Arguments, R, Safety> Target for Static<A, R, Safety> {
    type IsStatic = Yes;
}

impl<Own, Callee> Target for Again<Own, Callee> {
    type IsStatic = Yes;
}

impl<A: Arguments, R> Target for Dynamic<A, R> {
    type IsStatic = No;
}

impl<T: Target, A, R> Confirmed<Call<T, A>, R, R> {
    /// The return types are the same, so the call is eliminated.
    #[inline(always)]
    pub fn __tco_route(self) -> (Yes, Call<T, A>)
    where
        T::IsStatic: StdOr,
    {
        (Yes, self.0)
    }
}

pub trait Unroutable: Sized {
    fn __tco_route(self) -> (No, NoCall) {
        dead()
    }
}

impl<T> Unroutable for T {}

#[diagnostic::on_unimplemented(
    message = "`tail!` needs a callee that returns `{R}`, as its caller does, not `{Self}`",
    label = "a result that must be converted or dropped makes this an ordinary call",
    note = "give both functions the same return type, or remove `tail!`"
)]
pub trait SameAs<R> {
    /// `C`. Where the bound fails this is unknown, which silences the errors that would follow.
    type Then<C>;
    fn then<C>(call: C) -> Self::Then<C>;
}

impl<R> SameAs<R> for R {
    type Then<C> = C;
    #[inline(always)]
    fn then<C>(call: C) -> C {
        call
    }
}

/// For `tail!`, where the call has no ordinary form.
#[inline(always)]
pub fn require<C, O: SameAs<R>, R>(confirmed: Confirmed<C, O, R>) -> O::Then<C> {
    O::then(confirmed.0)
}

impl<Own, Callee, A> Call<Again<Own, Callee>, A> {
    /// The arguments of the loop's next round.
    #[inline(always)]
    pub fn arguments(self) -> A {
        self.arguments
    }
}

/// Stands for the descriptor in the dead, eliminated form of an ordinary call.
pub struct NoCall;

impl<R> Exit<R> for NoCall {
    fn leave(self, _: Inside) -> Done<R> {
        dead()
    }
}

impl NoCall {
    pub fn arguments<A>(self) -> A {
        dead()
    }

    pub fn __tco_arguments<A>(self) -> (No, A) {
        dead()
    }
}
