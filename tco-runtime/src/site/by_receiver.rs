//! Links that go through a hidden method of the receiver, which works on `dyn` and generic types.

use super::link::{Link, Permits, Plain, Probe};
use super::marker::{Linked, TraitMethod};
use super::verdict::{No, Witness, Yes, dead};
use crate::arguments::{Counts, MethodArguments};
use crate::call::Static;
use crate::frame::Safe;

/// The kind of a method that takes `&self`.
#[derive(Clone, Copy, Default)]
pub struct Shared;
/// The kind of a method that takes `&mut self`.
#[derive(Clone, Copy, Default)]
pub struct Unique;
/// The kind of a method that takes `self` by value, boxed or pinned.
#[derive(Clone, Copy, Default)]
pub struct Owned;

/// `tail!` writes a receiver in all three ways, and keeps the one that is of the method's kind.
macro_rules! kinds {
    ($($Kind:ident: $own:ident, not $($other:ident)*;)*) => {$(
        impl $Kind {
            #[inline(always)]
            pub fn $own(self) -> Witness<Yes> {
                Witness::unknown()
            }
            $(
                #[inline(always)]
                pub fn $other(self) -> Witness<No> {
                    Witness::unknown()
                }
            )*
        }
    )*};
}

kinds! {
    Shared: shared, not unique owned;
    Unique: unique, not shared owned;
    Owned: owned, not shared unique;
}

impl Witness<Yes> {
    #[inline(always)]
    pub fn keep<T>(self, receiver: T) -> Option<T> {
        Some(receiver)
    }
}

impl Witness<No> {
    pub fn keep<T, U>(self, _: T) -> Option<U> {
        dead()
    }
}

/// The marker of a method that `tail!` can reach through its receiver.
pub trait Method {
    type Kind: Default;
    type Safety;
    type IsStatic: Default;
}

impl<O: ?Sized, Count, Safety, Kind: Default, Role> Method
    for Linked<O, Count, Safety, Kind, Role>
{
    type Kind = Kind;
    type Safety = Safety;
    type IsStatic = Yes;
}

impl<Safety, Kind: Default> Method for TraitMethod<Safety, Kind> {
    type Kind = Kind;
    type Safety = Safety;
    type IsStatic = No;
}

impl<M: Method> Witness<M> {
    #[inline(always)]
    pub fn kind(self) -> M::Kind {
        M::Kind::default()
    }

    #[inline(always)]
    pub fn is_static(self) -> M::IsStatic {
        M::IsStatic::default()
    }

    /// A link through `twin`, a closure that calls the hidden method on the receiver.
    ///
    /// # Safety
    /// See [`Link`].
    #[inline(always)]
    pub unsafe fn link<Count: Counts<A>, A: MethodArguments, R>(
        self,
        (_, _): (Count, impl Permits<M::Safety>),
        _receiver: &Option<A::Receiver>,
        twin: A::Twin<R, M::Safety>,
    ) -> Link<Static<A, R, M::Safety>, A> {
        Link::new(Static(twin))
    }
}

/// The receiver that a method of this kind takes, in a caller of type `This` that receives `Own`.
pub trait Takes<'a, This: ?Sized, Own> {
    type Receiver;
}

impl<'a, This: ?Sized + 'a, Own> Takes<'a, This, Own> for Shared {
    type Receiver = &'a This;
}

impl<'a, This: ?Sized + 'a, Own> Takes<'a, This, Own> for Unique {
    type Receiver = &'a mut This;
}

impl<This: ?Sized, Own> Takes<'_, This, Own> for Owned {
    type Receiver = Own;
}

impl<Safety, Kind, Count, Context: Permits<Safety>>
    Probe<TraitMethod<Safety, Kind>, Count, Context>
{
    /// A link to a trait's method through `twin`, a closure that calls the hidden method.
    ///
    /// # Safety
    /// See [`Link`].
    #[inline(always)]
    pub unsafe fn __tco_link_provided<'a, This: ?Sized, Own, Idle, A, R>(
        self,
        _: (Witness<This>, Witness<Own>, Idle),
        twin: A::Twin<R, Safety>,
    ) -> Link<Static<A, R, Safety>, A>
    where
        Kind: Takes<'a, This, Own>,
        Count: Counts<A>,
        A: MethodArguments<Receiver = Kind::Receiver>,
    {
        Link::new(Static(twin))
    }
}

/// For any other callee, the closure is given the call site's own type, which has the hidden method.
pub trait NotProvided<Count>: Sized {
    #[inline(always)]
    fn __tco_link_provided<This: ?Sized, Own, Idle, A: MethodArguments<Receiver = Idle>>(
        self,
        _: (Witness<This>, Witness<Own>, Idle),
        _: A::Twin<(), Safe>,
    ) -> Plain
    where
        Count: Counts<A>,
    {
        Plain
    }
}

impl<Marker, Count, Context> NotProvided<Count> for Probe<Marker, Count, Context> {}
