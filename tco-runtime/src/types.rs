//! `Invariant` holds the lifetimes of a type fixed, and `Identity` compares types without them.

use core::any::TypeId;
use core::marker::PhantomData;

/// Holds no `T`, and lets no lifetime in `T` change.
pub type Invariant<T> = PhantomData<fn(T) -> T>;

/// A type as a value, without its lifetimes. Each function has a type of its own.
#[derive(Clone, Copy, PartialEq)]
pub struct Identity(TypeId);

impl Identity {
    /// Whether `identity` gives that of `F`. Most often the two are one function, and need no call.
    #[inline(always)]
    pub fn is<F>(identity: fn() -> Self) -> bool {
        let wanted: fn() -> Self = Self::of::<F>;
        identity as usize == wanted as usize || identity() == wanted()
    }

    /// `TypeId::of`, for types with lifetimes too. The optimiser makes it a constant.
    #[inline]
    pub fn of<F>() -> Self {
        trait Identified {
            fn id(&self) -> TypeId
            where
                Self: 'static;
        }
        impl<F> Identified for PhantomData<F> {
            #[inline(always)]
            fn id(&self) -> TypeId
            where
                Self: 'static,
            {
                TypeId::of::<F>()
            }
        }
        let marker: &dyn Identified = &PhantomData::<F>;
        // SAFETY: only a lifetime changes, the marker holds no data, and `id` does not depend on lifetimes.
        Identity(
            unsafe { core::mem::transmute::<&dyn Identified, &(dyn Identified + 'static)>(marker) }
                .id(),
        )
    }
}

#[test]
fn a_type_keeps_its_identity_in_another_copy_of_the_function() {
    let copy = || Identity::of::<u8>();
    assert_eq!([Identity::is::<u8>(copy), Identity::is::<i8>(copy)], [true, false]);
}
