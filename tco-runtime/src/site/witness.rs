//! Values that only stand for types.

use core::marker::PhantomData;
use core::mem::{ManuallyDrop, transmute_copy};

pub trait Returning {
    type Output;
}

impl<T> Returning for fn() -> T {
    type Output = T;
}

/// In `T`, an elided lifetime is `'a`, as it is in the result of a method that borrows `self` for `'a`.
impl<'a, T> Returning for fn(&'a ()) -> T {
    type Output = T;
}

/// The type `!`, which stable Rust lets us write only as a return type.
pub type Never = <fn() -> ! as Returning>::Output;

/// Starts dead code, which is type-checked but neither borrow-checked nor run.
pub const fn dead() -> ! {
    panic!("code that `#[tco]` generated only for its types was run")
}

/// A value of any type, for code that never runs.
pub const fn any<T>() -> T {
    dead()
}

/// A call that never runs, which a `const fn` may hold too.
pub const fn apply<T, R>(_function: fn(T) -> R, _argument: T) -> R {
    dead()
}

/// `Deref`, for a `const fn`.
pub const fn inside<T>(held: &ManuallyDrop<T>) -> &T {
    // SAFETY: it has the layout of `T`.
    unsafe { &*core::ptr::from_ref(held).cast() }
}

/// A closure that consumes this is `FnOnce`, so that its result may borrow from what it was lent.
pub struct Once {}

/// Stands for the call of an `unsafe fn` that has become a loop, which still needs the user's `unsafe`.
///
/// # Safety
/// It does nothing.
pub const unsafe fn call_to_an_unsafe_fn() {}

/// Changes the lifetimes in a value's type.
///
/// # Safety
/// `T` and `U` must differ in nothing else, and the value must be valid for as long as it is used.
#[inline(always)]
pub const unsafe fn relabel<T, U>(value: T) -> U {
    // SAFETY: the caller's promise.
    unsafe { transmute_copy(&ManuallyDrop::new(value)) }
}

/// Carries the type `T` from where it is inferred to where it is used.
pub struct Witness<T: ?Sized>(pub PhantomData<fn(&T) -> &T>);

impl<T: ?Sized> Copy for Witness<T> {}
impl<T: ?Sized> Clone for Witness<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Witness<T> {
    pub const NEW: Self = Witness(PhantomData);

    #[inline(always)]
    pub const fn of(_: &T) -> Self {
        Self::NEW
    }

    pub const fn is(self, _: &T) {}

    pub const fn equals(self, _: Self) {}

    pub const fn place<'a>(self) -> &'a mut T {
        dead()
    }
}

impl<T> Witness<T> {
    pub const fn any(self) -> T {
        dead()
    }

    #[inline(always)]
    pub fn paired<U>(self, _: Witness<U>) -> Witness<(T, U)> {
        Witness::NEW
    }

    /// Gives `value` this type, for more arguments than have a module.
    #[inline(always)]
    pub const fn coerce(self, value: T) -> T {
        value
    }

    /// The closure `T`, made of its capture.
    ///
    /// # Safety
    /// `T` must be a closure that captures one variable of the type of `this` by value, and no other.
    #[inline(always)]
    pub unsafe fn capturing<This>(self, this: This) -> T {
        const { assert!(size_of::<T>() == size_of::<This>()) };
        // SAFETY: `this` is the closure's only field, and fills it.
        unsafe { transmute_copy(&ManuallyDrop::new(this)) }
    }
}

/// Stands for a function's return type, which takes a callee's result that lives longer.
pub struct Returns<R>(PhantomData<fn(R)>);

impl<R> Copy for Returns<R> {}
impl<R> Clone for Returns<R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R> Returns<R> {
    pub const NEW: Self = Returns(PhantomData);

    pub const fn any(self) -> R {
        dead()
    }

    /// Infers the type of a value as `return` would.
    pub const fn takes(self, _value: R) -> ! {
        dead()
    }

    /// What `twin` needs to know.
    #[inline(always)]
    pub const fn with<Extra>(self, _: Witness<Extra>) -> Witness<(R, Extra)> {
        Witness::NEW
    }
}

/// What a question finds where there is nothing. A site gives it any method that it would look up.
#[derive(Clone, Copy)]
pub struct Absent;

/// What a site's own fallback returns, to show that no real method came first.
pub struct Unanswered;

pub trait Infers<A> {}
impl<A> Infers<A> for u8 {}
impl Infers<()> for i32 {}

/// The type of a `tail!` in a macro. Each makes `flag` a `u8`; with none, it falls back to `i32`.
pub fn call_in_macro<A, R>(
    _flag: impl Infers<A>,
    _: Returns<R>,
) -> crate::chain::call::Call<crate::address::indirect::Indirect<A>, R> {
    dead()
}
