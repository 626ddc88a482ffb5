//! Questions about locals and arguments, behind the refusals and warnings that depend on their types.
//!
//! All of it is for dead code.

use core::cell::{Ref, RefMut};
use core::marker::PhantomData;
use core::ops::Deref;
use core::ptr::NonNull;

use super::answer::{No, Witness, Yes, dead};

/// A borrow without its type. Carrying one out of the function's scope shows that it is not of a local.
pub struct Borrowed<'a>(PhantomData<&'a ()>);

impl<'a> Borrowed<'a> {
    pub const NEW: Self = Borrowed(PhantomData);

    pub const fn of<T: ?Sized>(_: &'a T) -> Self {
        Borrowed(PhantomData)
    }

    pub const fn escape(self) -> ! {
        dead()
    }
}

/// Answers `$question` with `$Answer` for each of the types.
macro_rules! answer {
    ($question:ident -> $Answer:ident: $($Type:ty),*) => {$(
        impl<T: ?Sized> Witness<$Type> {
            pub fn $question(self) -> $Answer {
                dead()
            }
        }
    )*};
}

answer!(__tco_is_raw -> Yes: *const T, *mut T);
answer!(__tco_owns_contents -> No: &T, &mut T, *const T, *mut T, NonNull<T>);

/// Types with no destructor of their own, whose `as_ptr` leads into the value or what it owns.
macro_rules! buffers {
    ($([$($generics:tt)*] $Type:ty;)*) => {$(
        impl<$($generics)*> Witness<$Type> {
            pub fn __tco_is_buffer(self) -> Yes {
                dead()
            }
        }
    )*};
}

buffers! {
    [T, const N: usize] [T; N];
    [T] [T];
    [] str;
    [T] core::mem::MaybeUninit<T>;
    [T] core::cell::Cell<T>;
}

#[cfg(feature = "alloc")]
buffers!([] alloc::string::String;);

/// What a type has a destructor through, apart from one that only frees memory.
macro_rules! holds {
    ($(<$($T:ident $(: ?$Sized:ident)?),*> $Type:ty => $Inner:ty;)*) => {$(
        impl<$($T $(: ?$Sized)?),*> Witness<$Type> {
            pub fn __tco_inner(self) -> Witness<$Inner> {
                dead()
            }
        }
    )*};
}

holds! {
    <T> Option<T> => T;
    <T, E> Result<T, E> => T;
    <T, U> (T, U) => T;
    <T: ?Sized> Ref<'_, T> => Guard;
    <T: ?Sized> RefMut<'_, T> => Guard;
}

#[cfg(feature = "alloc")]
holds! {
    <T: ?Sized> alloc::boxed::Box<T> => T;
    <T> alloc::vec::Vec<T> => T;
}

pub struct Guard;

impl Drop for Guard {
    fn drop(&mut self) {}
}

#[allow(drop_bounds, reason = "stable Rust has no better test for a destructor")]
impl<T: ?Sized + Drop> Witness<T> {
    pub fn __tco_has_destructor(self) -> Yes {
        dead()
    }
}

impl<Pointer: Deref> Witness<Pointer> {
    pub fn __tco_pointee(self) -> Witness<Pointer::Target> {
        dead()
    }
}

/// A type whose methods are called directly. Those of a `dyn` type are reached through a shim.
pub trait Concrete {}
impl<T> Concrete for T {}
impl<T> Concrete for [T] {}
impl Concrete for str {}

impl<T: ?Sized + Concrete> Witness<T> {
    pub fn __tco_may_be_dyn(self) -> No {
        dead()
    }
}

pub trait Harmless: Sized {
    fn __tco_is_raw(self) -> No {
        dead()
    }

    fn __tco_owns_contents(self) -> Yes {
        dead()
    }

    fn __tco_is_buffer(self) -> No {
        dead()
    }

    fn __tco_inner(self) -> Self {
        dead()
    }

    fn __tco_has_destructor(self) -> No {
        dead()
    }

    fn __tco_pointee(self) -> Witness<()> {
        dead()
    }

    fn __tco_may_be_dyn(self) -> Yes {
        dead()
    }
}

impl<T: ?Sized> Harmless for Witness<T> {}

/// Stable Rust lets a macro warn only by using something deprecated.
pub struct EliminatedCall<IsHazard>(pub IsHazard);

impl EliminatedCall<Yes> {
    #[deprecated = "this local is dropped before the callee runs, because `#[tco]` eliminates the \
        call. To accept that, write `tail!(..)` around the call. To keep the local alive, bind the \
        result (`let result = ..; result`) or write `#[tco(grow)]`"]
    pub fn drops_guard_early(self) {}

    #[deprecated = "this points into a local that is dropped before the callee runs, because \
        `#[tco]` eliminates the call. If the callee does not read it, write `tail!(..)` around the \
        call. To keep the local alive, bind the result (`let result = ..; result`) or write \
        `#[tco(grow)]`"]
    pub fn leaves_pointer_dangling(self) {}
}

impl EliminatedCall<No> {
    pub fn drops_guard_early(self) {}

    pub fn leaves_pointer_dangling(self) {}
}

/// Holds a descriptor between two calls, and is named for the borrow checker's errors. These say
/// where a borrow is next used, and for a destructor they give its variable's name and its type.
pub struct BindTheResultToLendALocal<T>(pub T, pub Hint<T>);

pub struct Hint<T>(PhantomData<T>);

impl<T> Hint<T> {
    pub const NEW: Self = Hint(PhantomData);
}

impl<T> Drop for Hint<T> {
    fn drop(&mut self) {}
}
