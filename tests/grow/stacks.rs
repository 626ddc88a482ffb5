//! Puts a test where the stack must grow.

use std::hint::black_box;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use tco::{STACK_GROWS, tco};

use crate::support::small_thread;

/// A depth that overflows `small_thread` unless the stack grows, or a harmless one where it cannot.
pub const DEPTH: u32 = if STACK_GROWS { 30_000 } else { 20 };

/// Keeps the optimiser from turning the recursion that gave `below` into a loop.
pub fn plus_one(below: u32) -> u32 {
    black_box(below) + 1
}

#[tco(grow)]
pub fn count(n: u32) -> u32 {
    if n == 0 { 0 } else { plus_one(count(n - 1)) }
}

#[inline(never)]
fn stack_address() -> usize {
    let local = 0u8;
    black_box(&raw const local).addr()
}

/// Runs `test` twice: with room, and where each annotated function that it calls switches stacks.
pub fn with_and_without_room(test: impl Fn() + Sync) {
    test();
    without_room(&test);
}

/// Runs `test` with more than half of a thread's own stack used.
fn without_room(test: &(dyn Fn() + Sync)) {
    fn descend_to(address: usize, test: &dyn Fn()) {
        let padding = [0u8; 4096];
        black_box(&padding);
        if stack_address() > address {
            descend_to(address, test)
        } else {
            test()
        }
        black_box(&padding);
    }
    small_thread(|| {
        // The system may hand out a larger stack than was asked for.
        let room = tco::remaining_stack().map_or(0, |bytes| bytes / 2);
        descend_to(stack_address() - room - 8192, test);
    });
}

pub fn poll_once<F: Future + Unpin>(future: &mut F) -> Poll<F::Output> {
    pin!(future).poll(&mut Context::from_waker(Waker::noop()))
}

pub fn block_on<F: Future>(future: F) -> F::Output {
    let mut future = pin!(future);
    loop {
        if let Poll::Ready(output) = poll_once(&mut future) {
            return output;
        }
    }
}

pub async fn yield_once() {
    let mut has_waited = false;
    std::future::poll_fn(|_| match std::mem::replace(&mut has_waited, true) {
        true => Poll::Ready(()),
        false => Poll::Pending,
    })
    .await;
}

#[test]
fn only_a_call_without_room_switches_stacks() {
    let switches = || stack_address().abs_diff(tco::grow(stack_address)) > 64 << 10;
    assert!(!switches());
    without_room(&|| assert_eq!(switches(), STACK_GROWS));
}

#[test]
fn a_frame_of_about_half_the_stack_is_safe_in_a_threads_first_call() {
    #[tco(grow)]
    #[inline(never)]
    fn pages<const BYTES: usize>(left: u32) -> u32 {
        let mut page = [1_u8; BYTES];
        black_box(&mut page);
        if left == 0 { 0 } else { pages::<BYTES>(left - 1) + u32::from(black_box(&page)[0]) }
    }

    let depth = if STACK_GROWS { 100 } else { 0 };
    assert_eq!(small_thread(|| pages::<{ 100 << 10 }>(black_box(depth))), depth);
    assert_eq!(small_thread(|| pages::<{ 160 << 10 }>(black_box(depth))), depth);
}
