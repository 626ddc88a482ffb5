//! An `.await` in an annotated `async fn` tells a [`Recursive`] from any other future by its type: an
//! inherent method comes before a trait's. A wrapper has another type, and so is never passed by.

use core::convert::Infallible;
use core::future::Pending;
use core::marker::PhantomData;

use super::body::{Body, Resume, Sealed};
use super::frames::{Callee, Frames};
use super::future::Recursive;
use crate::site::gate::{Closed, Gate, Open};
use crate::site::witness::Returns;
use crate::stack::{Limit, RUNAWAY_LIMIT};

pub struct Awaited<T>(pub T);

impl<B: Body, const CHAINS: bool> Recursive<B, CHAINS> {
    #[inline(always)]
    fn into_body(mut self) -> B {
        self.body.take().expect("a future that has been polled cannot move")
    }
}

impl<B: Body, const CHAINS: bool> Awaited<Recursive<B, CHAINS>> {
    #[inline(always)]
    pub fn __tco_on(self, frames: Frames) -> Callee<B> {
        // SAFETY: as in `Frames::call`.
        let stack = unsafe { &*frames.0 };
        if stack.arena.full_bytes > RUNAWAY_LIMIT
            && stack.is_limited
            && self.0.grower.limit == Limit::Any
        {
            run_away(self.0.grower.name);
        }
        frames.call(self.0.into_body())
    }
}

#[cold]
fn run_away(name: &str) -> ! {
    panic!(
        "runaway recursion: async frames have grown to {} GiB at `{name}`. If the recursion does end, write `#[tco(deep)]`",
        RUNAWAY_LIMIT >> 30
    )
}

pub trait Foreign<T> {
    fn __tco_on(self, _: Frames) -> T;
}

impl<T> Foreign<T> for Awaited<T> {
    #[inline(always)]
    fn __tco_on(self, _: Frames) -> T {
        self.0
    }
}

/// The same in tail position. Unless the site `INSISTS`, a callee that cannot make the chain longer is awaited.
pub struct AwaitedInTail<T, R, const INSISTS: bool>(pub T, pub Returns<R>);

macro_rules! eliminated {
    ($($chains:literal $insists:literal),*) => {$(
        impl<R, B: Body<Output = R>> AwaitedInTail<Recursive<B, $chains>, R, $insists> {
            #[inline(always)]
            pub fn __tco_split(self) -> Result<(Gate<Open>, B), Recursive<Never<R>, false>> {
                Ok((Gate::NEW, self.0.into_body()))
            }
        }
    )*};
}

eliminated!(true false, true true, false true);

pub trait ForeignInTail<T, R> {
    fn __tco_split(self) -> Result<(Gate<Closed>, Never<R>), T>;
}

impl<T, R, const INSISTS: bool> ForeignInTail<T, R> for AwaitedInTail<T, R, INSISTS> {
    #[inline(always)]
    fn __tco_split(self) -> Result<(Gate<Closed>, Never<R>), T> {
        Err(self.0)
    }
}

/// The body in the arm that is not taken.
pub struct Never<R>(Infallible, PhantomData<fn() -> R>);

impl<R> Sealed for Never<R> {}

impl<R> Body for Never<R> {
    type Output = R;
    type Future = Pending<R>;

    fn resume(&self) -> Resume<Pending<R>> {
        match self.0 {}
    }

    fn start(self, _: Frames) -> Pending<R> {
        match self.0 {}
    }
}
