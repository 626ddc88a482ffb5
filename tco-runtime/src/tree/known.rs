//! What is known of the standard types that a tree is made of.

use core::cell::{Cell, RefCell};
use core::marker::PhantomData;

use crate::stack::Nested;

/// A type whose drop checks the stack.
pub trait DropsSafely {
    /// Whether the stack cannot grow, and the drop is safe all the same.
    const POSTPONES: bool;
    /// Fails to evaluate if a field that may hold a child cannot be taken out.
    const PROOF: () = ();
}

/// No program can notice that its default is made and dropped.
pub trait Blank {}

/// Only a short array has a `Default`.
pub trait Array {
    fn of_defaults() -> Self;
}

macro_rules! holders_of_t {
    ($([$($generics:tt)*] $holder:ty),*) => {
        $(impl<T: DropsSafely, $($generics)*> DropsSafely for $holder {
            const POSTPONES: bool = T::POSTPONES;
        })*
    };
}

macro_rules! blank {
    (@one [$($generics:tt)*] $ty:ty) => { impl<$($generics)*> Blank for $ty {} };
    ($generics:tt $($ty:ty),*) => { $(blank!(@one $generics $ty);)* };
}

impl<T> DropsSafely for Nested<T> {
    const POSTPONES: bool = false;
}

holders_of_t!([] Cell<T>, [] RefCell<T>, [const N: usize] [T; N]);

blank! { [] (), bool, char, f32, f64, i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize, &str }
blank!([T] Option<T>, PhantomData<T>, &[T]);
blank!([A: Blank, B: Blank] (A, B));

impl<T: Default, const N: usize> Array for [T; N] {
    fn of_defaults() -> Self {
        core::array::from_fn(|_| T::default())
    }
}

#[cfg(feature = "alloc")]
mod allocated {
    use alloc::collections::{BTreeMap, BTreeSet, VecDeque};
    use alloc::{borrow::Cow, boxed::Box, rc::Rc, string::String, vec::Vec};

    use super::{Array, Blank, DropsSafely};

    holders_of_t!([] Box<T>, [] Rc<T>);
    #[cfg(target_has_atomic = "ptr")]
    holders_of_t!([] alloc::sync::Arc<T>);
    #[cfg(feature = "std")]
    holders_of_t!([] std::sync::Mutex<T>, [] std::sync::RwLock<T>);

    blank!([] String, Box<str>, Rc<str>, Cow<'_, str>);
    blank!([T] Vec<T>, VecDeque<T>, BTreeSet<T>, Box<[T]>);
    blank!([K, V] BTreeMap<K, V>);
    #[cfg(target_has_atomic = "ptr")]
    blank!([] alloc::sync::Arc<str>);
    #[cfg(feature = "std")]
    blank!([K, V] std::collections::HashMap<K, V>);

    impl<A: Array> Array for Box<A> {
        fn of_defaults() -> Self {
            Box::new(A::of_defaults())
        }
    }
}
