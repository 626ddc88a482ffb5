//! What the body of a `deep` function uses to start, to make calls, and to leave by a tail call.

use core::future::{pending, poll_fn};
use core::marker::PhantomData;
use core::pin::Pin;
use core::task::{Context, Poll};

use super::stack::{self, Resume, Stack};
use crate::chain::call::{continue_with, run_to_end};
use crate::chain::frame::{Descriptor, Done, Inside};
use crate::probe::answer::Witness;

/// A function's body, which only the driver can poll. Hidden functions are found by name, and user
/// code can define any name, but it can only pass a real one of these along.
pub struct HeapBody<F: Future>(F, Resume<F>);

impl<F: Future> HeapBody<F> {
    /// # Safety
    /// `block` must be an async block that keeps the rules of [`Frames`], and `resume` must poll it.
    #[inline(always)]
    pub unsafe fn new(block: F, resume: Resume<F>) -> Self {
        HeapBody(block, resume)
    }
}

/// The twin of a `deep` function: runs `body`, and all of its calls, on the heap.
pub fn continue_on_heap<F: Future>(body: HeapBody<F>, inside: Inside) -> Done<F::Output> {
    match stack::run(body.0, body.1, inside) {
        Some(result) => inside.finish(result),
        // SAFETY: `Frames::leave` has passed the chain on, with the outermost frame's result type.
        None => unsafe { Done::assume() },
    }
}

/// The running stack. Only a [`HeapBody`] holds one, under a name that user code cannot write. It
/// awaits each call at once, in its own async block and in no inner one.
#[derive(Clone, Copy)]
pub struct Frames(*mut Stack);

impl Frames {
    /// # Safety
    /// The result must be awaited directly by a [`HeapBody`], so that the waker is the driver's.
    #[inline(always)]
    pub unsafe fn current() -> impl Future<Output = Frames> {
        poll_fn(|context| Poll::Ready(Frames(context.waker().data().cast_mut().cast())))
    }

    /// Calls `body`, which may borrow from the caller until the call has been awaited.
    #[inline]
    pub fn call<'a, R>(self, body: HeapBody<impl Future<Output = R> + 'a>) -> Callee<'a, R> {
        // SAFETY: the stack outlives its frames, and the driver holds no borrow of it while one runs.
        unsafe { (*self.0).push(body.0, body.1) };
        Callee { has_started: false, types: PhantomData }
    }

    /// Calls `body` in place of the caller, which has dropped its locals and is never resumed. The
    /// caller returns the result at once, which shows that `R` is its own return type.
    #[inline]
    pub fn replace<'a, R>(
        self,
        _: Witness<R>,
        body: HeapBody<impl Future<Output = R> + 'a>,
    ) -> Callee<'a, R> {
        // SAFETY: as in `call`.
        unsafe { (*self.0).replaces_caller = true };
        self.call(body)
    }

    /// A body that makes a tail call to a function with no heap frames.
    pub fn leave<R>(self, call: impl Descriptor<R>) -> HeapBody<impl Future<Output = R>> {
        let body = async move {
            // SAFETY: as in `call`.
            match unsafe { (*self.0).leave() } {
                Some(inside) => {
                    let _ = continue_with(call, inside);
                    pending().await
                }
                None => run_to_end(call),
            }
        };
        HeapBody(body, Future::poll)
    }
}

/// A frame above the caller's. It finds the stack through the waker, which keeps frames small.
pub struct Callee<'a, R> {
    has_started: bool,
    types: PhantomData<(&'a (), *const R)>,
}

impl<R> Future for Callee<'_, R> {
    type Output = R;

    #[inline]
    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<R> {
        if !core::mem::replace(&mut self.has_started, true) {
            return Poll::Pending;
        }
        let stack = context.waker().data().cast::<Stack>();
        // SAFETY: only the driver polls a frame, and it resumes one just after its callee finished
        // with an `R`. Nothing has been allocated over that result since.
        Poll::Ready(unsafe { (*stack).result.cast::<R>().read() })
    }
}
