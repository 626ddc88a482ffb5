//! The stack of heap frames and its driver. A frame is a body as a future; it pends to make a call.

use core::alloc::Layout;
use core::mem::{ManuallyDrop, MaybeUninit};
use core::pin::Pin;
use core::ptr;
use core::task::{Context, Poll, RawWaker, RawWakerVTable, Waker};

use super::arena::Arena;
use crate::chain::frame::Link;

/// Polls a body. Each function brings its own: one that all shared would have the compiler
/// instantiate it within itself for each function on a cycle, up to its recursion limit.
pub type Resume<F> = fn(Pin<&mut F>, &mut Context<'_>) -> Poll<<F as Future>::Output>;

#[repr(C)]
struct Frame<F: Future> {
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

/// A frame whose body is being dropped.
static EMPTIED: Kind =
    Kind { layout: Layout::new::<()>(), resume: |_, _| Poll::Pending, drop_body: |_| {} };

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
    arena: Arena,
    /// The innermost frame, or null. It and all of its callers hold their bodies.
    top: *mut Header,
    /// Whether `top` is a tail call that is to take its caller's place.
    pub replaces_caller: bool,
    /// The result of the frame that finished last, in memory that was just released.
    pub result: *mut (),
    /// The chain of tail calls that the outermost frame is part of.
    link: Option<Link>,
    /// Whether the outermost frame has passed that chain on, and so has no result.
    has_left: bool,
}

impl Stack {
    #[inline]
    pub fn push<F: Future>(&mut self, body: F, resume: Resume<F>) {
        let frame = self.arena.allocate(Layout::new::<Frame<F>>()).cast::<Frame<F>>();
        let header = Header { caller: self.top, kind: Frame::<F>::KIND };
        // SAFETY: the block is new, and has the frame's layout.
        unsafe {
            frame.write(Frame {
                header,
                resume,
                content: Content { body: ManuallyDrop::new(body) },
            })
        };
        self.top = frame.cast();
    }

    /// The chain, if the running frame is the outermost and so may pass it on. It must then pend.
    pub fn leave(&mut self) -> Option<Link> {
        // SAFETY: a frame is running.
        self.has_left = unsafe { (*self.top).caller.is_null() } && self.link.is_some();
        self.link.filter(|_| self.has_left)
    }

    /// # Safety
    /// There must be a frame, and its body must be finished or dropped.
    #[inline]
    unsafe fn pop(&mut self) {
        self.arena.release(self.top.cast());
        // SAFETY: the caller's promise; releasing a block leaves its bytes alone.
        self.top = unsafe { (*self.top).caller };
    }

    /// Drops the caller of the top frame, and moves that frame to its place.
    ///
    /// # Safety
    /// The top frame must not have started, and must borrow nothing from its caller.
    unsafe fn replace_caller(&mut self) {
        let callee = self.top;
        // SAFETY: `callee` is a frame, and so is its caller.
        let Header { caller, kind } = unsafe { callee.read() };
        // SAFETY: the caller holds its body, which may still own `self`. If that panics, it is emptied.
        unsafe { (ptr::replace(&raw mut (*caller).kind, &EMPTIED).drop_body)(caller) };
        self.top = caller;
        // SAFETY: its body was just dropped.
        unsafe { self.pop() };
        let moved = self.arena.allocate(kind.layout);
        // SAFETY: a future that has not started can move. The blocks may overlap, which `copy` allows.
        unsafe { ptr::copy(callee.cast::<u8>(), moved, kind.layout.size()) };
        // SAFETY: `moved` now starts with a header.
        unsafe { (*moved.cast::<Header>()).caller = self.top };
        self.top = moved.cast();
    }
}

/// A callee may borrow from its caller, so frames that are left go innermost first.
impl Drop for Stack {
    fn drop(&mut self) {
        while !self.top.is_null() {
            // SAFETY: `top` holds its body. Only unwinding leaves one that can panic, and a second
            // panic aborts, so it is not dropped twice.
            unsafe { ((*self.top).kind.drop_body)(self.top) };
            // SAFETY: the body was just dropped.
            unsafe { self.pop() };
        }
    }
}

static NO_WAKING: RawWakerVTable =
    RawWakerVTable::new(|data| RawWaker::new(data, &NO_WAKING), |_| {}, |_| {}, |_| {});

/// Runs `body` and all of its calls. There is no result if it has passed `link` on.
pub fn run<F: Future>(body: F, resume: Resume<F>, link: Option<Link>) -> Option<F::Output> {
    // Shallow calls need no allocation.
    let mut first_chunk = [MaybeUninit::uninit(); 2048];
    let arena = Arena::new(&raw mut first_chunk[..]);
    let (top, result) = (ptr::null_mut(), ptr::null_mut());
    let mut stack = Stack { arena, top, replaces_caller: false, result, link, has_left: false };
    stack.push(body, resume);
    // SAFETY: there is one frame. The last to finish has its result type, and `stack` still holds it.
    unsafe { drive(&raw mut stack).map(|result| result.cast::<F::Output>().read()) }
}

/// Returns the address of the outermost frame's result.
///
/// # Safety
/// `stack` must be valid and have one frame.
unsafe fn drive(stack: *mut Stack) -> Option<*mut ()> {
    // SAFETY: the waker's functions do nothing with its data.
    let waker = unsafe { Waker::new(stack.cast_const().cast(), &NO_WAKING) };
    let mut context = Context::from_waker(&waker);
    loop {
        // SAFETY: the caller's promise.
        let top = unsafe { (*stack).top };
        // SAFETY: `top` holds its body, and a frame moves only before it starts.
        let outcome = unsafe { ((*top).kind.resume)(top, &mut context) };
        // SAFETY: no frame is running, so nothing else uses the stack.
        let stack = unsafe { &mut *stack };
        match outcome {
            Poll::Ready(result) => {
                stack.result = result;
                // SAFETY: the frame that ran is finished, and is on top because it awaited its calls.
                unsafe { stack.pop() };
                if stack.top.is_null() {
                    return Some(result);
                }
            }
            Poll::Pending if stack.has_left => return None,
            Poll::Pending if core::mem::take(&mut stack.replaces_caller) => {
                // SAFETY: this is what `Frames::replace` requires.
                unsafe { stack.replace_caller() }
            }
            Poll::Pending => {}
        }
    }
}
