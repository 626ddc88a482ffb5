//! What the body of a `deep` function uses to start, to make calls, and to leave by a tail call.

use core::future::{pending, poll_fn};
use core::marker::PhantomData;
use core::pin::Pin;
use core::task::{Context, Poll};

use super::stack::{self, Resume, Stack};
use crate::chain::call::{Call, Descriptor};
use crate::chain::cx::{Cx, Done};
use crate::chain::frame;
use crate::site::witness::Returns;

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

/// Runs `body`, and all of its calls, on the heap.
pub fn run_on_heap<F: Future>(body: HeapBody<F>) -> F::Output {
    stack::run(body.0, body.1, None).expect("with no chain to pass on, there is a result")
}

impl<'id, 'env, R> Cx<'id, 'env, R> {
    /// The same in a twin.
    pub fn on_heap<F: Future<Output = R> + 'env>(self, body: HeapBody<F>) -> Done<'id> {
        let fill = |link| {
            if let Some(result) = stack::run(body.0, body.1, Some(link)) {
                // SAFETY: the frame is live, and was made for `R`.
                unsafe { link.finish(result) }
            }
        };
        // SAFETY: if there is no result, `Frames::leave` has filled the frame.
        unsafe { self.fill_by(fill) }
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
        _: Returns<R>,
        body: HeapBody<impl Future<Output = R> + 'a>,
    ) -> Callee<'a, R> {
        // SAFETY: as in `call`.
        unsafe { (*self.0).replaces_caller = true };
        self.call(body)
    }

    /// A body that makes a tail call to a function with no heap frames. It must replace its caller.
    pub fn leave<R>(self, call: Call<impl Descriptor, R>) -> HeapBody<impl Future<Output = R>> {
        let body = async move {
            // SAFETY: as in `call`.
            match unsafe { (*self.0).leave() } {
                Some(link) => {
                    // SAFETY: this frame is the outermost, so it has the chain's result type, and
                    // the call can borrow only what outlives all frames.
                    unsafe { call.0.run_or_defer::<R>(link) };
                    pending().await
                }
                // SAFETY: it is a valid call that returns `R`.
                None => unsafe { frame::drive(call.0) },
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
