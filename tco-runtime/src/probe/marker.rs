//! What an annotated function tells its callers about itself.

use core::marker::PhantomData;

use super::answer::{No, Plain, Yes};

/// The first three parameters are `Yes` or `No`.
///
/// - `HasTwin`: a named twin stands beside it. A trait's method has none, and is reached by address.
/// - `Continues`: it may tail-call another function, so that an ordinary call could be part of an
///   unbounded chain.
/// - `InTrait`: it is the method of an annotated trait.
/// - `Receives`: how it takes `self`.
/// - `TRAIT`: for the method of an annotated trait, a hash of the trait's name; otherwise zero.
#[derive(Clone, Copy)]
pub struct Marker<HasTwin, Continues, InTrait, Receives, const TRAIT: u64 = 0>(
    PhantomData<(HasTwin, Continues, InTrait, Receives)>,
);

/// The marker of a function that is not annotated.
pub type NoMarker = Marker<No, No, No, Owned>;

// With `&self`, a user's trait could have a method of the same name that comes first.
impl<H: Genuine, C: Genuine, T: Genuine, Receives: ReceiverKind, const TRAIT: u64>
    Marker<H, C, T, Receives, TRAIT>
{
    #[inline]
    pub fn has_twin(self) -> H {
        H::default()
    }

    #[inline]
    pub fn continues_chain(self) -> C {
        C::default()
    }

    #[inline]
    pub fn is_in_trait(self) -> T {
        T::default()
    }

    #[inline]
    pub fn receives(self) -> Receives {
        Receives::default()
    }

    pub fn trait_name(self) -> Name<TRAIT> {
        Name
    }
}

impl<H, C, T, Receives, const TRAIT: u64> Default for Marker<H, C, T, Receives, TRAIT> {
    #[inline]
    fn default() -> Self {
        Marker(PhantomData)
    }
}

/// What a marker may answer. No other crate can name this trait, so a forged marker can be wrong, but
/// cannot supply the methods that a site goes on to call.
pub trait Genuine: Default {}
impl Genuine for Yes {}
impl Genuine for No {}

/// The same for how a method takes `self`.
pub trait ReceiverKind: Default {}

/// The marker that `_` would return if it were called.
#[inline]
pub fn infer<H: Genuine, C: Genuine, T: Genuine, Receives: ReceiverKind, const TRAIT: u64>(
    _: impl FnOnce() -> Marker<H, C, T, Receives, TRAIT>,
) -> Marker<H, C, T, Receives, TRAIT> {
    Marker(PhantomData)
}

pub struct Name<const HASH: u64>;

macro_rules! receives {
    ($($(#[$doc:meta])* $Kind:ident picks $picked:ident: $Picked:ident, $IsMethod:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Default)]
        pub struct $Kind;

        impl ReceiverKind for $Kind {}

        impl $Kind {
            /// The one of a receiver's three forms that such a method takes.
            #[inline]
            pub fn pick<S, U, O>(self, forms: Forms<S, U, O>) -> $Picked {
                forms.$picked
            }

            #[inline]
            pub fn is_method(self) -> $IsMethod {
                $IsMethod
            }
        }
    )*};
}

pub struct Forms<S, U, O> {
    pub shared: S,
    pub unique: U,
    pub owned: O,
}

receives! {
    /// A method that takes `&self`.
    Shared picks shared: S, Yes;
    /// A method that takes `&mut self`.
    Unique picks unique: U, Yes;
    /// A method that takes `self` by value, boxed or pinned.
    Owned picks owned: O, Yes;
    /// A function without `self`, which a method call passes over.
    NoReceiver picks owned: O, No;
}

/// What a probe finds on a type that is not a companion.
pub trait Unmarked {
    fn __tco_marker() -> NoMarker {
        NoMarker::default()
    }

    #[inline]
    fn __tco_find(_: &mut Plain) {}
}

impl<T: ?Sized> Unmarked for T {}

/// Holds for `No` only when the in-trampoline flag exists at run time.
#[diagnostic::on_unimplemented(
    message = "this tail call finds its callee at run time, which needs the feature `std` of `tco`",
    label = "cannot be eliminated without `std`",
    note = "enable the feature, use a `tco::Handler`, or call a `#[tco]` function by name and without a turbofish"
)]
pub trait StdOr {}
impl StdOr for Yes {}
#[cfg(feature = "std")]
impl StdOr for No {}

/// Fails to compile if the answer is `No` and there is no `std`.
#[inline]
pub fn std_or(_: impl StdOr) {}
