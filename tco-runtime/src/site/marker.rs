//! What `tail!(value.m(..))` learns from the *marker* that stands beside an annotated method.

use core::any::type_name;
use core::marker::PhantomData;
use core::pin::Pin;

use super::by_default;
use super::gate::{Answer, Closed, Gate, Open};
use super::walk::Leads;
use super::witness::{Absent, Witness, dead};

/// The return type of a marker. `Form` is the type of `self`. The gates say whether the method has
/// a maker, whether it is a trait's, and whether the trait provides a body with a twin.
pub struct Marker<Form, Packs, InTrait, IsProvided>(
    PhantomData<(Form, Packs, InTrait, IsProvided)>,
);

/// Stands for `Self` in a trait's `Form`, where that would keep the trait from being `dyn`.
pub struct Hole;

/// An inherent method's `Form`.
pub struct Exactly<P: ?Sized>(PhantomData<P>);

pub trait Form<'a, Owner: ?Sized> {
    type Receiver: ?Sized;
}

impl<Owner: ?Sized> Form<'_, Owner> for Hole {
    type Receiver = Owner;
}

impl<Owner: ?Sized, P: ?Sized> Form<'_, Owner> for Exactly<P> {
    type Receiver = P;
}

macro_rules! forms {
    ($a:lifetime $F:ident: $($(#[$cfg:meta])? $Form:ty => $Receiver:ty $(where $Inner:ty)?,)*) => {$(
        $(#[$cfg])?
        impl<$a, Owner: ?Sized, $F: Form<$a, Owner, Receiver: $a>> Form<$a, Owner> for $Form
        where
            $($Inner: Sized)?
        {
            type Receiver = $Receiver;
        }
    )*};
}

forms! { 'a F:
    &F => &'a F::Receiver,
    &mut F => &'a mut F::Receiver,
    Pin<F> => Pin<F::Receiver> where F::Receiver,
    #[cfg(feature = "alloc")]
    alloc::boxed::Box<F> => alloc::boxed::Box<F::Receiver>,
    #[cfg(feature = "alloc")]
    alloc::rc::Rc<F> => alloc::rc::Rc<F::Receiver>,
    #[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
    alloc::sync::Arc<F> => alloc::sync::Arc<F::Receiver>,
}

/// An annotated method of `Owner`, which takes `self` as a `P`.
pub struct Method<Owner: ?Sized, P: ?Sized, Gates>(Witness<Owner>, Witness<P>, PhantomData<Gates>);

/// No annotated method.
pub struct NoMethod(PhantomData<()>);

impl<F, Packs, InTrait, IsProvided> Marker<F, Packs, InTrait, IsProvided> {
    pub fn of<'a, Owner: ?Sized>(
        self,
        _: Witness<Owner>,
    ) -> Method<Owner, F::Receiver, (Packs, InTrait, IsProvided)>
    where
        F: Form<'a, Owner>,
    {
        dead()
    }
}

impl Absent {
    pub fn of<Owner: ?Sized>(self, _: Witness<Owner>) -> NoMethod {
        dead()
    }
}

impl<Owner: ?Sized, P: ?Sized, Gates> Method<Owner, P, Gates> {
    pub fn or<Other>(self, _: Other) -> Self {
        self
    }

    pub fn gate(self) -> Gate<Open> {
        Gate::NEW
    }

    /// Asks whether the method takes the step before its own as it is, and so comes first there.
    pub fn taking<S: ?Sized>(&self, _: Witness<S>) -> Taking<Self, P, S> {
        dead()
    }
}

impl<Owner, P: ?Sized, Gates> Method<Owner, P, Gates> {
    pub fn is_unsized(&self) -> Gate<Closed> {
        Gate::NEW
    }
}

pub struct UnsizedOwner(PhantomData<()>);

impl UnsizedOwner {
    pub fn is_unsized(&self) -> Gate<Open> {
        Gate::NEW
    }
}

by_default!([Owner: ?Sized, P: ?Sized, Gates] Method<Owner, P, Gates> => UnsizedOwner);

impl NoMethod {
    pub fn or<Other>(&self, other: Other) -> Other {
        other
    }

    pub fn gate(&self) -> Gate<Closed> {
        Gate::NEW
    }

    pub fn is_unsized(&self) -> Gate<Closed> {
        Gate::NEW
    }

    pub fn taking<S: ?Sized>(&self, _: Witness<S>) -> NoMethod {
        dead()
    }
}

pub struct Taking<M, P: ?Sized, S: ?Sized>(PhantomData<(M, Witness<P>, S)>);

impl<M, P: ?Sized> Taking<M, P, P> {
    pub fn or<Other>(self, _: Other) -> M {
        dead()
    }
}

by_default!([M, P: ?Sized, S: ?Sized] Taking<M, P, S> => NoMethod);

/// All that a site needs of a [`Method`], which it may also be told of a [`NoMethod`].
pub trait Describes {
    type Owner: ?Sized;
    type Receiver;
    type Packs: Answer;
    type InTrait: Answer;
    type IsProvided: Answer;
}

impl<Owner: ?Sized, P, Packs: Answer, InTrait: Answer, IsProvided: Answer> Describes
    for Method<Owner, P, (Packs, InTrait, IsProvided)>
{
    type Owner = Owner;
    type Receiver = P;
    type Packs = Packs;
    type InTrait = InTrait;
    type IsProvided = IsProvided;
}

impl Describes for NoMethod {
    type Owner = Absent;
    type Receiver = Absent;
    type Packs = Closed;
    type InTrait = Closed;
    type IsProvided = Closed;
}

impl<M: Describes> Witness<M> {
    #[inline(always)]
    pub fn receiver(self) -> Witness<M::Receiver> {
        Witness::NEW
    }

    #[inline(always)]
    pub fn packs(self) -> Gate<M::Packs> {
        Gate::NEW
    }

    #[inline(always)]
    pub fn in_trait(self) -> Gate<M::InTrait> {
        Gate::NEW
    }

    pub fn is_provided(self) -> Gate<M::IsProvided> {
        Gate::NEW
    }

    pub fn owner(self) -> Witness<M::Owner> {
        Witness::NEW
    }

    /// Whether the owner is a `dyn` type, which can have no inherent namesake of its methods. A
    /// false `no` only costs time.
    #[inline(always)]
    pub fn is_dyn(self) -> bool {
        size_of::<&M::Owner>() > size_of::<&()>() && type_name::<M::Owner>().starts_with("dyn ")
    }

    #[inline(always)]
    pub fn view<'a, How>(self, receiver: &'a M::Receiver) -> &'a M::Owner
    where
        &'a M::Receiver: Leads<&'a M::Owner, How>,
    {
        receiver.follow()
    }
}
