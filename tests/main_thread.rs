//! The main thread, whose stack each C library reports in its own way. The harness would run a test on another.

use std::hint::black_box;
use std::mem::MaybeUninit;

#[inline(never)]
fn address() -> usize {
    let local = 0u8;
    black_box(&raw const local).addr()
}

/// Returns the address of the last frame.
#[tco::tco(grow)]
fn descend(levels: u32) -> usize {
    let frame = MaybeUninit::<[u8; 8 << 10]>::uninit();
    let last = if levels == 0 { address() } else { descend(levels - 1) };
    black_box(&frame);
    last
}

fn main() {
    if tco::STACK_GROWS {
        assert!(
            address().abs_diff(descend(32)) < 512 << 10,
            "a shallow call left the thread's stack"
        );
        assert!(address().abs_diff(descend(4_000)) > 8 << 20);
    }
}
