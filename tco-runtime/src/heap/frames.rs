//! What a body uses to make calls and to leave by a tail call, and how a function that is not async starts one.

use core::future::pending;
use core::marker::PhantomData;
use core::mem::{MaybeUninit, replace};
use core::pin::Pin;
use core::ptr::null_mut;
use core::task::{Context, Poll, Waker};

use super::body::{Body, Lazy};
use super::stack::{Clear, Stack, drive};
use crate::chain::call::{Call, Descriptor};
use crate::chain::cx::{Cx, Done};
use crate::chain::frame::{self, Link};
use crate::site::witness::Returns;

/// Runs `body`, and all of its calls, on the heap.
pub fn run_on_heap<B: Body>(body: B) -> B::Output {
    let _level = crate::stack::Level::enter();
    run(body, None).expect("with no chain to pass on, there is a result")
}

impl<'id, 'env, R> Cx<'id, 'env, R> {
    /// The same in a twin.
    pub fn on_heap(self, body: impl Body<Output = R> + 'env) -> Done<'id> {
        let fill = |link| {
            if let Some(result) = run(body, Some(link)) {
                // SAFETY: the frame is live, and was made for `R`.
                unsafe { link.finish(result) }
            }
        };
        // SAFETY: if there is no result, `Frames::leave` has filled the frame.
        unsafe { self.fill_by(fill) }
    }
}

/// There is no result if the body has passed `link` on.
fn run<B: Body>(body: B, link: Option<Link>) -> Option<B::Output> {
    // Shallow calls need no allocation.
    let mut first_chunk = [MaybeUninit::uninit(); 2048];
    let mut stack = Stack::new(&raw mut first_chunk[..], link);
    let stack = &raw mut stack;
    let _frames_that_are_left = Clear(stack);
    Frames(stack).call(body);
    // SAFETY: the stack is valid, and its one frame has this result type.
    match unsafe { drive::<B::Output>(stack, &mut Context::from_waker(Waker::noop())) } {
        Poll::Ready(result) => Some(result),
        // SAFETY: no frame is running.
        Poll::Pending if unsafe { (*stack).link.is_none() } && link.is_some() => None,
        Poll::Pending => crate::chain::cx::stray_await(),
    }
}

/// The running stack. Only a body holds one, under a name that user code cannot write. It awaits each
/// call at once, in its own async block and in no inner one.
#[derive(Clone, Copy)]
pub struct Frames(pub(super) *mut Stack);

// SAFETY: only a running frame uses it, and the stack's owner lets one run at a time.
unsafe impl Send for Frames {}
// SAFETY: as above.
unsafe impl Sync for Frames {}

impl Frames {
    /// Calls `body`, which may borrow from the caller until the call has been awaited.
    #[inline]
    pub fn call<B: Body>(self, body: B) -> Callee<B> {
        // SAFETY: the stack outlives its frames, and the driver holds no borrow of it while one runs.
        unsafe { Stack::push(self.0, body) };
        Callee(self, PhantomData)
    }

    /// Calls `body` in place of the caller, which has dropped its locals and is never resumed. The
    /// caller returns the result at once, which shows that `R` is its own return type.
    #[inline]
    pub fn replace<R, B: Body<Output = R>>(self, _: Returns<R>, body: B) -> Callee<B> {
        let callee = self.call(body);
        // SAFETY: as in `call`.
        unsafe { (*self.0).replaces_caller = true };
        callee
    }

    /// A body that makes a tail call to a function with no heap frames. It must replace its caller.
    pub fn leave<R>(self, call: Call<impl Descriptor, R>) -> impl Body<Output = R> {
        let start = move |frames: Frames| async move {
            // SAFETY: as in `call`.
            match unsafe { (*frames.0).leave() } {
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
        // SAFETY: the block makes no call on the heap.
        unsafe { Lazy::new(start, Future::poll) }
    }
}

/// Stands for the frame above. It keeps that one's borrows alive, and gives the caller its auto traits.
pub struct Callee<B>(Frames, PhantomData<B>);

// SAFETY: as for `Lazy`.
unsafe impl<B: Send> Send for Callee<B> {}

impl<B: Body> Future for Callee<B> {
    type Output = B::Output;

    #[inline]
    fn poll(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<B::Output> {
        // SAFETY: as in `Frames::call`.
        let result = unsafe { replace(&mut (*self.0.0).result, null_mut()) };
        if result.is_null() {
            return Poll::Pending;
        }
        // SAFETY: the driver resumes a frame just after its callee has finished with this type. Nothing
        // has been allocated over that result since.
        Poll::Ready(unsafe { result.cast::<B::Output>().read() })
    }
}
