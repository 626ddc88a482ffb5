//! The check for an `async fn`, whose body runs when it is polled and not when it is called.

use core::pin::Pin;
use core::task::{Context, Poll};

use super::check::checked;
use super::grower::Grower;
use super::nested::Nested;

/// A function's body, which is polled and dropped after a check.
pub struct Checked<F>(&'static Grower, Nested<F>);

impl<F: Future> Checked<F> {
    #[inline(always)]
    pub fn new(grower: &'static Grower, body: F) -> Self {
        Checked(grower, Nested::new(body))
    }
}

impl<F: Future> Future for Checked<F> {
    type Output = F::Output;

    #[inline]
    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<F::Output> {
        let grower = self.0;
        // SAFETY: nothing moves the body out of a `Checked`, and `Nested` drops it in place.
        let body = unsafe { self.map_unchecked_mut(|checked| &mut *checked.1) };
        checked(grower, || body.poll(context))
    }
}

/// Lets a future hold another of its own type.
#[cfg(feature = "alloc")]
#[inline(always)]
pub fn boxed<F: Future>(body: F) -> Pin<alloc::boxed::Box<F>> {
    alloc::boxed::Box::pin(body)
}

#[cfg(not(feature = "alloc"))]
#[inline(always)]
pub fn boxed<F: Future>(body: F) -> F {
    body
}
