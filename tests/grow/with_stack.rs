//! `with_stack` and `remaining_stack`.

use std::cell::Cell;
use std::panic::{catch_unwind, resume_unwind};
use std::rc::Rc;
use std::sync::Mutex;

use tco::{STACK_GROWS, StackExhausted, remaining_stack, tco, with_stack};

use crate::stacks::{DEPTH, count, plus_one};
use crate::support::small_thread;

const TIGHT: usize = 64 << 10;
const AMPLE: usize = 256 << 20;

/// The outcome of a body that gives `value` only where `with_stack` is no limit.
fn exhausted_or<T>(value: T) -> Result<T, StackExhausted> {
    if STACK_GROWS { Err(StackExhausted) } else { Ok(value) }
}

#[test]
fn the_stack_grows_unless_the_build_is_portable() {
    assert_eq!(STACK_GROWS, cfg!(not(tco_portable)));
    assert_eq!(remaining_stack().is_some(), STACK_GROWS);
}

#[test]
fn the_body_runs_on_the_same_thread_and_may_borrow() {
    let mut threads = Vec::new();
    assert_eq!(with_stack(TIGHT, || threads.push(std::thread::current().id())), Ok(()));
    assert_eq!(threads, [std::thread::current().id()]);
}

#[test]
fn a_large_stack_protects_code_with_no_attribute() {
    fn unchecked(n: u32) -> u32 {
        if n == 0 { 0 } else { plus_one(unchecked(n - 1)) }
    }
    assert_eq!(small_thread(|| with_stack(AMPLE, || unchecked(DEPTH))), Ok(DEPTH));
}

#[test]
fn exhaustion_runs_every_destructor() {
    #[tco(grow)]
    fn hold(n: u32, token: Rc<Cell<u32>>) -> u32 {
        token.set(token.get() + 1);
        if n == 0 { 0 } else { plus_one(hold(n - 1, token.clone())) }
    }
    let levels = Rc::new(Cell::new(0));
    assert_eq!(with_stack(TIGHT, || hold(DEPTH, levels.clone())), exhausted_or(DEPTH));
    assert!(levels.get() > 10);
    assert_eq!(Rc::strong_count(&levels), 1);
}

#[test]
fn exhaustion_poisons_a_lock_that_is_held() {
    let lock = Mutex::new(0);
    let outcome = with_stack(TIGHT, || {
        let mut guard = lock.lock().unwrap();
        *guard = count(DEPTH);
    });
    assert_eq!(outcome, exhausted_or(()));
    assert_eq!(lock.is_poisoned(), STACK_GROWS);
}

#[test]
fn the_stack_grows_again_after_exhaustion() {
    small_thread(|| {
        for _ in 0..2 {
            assert_eq!(with_stack(TIGHT, || count(DEPTH)), exhausted_or(DEPTH));
            assert_eq!(count(DEPTH), DEPTH);
        }
    });
}

#[test]
fn the_innermost_limit_applies() {
    let tight_in_ample = || (with_stack(TIGHT, || count(DEPTH)), count(DEPTH));
    assert_eq!(with_stack(AMPLE, tight_in_ample), Ok((exhausted_or(DEPTH), DEPTH)));
    assert_eq!(with_stack(TIGHT, || with_stack(AMPLE, || count(DEPTH))), Ok(Ok(DEPTH)));
}

#[test]
fn the_outer_limit_returns_after_an_inner_one() {
    let outcome = with_stack(TIGHT, || with_stack(AMPLE, || DEPTH).map(count));
    assert_eq!(outcome, exhausted_or(Ok(DEPTH)));
}

#[test]
fn another_panic_passes_through_with_its_payload() {
    let panic = catch_unwind(|| with_stack(TIGHT, || resume_unwind(Box::new(7u8)))).unwrap_err();
    assert_eq!(panic.downcast_ref(), Some(&7u8));
}

#[test]
fn a_size_that_cannot_be_mapped_is_an_error() {
    for bytes in [usize::MAX, usize::MAX - 4096, usize::MAX - (2 << 20)] {
        let mut has_run = false;
        assert_eq!(with_stack(bytes, || has_run = true), exhausted_or(()));
        assert_eq!(has_run, !STACK_GROWS);
    }
}

#[test]
fn a_size_of_zero_fails_at_the_first_check() {
    assert_eq!(with_stack(0, || 7), Ok(7));
    assert_eq!(with_stack(0, || count(0)), exhausted_or(0));
}

#[test]
fn the_error_is_an_error() {
    let error: Box<dyn std::error::Error + Send + Sync> = StackExhausted.into();
    assert_eq!(error.to_string(), "the stack is exhausted");
}

#[cfg(not(tco_portable))]
mod remaining {
    use super::*;

    #[test]
    fn starts_near_the_size_that_was_asked_for() {
        for bytes in [TIGHT, TIGHT + 1, AMPLE] {
            let left = with_stack(bytes, remaining_stack).unwrap().unwrap();
            assert!((bytes - (16 << 10)..=bytes).contains(&left), "{left} of {bytes}");
        }
    }

    #[test]
    fn stays_large_across_segments_and_comes_back() {
        #[tco(grow)]
        fn record(n: u32, levels: &mut Vec<usize>) {
            let left = remaining_stack().unwrap();
            if n > 0 {
                record(n - 1, levels);
            }
            assert_eq!(remaining_stack(), Some(left));
            levels.push(left);
        }
        let mut levels = Vec::new();
        small_thread(|| record(10 * DEPTH, &mut levels));
        assert!(!levels.is_sorted() && levels.iter().all(|&left| left > 64 << 10));
    }

    #[test]
    fn stops_a_function_with_no_attribute_in_time() {
        fn descend() -> u32 {
            if remaining_stack() < Some(32 << 10) { 0 } else { plus_one(descend()) }
        }
        assert!(small_thread(descend) > 100);
    }

    #[test]
    fn exhaustion_outlasts_a_catch_which_can_read_it() {
        let mut message = None;
        let outcome = with_stack(TIGHT, || {
            let payload = std::panic::catch_unwind(|| count(u32::MAX)).unwrap_err();
            message = payload.downcast_ref::<&str>().copied();
        });
        assert_eq!(outcome, Err(StackExhausted));
        assert!(message.unwrap().contains("`tco::with_stack` is exhausted"));
    }

    #[test]
    fn lets_a_function_stop_with_no_unwind() {
        #[tco(grow)]
        fn descend() -> u32 {
            if remaining_stack() < Some(16 << 10) { 0 } else { plus_one(descend()) }
        }
        let [shallow, deep] = [TIGHT, 4 * TIGHT].map(|bytes| with_stack(bytes, descend).unwrap());
        assert!(0 < shallow && 4 * shallow < deep, "{shallow} and {deep} levels");
    }
}
