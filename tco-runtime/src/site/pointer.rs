//! Questions about pointers among the arguments: raw ones, which the borrow checker would miss, and
//! those to a `dyn` type.

use core::marker::PhantomData;

use super::held::NoCall;

use super::verdict::{No, Yes};
use crate::arguments::Arguments;
use crate::call::Call;

/// A borrow without its type. Carrying one out of the function's scope shows that it is not of a local.
pub struct Borrowed<'a>(PhantomData<&'a ()>);

impl<'a> Borrowed<'a> {
    pub const fn of<T: ?Sized>(_: &'a T) -> Self {
        Borrowed(PhantomData)
    }

    pub const fn escape(self) -> ! {
        super::verdict::dead()
    }
}

/// A position in the argument types of a call.
pub struct Cursor<List>(PhantomData<List>);

impl<T, A: Arguments> Call<T, A> {
    pub fn cursor(&self) -> Cursor<A::List> {
        Cursor(PhantomData)
    }
}

impl NoCall {
    pub fn cursor(&self) -> Cursor<()> {
        Cursor(PhantomData)
    }
}

impl<First, Rest> Cursor<(First, Rest)> {
    pub fn step(self) -> Cursor<Rest> {
        Cursor(PhantomData)
    }
}

impl Cursor<()> {
    pub fn step(self) -> Self {
        self
    }
}

impl<T: ?Sized, Rest> Cursor<(*const T, Rest)> {
    pub fn __tco_is_raw(self) -> Yes {
        Yes
    }
}

impl<T: ?Sized, Rest> Cursor<(*mut T, Rest)> {
    pub fn __tco_is_raw(self) -> Yes {
        Yes
    }
}

pub trait NotRaw: Sized {
    fn __tco_is_raw(self) -> No {
        No
    }
}

impl<List> NotRaw for Cursor<List> {}

/// A type whose methods are called directly. Those of a `dyn` type are reached through a shim.
pub trait Concrete {}
impl<T> Concrete for T {}
impl<T> Concrete for [T] {}
impl Concrete for str {}

impl<First: core::ops::Deref, Rest> Cursor<(First, Rest)> {
    pub fn __tco_pointee(self) -> Pointee<First::Target> {
        Pointee(PhantomData)
    }
}

pub struct Pointee<T: ?Sized>(PhantomData<T>);

impl<T: ?Sized + Concrete> Pointee<T> {
    pub fn __tco_may_be_dyn(self) -> No {
        No
    }
}

pub trait Opaque: Sized {
    fn __tco_pointee(self) -> Pointee<()> {
        Pointee(PhantomData)
    }

    fn __tco_may_be_dyn(self) -> Yes {
        Yes
    }
}

impl<List> Opaque for Cursor<List> {}
impl<T: ?Sized> Opaque for Pointee<T> {}
