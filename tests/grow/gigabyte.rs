//! The limit on runaway recursion, and what may pass it.
#![cfg(not(tco_portable))]

use std::hint::black_box;
use std::mem::MaybeUninit;
use std::panic::catch_unwind;
use std::sync::{Mutex, MutexGuard, PoisonError};

use tco::tco;

use crate::stacks::{DEPTH, count, plus_one};

/// Large frames reach the limit in few calls, which unwind quickly.
const FRAME: usize = 128 << 10;
const PAST_THE_LIMIT: u32 = ((1 << 30) / FRAME + 200) as u32;

#[inline(never)]
fn in_large_frame(body: impl FnOnce() -> u32) -> u32 {
    let padding = [const { MaybeUninit::<u8>::uninit() }; FRAME];
    black_box(&padding);
    plus_one(body())
}

/// Each test touches a gigabyte, so they take turns.
fn take_turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

#[tco(grow)]
fn climb(n: u32) -> u32 {
    if n == 0 { 0 } else { in_large_frame(|| climb(n - 1)) }
}

#[test]
fn runaway_recursion_names_the_function_and_the_remedies() {
    let _turn = take_turn();
    let panic = catch_unwind(|| climb(PAST_THE_LIMIT)).unwrap_err();
    let message = panic.downcast_ref::<String>().unwrap();
    for part in ["`climb`", "1 GiB", "#[tco(deep)]", "with_stack"] {
        assert!(message.contains(part), "{message}");
    }
    assert_eq!(count(DEPTH), DEPTH);
}

#[test]
fn deep_goes_past_the_limit_and_may_call_helpers_there() {
    #[tco(deep)]
    fn climb(n: u32) -> u32 {
        if n == 0 { count(DEPTH) } else { in_large_frame(|| climb(n - 1)) }
    }
    let _turn = take_turn();
    assert_eq!(climb(PAST_THE_LIMIT), PAST_THE_LIMIT + DEPTH);
}

#[test]
fn a_larger_with_stack_goes_past_the_limit() {
    let _turn = take_turn();
    assert_eq!(tco::with_stack(3 << 29, || climb(PAST_THE_LIMIT)), Ok(PAST_THE_LIMIT));
}
