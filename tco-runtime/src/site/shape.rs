//! Questions about the kind of a type.

#![allow(clippy::wrong_self_convention, reason = "an answer by value comes before the default")]

use core::cell::Cell;
use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ops::Deref;

use super::by_default;
use super::gate::{Closed, Gate, Open};
use super::witness::{Absent, Witness};

pub struct Shape<T: ?Sized>(PhantomData<T>);

impl<T: ?Sized> Witness<T> {
    #[inline(always)]
    pub const fn shape(self) -> Shape<T> {
        Shape(PhantomData)
    }
}

impl<T: ?Sized + Deref> Shape<T> {
    pub fn target(self) -> Witness<T::Target> {
        Witness::NEW
    }
}

#[allow(drop_bounds, reason = "it asks for an impl of `Drop`, and not for drop glue")]
impl<T: ?Sized + Drop> Shape<T> {
    pub fn has_own_drop(self) -> Gate<Open> {
        Gate::NEW
    }
}

/// Gives `$question` an open gate on these types.
macro_rules! open {
    ($question:ident: $($(#[$cfg:meta])? [$($generics:tt)*] $T:ty),*) => {$(
        $(#[$cfg])?
        impl<$($generics)*> Shape<$T> {
            #[inline(always)]
            pub fn $question(self) -> Gate<Open> {
                Gate::NEW
            }
        }
    )*};
}

open!(is_reference: [T: ?Sized] &T, [T: ?Sized] &mut T);
open!(is_unique: [T: ?Sized] &mut T);
open!(is_box: #[cfg(feature = "alloc")] [T: ?Sized] alloc::boxed::Box<T>);
open!(is_deref: [T: Deref] T);
open!(is_copy: [T: Copy] T);

// The types that a method of their target can take as `self`.
open!(is_pointer:
    [T: ?Sized] &T, [T: ?Sized] &mut T, [T] core::pin::Pin<T>,
    #[cfg(feature = "alloc")] [T: ?Sized] alloc::boxed::Box<T>,
    #[cfg(feature = "alloc")] [T: ?Sized] alloc::rc::Rc<T>,
    #[cfg(all(feature = "alloc", target_has_atomic = "ptr"))] [T: ?Sized] alloc::sync::Arc<T>
);

// The types whose `as_ptr` points into the value itself.
open!(is_storage: [T, const N: usize] [T; N], [T] [T], [] str, [T] MaybeUninit<T>, [T] Cell<T>);

pub struct AnyShape(PhantomData<()>);

macro_rules! closed {
    ($($question:ident)*) => {$(
        #[inline(always)]
        pub fn $question(&self) -> Gate<Closed> {
            Gate::NEW
        }
    )*};
}

impl AnyShape {
    closed!(is_reference is_unique has_own_drop is_box is_pointer is_deref is_copy is_storage);

    pub fn target(&self) -> Witness<Absent> {
        Witness::NEW
    }
}

by_default!([T: ?Sized] Shape<T> => AnyShape);
