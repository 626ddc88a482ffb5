//! Follows a method call's receiver as Rust does, to a method that takes `self` as a `P`.
//!
//! Rust dereferences the receiver step by step, and at each step `S` looks for a method that takes
//! `S`, then `&S`, then `&mut S`. A site *samples* each type that comes before `P`: in dead code it
//! calls the method's name on that type, with a fallback that answers if nothing else does.
//! That fallback is in scope for the methods here too, so they have names that no user's method has.

use core::marker::PhantomData;
use core::ops::{Deref, DerefMut};

use super::by_default;
use super::gate::{Closed, Gate, Open};
use super::witness::{Absent, Unanswered, Witness, dead};

/// At the step `S`, which [`At::__tco_look`] has not yet compared with `P`.
pub struct At<S: ?Sized, P>(PhantomData<(P, S)>);

/// At a step that comes before `P`.
pub struct Passing<S: ?Sized, P>(PhantomData<(P, S)>);

/// At the step that gives `P`, after the two earlier forms of it.
pub struct Reached<Value: ?Sized, Borrowed>(PhantomData<(Borrowed, Value)>);

/// The call goes elsewhere.
pub struct Missed(PhantomData<()>);

pub fn walk<S: ?Sized, P>(_: Witness<S>, _: Witness<P>) -> At<S, P> {
    dead()
}

impl<P> At<P, P> {
    pub fn __tco_look(self) -> Reached<[Absent], Absent> {
        dead()
    }
}

impl<S: ?Sized> At<S, &S> {
    pub fn __tco_look(self) -> Reached<S, Absent> {
        dead()
    }
}

impl<'a, S: ?Sized> At<S, &'a mut S> {
    pub fn __tco_look(self) -> Reached<S, &'a S> {
        dead()
    }
}

pub struct Elsewhere<S: ?Sized, P>(PhantomData<(P, S)>);

impl<S: ?Sized, P> Elsewhere<S, P> {
    pub fn __tco_look(&self) -> Passing<S, P> {
        dead()
    }
}

impl<S: Deref, P> Passing<S, P> {
    pub fn __tco_next(self) -> At<S::Target, P> {
        dead()
    }

    pub fn __tco_as_value<A>(&self, _: A) -> S {
        dead()
    }

    pub fn __tco_as_unique<A>(&self, _: A) -> &mut S {
        dead()
    }
}

impl<Value: ?Sized, Borrowed> Reached<Value, Borrowed> {
    pub fn __tco_look(self) -> Self {
        self
    }

    pub fn __tco_next(self) -> Self {
        self
    }

    pub fn __tco_gate(self) -> Gate<Open> {
        Gate::NEW
    }
}

impl<'a, Value: ?Sized> Reached<Value, &'a Value> {
    pub fn __tco_earlier_shared<A>(&self, _: A) -> &'a Value {
        dead()
    }
}

impl<Value, Borrowed> Reached<Value, Borrowed> {
    pub fn __tco_earlier_value<A>(&self, _: A) -> Value {
        dead()
    }
}

impl Missed {
    pub fn __tco_look(&self) -> Missed {
        dead()
    }

    pub fn __tco_next(&self) -> Missed {
        dead()
    }

    pub fn __tco_gate(&self) -> Gate<Closed> {
        Gate::NEW
    }

    pub fn __tco_as_value<A>(&self, absent: A) -> A {
        absent
    }

    pub fn __tco_as_unique<A>(&self, absent: A) -> A {
        absent
    }

    pub fn __tco_earlier_value<A>(&self, absent: A) -> A {
        absent
    }

    pub fn __tco_earlier_shared<A>(&self, absent: A) -> A {
        absent
    }
}

by_default!([S: ?Sized, P] At<S, P> => Elsewhere<S, P>);
by_default!([S: ?Sized, P] Passing<S, P> => Missed);
by_default!([Value: ?Sized, Borrowed] Reached<Value, Borrowed> => Missed);

/// What a sample returned.
pub struct Sample<T>(pub T);

impl Sample<Unanswered> {
    pub fn __tco_lets_pass<Walk>(self, walk: Walk) -> Walk {
        walk
    }
}

