//! Takes a method's receiver as the call would: borrowed, copied or moved.

use core::marker::PhantomData;

use super::held::{Confirmed, Expects, NoCall, Returning};
use super::link::{Again, Link, Plain};
use super::verdict::{Witness, Yes, dead};
use crate::arguments::{Arguments, MethodArguments};
use crate::call::{Call, Dynamic, Static};

/// Borrows a receiver with method-call syntax, which does not add a reference to one that is there.
pub trait Borrow {
    #[inline(always)]
    fn __tco_shared(&self) -> &Self {
        self
    }

    #[inline(always)]
    fn __tco_unique(&mut self) -> &mut Self {
        self
    }
}

impl<T: ?Sized> Borrow for T {}

/// Moves a receiver. An unsized one is borrowed instead, so that an unused form still compiles.
pub trait Move: Sized {
    #[inline(always)]
    fn __tco_owned(self) -> Self {
        self
    }
}

impl<T> Move for T {}

/// A receiver as written, that becomes `Wanted` without a borrow of itself.
#[diagnostic::on_unimplemented(
    message = "this tail call would borrow its receiver, which is dropped before the callee runs",
    label = "the method takes `{Wanted}`, and the receiver is an owned `{Self}`",
    note = "to make an ordinary call, bind its result first: `let result = ..; result`"
)]
pub trait Becomes<Wanted> {
    fn convert(self) -> Wanted;
}

impl<T> Becomes<T> for T {
    #[inline(always)]
    fn convert(self) -> T {
        self
    }
}

impl<T: Copy> Becomes<T> for &T {
    #[inline(always)]
    fn convert(self) -> T {
        *self
    }
}

#[cfg(feature = "alloc")]
impl<T> Becomes<T> for alloc::boxed::Box<T> {
    #[inline(always)]
    fn convert(self) -> T {
        *self
    }
}

/// Invariant, so that a generic parameter keeps its bounds for inference as the value is passed on.
pub type Exactly<T> = PhantomData<*mut T>;

/// A method's target with its receiver as it was taken, and its other arguments.
pub struct MethodCall<T, A: MethodArguments, Taken>(T, Taken, A::Rest);

/// The return type of the function behind a target, in a caller that returns `R`.
pub trait Output<R> {
    type Type;
}

impl<A: Arguments, O, Safety, R> Output<R> for Static<A, O, Safety> {
    type Type = O;
}

impl<A: Arguments, O, R> Output<R> for Dynamic<A, O> {
    type Type = O;
}

impl<Own, Callee, R> Output<R> for Again<Own, Callee> {
    type Type = R;
}

impl<T, A: MethodArguments, Owner: ?Sized> Link<T, A, Owner> {
    /// The argument types after the receiver, for the call site's stand-in for the method.
    #[inline(always)]
    pub fn rest(&self) -> Exactly<A::Rest> {
        PhantomData
    }

    #[inline(always)]
    pub fn proxy<Written: ?Sized, P>(&self, _: Witness<Written>, proxy: P) -> P {
        proxy
    }

    /// For a receiver that is moved.
    #[inline(always)]
    pub fn owned<Taken>(&self) -> Witness<Taken> {
        Witness::unknown()
    }

    /// For a receiver that is a reference.
    #[inline(always)]
    pub fn borrowed(&self) -> FromReference<A::Receiver> {
        FromReference(PhantomData)
    }

    #[inline(always)]
    pub fn join<E: Returning, Taken>(
        self,
        _: (E, Witness<Taken>),
        receiver: Taken,
        rest: A::Rest,
    ) -> Confirmed<MethodCall<T, A, Taken>, T::Type, E::Type>
    where
        T: Output<E::Type>,
    {
        Confirmed(MethodCall(self.target, receiver, rest), PhantomData)
    }
}

/// Chooses the type that a reference coerces to, for a method whose receiver is `Wanted`.
pub struct FromReference<Wanted>(PhantomData<Wanted>);

impl<Wanted: super::resolution::Reference> FromReference<Wanted> {
    #[inline(always)]
    pub fn __tco_taken(self) -> Witness<Wanted> {
        Witness::unknown()
    }
}

pub trait Copied<'a, Wanted: 'a>: Sized {
    #[inline(always)]
    fn __tco_taken(self) -> Witness<&'a Wanted> {
        Witness::unknown()
    }
}

impl<'a, Wanted: 'a> Copied<'a, Wanted> for FromReference<Wanted> {}

impl<T, A: MethodArguments, Taken> MethodCall<T, A, Taken> {
    #[inline(always)]
    fn complete(self) -> Call<T, A>
    where
        Taken: Becomes<A::Receiver>,
    {
        let MethodCall(target, receiver, rest) = self;
        let arguments = A::join(receiver.convert(), rest);
        Call { target, arguments }
    }
}

impl<T: super::held::Target, A: MethodArguments, Taken, R>
    Confirmed<MethodCall<T, A, Taken>, R, R>
{
    #[inline(always)]
    pub fn __tco_route(self) -> (Yes, Call<T, A>)
    where
        Taken: Becomes<A::Receiver>,
        T::IsStatic: super::link::StdOr,
    {
        (Yes, self.0.complete())
    }
}

impl<T, A: MethodArguments, Taken, O, R> Confirmed<MethodCall<T, A, Taken>, O, R> {
    #[inline(always)]
    pub fn complete(self) -> Confirmed<Call<T, A>, O, R>
    where
        Taken: Becomes<A::Receiver>,
    {
        Confirmed(self.0.complete(), PhantomData)
    }

    /// For `deep`, which makes the call itself whatever it returns.
    #[inline(always)]
    pub fn __tco_arguments(self) -> (Yes, A)
    where
        Taken: Becomes<A::Receiver>,
    {
        (Yes, self.0.complete().arguments)
    }
}

/// In the dead form of a plain method call, the stand-in is the real receiver.
impl Plain {
    pub fn rest(&self) -> Exactly<()> {
        dead()
    }

    pub fn proxy<'a, Written: ?Sized, P>(&self, _: Witness<Written>, _: P) -> &'a mut Written {
        dead()
    }

    pub fn owned(&self) -> Plain {
        dead()
    }

    pub fn borrowed(&self) -> Plain {
        dead()
    }

    pub fn __tco_taken(self) -> Plain {
        dead()
    }

    pub fn join<E: Expects<T>, Taken, T>(self, _: (E, Plain), _: Taken, _: T) -> NoCall {
        dead()
    }
}
