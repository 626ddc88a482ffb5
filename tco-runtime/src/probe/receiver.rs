//! Takes a method's receiver as the call would: borrowed, copied or moved.
//!
//! A site writes the receiver in each of these ways, and only the one that fits the method is live.

use core::marker::PhantomData;

use super::answer::{No, Plain, Witness, Yes, dead};
use super::link::Link;
use crate::chain::arguments::{MethodArguments, Packed};
use crate::types::Invariant;

/// Borrows a receiver with method-call syntax, which adds no reference to one that is there.
pub trait Borrow {
    #[inline]
    fn __tco_shared(&self) -> &Self {
        self
    }

    #[inline]
    fn __tco_unique(&mut self) -> &mut Self {
        self
    }
}

impl<T: ?Sized> Borrow for T {}

/// The same for a shared borrow through a `&mut`.
pub trait Reborrow<'a, T: ?Sized> {
    fn __tco_shared(self) -> &'a T;
}

impl<'a, T: ?Sized> Reborrow<'a, T> for &'a mut T {
    #[inline]
    fn __tco_shared(self) -> &'a T {
        self
    }
}

/// Moves a receiver. An unsized one is borrowed instead, so that an unused form still compiles.
pub trait Move: Sized {
    #[inline]
    fn __tco_owned(self) -> Self {
        self
    }
}

impl<T> Move for T {}

/// A receiver as written, that becomes `Wanted` without a borrow of itself.
#[diagnostic::on_unimplemented(
    message = "this tail call would borrow its receiver, which is dropped before the callee runs",
    label = "the method takes `{Wanted}`, and the receiver is a `{Self}`",
    note = "to make an ordinary call, bind its result first: `let result = ..; result`"
)]
pub trait Becomes<Wanted> {
    fn convert(self) -> Wanted;
}

impl<T> Becomes<T> for T {
    #[inline]
    fn convert(self) -> T {
        self
    }
}

macro_rules! dereferenced {
    ($($Pointer:ty $(: $Bound:ident)?),*) => {$(
        impl<T $(: $Bound)?> Becomes<T> for $Pointer {
            #[inline]
            fn convert(self) -> T {
                *self
            }
        }
    )*};
}

dereferenced!(&T: Copy, &mut T: Copy);
#[cfg(feature = "alloc")]
dereferenced!(alloc::boxed::Box<T>);

/// The live form, for a method that takes a reference. The borrow coerces to that.
pub struct Coerce<Wanted>(PhantomData<Wanted>);

/// The live form, for any other method.
pub struct Convert<Wanted>(PhantomData<Wanted>);

/// A form that is dead code.
pub struct Skip;

impl<Wanted> Coerce<Wanted> {
    pub const NEW: (Witness<Yes>, Self) = (Witness::unknown(), Coerce(PhantomData));

    #[inline]
    pub fn take(self, receiver: Wanted) -> Option<Wanted> {
        Some(receiver)
    }
}

impl<Wanted> Convert<Wanted> {
    pub const NEW: (Witness<Yes>, Self) = (Witness::unknown(), Convert(PhantomData));

    #[inline]
    pub fn take(self, receiver: impl Becomes<Wanted>) -> Option<Wanted> {
        Some(receiver.convert())
    }
}

impl Skip {
    pub const NEW: Skipped = (Witness::unknown(), Skip);

    pub fn take<T, Wanted>(self, _: T) -> Option<Wanted> {
        dead()
    }
}

type Skipped = (Witness<No>, Skip);
type Live<Form> = (Witness<Yes>, Form);

// Each `__tco_forms` gives the shared, the unique and the owned form, with whether it is live.

impl<'a, T: ?Sized> Witness<&'a T> {
    #[inline]
    pub fn __tco_forms(self) -> (Live<Coerce<&'a T>>, Skipped, Skipped) {
        (Coerce::NEW, Skip::NEW, Skip::NEW)
    }
}

impl<'a, T: ?Sized> Witness<&'a mut T> {
    #[inline]
    pub fn __tco_forms(self) -> (Skipped, Live<Coerce<&'a mut T>>, Skipped) {
        (Skip::NEW, Coerce::NEW, Skip::NEW)
    }
}

impl Witness<Nothing> {
    pub fn __tco_forms(self) -> (Skipped, Skipped, Skipped) {
        dead()
    }
}

pub trait ByValue<Wanted>: Sized {
    #[inline]
    fn __tco_forms(self) -> (Skipped, Skipped, Live<Convert<Wanted>>) {
        (Skip::NEW, Skip::NEW, Convert::NEW)
    }
}

impl<Wanted> ByValue<Wanted> for Witness<Wanted> {}

/// Invariant, so that a generic parameter keeps its bounds for inference as the value is passed on.
pub struct Exactly<T>(Invariant<T>);

impl<T> Copy for Exactly<T> {}
impl<T> Clone for Exactly<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Way, A: MethodArguments, O, F> Link<Way, A, O, F> {
    /// The type of the method's receiver.
    #[inline]
    pub fn wanted(self) -> Witness<A::Receiver> {
        Witness::unknown()
    }

    /// The types of the other arguments.
    #[inline]
    pub fn rest(self) -> Exactly<A::Rest> {
        Exactly(PhantomData)
    }

    /// What a site calls the method on: its own type, whose method of that name packs the arguments.
    #[inline]
    pub fn receiver_stand_in<Written: ?Sized, Packer>(
        self,
        _: Witness<Written>,
        packer: Packer,
    ) -> Packer {
        packer
    }

    #[inline]
    pub fn found(self) -> Witness<Yes> {
        Witness::unknown()
    }

    /// For `deep`, which makes the call itself.
    #[inline]
    pub fn unpack<Expected>(self, _: Witness<Expected>, packed: Packed<A, O>) -> A {
        packed.0
    }

    #[inline]
    pub fn join(self, receiver: Option<A::Receiver>, rest: A::Rest) -> Packed<A, O> {
        Packed(A::join(receiver.unwrap_or_else(|| dead()), rest), PhantomData)
    }
}

/// The receiver that a plain method wants, which no type fits.
pub struct Nothing;

/// For a plain method all this is dead code, in which the arguments go to the real method.
impl Plain {
    pub fn wanted(self) -> Witness<Nothing> {
        dead()
    }

    #[inline]
    pub fn found(self) -> Witness<No> {
        Witness::unknown()
    }

    pub fn unpack<Expected, A>(self, _: Witness<Expected>, _: Expected) -> A {
        dead()
    }

    pub fn rest(self) -> Exactly<()> {
        dead()
    }

    pub fn receiver_stand_in<'a, Written: ?Sized, P>(
        self,
        _: Witness<Written>,
        _: P,
    ) -> &'a mut Written {
        dead()
    }

    pub fn join<T>(self, _: Option<Nothing>, result: T) -> T {
        result
    }
}
