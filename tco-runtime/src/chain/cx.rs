//! A twin's safe view of its frame.
//!
//! A *twin* is a `for<'id> fn(A.., Cx<'id, 'env, R>) -> Done<'id>`. Its type alone makes it sound:
//!
//! - Only its own `Cx` makes a `Done<'id>`, so a twin that returns has filled its frame, once.
//! - Nothing outside the twin can name `'id`, so the `Cx` does not outlive the frame.
//! - `'env` is chosen outside the twin, so the next call cannot borrow from the twin's locals. All
//!   else that a twin can reach came in its arguments, and outlives the chain as those do.

use core::marker::PhantomData;

use super::call::{Call, Descriptor};
use super::frame::Link;
use crate::site::witness::Witness;

type Invariant<T> = PhantomData<*mut T>;

/// A twin captures nothing, so `Extra` brings it any type that it cannot name.
#[repr(transparent)]
pub struct Cx<'id, 'env, R, Extra = ()>(Link, Invariant<(&'id (), &'env (), R, Extra)>);

/// Proof that the frame is filled. It is empty, so that `return twin(..)` compiles to a jump.
#[repr(transparent)]
pub struct Done<'id>(Invariant<&'id ()>);

/// An argument that outlives `'env`, which a signature implies without naming its lifetimes.
#[repr(transparent)]
pub struct Lent<'env, T: 'env>(pub T, PhantomData<&'env ()>);

#[inline(always)]
pub fn lend<'env, T>(argument: T) -> Lent<'env, T> {
    Lent(argument, PhantomData)
}

/// For a polled body that pends, although it has left no call.
#[cold]
pub fn stray_await() -> ! {
    panic!("a macro awaited in a `#[tco]` function that is not async")
}

impl<'id, 'env, R, Extra> Cx<'id, 'env, R, Extra> {
    #[inline(always)]
    pub fn split(self) -> (Witness<Extra>, Cx<'id, 'env, R>) {
        (Witness::NEW, Cx(self.0, PhantomData))
    }
}

impl<'id, 'env, R> Cx<'id, 'env, R> {
    /// Ends the chain with `value`.
    #[inline(always)]
    pub fn finish(self, value: R) -> Done<'id> {
        // SAFETY: the frame is live, and was made for `R`.
        unsafe { self.0.finish(value) };
        Done(PhantomData)
    }

    /// Continues the chain with `call`, from a twin of this `RANK`.
    // Inlined in a debug build, it would enlarge the twin's frame once for each call site.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn go<const RANK: u8, D: Descriptor + 'env>(self, call: Call<D, R>) -> Done<'id> {
        if const { D::RANK < RANK } {
            return self.pass_on(call);
        }
        // SAFETY: the frame is live, and was made for `R`. The call borrows nothing from the twin.
        unsafe { call.0.run_or_defer::<R>(self.0) };
        Done(PhantomData)
    }

    /// The same from a twin that only stands for another, whose caller has tested the headroom.
    #[inline(always)]
    pub fn pass_on<D: Descriptor + 'env>(self, call: Call<D, R>) -> Done<'id> {
        // SAFETY: as in `go`.
        unsafe { call.0.run::<R>(self.0) };
        Done(PhantomData)
    }

    /// # Safety
    /// `fill` must keep the rules of [`Link`] and [`Descriptor::run`].
    #[cfg(feature = "alloc")]
    pub(crate) unsafe fn fill_by(self, fill: impl FnOnce(Link)) -> Done<'id> {
        fill(self.0);
        Done(PhantomData)
    }
}
