//! Where on the stack a program runs.

use std::hint::black_box;
use std::panic::resume_unwind;

pub fn stack_address() -> usize {
    let local = 0u8;
    black_box(&raw const local).addr()
}

/// No frame is this large, and a stack's reserve is larger.
pub fn are_on_different_stacks(caller: usize, callee: usize) -> bool {
    caller.abs_diff(callee) > 256 << 10
}

pub fn on_thread(stack_size: usize, body: impl FnOnce() + Send + 'static) {
    let thread = std::thread::Builder::new().stack_size(stack_size).spawn(body);
    thread.unwrap().join().unwrap_or_else(|panic| resume_unwind(panic));
}

/// An address below which a check switches to a new segment. The stack must be able to grow.
#[inline(never)]
pub fn find_edge() -> usize {
    let here = stack_address();
    let switches = are_on_different_stacks(here, tco::grow(stack_address));
    if switches { here } else { black_box(find_edge()) }
}

/// Uses up the stack down to `address`, and runs `body` there.
#[inline(never)]
pub fn descend_to(address: usize, body: &mut dyn FnMut()) {
    const STRIDE: usize = 16 << 10;
    #[inline(never)]
    fn stride(address: usize, body: &mut dyn FnMut()) {
        let padding = std::mem::MaybeUninit::<[u8; STRIDE]>::uninit();
        descend_to(address, body);
        black_box(&padding);
    }
    match stack_address().saturating_sub(address) {
        0 => body(),
        distance if distance > 3 * STRIDE => stride(address, body),
        _ => descend_to(address, body),
    }
    // Or the optimiser would make a loop of this.
    black_box(address);
}
