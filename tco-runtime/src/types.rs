//! Two tools for types whose lifetimes matter.

use core::any::TypeId;
use core::marker::PhantomData;

/// Holds no `T`, and lets no lifetime in `T` change.
pub type Invariant<T> = PhantomData<fn(T) -> T>;

/// A type as a value, without its lifetimes. Each function has a type of its own.
#[derive(Clone, Copy, PartialEq)]
pub struct Identity(TypeId);

impl Identity {
    /// For a value that is passed on: a debug build moves one of more than four words by a call.
    #[inline(always)]
    pub fn lazy<F>(_: &F) -> fn() -> Self {
        Self::of::<F>
    }

    /// `TypeId::of`, for types with lifetimes too. The optimiser makes it a constant.
    #[inline(always)]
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
