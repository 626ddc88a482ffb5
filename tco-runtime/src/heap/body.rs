//! A call that has its arguments, and becomes a frame when it starts.

use core::marker::PhantomData;
use core::pin::Pin;
use core::task::{Context, Poll};

use super::frames::Frames;

/// Polls a body. Each function brings its own: one that all shared would have the compiler
/// instantiate it within itself for each function on a cycle, up to its recursion limit.
pub type Resume<F> = fn(Pin<&mut F>, &mut Context<'_>) -> Poll<<F as Future>::Output>;

pub trait Sealed {}

/// Hidden functions are found by name, and user code can define any name. But it can only pass a
/// real one of these along, and has no [`Frames`] to start it with.
pub trait Body: Sealed {
    type Output;
    type Future: Future<Output = Self::Output>;

    fn resume(&self) -> Resume<Self::Future>;
    fn start(self, frames: Frames) -> Self::Future;
}

/// It holds no `F`, so it has a finite size. It has the auto traits and the lifetimes of `F`.
pub struct Lazy<Start, F: Future>(Start, Resume<F>, PhantomData<F>);

impl<Start: FnOnce(Frames) -> F, F: Future> Lazy<Start, F> {
    /// # Safety
    /// `start` must only return an async block that keeps the rules of [`Frames`], and `resume` must poll it.
    #[inline(always)]
    pub unsafe fn new(start: Start, resume: Resume<F>) -> Self {
        Lazy(start, resume, PhantomData)
    }
}

// The compiler would find the same, in more steps towards its recursion limit for each function on a way.
// SAFETY: these are its fields.
unsafe impl<Start: Send, F: Future + Send> Send for Lazy<Start, F> {}

impl<Start, F: Future> Sealed for Lazy<Start, F> {}

impl<Start: FnOnce(Frames) -> F, F: Future> Body for Lazy<Start, F> {
    type Output = F::Output;
    type Future = F;

    #[inline(always)]
    fn resume(&self) -> Resume<F> {
        self.1
    }

    #[inline(always)]
    fn start(self, frames: Frames) -> F {
        self.0(frames)
    }
}
