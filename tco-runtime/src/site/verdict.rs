//! Answers as types, and values that exist only for type inference.

use core::marker::PhantomData;

use super::link::Plain;

pub trait Diverges {
    type Output;
}

impl<T> Diverges for fn() -> T {
    type Output = T;
}

/// The type `!`, which stable Rust lets us write only as a return type.
pub type Never = <fn() -> ! as Diverges>::Output;

/// Starts code that is type-checked, but neither borrow-checked nor run.
pub const fn dead() -> ! {
    panic!("code that `#[tco]` generated only for its types was run")
}

/// A value of any type, for dead code.
pub const fn any<T>() -> T {
    dead()
}

/// The value of a zero-sized type, which `_` would return if it were called.
#[inline(always)]
pub fn infer<T: Default>(_: impl FnOnce() -> T) -> T {
    T::default()
}

/// Makes `body` an `FnOnce` that returns what `_` stands for.
#[inline(always)]
pub fn once<R, F: FnOnce() -> R>(_: Witness<R>, body: F) -> F {
    body
}

/// Changes the lifetimes in a value's type.
///
/// # Safety
/// `T` and `U` must differ in nothing else, and the value must be valid for as long as it is used.
#[inline(always)]
pub const unsafe fn relabel<T, U>(value: T) -> U {
    let value = core::mem::ManuallyDrop::new(value);
    // SAFETY: the caller's promise.
    unsafe { core::mem::transmute_copy(&value) }
}

#[derive(Clone, Copy, Default)]
pub struct Yes;

#[derive(Clone, Copy, Default)]
pub struct No;

impl Yes {
    #[inline(always)]
    pub fn or<A>(self, _: A) -> Yes {
        Yes
    }

    #[inline(always)]
    pub fn and<A>(self, other: A) -> A {
        other
    }

    #[inline(always)]
    pub fn negate(self) -> No {
        No
    }

    /// Keeps a link, or what was made from one.
    #[inline(always)]
    pub fn filter<L>(self, link: L) -> L {
        link
    }
}

impl No {
    #[inline(always)]
    pub fn or<A>(self, other: A) -> A {
        other
    }

    #[inline(always)]
    pub fn and<A>(self, _: A) -> No {
        No
    }

    #[inline(always)]
    pub fn negate(self) -> Yes {
        Yes
    }

    #[inline(always)]
    pub fn filter<L>(self, _: L) -> Plain {
        Plain
    }
}

pub trait Answer {
    const HOLDS: bool;
    type Gate;
    fn gate() -> Self::Gate;
}

impl Answer for Yes {
    const HOLDS: bool = true;
    type Gate = ();
    #[inline(always)]
    fn gate() {}
}

impl Answer for No {
    const HOLDS: bool = false;
    type Gate = Never;
    fn gate() -> Never {
        dead()
    }
}

/// Stands for a type that later code infers. It ties no lifetime to the places where it is live
/// unless live code relates it to one.
pub struct Witness<T: ?Sized>(PhantomData<T>);

impl<T: ?Sized> Copy for Witness<T> {}
impl<T: ?Sized> Clone for Witness<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Witness<T> {
    #[inline(always)]
    pub const fn unknown() -> Self {
        Witness(PhantomData)
    }

    #[inline(always)]
    pub const fn is(self, _: &T) {}
}

impl<T> Witness<T> {
    #[inline(always)]
    pub const fn pass(self, value: T) -> T {
        value
    }

    pub const fn any(self) -> T {
        dead()
    }

    #[inline(always)]
    pub fn value(self) -> T
    where
        T: Default,
    {
        T::default()
    }
}

/// Whether a call is eliminated. It is tested before the arguments run, and inferred after them.
pub type Verdict<A> = Witness<A>;

impl<A: Answer> Verdict<A> {
    #[inline(always)]
    pub fn holds(self) -> bool {
        A::HOLDS
    }

    /// Diverges for `No`, so that the borrow checker ignores the eliminated form of an ordinary call.
    #[inline(always)]
    pub fn gate(self) -> A::Gate {
        A::gate()
    }

    #[inline(always)]
    pub fn settle<C>(self, (_, call): (A, C)) -> C {
        call
    }
}
