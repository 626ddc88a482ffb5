//! The value that a `tail!` calls, as a function that has an address.

use core::marker::PhantomData;

use super::indirect::KnownTwin;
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

/// One that is not `Copy` passes for a reference, which is then refused. With `&mut`, it comes last.
pub trait CalleeWithCaptures<A> {
    fn __tco_callee(&mut self) -> Callee<&'static (), true> {
        dead()
    }
}

impl<F: ?Sized + Callable<A>, A> CalleeWithCaptures<A> for F {}

#[inline(always)]
pub fn with_twin<F, const IS_HANDLER: bool>(callee: Callee<F, IS_HANDLER>) -> (F, KnownTwin) {
    const {
        let has_twin = cfg!(feature = "std") || IS_HANDLER || size_of::<F>() == 0;
        assert!(
            has_twin,
            "`tail!` on a fn pointer needs the feature `std` of `tco`, or a `Handler`"
        )
    };
    (callee.0, KnownTwin { code: callee.1, is_expected: IS_HANDLER })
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
    pub fn target(self, _: impl NoReference) -> Refused<A> {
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
    pub fn target(&self, _: Witness<A>) -> Witness<F::Pointer> {
        Witness::NEW
    }
}

/// An `unsafe` or an `extern` function stays as it is.
pub struct OfOther<F>(PhantomData<F>);

impl<F> OfOther<F> {
    #[inline(always)]
    pub fn target<A>(&self, _: Witness<A>) -> Witness<F> {
        Witness::NEW
    }
}

by_default!([F, A] Coercion<F, A> => OfClosure<F, A>);
by_default!([F, A] OfClosure<F, A> => OfOther<F>);
