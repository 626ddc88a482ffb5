//! The stack of heap frames and its driver. A frame is a body as a future; it pends to make a call.

use core::alloc::Layout;
use core::mem::{self, ManuallyDrop};
use core::pin::Pin;
use core::ptr;
use core::task::{Context, Poll};

use super::arena::{Arena, Chunk};
use super::body::{Body, Resume};
use super::frames::Frames;
use crate::chain::frame::Link;

#[repr(C)]
pub struct Frame<F: Future> {
    header: Header,
    resume: Resume<F>,
    content: Content<F>,
}

struct Header {
    caller: *mut Header,
    kind: &'static Kind,
}

/// The result takes the place of the finished body.
#[repr(C)]
union Content<F: Future> {
    body: ManuallyDrop<F>,
    result: ManuallyDrop<F::Output>,
}

/// What the driver needs of a frame whose type it does not know.
struct Kind {
    layout: Layout,
    /// Runs the body, and gives the address of its result if it is finished.
    resume: unsafe fn(*mut Header, &mut Context<'_>) -> Poll<*mut ()>,
    drop_body: unsafe fn(*mut Header),
}

impl<F: Future> Frame<F> {
    const KIND: &'static Kind =
        &Kind { layout: Layout::new::<Self>(), resume: Self::resume, drop_body: Self::drop_body };

    fn content(header: *mut Header) -> *mut Content<F> {
        header.wrapping_byte_add(core::mem::offset_of!(Self, content)).cast()
    }

    /// # Safety
    /// `header` must start a `Frame<F>` that holds its body, and that will not move again.
    unsafe fn resume(header: *mut Header, context: &mut Context<'_>) -> Poll<*mut ()> {
        let content = Self::content(header);
        // SAFETY: the caller's promise.
        let (resume, body) = unsafe {
            ((*header.cast::<Self>()).resume, Pin::new_unchecked(&mut *content.cast::<F>()))
        };
        let result = core::task::ready!(resume(body, context));
        // SAFETY: a finished async block owns nothing, so its place is free, and it fits the result.
        unsafe { content.cast::<F::Output>().write(result) };
        Poll::Ready(content.cast())
    }

    /// # Safety
    /// `header` must start a `Frame<F>` that holds its body, which is not used again.
    unsafe fn drop_body(header: *mut Header) {
        // SAFETY: the caller's promise.
        unsafe { Self::content(header).cast::<F>().drop_in_place() }
    }
}

pub struct Stack {
    pub arena: Arena,
    /// The innermost frame, or null. It and all of its callers hold their bodies.
    top: *mut Header,
    /// Whether `top` is a tail call that is to take its caller's place.
    pub replaces_caller: bool,
    /// The result of the frame that finished last, in memory that was just released, until it is taken.
    pub result: *mut (),
    /// The chain of tail calls that the outermost frame is part of, until it passes that on.
    pub link: Option<Link>,
    /// Whether recursion that never ends is stopped.
    pub is_limited: bool,
}

impl Stack {
    /// It is valid only while `first_chunk` is, and a [`Clear`] must be dropped before it.
    #[inline]
    pub fn new(first_chunk: Chunk, link: Option<Link>) -> Self {
        let (arena, top, result) = (Arena::new(first_chunk), ptr::null_mut(), ptr::null_mut());
        Stack { arena, top, replaces_caller: false, result, link, is_limited: false }
    }

    /// # Safety
    /// `stack` must be valid for as long as the new frame, and not be borrowed.
    #[inline]
    pub unsafe fn push<B: Body>(stack: *mut Self, body: B) {
        // SAFETY: the caller's promise. Starting a body runs no user code, and does not use the stack.
        let this = unsafe { &mut *stack };
        let frame = this.arena.allocate(Layout::new::<Frame<B::Future>>()).cast::<Header>();
        let header = Header { caller: this.top, kind: Frame::<B::Future>::KIND };
        // SAFETY: the block is new, and has the frame's layout.
        unsafe {
            frame.write(header);
            (&raw mut (*frame.cast::<Frame<B::Future>>()).resume).write(body.resume());
            Frame::<B::Future>::content(frame).cast::<B::Future>().write(body.start(Frames(stack)));
        }
        this.top = frame;
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.top.is_null()
    }

