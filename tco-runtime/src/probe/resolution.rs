//! Retraces method resolution: does `receiver.method(..)` reach the method that a link leads to?
//!
//! First, [`walk_to`] dereferences the receiver's type until it fits the method. Then each type on the
//! way is sampled with a real call of that name. A trait at the call site answers [`Clear`] just
//! after the sample's own methods, so any other answer comes from a method that intercepts the call.
//!
//! For `boxed.len()` with a `Box<Node>` and `Node::len(&self)`, the walk has one step, `Box<Node>`.
//! The site calls `len` on a `&Box<Node>` and on a `&mut Box<Node>`. If a trait gives `Box` a `len`,
//! that answers, and the call is ordinary. All of this is dead code.

use core::marker::PhantomData;
use core::ops::Deref;

use super::answer::{No, Witness, Yes, dead};
use super::marker::{Marker, Shared};

/// A type that a method with the receiver `Wanted` accepts, as it is or borrowed.
pub trait Fits<Wanted: ?Sized> {}
impl<T: ?Sized> Fits<T> for T {}
impl<T: ?Sized> Fits<&T> for T {}
impl<T: ?Sized> Fits<&mut T> for T {}

/// Tries `DEPTH` dereferences of `T`, and dereferences to the next try.
pub struct Start<Wanted, T: ?Sized, const DEPTH: usize>(PhantomData<Wanted>, PhantomData<T>);

pub fn walk_to<Wanted, T: ?Sized>(_: Witness<Wanted>, _: Witness<T>) -> Start<Wanted, T, BEFORE> {
    dead()
}

macro_rules! next_try {
    ($($depth:tt => $next:ty,)*) => {$(
        impl<Wanted, T: ?Sized> Deref for Start<Wanted, T, $depth> {
            type Target = $next;
            fn deref(&self) -> &$next {
                dead()
            }
        }
    )*};
}

const BEFORE: usize = usize::MAX;

next_try! {
    BEFORE => Start<Wanted, T, 0>,
    0 => Start<Wanted, T, 1>,
    1 => Start<Wanted, T, 2>,
    2 => Start<Wanted, T, 3>,
    3 => Walk<No>,
}

type Inner<T> = <T as Deref>::Target;

/// One type on the way, before the `Rest`.
pub struct Step<T: ?Sized, Rest>(PhantomData<T>, Rest);

/// Where `Self` is a reference, the methods of its target come before those that borrow it again.
/// No sample can tell the two apart, so such a call counts as going elsewhere.
macro_rules! reborrowed {
    ($($Wanted:ty),*) => {$(
        impl<T: Reference> Start<$Wanted, T, BEFORE> {
            pub fn __tco_start(&self) -> Walk<No> {
                dead()
            }
        }
    )*};
}

reborrowed!(&T, &mut T);

impl<Wanted, T: ?Sized + Fits<Wanted>> Start<Wanted, T, 0> {
    pub fn __tco_start(&self) -> Walk<Yes> {
        dead()
    }
}

impl<Wanted, T: ?Sized + Deref<Target: Fits<Wanted>>> Start<Wanted, T, 1> {
    pub fn __tco_start(&self) -> Walk<Step<T, Yes>> {
        dead()
    }
}

impl<Wanted, T: ?Sized + Deref<Target: Deref<Target: Fits<Wanted>>>> Start<Wanted, T, 2> {
    pub fn __tco_start(&self) -> Walk<Step<T, Step<Inner<T>, Yes>>> {
        dead()
    }
}

type ThreeSteps<T> = Step<T, Step<Inner<T>, Step<Inner<Inner<T>>, Yes>>>;

impl<Wanted, T> Start<Wanted, T, 3>
where
    T: ?Sized + Deref<Target: Deref<Target: Deref<Target: Fits<Wanted>>>>,
{
    pub fn __tco_start(&self) -> Walk<ThreeSteps<T>> {
        dead()
    }
}

/// The steps that are left, ending in `Yes`; or `No`, if the call goes elsewhere.
pub struct Walk<Steps>(PhantomData<Steps>);

impl Walk<No> {
    pub fn __tco_start(&self) -> Self {
        dead()
    }
}

/// The answer of a sample that has no method of the name.
pub struct Clear;

/// The types of samples, for which a call site implements its trait.
pub trait Reference {}
impl<T: ?Sized> Reference for &T {}
impl<T: ?Sized> Reference for &mut T {}

impl<'a, T: ?Sized, Rest> Walk<Step<&'a T, Rest>> {
    pub fn __tco_sample<Spare>(self, _: Spare) -> (&'a T, Sampled<Rest>) {
        dead()
    }
}

