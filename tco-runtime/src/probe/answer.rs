//! Answers as types, and values that exist only for type inference.

use core::marker::PhantomData;
use core::mem::ManuallyDrop;

pub trait Diverges {
    type Output;
}

impl<T> Diverges for fn() -> T {
    type Output = T;
}

/// The type `!`, which stable Rust lets us write only as a return type.
pub type Never = <fn() -> ! as Diverges>::Output;

/// Starts dead code, which is type-checked but neither borrow-checked nor run.
pub const fn dead() -> ! {
    panic!("code that `#[tco]` generated only for its types was run")
}

/// A value of any type, for code that never runs.
pub const fn any<T>() -> T {
    dead()
}

/// Changes the lifetimes in a value's type.
///
/// # Safety
/// `T` and `U` must differ in nothing else, and the value must be valid for as long as it is used.
#[inline]
pub const unsafe fn relabel<T, U>(value: T) -> U {
    // SAFETY: the caller's promise.
    unsafe { core::mem::transmute_copy(&ManuallyDrop::new(value)) }
}

/// What a site finds for a callee that it cannot reach by an eliminated call.
#[derive(Clone, Copy)]
pub struct Plain;

impl Plain {
    #[inline]
    pub fn or<Other>(self, other: Other) -> Other {
        other
    }
}

#[derive(Clone, Copy, Default)]
pub struct Yes;

#[derive(Clone, Copy, Default)]
pub struct No;

impl Yes {
    #[inline]
    pub fn or<A>(self, _: A) -> Yes {
        Yes
    }

    #[inline]
    pub fn and<A>(self, other: A) -> A {
        other
    }

    #[inline]
    pub fn negate(self) -> No {
        No
    }

    #[inline]
    pub fn choose<A, B>(self, if_yes: A, _: B) -> A {
        if_yes
    }
}

impl No {
    #[inline]
    pub fn or<A>(self, other: A) -> A {
        other
    }

    #[inline]
    pub fn and<A>(self, _: A) -> No {
        No
    }

    #[inline]
    pub fn negate(self) -> Yes {
        Yes
    }

    #[inline]
    pub fn choose<A, B>(self, _: A, if_no: B) -> B {
        if_no
    }
}

pub trait Answer {
    /// `()` for `Yes`, and `!` for `No`.
    type Gate: Copy;
    const GATE: Option<Self::Gate>;
}

impl Answer for Yes {
    type Gate = ();
    const GATE: Option<()> = Some(());
}

impl Answer for No {
    type Gate = Never;
    const GATE: Option<Never> = None;
}

/// Stands for a type, which later code may infer. It ties no lifetime to the places where it is
/// live, unless live code relates it to one.
pub struct Witness<T: ?Sized>(PhantomData<T>);

impl<T: ?Sized> Copy for Witness<T> {}
impl<T: ?Sized> Clone for Witness<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Witness<T> {
    #[inline]
    pub const fn unknown() -> Self {
        Witness(PhantomData)
    }

    #[inline]
    pub const fn of(_: &T) -> Self {
        Witness(PhantomData)
    }

    #[inline]
    pub const fn is(self, _: &T) {}
}

impl<T> Witness<T> {
    #[inline]
    pub const fn pass(self, value: T) -> T {
        value
    }

    pub const fn any(self) -> T {
        dead()
    }

    /// The value of a zero-sized type.
    #[inline]
    pub fn value(self) -> T
    where
        T: Default,
    {
        T::default()
    }

    /// Makes `body` an `FnOnce` that returns a `T`.
    #[inline]
    pub fn returned_by<F: FnOnce() -> T>(self, body: F) -> F {
        body
    }

    /// What awaiting `_` would give, for code that never runs.
    pub fn awaited(self, _: impl Future<Output = T>) -> T {
        dead()
    }
}

/// An answer can be used before the code that infers it.
impl<A: Answer> Witness<A> {
    #[inline]
    pub const fn holds(self) -> bool {
        A::GATE.is_some()
    }

    /// Diverges for `No`, which makes what follows dead code.
    #[inline]
    pub const fn gate(self) -> A::Gate {
        match A::GATE {
            Some(gate) => gate,
            None => dead(),
        }
    }
}

/// For the eliminated form in a `const fn`, which must type-check for any other callee too.
impl Witness<Yes> {
    #[inline]
    pub const fn keep<T>(self, value: T) -> T {
        value
    }
}

impl Witness<No> {
    pub fn keep<T, U>(self, _: T) -> U {
        dead()
    }
}

/// Evaluates two expressions in one statement, to the end of which the temporaries of both live.
#[inline]
pub fn second<T>((): (), value: T) -> T {
    value
}
