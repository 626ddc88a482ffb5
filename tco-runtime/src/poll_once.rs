//! Runs a body in which `?` or a macro may hide a `return`.
//!
//! A twin returns `Done<R>`, but a hidden `return` gives an `R`. So the body runs as an async block
//! with output `R`, polled once. It is ready with a value, or pends after it has made a tail call.

use core::cell::Cell;
use core::convert::Infallible;
use core::future::{Pending, pending};
use core::pin::pin;
use core::task::{Context, Poll, Waker};

use crate::frame::{Done, Inside};

/// Carries the proof of a tail call out of the async block.
pub struct Called<R>(Cell<Option<Done<R>>>);

impl<R> Called<R> {
    #[inline(always)]
    pub fn not_yet() -> Self {
        Called(Cell::new(None))
    }

    /// Keeps `done`, and returns what the block awaits in order to leave.
    #[inline(always)]
    pub fn leave(&self, done: Done<R>) -> Pending<Infallible> {
        self.0.set(Some(done));
        pending()
    }

    #[inline(always)]
    pub fn poll_once(&self, inside: Inside, body: impl Future<Output = R>) -> Done<R> {
        match pin!(body).poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(value) => inside.finish(value),
            Poll::Pending => match self.0.take() {
                Some(done) => done,
                None => panic!("a macro awaited in a `#[tco]` function that is not async"),
            },
        }
    }
}
