//! The future of an annotated `async fn`.

use alloc::boxed::Box;
use core::marker::PhantomPinned;
use core::mem::MaybeUninit;
use core::pin::Pin;
use core::ptr::slice_from_raw_parts_mut;
use core::task::{Context, Poll};

use super::body::Body;
use super::frames::Frames;
use super::stack::{Clear, Frame, Stack, drive};
use crate::stack::{Grower, Limit, checked, drop_with_room};

/// Awaited directly by another annotated function, it becomes a frame on that one's stack. Polled by
/// anything else, it is the *root* of a new stack. It is `!Unpin`, so one that is moved has not started.
///
/// `CHAINS` says whether it may tail-call another function.
#[must_use = "futures do nothing unless you `.await` or poll them"]
pub struct Recursive<B, const CHAINS: bool> {
    pub(super) body: Option<B>,
    pub(super) grower: &'static Grower,
    root: Option<Root>,
    _pinned: PhantomPinned,
}

impl<B: Body, const CHAINS: bool> Recursive<B, CHAINS> {
    #[inline(always)]
    pub fn new(body: B, grower: &'static Grower) -> Self {
        Recursive { body: Some(body), grower, root: None, _pinned: PhantomPinned }
    }

    #[inline]
    fn poll_with_room(&mut self, context: &mut Context<'_>) -> Poll<B::Output> {
        let is_limited = self.grower.limit == Limit::Any;
        let root = self.root.get_or_insert_with(|| Root::new::<B::Future>(is_limited));
        if let Some(body) = self.body.take() {
            Frames(root.stack).call(body);
        }
        // SAFETY: the root owns the stack, whose outermost frame is `B`'s or has taken its place.
        unsafe { drive(root.stack, context) }
    }
}

impl<B: Body, const CHAINS: bool> Future for Recursive<B, CHAINS> {
    type Output = B::Output;

    #[inline]
    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<B::Output> {
        // SAFETY: only a body that has not started is moved.
        let this = unsafe { self.get_unchecked_mut() };
        checked(this.grower, || this.poll_with_room(context))
    }
}

/// The frames borrow what `B` does. With this impl, the drop check knows that a drop may use it.
impl<B, const CHAINS: bool> Drop for Recursive<B, CHAINS> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the root owns the stack, and no frame is running.
        if let Some(root) = self.root.as_ref().filter(|root| unsafe { !(*root.stack).is_empty() }) {
            drop_with_room(|| drop(Clear(root.stack)));
        }
    }
}

/// A stack and its first chunk, in one allocation.
#[repr(C)]
struct Allocation<F: Future>(MaybeUninit<Stack>, MaybeUninit<(Frame<F>, [u8; 256])>);

struct Root {
    stack: *mut Stack,
    free: unsafe fn(*mut Stack),
}

// SAFETY: the type of every frame can be reached from the `B` beside this, which so decides.
unsafe impl Send for Root {}
// SAFETY: nothing can be done with a shared one.
unsafe impl Sync for Root {}

impl Root {
    #[inline]
    fn new<F: Future>(is_limited: bool) -> Self {
        unsafe fn free<F: Future>(stack: *mut Stack) {
            // SAFETY: it starts the allocation below, and is not used again.
            unsafe {
                stack.drop_in_place();
                drop(Box::from_raw(stack.cast::<Allocation<F>>()));
            }
        }
        let whole = Box::into_raw(Box::<Allocation<F>>::new_uninit()).cast::<Allocation<F>>();
        // SAFETY: the allocation is live.
        let chunk = unsafe { &raw mut (*whole).1 };
        let chunk = slice_from_raw_parts_mut(chunk.cast(), size_of::<(Frame<F>, [u8; 256])>());
        let stack = whole.cast::<Stack>();
        // SAFETY: the allocation starts with room for a stack.
        unsafe {
            stack.write(Stack::new(chunk, None));
            (*stack).is_limited = is_limited;
        }
        Root { stack, free: free::<F> }
    }
}

impl Drop for Root {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: `Recursive` has dropped the frames, even if one of them panicked.
        unsafe { (self.free)(self.stack) }
    }
}
