//! What is allocated, and what is not.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use tco::{Trampoline, tail, tco};

#[derive(Clone, Copy, Default)]
struct Usage {
    allocations: usize,
    live_bytes: isize,
    peak_bytes: isize,
}

thread_local! {
    static USAGE: Cell<Usage> = const { Cell::new(Usage { allocations: 0, live_bytes: 0, peak_bytes: 0 }) };
}

fn record(allocations: usize, bytes: isize) {
    let before = USAGE.get();
    let live_bytes = before.live_bytes + bytes;
    let peak_bytes = before.peak_bytes.max(live_bytes);
    USAGE.set(Usage { allocations: before.allocations + allocations, live_bytes, peak_bytes });
}

struct Counting;

// SAFETY: every request goes unchanged to the system allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        record(1, layout.size() as isize);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        record(0, -(layout.size() as isize));
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

const STEPS: usize = 200_000;

fn measure(work: impl FnOnce() -> usize) -> Usage {
    USAGE.take();
    assert_eq!(work(), STEPS);
    let usage = USAGE.get();
    assert_eq!(usage.live_bytes, 0);
    usage
}

#[test]
fn tail_calls_allocate_nothing() {
    #[tco]
    fn small(n: usize) -> usize {
        if n == STEPS { n } else { large([n; 200]) }
    }
    #[tco]
    fn large(copies: [usize; 200]) -> usize {
        tail!([small][0](copies[199] + 1))
    }
    // The first meeting may add a record to the table of twins.
    small(0);
    assert_eq!(measure(|| small(0)).allocations, 0);
}

#[test]
fn a_trampoline_allocates_once_for_each_step_and_twice_for_the_run() {
    let left = || (0..STEPS).fold(Trampoline::ret(0), |chain, _| chain.map(|n| n + 1)).run();
    assert_eq!(measure(left).allocations, STEPS + 2);
    assert_eq!(measure(|| Trampoline::ret(STEPS).run()).allocations, 0);
}

#[test]
fn suspended_and_right_nested_chains_take_constant_memory() {
    fn suspended(n: usize) -> Trampoline<'static, usize> {
        if n == STEPS { n.into() } else { Trampoline::suspend(move || suspended(n + 1)) }
    }
    fn right(n: usize) -> Trampoline<'static, usize> {
        if n == STEPS { n.into() } else { Trampoline::ret(n + 1).flat_map(right) }
    }
    for chain in [suspended, right] {
        let usage = measure(|| chain(0).run());
        assert_eq!(usage.allocations, STEPS + 2);
        assert!(usage.peak_bytes < 200, "{} bytes", usage.peak_bytes);
    }
}

#[tco(deep)]
fn length(items: &[()]) -> usize {
    match items {
        [] => 0,
        [_, rest @ ..] => 1 + length(rest),
    }
}

#[test]
fn deep_allocates_nothing_while_shallow() {
    assert_eq!(measure(|| (0..STEPS / 20).map(|_| length(&[(); 20])).sum()).allocations, 0);
}

#[test]
fn a_deep_frame_takes_at_most_64_bytes() {
    // The list of segments is allocated once, and lasts as long as the thread.
    length(&[(); STEPS]);
    let peak = measure(|| length(&[(); STEPS])).peak_bytes as usize;
    assert!(peak <= 64 * STEPS, "{} bytes a frame", peak / STEPS);
}

#[tco(deep)]
mod mixed {
    pub fn nest(depth: usize, steps: usize) -> usize {
        if depth == 0 { ping(steps, 0) } else { nest(depth - 1, steps).max(depth) }
    }

    fn ping(left: usize, done: usize) -> usize {
        if left == 0 { done } else { pong([left; 8], done) }
    }

    fn pong(left: [usize; 8], done: usize) -> usize {
        if done == usize::MAX { 1 + nest(0, 0) } else { ping(left[7] - 1, done + 1) }
    }
}

#[test]
fn tail_calls_below_deep_frames_take_no_memory() {
    mixed::nest(5000, 0);
    let peak = measure(|| mixed::nest(5000, STEPS)).peak_bytes as usize;
    assert!(peak < 1 << 20, "{peak} bytes");
}
