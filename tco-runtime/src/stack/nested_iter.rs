//! The iterators of a `Nested`.

use core::iter::FusedIterator;
use core::ops::{Deref, DerefMut};

use super::nested::{Nested, checked};

/// An iterator from a [`Nested`], which checks the stack at each step. It derefs to the iterator inside.
///
/// ```
/// let mut numbers: Box<dyn Iterator<Item = u32>> = Box::new(0..2);
/// # if tco::STACK_GROWS {
/// for _ in 0..100_000 {
///     numbers = Box::new(tco::Nested::new(numbers).into_iter().map(|n| n + 1));
/// }
/// assert_eq!(numbers.collect::<Vec<_>>(), [100_000, 100_001]);
/// # }
/// ```
#[derive(Clone, Debug)]
pub struct NestedIter<Holder>(Holder);

/// Holds an iterator over references. It has no destructor, so the borrow ends at its last use.
#[derive(Clone, Debug)]
pub struct Borrowed<I>(I);

impl<I> Deref for Borrowed<I> {
    type Target = I;

    fn deref(&self) -> &I {
        &self.0
    }
}

impl<I> DerefMut for Borrowed<I> {
    fn deref_mut(&mut self) -> &mut I {
        &mut self.0
    }
}

impl<Holder: Deref> Deref for NestedIter<Holder> {
    type Target = Holder::Target;

    fn deref(&self) -> &Holder::Target {
        &self.0
    }
}

impl<I: Iterator, Holder: DerefMut<Target = I>> Iterator for NestedIter<Holder> {
    type Item = I::Item;

    #[inline]
    fn next(&mut self) -> Option<I::Item> {
        checked(|| self.0.next())
    }

    #[inline]
    fn nth(&mut self, n: usize) -> Option<I::Item> {
        checked(|| self.0.nth(n))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        checked(|| self.0.size_hint())
    }
}

impl<I: DoubleEndedIterator, Holder: DerefMut<Target = I>> DoubleEndedIterator
    for NestedIter<Holder>
{
    #[inline]
    fn next_back(&mut self) -> Option<I::Item> {
        checked(|| self.0.next_back())
    }

    #[inline]
    fn nth_back(&mut self, n: usize) -> Option<I::Item> {
        checked(|| self.0.nth_back(n))
    }
}

impl<I: ExactSizeIterator, Holder: DerefMut<Target = I>> ExactSizeIterator for NestedIter<Holder> {}
impl<I: FusedIterator, Holder: DerefMut<Target = I>> FusedIterator for NestedIter<Holder> {}

impl<T: IntoIterator> IntoIterator for Nested<T> {
    type Item = T::Item;
    type IntoIter = NestedIter<Nested<T::IntoIter>>;

    fn into_iter(self) -> Self::IntoIter {
        NestedIter(Nested::new(self.into_inner().into_iter()))
    }
}

/// `&T: IntoIterator`, as a bound on `T`. Written directly, it would send the compiler round
/// `&Nested<Nested<..>>` in any program that asks whether some `&_` can be iterated.
macro_rules! iterate_borrowed {
    ($Iterable:ident, $($mutable:tt)?) => {
        pub trait $Iterable<'a> {
            type Iter: Iterator;
            fn iterate(&'a $($mutable)? self) -> Self::Iter;
        }

        impl<'a, T: 'a> $Iterable<'a> for T
        where
            &'a $($mutable)? T: IntoIterator,
        {
            type Iter = <&'a $($mutable)? T as IntoIterator>::IntoIter;

            fn iterate(&'a $($mutable)? self) -> Self::Iter {
                self.into_iter()
            }
        }

        impl<'a, T: $Iterable<'a>> IntoIterator for &'a $($mutable)? Nested<T> {
            type Item = <T::Iter as Iterator>::Item;
            type IntoIter = NestedIter<Borrowed<T::Iter>>;

            fn into_iter(self) -> Self::IntoIter {
                NestedIter(Borrowed(T::iterate(self)))
            }
        }
    };
}

iterate_borrowed!(IterableByReference,);
iterate_borrowed!(IterableByMutableReference, mut);