pub struct Answered(PhantomData<()>);

impl Answered {
    pub fn __tco_lets_pass<Walk>(&self, _: Walk) -> Missed {
        dead()
    }
}

by_default!([T] Sample<T> => Answered);

/// Borrows a receiver as a method call does, at its first step.
pub trait Borrow {
    #[inline(always)]
    fn __tco_shared(&self) -> &Self {
        self
    }

    /// The arguments are evaluated in place of `()`, between the two phases of the borrow.
    #[inline(always)]
    fn __tco_unique(&mut self, _: ()) -> &mut Self {
        self
    }
}

impl<T: ?Sized> Borrow for T {}

/// Moves a receiver. One that is unsized, as it can be behind a closed gate, is borrowed.
pub trait Take: Sized {
    #[inline(always)]
    fn __tco_taken(self) -> Self {
        self
    }
}

impl<T> Take for T {}

/// The ways in which a receiver gives a `P` that is no reference.
pub trait MovesOut<P> {
    fn move_out(self) -> P;
}

impl<P> MovesOut<P> for P {
    #[inline(always)]
    fn move_out(self) -> P {
        self
    }
}

impl<P: Copy> MovesOut<P> for &P {
    #[inline(always)]
    fn move_out(self) -> P {
        *self
    }
}

impl<P: Copy> MovesOut<P> for &mut P {
    #[inline(always)]
    fn move_out(self) -> P {
        *self
    }
}

#[cfg(feature = "alloc")]
impl<P> MovesOut<P> for alloc::boxed::Box<P> {
    #[inline(always)]
    fn move_out(self) -> P {
        *self
    }
}

pub struct Movable<T: ?Sized, P>(PhantomData<(P, T)>);

pub fn movable<T: ?Sized, P>(_: Witness<T>, _: Witness<P>) -> Movable<T, P> {
    dead()
}

impl<T: MovesOut<P>, P> Movable<T, P> {
    pub fn __tco_gate(self) -> Gate<Open> {
        Gate::NEW
    }
}

by_default!([T: ?Sized, P] Movable<T, P> => Missed);

/// The dereferences from a borrow to the borrow `P`. Inference finds `How`. A coercion would not do,
/// since it prefers to make a `dyn` of the pointer itself.
pub trait Leads<P, How> {
    fn follow(self) -> P;
}

pub struct Here;
pub struct Shared<How>(How);
pub struct Unique<How>(How);
pub struct Sharing<How>(How);

impl<P> Leads<P, Here> for P {
    #[inline(always)]
    fn follow(self) -> P {
        self
    }
}

impl<'a, S: ?Sized + Deref, P, How> Leads<P, Shared<How>> for &'a S
where
    &'a S::Target: Leads<P, How>,
{
    #[inline(always)]
    fn follow(self) -> P {
        S::deref(self).follow()
    }
}

impl<'a, S: ?Sized + DerefMut, T: ?Sized, How> Leads<&'a mut T, Unique<How>> for &'a mut S
where
    &'a mut S::Target: Leads<&'a mut T, How>,
{
    #[inline(always)]
    fn follow(self) -> &'a mut T {
        S::deref_mut(self).follow()
    }
}

impl<'a, S: ?Sized, T: ?Sized, How> Leads<&'a T, Sharing<How>> for &'a mut S
where
    &'a S: Leads<&'a T, How>,
{
    #[inline(always)]
    fn follow(self) -> &'a T {
        (&*self).follow()
    }
}

impl Gate<Open> {
    #[inline(always)]
    pub fn follow<P, How>(self, _: Witness<P>, receiver: impl Leads<P, How>) -> P {
        receiver.follow()
    }

    #[inline(always)]
    pub fn move_out<P>(self, _: Witness<P>, receiver: impl MovesOut<P>) -> P {
        receiver.move_out()
    }
}

impl Gate<Closed> {
    pub fn follow<P, T>(self, _: Witness<P>, _: T) -> P {
        dead()
    }

    pub fn move_out<P, T>(self, _: Witness<P>, _: T) -> P {
        dead()
    }
}
