//! The value that a `tail!` calls, as a function that has an address.

use core::marker::PhantomData;

use super::indirect::{KnownTwin, NO_TWIN};
use crate::chain::arity::{Arguments, Callable};
use crate::chain::word::Code;
use crate::site::by_default;
use crate::site::witness::{Witness, dead};

pub struct Callee<F, const IS_HANDLER: bool>(pub(super) F, pub(super) Code);

/// Any callee that is not a `Handler`.
pub trait PlainCallee: Copy {
    #[inline(always)]
    fn __tco_callee(&self) -> Callee<Self, false> {
        Callee(*self, core::ptr::null())
    }
}

impl<F: Copy> PlainCallee for F {}

/// A boxed closure passes for a reference, which is then refused.
pub trait BoxedCallee<A> {
    fn __tco_callee(&self) -> Callee<&'static (), false> {
        dead()
    }
}

#[cfg(feature = "alloc")]
impl<F: ?Sized + Callable<A>, A> BoxedCallee<A> for alloc::boxed::Box<F> {}
#[cfg(feature = "alloc")]
impl<F: ?Sized + Callable<A>, A> BoxedCallee<A> for alloc::rc::Rc<F> {}
#[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
impl<F: ?Sized + Callable<A>, A> BoxedCallee<A> for alloc::sync::Arc<F> {}

#[inline(always)]
pub fn as_written<F: Copy, const IS_HANDLER: bool>(callee: &Callee<F, IS_HANDLER>) -> F {
    callee.0
}

#[inline(always)]
pub fn with_twin<C: Choice<Coerced>, Coerced>(
    callee: C,
    coerced: Coerced,
) -> (C::Function, KnownTwin) {
    Choice::with_twin(callee, coerced)
}

/// No other crate can name it, and so implement it.
pub trait Choice<Coerced> {
    type Function;

    /// A user's trait can choose what is `coerced`, so a handler's twin must never go with that.
    fn with_twin(self, coerced: Coerced) -> (Self::Function, KnownTwin);
}

impl<F, Coerced> Choice<Coerced> for Callee<F, true> {
    type Function = F;

    #[inline(always)]
    fn with_twin(self, _: Coerced) -> (F, KnownTwin) {
        (self.0, KnownTwin { code: self.1, is_expected: true })
    }
}

impl<F, Coerced> Choice<Coerced> for Callee<F, false> {
    type Function = Coerced;

    #[inline(always)]
    fn with_twin(self, coerced: Coerced) -> (Coerced, KnownTwin) {
        const {
            let has_twin = cfg!(feature = "std") || size_of::<F>() == 0;
            assert!(
                has_twin,
                "`tail!` on a fn pointer needs the feature `std` of `tco`, or a `Handler`"
            )
        };
        (coerced, NO_TWIN)
    }
}

/// To which type must a callee `F` be coerced, so that it can be cast to its address? `A` has its arity.
pub struct Coercion<F, A>(PhantomData<(F, A)>);

#[inline(always)]
pub fn coercion<F, A>(_: &F, _: Witness<A>) -> Coercion<F, A> {
    Coercion(PhantomData)
}

#[diagnostic::on_unimplemented(
    message = "`tail!` cannot eliminate a call to a closure or a `dyn Fn`",
    label = "this is no fn pointer",
    note = "write a `#[tco]` trait in its place; see \"Compile to closures\" in the manual of `tco`, docs/interpreter.md"
)]
pub trait NoReference {}

impl<T: ?Sized, A> Coercion<&T, A> {
    pub fn __tco_target(self, _: impl NoReference) -> Refused<A> {
        dead()
    }
}

/// Makes a fn pointer of anything, so that no second error follows.
pub struct Refused<A>(A);

impl<A: Arguments> Refused<A> {
    pub fn coerce<R>(self, _: impl Sized) -> A::SafeFunction<R> {
        dead()
    }
}

/// A closure becomes a fn pointer.
pub struct OfClosure<F, A>(PhantomData<(F, A)>);

impl<F: Callable<A>, A> OfClosure<F, A> {
    #[inline(always)]
    pub fn __tco_target(&self, _: Witness<A>) -> Witness<F::Pointer> {
        Witness::NEW
    }
}

/// An `unsafe` or an `extern` function stays as it is.
pub struct OfOther<F>(PhantomData<F>);

impl<F> OfOther<F> {
    #[inline(always)]
    pub fn __tco_target<A>(&self, _: Witness<A>) -> Witness<F> {
        Witness::NEW
    }
}

by_default!([F, A] Coercion<F, A> => OfClosure<F, A>);
by_default!([F, A] OfClosure<F, A> => OfOther<F>);
