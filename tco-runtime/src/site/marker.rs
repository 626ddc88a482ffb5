//! What an annotated function tells its callers about itself.

use core::marker::PhantomData;

use super::link::Plain;
use super::verdict::{No, Yes};

/// A function with a twin. `Owner` is the companion or the `Self` type, `Count` an `Arity`, `Kind`
/// how it takes its receiver, and `Role` either [`Leaf`] or [`Chained`].
pub struct Linked<Owner: ?Sized, Count, Safety, Kind, Role>(
    PhantomData<Owner>,
    PhantomData<(Count, Safety, Kind, Role)>,
);

impl<Owner: ?Sized, Count, Safety, Kind, Role> Linked<Owner, Count, Safety, Kind, Role> {
    pub const MARKER: Self = Linked(PhantomData, PhantomData);
}

impl<O: ?Sized, C, S, K, R> Default for Linked<O, C, S, K, R> {
    #[inline(always)]
    fn default() -> Self {
        Self::MARKER
    }
}

/// The role of a function that tail-calls nothing but itself.
pub struct Leaf;

/// The role of a function that may tail-call others.
pub struct Chained;

/// A function that may tail-call others but can have no twin, such as a `const fn`.
#[derive(Default)]
pub struct Isolated;

/// A method of an annotated trait, whose twin finds the impl at run time.
pub struct TraitMethod<Safety, Kind>(PhantomData<(Safety, Kind)>);

impl<Safety, Kind> TraitMethod<Safety, Kind> {
    pub const MARKER: Self = TraitMethod(PhantomData);

    #[inline(always)]
    pub fn __tco_is_trait_method(&self) -> Yes {
        Yes
    }

    #[inline(always)]
    pub fn __tco_continues_chain(&self) -> Yes {
        Yes
    }
}

impl<Safety, Kind> Default for TraitMethod<Safety, Kind> {
    #[inline(always)]
    fn default() -> Self {
        Self::MARKER
    }
}

impl<Owner: ?Sized, Count, Safety, Kind> Linked<Owner, Count, Safety, Kind, Chained> {
    /// Whether an ordinary call to this function could be part of an unbounded chain.
    #[inline(always)]
    pub fn __tco_continues_chain(&self) -> Yes {
        Yes
    }
}

impl Isolated {
    pub const MARKER: Self = Isolated;

    #[inline(always)]
    pub fn __tco_continues_chain(&self) -> Yes {
        Yes
    }
}

pub trait Otherwise {
    #[inline(always)]
    fn __tco_continues_chain(&self) -> No {
        No
    }

    #[inline(always)]
    fn __tco_is_trait_method(&self) -> No {
        No
    }
}

impl<T> Otherwise for T {}

/// What a probe finds on a type that is not a companion.
pub trait Unmarked {
    const __TCO_MARKER: Plain = Plain;
    #[allow(non_upper_case_globals)]
    const __tco_twin: Plain = Plain;
}

impl<T: ?Sized> Unmarked for T {}
