//! Recursion that uses several segments in any build.

use std::hint::black_box;

use tco::tco;

/// With frames of at least 4 KiB, this is 12 MiB.
pub const DEPTH: u32 = 3_000;

/// Calls `bottom` from `n` levels down, and checks on the way back that no frame has changed.
#[tco(grow)]
pub fn descend<T>(n: u32, bottom: &mut dyn FnMut() -> T) -> T {
    let mut frame = [n; 1024];
    black_box(&mut frame);
    let result = if n == 0 { bottom() } else { descend(n - 1, bottom) };
    assert!(*black_box(&frame) == [n; 1024], "a frame was overwritten");
    result
}

pub fn deep_down<T>(mut bottom: impl FnMut() -> T) -> T {
    descend(DEPTH, &mut bottom)
}
