//! What segments cost, and what happens when none can be had. Each test has a process to itself.

use std::panic::catch_unwind;
use std::sync::Barrier;

use tco::{Nested, StackExhausted, with_stack};

use crate::child::{in_child, output_of_child};
use crate::descent::{DEPTH, deep_down, descend};
use crate::support::{fail, fails, small_thread};

const MIB: usize = 1 << 20;

fn status(field: &str) -> usize {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let value = status.lines().find_map(|line| line.strip_prefix(field)).unwrap();
    value.trim_matches([':', '\t', ' ', 'k', 'B']).parse::<usize>().unwrap() << 10
}

fn mapped() -> usize {
    status("VmSize")
}

fn resident() -> usize {
    status("VmRSS")
}

#[track_caller]
fn assert_keeps_at_most(bytes: usize, measure: fn() -> usize, work: impl FnOnce()) {
    let before = measure();
    work();
    let kept = measure().saturating_sub(before);
    assert!(kept <= bytes, "{kept} bytes were kept");
}

#[test]
fn a_thread_gives_its_segments_back_when_it_ends() {
    let run_thread = || small_thread(|| deep_down(|| ()));
    in_child(|| {
        // The system keeps the stack of the first thread for the others.
        run_thread();
        assert_keeps_at_most(4 * MIB, mapped, || (0..8).for_each(|_| run_thread()));
    });
}

#[test]
fn a_thread_gives_back_what_its_thread_local_destructors_used() {
    struct Farewell;
    impl Drop for Farewell {
        fn drop(&mut self) {
            deep_down(|| ());
        }
    }
    thread_local!(static FAREWELL: Farewell = const { Farewell });
    let run_thread = |grows_first| {
        small_thread(|| FAREWELL.with(|_| descend(if grows_first { DEPTH } else { 0 }, &mut || ())))
    };
    in_child(|| {
        run_thread(true);
        assert_keeps_at_most(4 * MIB, mapped, || (0..8).for_each(|n| run_thread(n % 2 == 0)));
    });
}

#[test]
fn a_thread_keeps_little_after_one_deep_call() {
    in_child(|| {
        assert_keeps_at_most(40 * MIB, mapped, || {
            let before = mapped();
            assert!(descend(8 * DEPTH, &mut mapped) > before + 64 * MIB);
        });
    });
}

#[test]
fn a_panic_or_exhaustion_gives_the_segments_back() {
    in_child(|| {
        assert_keeps_at_most(40 * MIB, mapped, || {
            for _ in 0..4 {
                assert!(fails(|| deep_down(|| fail())));
                assert_eq!(with_stack(8 * MIB, || deep_down(|| ())), Err(StackExhausted));
            }
        });
    });
}

#[test]
fn idle_threads_keep_little_between_them() {
    const THREADS: usize = 40;
    let all = Barrier::new(THREADS + 1);
    let work = || {
        deep_down(|| all.wait());
        all.wait();
        all.wait();
    };
    in_child(|| {
        let before = resident();
        let idle = std::thread::scope(|scope| {
            for _ in 0..THREADS {
                std::thread::Builder::new()
                    .stack_size(128 << 10)
                    .spawn_scoped(scope, work)
                    .unwrap();
            }
            all.wait();
            all.wait();
            let idle = resident();
            all.wait();
            idle
        });
        assert!(idle < before + 32 * MIB, "from {before} to {idle} bytes");
    });
}

#[test]
fn shallow_calls_map_nothing() {
    in_child(|| assert_keeps_at_most(MIB, mapped, || descend(10, &mut || ())));
}

#[test]
fn a_large_stack_costs_only_the_pages_that_are_touched() {
    in_child(|| {
        let before = resident();
        let inside = with_stack(512 * MIB, resident).unwrap();
        assert!(inside < before + 8 * MIB, "from {before} to {inside} bytes");
    });
}

fn limit_address_space(spare_bytes: usize) {
    let bytes = (mapped() + spare_bytes) as libc::rlim_t;
    let limit = libc::rlimit { rlim_cur: bytes, rlim_max: bytes };
    // SAFETY: the call only reads `limit`.
    assert_eq!(unsafe { libc::setrlimit(libc::RLIMIT_AS, &limit) }, 0);
}

#[test]
fn a_segment_that_cannot_be_mapped_gives_a_clear_panic() {
    in_child(|| {
        limit_address_space(128 * MIB);
        let panic = catch_unwind(|| descend(32 * DEPTH, &mut || ())).unwrap_err();
        let message = panic.downcast_ref::<String>().unwrap();
        assert!(
            message.contains("`descend` needs more stack, which cannot be mapped"),
            "{message}"
        );
        assert_eq!(deep_down(|| 7), 7);
    });
}

#[test]
fn a_drop_that_can_get_no_segment_aborts() {
    struct List(#[expect(dead_code)] Option<Nested<Box<List>>>);
    let Some(output) = output_of_child(|| {
        let list = (0..1_000_000).fold(List(None), |rest, _| List(Some(Box::new(rest).into())));
        limit_address_space(2 * MIB);
        drop(list);
    }) else {
        return;
    };
    let errors = String::from_utf8_lossy(&output.stderr);
    assert_eq!(errors, "`tco::Nested` needs more stack for a drop, and no memory is left\n");
    assert_eq!(output.status.code(), None);
}

#[test]
fn with_stack_beyond_the_address_space_is_an_error() {
    in_child(|| {
        limit_address_space(64 * MIB);
        assert_eq!(with_stack(128 * MIB, || 7), Err(StackExhausted));
        assert_eq!(with_stack(MIB, || 7), Ok(7));
    });
}
