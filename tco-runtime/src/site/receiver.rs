//! Takes a method's receiver as the call would: borrowed, copied or moved.

use core::marker::PhantomData;

use super::held::{Confirmed, Expects, NoCall, Returning};
use super::link::{Again, Link, Permits, Plain, Probe};
use super::marker::{Linked, TraitMethod};
use super::verdict::{No, Witness, Yes, dead};
use crate::arguments::{Arguments, Counts, MethodArguments};
use crate::call::{Call, Dynamic, Static};
use crate::frame::Safe;

/// Borrows a receiver with method-call syntax, which does not add a reference to one that is there.
pub trait Borrow {
    #[inline(always)]
    fn __tco_shared(&self) -> &Self {
        self
    }

    #[inline(always)]
    fn __tco_unique(&mut self) -> &mut Self {
        self
    }
}

impl<T: ?Sized> Borrow for T {}

/// Moves a receiver. An unsized one is borrowed instead, so that an unused form still compiles.
pub trait Move: Sized {
    #[inline(always)]
    fn __tco_owned(self) -> Self {
        self
    }
}

impl<T> Move for T {}

/// A receiver as written, that becomes `Wanted` without a borrow of itself.
#[diagnostic::on_unimplemented(
    message = "this tail call would borrow its receiver, which is dropped before the callee runs",
    label = "the method takes `{Wanted}`, and the receiver is an owned `{Self}`",
    note = "to make an ordinary call, bind its result first: `let result = ..; result`"
)]
pub trait Becomes<Wanted> {
    fn convert(self) -> Wanted;
}

impl<T> Becomes<T> for T {
    #[inline(always)]
    fn convert(self) -> T {
        self
    }
}

impl<T: Copy> Becomes<T> for &T {
    #[inline(always)]
    fn convert(self) -> T {
        *self
    }
}

#[cfg(feature = "alloc")]
impl<T> Becomes<T> for alloc::boxed::Box<T> {
    #[inline(always)]
    fn convert(self) -> T {
        *self
    }
}

/// Invariant, so that a generic parameter keeps its bounds for inference as the value is passed on.
pub type Exactly<T> = PhantomData<*mut T>;

/// A method's target with its receiver as it was taken, and its other arguments.
pub struct MethodCall<T, A: MethodArguments, Taken>(T, Taken, A::Rest);

/// The return type of the function behind a target, in a caller that returns `R`.
pub trait Output<R> {
    type Type;
}

impl<A: Arguments, O, Safety, R> Output<R> for Static<A, O, Safety> {
    type Type = O;
}

impl<A: Arguments, O, R> Output<R> for Dynamic<A, O> {
    type Type = O;
}

impl<Own, Callee, R> Output<R> for Again<Own, Callee> {
    type Type = R;
}

impl<T, A: MethodArguments, Owner: ?Sized> Link<T, A, Owner> {
    /// The argument types after the receiver, for the call site's stand-in for the method.
    #[inline(always)]
    pub fn rest(&self) -> Exactly<A::Rest> {
        PhantomData
    }

    #[inline(always)]
    pub fn proxy<Written: ?Sized, P>(&self, _: Witness<Written>, proxy: P) -> P {
        proxy
    }

    /// For a receiver that is moved.
    #[inline(always)]
    pub fn owned<Taken>(&self) -> Witness<Taken> {
        Witness::unknown()
    }

    /// For a receiver that is a reference.
    #[inline(always)]
    pub fn borrowed(&self) -> FromReference<A::Receiver> {
        FromReference(PhantomData)
    }

    #[inline(always)]
    pub fn join<E: Returning, Taken>(
        self,
        _: (E, Witness<Taken>),
        receiver: Taken,
        rest: A::Rest,
    ) -> Confirmed<MethodCall<T, A, Taken>, T::Type, E::Type>
    where
        T: Output<E::Type>,
    {
        Confirmed(MethodCall(self.target, receiver, rest), PhantomData)
    }
}

/// Chooses the type that a reference coerces to, for a method whose receiver is `Wanted`.
pub struct FromReference<Wanted>(PhantomData<Wanted>);

impl<Wanted: super::resolution::Reference> FromReference<Wanted> {
    #[inline(always)]
    pub fn __tco_taken(self) -> Witness<Wanted> {
        Witness::unknown()
    }
}

pub trait Copied<'a, Wanted: 'a>: Sized {
    #[inline(always)]
    fn __tco_taken(self) -> Witness<&'a Wanted> {
        Witness::unknown()
    }
}

impl<'a, Wanted: 'a> Copied<'a, Wanted> for FromReference<Wanted> {}

impl<T, A: MethodArguments, Taken> MethodCall<T, A, Taken> {
    #[inline(always)]
    fn complete(self) -> Call<T, A>
    where
        Taken: Becomes<A::Receiver>,
    {
        let MethodCall(target, receiver, rest) = self;
        let arguments = A::join(receiver.convert(), rest);
        Call { target, arguments }
    }
}

impl<T: super::held::Target, A: MethodArguments, Taken, R>
    Confirmed<MethodCall<T, A, Taken>, R, R>
{
    #[inline(always)]
    pub fn __tco_route(self) -> (Yes, Call<T, A>)
    where
        Taken: Becomes<A::Receiver>,
        T::IsStatic: super::link::StdOr,
    {
        (Yes, self.0.complete())
    }
}

impl<T, A: MethodArguments, Taken, O, R> Confirmed<MethodCall<T, A, Taken>, O, R> {
    #[inline(always)]
    pub fn complete(self) -> Confirmed<Call<T, A>, O, R>
    where
        Taken: Becomes<A::Receiver>,
    {
        Confirmed(self.0.complete(), PhantomData)
    }

    /// For `deep`, which makes the call itself whatever it returns.
    #[inline(always)]
    pub fn __tco_arguments(self) -> (Yes, A)
    where
        Taken: Becomes<A::Receiver>,
    {
        (Yes, self.0.complete().arguments)
    }
}

/// In the dead form of a plain method call, the stand-in is the real receiver.
impl Plain {
    pub fn rest(&self) -> Exactly<()> {
        dead()
    }

    pub fn proxy<'a, Written: ?Sized, P>(&self, _: Witness<Written>, _: P) -> &'a mut Written {
        dead()
    }

    pub fn owned(&self) -> Plain {
        dead()
    }

    pub fn borrowed(&self) -> Plain {
        dead()
    }

    pub fn __tco_taken(self) -> Plain {
        dead()
    }

    pub fn join<E: Expects<T>, Taken, T>(self, _: (E, Plain), _: Taken, _: T) -> NoCall {
        dead()
    }
}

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