    /// The chain, if the running frame is the outermost and so may pass it on. It must then pend.
    pub fn leave(&mut self) -> Option<Link> {
        // SAFETY: a frame is running.
        self.link.take_if(|_| unsafe { (*self.top).caller.is_null() })
    }

    /// Unlinks the top frame, whose bytes stay as they are until the next push.
    ///
    /// # Safety
    /// There must be a frame.
    #[inline]
    unsafe fn pop(&mut self) -> *mut Header {
        self.arena.release(self.top.cast());
        // SAFETY: the caller's promise.
        let caller = unsafe { (*self.top).caller };
        mem::replace(&mut self.top, caller)
    }

    /// Drops the caller of the top frame, and moves that frame to its place.
    ///
    /// # Safety
    /// The top frame must not have started, and must borrow nothing from its caller.
    unsafe fn replace_caller(&mut self) {
        let callee = self.top;
        // SAFETY: `callee` is a frame, and so is its caller.
        let Header { caller, kind } = unsafe { callee.read() };
        // SAFETY: the caller holds its body, which may still own `self`. That may panic, so it is unlinked first.
        unsafe {
            (*callee).caller = (*caller).caller;
            ((*caller).kind.drop_body)(caller);
        }
        self.arena.release(caller.cast());
        self.top = self.arena.allocate(kind.layout).cast();
        // SAFETY: a future that has not started can move. The blocks may overlap, which `copy` allows.
        unsafe { ptr::copy(callee.cast::<u8>(), self.top.cast(), kind.layout.size()) };
    }
}

/// Drops every frame of a stack that outlives it. A callee may borrow from its caller, so the innermost
/// goes first. Frames are pinned, so it goes on after a destructor has panicked.
pub struct Clear(pub(super) *mut Stack);

impl Drop for Clear {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the stack is valid, and no frame is running.
        while unsafe { !(*self.0).is_empty() } {
            // SAFETY: as above, and there is a frame.
            let (frame, rest) = (unsafe { (*self.0).pop() }, Clear(self.0));
            // SAFETY: it holds its body, and is no longer on the stack.
            unsafe { ((*frame).kind.drop_body)(frame) };
            mem::forget(rest);
        }
    }
}

/// Polls the innermost frame with the caller's own context, until the outermost is finished or one waits.
///
/// # Safety
/// `stack` must be valid, and its outermost frame must have the result type `R`.
#[inline]
pub unsafe fn drive<R>(stack: *mut Stack, context: &mut Context<'_>) -> Poll<R> {
    // SAFETY: the caller's promise.
    unsafe { drive_frames(stack, context).map(|result| result.cast::<R>().read()) }
}

/// # Safety
/// `stack` must be valid.
#[inline]
unsafe fn drive_frames(stack: *mut Stack, context: &mut Context<'_>) -> Poll<*mut ()> {
    // The callers unwind now, before any `catch_unwind` returns.
    let on_panic = Clear(stack);
    let outcome = loop {
        // SAFETY: the caller's promise.
        let top = unsafe { (*stack).top };
        assert!(!top.is_null(), "`async fn` resumed after completion or a panic");
        // SAFETY: `top` holds its body, and a frame moves only before it starts.
        let outcome = unsafe { ((*top).kind.resume)(top, context) };
        // SAFETY: no frame is running, so nothing else uses the stack.
        let stack = unsafe { &mut *stack };
        match outcome {
            Poll::Ready(result) => {
                // SAFETY: the frame that ran is on top, because it awaited its calls.
                unsafe { stack.pop() };
                if stack.top.is_null() {
                    break outcome;
                }
                stack.result = result;
            }
            // It has made no call, so it waits.
            Poll::Pending if stack.top == top => {
                stack.arena.trim();
                break outcome;
            }
            Poll::Pending if mem::take(&mut stack.replaces_caller) => {
                // SAFETY: this is what `Frames::replace` requires.
                unsafe { stack.replace_caller() }
            }
            Poll::Pending => {}
        }
    };
    mem::forget(on_panic);
    outcome
}
