//! `stacker`, which switches stacks with no knowledge of segments.
//!
//! `maybe_grow` compares the stack pointer with the limit of the last stack that it knows, so it
//! grows only from a segment that lies below that one. A test that needs this order of mappings has
//! a process to itself.

use std::hint::black_box;

use tco::{StackExhausted, remaining_stack, tco, with_stack};

use crate::child::in_child;
use crate::descent::{deep_down, descend};
use crate::support::{fail, fails, small_thread};

fn with_stacker<T>(body: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(64 << 10, 1 << 20, body)
}

fn count_with_stacker(n: u32) -> u32 {
    with_stacker(|| {
        let frame = [0u8; 4096];
        black_box(&frame);
        if n == 0 { 0 } else { black_box(count_with_stacker(n - 1)) + 1 }
    })
}

#[test]
fn a_segment_is_entered_from_a_stack_of_stacker() {
    assert_eq!(small_thread(|| stacker::grow(128 << 10, || deep_down(|| 7))), 7);
}

#[test]
fn stacker_grows_from_a_segment() {
    in_child(|| assert_eq!(small_thread(|| deep_down(|| count_with_stacker(3_000))), 3_000));
}

#[test]
fn the_two_alternate_at_every_level() {
    #[tco(grow)]
    fn count(n: u32) -> u32 {
        with_stacker(|| if n == 0 { 0 } else { descend(4, &mut || count(n - 1)) + 1 })
    }
    in_child(|| assert_eq!(small_thread(|| count(1_000)), 1_000));
}

#[test]
fn a_panic_crosses_both_kinds_of_stack() {
    small_thread(|| {
        let before = remaining_stack();
        assert!(fails(|| deep_down(|| stacker::grow(128 << 10, || deep_down(|| fail())))));
        assert_eq!(remaining_stack(), before);
        assert_eq!(deep_down(|| count_with_stacker(100)), 100);
    });
}

#[test]
fn a_limit_holds_after_a_visit_to_stacker() {
    let mut visit = None;
    let outcome = with_stack(256 << 10, || {
        visit = Some(stacker::grow(128 << 10, || descend(3, &mut || 7)));
        deep_down(|| 7)
    });
    assert_eq!((visit, outcome), (Some(7), Err(StackExhausted)));
}
