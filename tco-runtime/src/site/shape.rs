//! Questions about the kind of a type.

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

impl<T: ?Sized> Shape<&T> {
    #[inline(always)]
    pub fn is_reference(self) -> Gate<Open> {
        Gate::NEW
    }
}

impl<T: ?Sized> Shape<&mut T> {
    #[inline(always)]
    pub fn is_reference(self) -> Gate<Open> {
        Gate::NEW
    }

    #[inline(always)]
    pub fn is_unique(self) -> Gate<Open> {
        Gate::NEW
    }
}

#[allow(drop_bounds, reason = "it asks for an impl of `Drop`, and not for drop glue")]
impl<T: ?Sized + Drop> Shape<T> {
    pub fn has_own_drop(self) -> Gate<Open> {
        Gate::NEW
    }
}

#[cfg(feature = "alloc")]
impl<T: ?Sized> Shape<alloc::boxed::Box<T>> {
    pub fn is_box(self) -> Gate<Open> {
        Gate::NEW
    }
}

impl<T: Copy> Shape<T> {
    pub fn is_copy(self) -> Gate<Open> {
        Gate::NEW
    }
}

/// The types whose `as_ptr` points into the value itself.
macro_rules! inline_storage {
    ($([$($generics:tt)*] $T:ty),*) => {$(
        impl<$($generics)*> Shape<$T> {
            pub fn is_storage(self) -> Gate<Open> {
                Gate::NEW
            }
        }
    )*};
}

inline_storage!([T, const N: usize] [T; N], [T] [T], [] str, [T] MaybeUninit<T>, [T] Cell<T>);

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
    closed!(is_reference is_unique has_own_drop is_box is_copy is_storage);

    pub fn target(&self) -> Witness<Absent> {
        Witness::NEW
    }
}

by_default!([T: ?Sized] Shape<T> => AnyShape);
