//! The call stack on the heap. A frame is a function's body as a future; it pends to make a call.

use core::alloc::Layout;
use core::future::poll_fn;
use core::marker::PhantomData;
use core::mem::{ManuallyDrop, MaybeUninit};
use core::pin::Pin;
use core::ptr;
use core::task::{Context, Poll, RawWaker, RawWakerVTable, Waker};

use super::arena::Arena;
use crate::site::exports::Returns;

#[repr(C)]
struct Frame<F: Future> {
    header: Header,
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
        let result = core::task::ready!(
            unsafe { Pin::new_unchecked(&mut *content.cast::<F>()) }.poll(context)
        );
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

struct Stack {
    arena: Arena,
    /// The innermost frame, or null. It and all of its callers hold their bodies.
    top: *mut Header,
    /// Whether `top` is a tail call that is to take its caller's place.
    replaces_caller: bool,
    /// The result of the frame that finished last, in memory that was just released.
    result: *mut (),
}

impl Stack {
    #[inline]
    fn push<F: Future>(&mut self, body: F) {
        let frame = self.arena.allocate(Layout::new::<Frame<F>>()).cast::<Frame<F>>();
        let header = Header { caller: self.top, kind: Frame::<F>::KIND };
        // SAFETY: the block is new, and has the frame's layout.
        unsafe {
            frame.write(Frame { header, content: Content { body: ManuallyDrop::new(body) } })
        };
        self.top = frame.cast();
    }

    /// # Safety
    /// There must be a frame, and its body must be finished or dropped.
    #[inline]
    unsafe fn pop(&mut self) {
        self.arena.release(self.top.cast());
        // SAFETY: the caller's promise; releasing a block leaves its bytes alone.
        self.top = unsafe { (*self.top).caller };
    }

    /// Moves the top frame to where its caller is.
    ///
    /// # Safety
    /// The top frame must not have started, and its caller must own nothing any more.
    unsafe fn replace_caller(&mut self) {
        let callee = self.top;
        // SAFETY: `callee` is a frame, and so is its caller.
        let Header { caller, kind } = unsafe { callee.read() };
        self.top = caller;
        // SAFETY: the caller's promise.
        unsafe { self.pop() };
        let moved = self.arena.allocate(kind.layout);
        // SAFETY: a future that has not started can move. The blocks may overlap, which `copy` allows.
        unsafe { ptr::copy(callee.cast::<u8>(), moved, kind.layout.size()) };
        // SAFETY: `moved` now starts with a header.
        unsafe { (*moved.cast::<Header>()).caller = self.top };
        self.top = moved.cast();
    }
}

/// Only unwinding leaves frames behind. A callee may borrow from its caller, so it goes first.
impl Drop for Stack {
    fn drop(&mut self) {
        while !self.top.is_null() {
            // SAFETY: `top` holds its body. A second panic aborts, so it is not dropped twice.
            unsafe { ((*self.top).kind.drop_body)(self.top) };
            // SAFETY: the body was just dropped.
            unsafe { self.pop() };
        }
    }
}

/// A function's body, which only the driver can poll. Hidden functions are found by name, and user
/// code can define any name, but it can only pass a real one of these along.
pub struct Body<F>(F);

impl<F: Future> Body<F> {
    /// # Safety
    /// `block` must be an async block that keeps the rules of [`Frames`].
    #[inline(always)]
    pub unsafe fn new(block: F) -> Self {
        Body(block)
    }
}

/// The running stack. Only a [`Body`] holds one, under a name that user code cannot write, and it
/// awaits each call at once, in its own async block and in no inner one.
#[derive(Clone, Copy)]
pub struct Frames(*mut Stack);

impl Frames {
    /// # Safety
    /// The result must be awaited directly by a [`Body`], so that the waker is the driver's.
    #[inline(always)]
    pub unsafe fn current() -> impl Future<Output = Frames> {
        poll_fn(|context| Poll::Ready(Frames(context.waker().data().cast_mut().cast())))
    }

    /// Calls `body`, which may borrow from the caller until the call has been awaited.
    #[inline]
    pub fn call<'a, R>(self, body: Body<impl Future<Output = R> + 'a>) -> Callee<'a, R> {
        // SAFETY: the stack outlives its frames, and the driver holds no borrow of it while one runs.
        unsafe { (*self.0).push(body.0) };
        Callee { has_started: false, types: PhantomData }
    }

    /// Calls `body` in place of the caller, which returns `R` and has dropped its locals. The caller
    /// is never resumed.
    #[inline]
    pub fn replace<'a, R>(
        self,
        _: Returns<R>,
        body: Body<impl Future<Output = R> + 'a>,
    ) -> Callee<'a, R> {
        // SAFETY: as in `call`.
        unsafe { (*self.0).replaces_caller = true };
        self.call(body)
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

static NO_WAKING: RawWakerVTable =
    RawWakerVTable::new(|data| RawWaker::new(data, &NO_WAKING), |_| {}, |_| {}, |_| {});

/// Runs the body that `first` makes, and all of its calls, on the heap.
#[cold]
#[inline(never)]
pub fn on_heap<F: Future>(first: impl FnOnce() -> Body<F>) -> F::Output {
    // Leaves just past the native budget are common, and need no allocation.
    let mut first_chunk = [MaybeUninit::uninit(); 512];
    let arena = Arena::new(&raw mut first_chunk[..]);
    let (top, result) = (ptr::null_mut(), ptr::null_mut());
    let mut stack = Stack { arena, top, replaces_caller: false, result };
    stack.push(first().0);
    // SAFETY: there is one frame. The last to finish has its result type, and `stack` still holds it.
    unsafe { drive(&raw mut stack).cast::<F::Output>().read() }
}

/// Returns the address of the outermost frame's result.
///
/// # Safety
/// `stack` must be valid and have one frame.
unsafe fn drive(stack: *mut Stack) -> *mut () {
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
                    return result;
                }
            }
            Poll::Pending if core::mem::take(&mut stack.replaces_caller) => {
                // SAFETY: this is what `Frames::replace` requires.
                unsafe { stack.replace_caller() }
            }
            Poll::Pending => {}
        }
    }
}