impl<'a, T: ?Sized, Rest> Walk<Step<&'a mut T, Rest>> {
    pub fn __tco_sample<Spare>(self, _: Spare) -> (&'a mut T, Sampled<Rest>) {
        dead()
    }
}

/// A pointer such as `Box` is sampled under both kinds of borrow.
pub trait Pointer<'a, T: ?Sized + 'a, Rest>: Sized {
    fn __tco_sample<Spare>(self, _: Spare) -> (&'a T, Sampled<Step<&'a mut T, Rest>>) {
        dead()
    }
}

impl<'a, T: ?Sized + 'a, Rest> Pointer<'a, T, Rest> for Walk<Step<T, Rest>> {}

macro_rules! ends {
    ($($End:ident)*) => {$(
        impl Walk<$End> {
            /// A call site takes a fixed number of samples. The spare ones are of its own type.
            pub fn __tco_sample<Spare>(self, _: Spare) -> (Spare, Sampled<$End>) {
                dead()
            }

            pub fn answer(self) -> $End {
                dead()
            }
        }
    )*};
}

ends!(Yes No);

pub struct Sampled<Next>(PhantomData<Next>);

pub struct Answered<Next, Answer>(PhantomData<(Next, Answer)>);

impl<Next> Sampled<Next> {
    pub fn gave<Answer>(self, _: Answer) -> Answered<Next, Answer> {
        dead()
    }
}

impl<Next> Answered<Next, Clear> {
    pub fn __tco_proceed(self) -> Walk<Next> {
        dead()
    }
}

pub trait Intercepted: Sized {
    fn __tco_proceed(self) -> Walk<No> {
        dead()
    }
}

impl<Next, Answer> Intercepted for Answered<Next, Answer> {}

/// For `tail!`, whose target is wherever a hidden method is found: every type that `T` leads to.
pub struct Everything<T: ?Sized, const DEPTH: usize>(PhantomData<T>);

pub fn walk_all<T: ?Sized>(_: &T) -> Everything<T, 2> {
    dead()
}

impl<T: ?Sized> Deref for Everything<T, 2> {
    type Target = Everything<T, 1>;
    fn deref(&self) -> &Self::Target {
        dead()
    }
}

impl<T: ?Sized> Deref for Everything<T, 1> {
    type Target = Everything<T, 0>;
    fn deref(&self) -> &Self::Target {
        dead()
    }
}

impl<T: ?Sized + Deref<Target: Deref>> Everything<T, 2> {
    pub fn __tco_start(&self) -> Walk<ThreeSteps<T>> {
        dead()
    }
}

impl<T: ?Sized + Deref> Everything<T, 1> {
    pub fn __tco_start(&self) -> Walk<Step<T, Step<Inner<T>, Yes>>> {
        dead()
    }
}

impl<T: ?Sized> Everything<T, 0> {
    pub fn __tco_start(&self) -> Walk<Step<T, Yes>> {
        dead()
    }
}

impl<'a, T: ?Sized> Witness<&'a mut T> {
    /// [`walk_all`] starts behind a receiver that is a `&mut`, which has methods of its own.
    pub fn __tco_lead<Steps>(self, _: Walk<Steps>) -> Walk<Step<&'a mut T, Steps>> {
        dead()
    }
}

pub trait NotUnique: Sized {
    fn __tco_lead<Steps>(self, walk: Walk<Steps>) -> Walk<Steps> {
        walk
    }
}

impl<T: ?Sized> NotUnique for Witness<T> {}

impl<Steps> Walk<Steps> {
    /// `_` is the next sample's answer for the hidden method.
    pub fn unless<Answer>(self, _: Answer) -> Searched<Steps, Answer> {
        dead()
    }
}

pub struct Searched<Steps, Answer>(PhantomData<(Steps, Answer)>);

impl<Steps> Searched<Steps, Clear> {
    pub fn __tco_search_on(self) -> Walk<Steps> {
        dead()
    }
}

/// A method of `&mut T` that takes `&self` would borrow the caller's own reference.
impl<T: ?Sized, Rest, H, C, I, const TRAIT: u64>
    Searched<Step<&mut T, Rest>, Marker<H, C, I, Shared, TRAIT>>
{
    pub fn __tco_search_on(self) -> Walk<No> {
        dead()
    }
}

pub trait AtGoal: Sized {
    fn __tco_search_on(self) -> Walk<Yes> {
        dead()
    }
}

impl<Steps, Answer> AtGoal for Searched<Steps, Answer> {}
