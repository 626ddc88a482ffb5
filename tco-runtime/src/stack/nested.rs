//! `Nested`: the check for code that the compiler writes, which is derives and drop glue.

use core::cmp::Ordering;
use core::fmt::{self, Debug, Display, Formatter};
use core::hash::{Hash, Hasher};
use core::mem::ManuallyDrop;
use core::ops::{Deref, DerefMut};
use core::pin::Pin;
use core::task::{Context, Poll};

use super::grower::{Grower, Limit};
use super::platform;

/// Wraps the field through which a type contains itself, so that the type's derives and its drop
/// are safe at any depth.
///
/// Each trait checks the stack and then passes to `T`. It has the size of `T` and prints as `T`
/// does; with the feature `serde` it serializes as `T` does too.
///
/// ```
/// use tco::Nested;
///
/// #[derive(Clone, Debug, PartialEq)]
/// enum Expr {
///     Number(i64),
///     Negate(Nested<Box<Expr>>),
/// }
///
/// let depth = if tco::STACK_GROWS { 100_000 } else { 100 };
/// let expr = (0..depth).fold(Expr::Number(1), |inner, _| Expr::Negate(Box::new(inner).into()));
/// assert!(expr.clone() == expr);
/// assert!(format!("{expr:?}").starts_with("Negate(Negate("));
/// ```
///
/// It differs from a bare `Box` in two ways, because it has a destructor of its own:
///
/// - `*` does not move out of it. Write `*nested.into_inner()`.
/// - A tree must be dropped before what it borrows, so declare it after.
#[repr(transparent)]
pub struct Nested<T>(ManuallyDrop<T>);

impl<T> Nested<T> {
    /// Wraps `value`. `From` does the same.
    ///
    /// ```
    /// assert_eq!(tco::Nested::new(vec![1, 2]).len(), 2);
    /// ```
    #[inline]
    pub const fn new(value: T) -> Self {
        Nested(ManuallyDrop::new(value))
    }

    /// Unwraps the value.
    ///
    /// ```
    /// assert_eq!(*tco::Nested::new(Box::new(7)).into_inner(), 7);
    /// ```
    #[inline]
    pub fn into_inner(self) -> T {
        // SAFETY: `self` is not dropped, so this is the value's only use.
        unsafe { ManuallyDrop::take(&mut ManuallyDrop::new(self).0) }
    }
}

#[inline(always)]
pub fn checked<R>(body: impl FnOnce() -> R) -> R {
    super::checked(&Grower { name: "tco::Nested", limit: Limit::Any }, body)
}

#[inline(always)]
pub fn drop_with_room(destructor: impl FnOnce()) {
    let _unlimited = platform::Unlimited::enter();
    checked(destructor);
}

impl<T> Drop for Nested<T> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: this is the value's last use. It is dropped in place, as pinning requires, and
        // the check cannot unwind inside a destructor.
        drop_with_room(|| unsafe { ManuallyDrop::drop(&mut self.0) });
    }
}

impl<T> Deref for Nested<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Nested<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

impl<T> AsRef<T> for Nested<T> {
    fn as_ref(&self) -> &T {
        self
    }
}

impl<T> AsMut<T> for Nested<T> {
    fn as_mut(&mut self) -> &mut T {
        self
    }
}

impl<T> From<T> for Nested<T> {
    #[inline]
    fn from(value: T) -> Self {
        Nested::new(value)
    }
}

impl<T: Default> Default for Nested<T> {
    fn default() -> Self {
        Nested::new(T::default())
    }
}

impl<T: Clone> Clone for Nested<T> {
    #[inline]
    fn clone(&self) -> Self {
        Nested::new(checked(|| T::clone(self)))
    }

    fn clone_from(&mut self, source: &Self) {
        checked(|| T::clone_from(self, source));
    }
}

impl<T: Debug> Debug for Nested<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        checked(|| T::fmt(self, f))
    }
}

impl<T: Display> Display for Nested<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        checked(|| T::fmt(self, f))
    }
}

impl<T: PartialEq> PartialEq for Nested<T> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        checked(|| T::eq(self, other))
    }
}

impl<T: Eq> Eq for Nested<T> {}

impl<T: PartialOrd> PartialOrd for Nested<T> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        checked(|| T::partial_cmp(self, other))
    }
}

impl<T: Ord> Ord for Nested<T> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        checked(|| T::cmp(self, other))
    }
}

impl<T: Hash> Hash for Nested<T> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        checked(|| T::hash(self, state));
    }
}

impl<T: Future> Future for Nested<T> {
    type Output = T::Output;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<T::Output> {
        // SAFETY: `Nested<T>` is `Unpin` only if `T` is, and its destructor does not move the value.
        let future = unsafe { self.map_unchecked_mut(|nested| &mut **nested) };
        checked(|| future.poll(context))
    }
}

impl<Item, T: FromIterator<Item>> FromIterator<Item> for Nested<T> {
    fn from_iter<I: IntoIterator<Item = Item>>(items: I) -> Self {
        Nested::new(T::from_iter(items))
    }
}

#[cfg(feature = "serde")]
impl<T: serde::Serialize> serde::Serialize for Nested<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        checked(|| T::serialize(self, serializer))
    }
}

#[cfg(feature = "serde")]
impl<'de, T: serde::Deserialize<'de>> serde::Deserialize<'de> for Nested<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        checked(|| T::deserialize(deserializer).map(Nested::new))
    }
}
