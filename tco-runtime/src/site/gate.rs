//! An answer as a type. A closed gate is uninhabited, so the code behind [`Gate::pass`] is dead, and
//! the borrow checker ignores it.

use core::marker::PhantomData;

use super::witness::{Absent, Returns, Witness, dead, relabel};
use crate::chain::call::Call;

pub struct Open;
pub enum Closed {}

/// Open for the compiler, and at run time only if the condition holds.
pub struct OpenIf<C>(PhantomData<C>);

pub trait Condition {
    fn holds() -> bool;
}

/// # Safety
/// If it is open, it must be inhabited and empty, and `Either<A, B>` must be `A`.
pub unsafe trait Answer {
    const IS_OPEN: bool;
    type Either<A: ?Sized, B: ?Sized>: ?Sized;
    type And<Other: Answer>: Answer;
    type Not: Answer;

    #[inline(always)]
    fn holds() -> bool {
        Self::IS_OPEN
    }
}

// SAFETY: it is a unit struct.
unsafe impl Answer for Open {
    const IS_OPEN: bool = true;
    type Either<A: ?Sized, B: ?Sized> = A;
    type And<Other: Answer> = Other;
    type Not = Closed;
}

// SAFETY: it holds only a `PhantomData`.
unsafe impl<C: Condition> Answer for OpenIf<C> {
    const IS_OPEN: bool = true;
    type Either<A: ?Sized, B: ?Sized> = A;
    type And<Other: Answer> = Other;
    type Not = Closed;

    #[inline(always)]
    fn holds() -> bool {
        C::holds()
    }
}

// SAFETY: it is not open.
unsafe impl Answer for Closed {
    const IS_OPEN: bool = false;
    type Either<A: ?Sized, B: ?Sized> = B;
    type And<Other: Answer> = Closed;
    type Not = Open;
}

/// The same for an answer that is a constant.
pub struct Bool<const IS_OPEN: bool>;

pub trait Constant {
    type Answer: Answer;
    type OrAbsent<T: ?Sized, Absent>: ?Sized;
}

impl Constant for Bool<true> {
    type Answer = Open;
    type OrAbsent<T: ?Sized, Absent> = T;
}

impl Constant for Bool<false> {
    type Answer = Closed;
    type OrAbsent<T: ?Sized, Absent> = Absent;
}

pub struct Gate<G>(PhantomData<fn() -> G>);

impl<G> Copy for Gate<G> {}
impl<G> Clone for Gate<G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G: Answer> Gate<G> {
    pub const NEW: Self = Gate(PhantomData);

    #[inline(always)]
    pub fn is_open(self) -> bool {
        G::holds()
    }

    /// For a `const fn`, whose gates have no condition.
    #[inline(always)]
    pub const fn is_open_in_const(self) -> bool {
        G::IS_OPEN
    }

    #[inline(always)]
    pub const fn pass(self) -> G {
        // SAFETY: an open answer is inhabited and empty.
        if G::IS_OPEN { unsafe { relabel(()) } } else { dead() }
    }

    pub const fn equals(self, _: Self) {}

    #[inline(always)]
    pub fn and<Other: Answer>(self, _: Gate<Other>) -> Gate<G::And<Other>> {
        Gate::NEW
    }

    #[inline(always)]
    pub fn or<Other: Answer>(
        self,
        _: Gate<Other>,
    ) -> Gate<<<G::Not as Answer>::And<Other::Not> as Answer>::Not> {
        Gate::NEW
    }

    #[inline(always)]
    pub fn negated(self) -> Gate<G::Not> {
        Gate::NEW
    }

    /// `value` at an open gate, and at a closed one a value that has whatever is looked up.
    #[inline(always)]
    pub fn pick<T>(self, value: T) -> G::Either<T, Absent>
    where
        G::Either<T, Absent>: Sized,
    {
        // SAFETY: at an open gate the two types are the same.
        if G::IS_OPEN { unsafe { relabel(value) } } else { dead() }
    }

    /// The same for a type.
    pub fn keep<T: ?Sized>(self, _: Witness<T>) -> Witness<G::Either<T, Absent>> {
        Witness::NEW
    }

    pub fn either<A: ?Sized, B: ?Sized>(
        self,
        _: Witness<A>,
        _: Witness<B>,
    ) -> Witness<G::Either<A, B>> {
        Witness::NEW
    }

    /// `value` at an open gate, and anything at a closed one.
    #[inline(always)]
    pub const fn cast<T, U>(self, value: T) -> U
    where
        G: Cast<T, U>,
    {
        // SAFETY: at an open gate the two types are the same.
        if G::IS_OPEN { unsafe { relabel(value) } } else { dead() }
    }

    /// The same for a call that must return `R`.
    #[inline(always)]
    pub fn if_open<D, Other, R>(self, _: Returns<R>, call: Call<D, Other>) -> Call<D, R>
    where
        G: Cast<Call<D, Other>, Call<D, R>>,
    {
        self.cast(call)
    }

    /// A call by address through this gate needs the table of twins.
    #[inline(always)]
    pub fn needs_std(self) {
        const {
            let has_table = cfg!(feature = "std") || !G::IS_OPEN;
            assert!(has_table, "this tail call needs the feature `std` of `tco`");
        }
    }
}

mod sealed {
    pub trait Cast<T, U> {}
    impl<T> Cast<T, T> for super::Open {}
    impl<T, U> Cast<T, U> for super::Closed {}
}
pub(crate) use sealed::Cast;
