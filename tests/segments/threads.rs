//! Each thread has segments of its own, to its very end.

use std::cell::RefCell;
use std::sync::Barrier;
use std::sync::mpsc::{Sender, channel};
use std::thread;

use tco::{Nested, StackExhausted, with_stack};

use crate::descent::deep_down;
use crate::support::small_thread;

#[test]
fn many_threads_are_deep_at_once() {
    const THREADS: usize = 16;
    let all_are_deep = Barrier::new(THREADS);
    let meet = |id| {
        deep_down(|| {
            all_are_deep.wait();
            id
        })
    };
    thread::scope(|scope| {
        let threads: Vec<_> = (0..THREADS).map(|id| scope.spawn(move || meet(id))).collect();
        assert!(threads.into_iter().map(|thread| thread.join().unwrap()).eq(0..THREADS));
    });
}

#[test]
fn a_thread_started_on_a_segment_may_borrow_from_it() {
    let sum = deep_down(|| {
        let on_the_segment = [1, 2, 3];
        small_thread(|| deep_down(|| on_the_segment.iter().sum::<u32>()))
    });
    assert_eq!(sum, 6);
}

#[test]
fn a_limit_binds_only_its_own_thread() {
    let mut elsewhere = None;
    let here = with_stack(64 << 10, || {
        elsewhere = Some(small_thread(|| deep_down(|| 7)));
        deep_down(|| 7)
    });
    assert_eq!((here, elsewhere), (Err(StackExhausted), Some(7)));
}

/// Recurses when it is dropped, and reports the result.
struct Farewell(Sender<u32>);

impl Drop for Farewell {
    fn drop(&mut self) {
        self.0.send(deep_down(|| 7)).unwrap();
    }
}

#[test]
fn thread_local_destructors_grow_before_and_after_the_spare_segment_is_gone() {
    thread_local! {
        static EARLY: RefCell<Option<Farewell>> = const { RefCell::new(None) };
        static LATE: RefCell<Option<Farewell>> = const { RefCell::new(None) };
    }
    let (sender, results) = channel();
    small_thread(|| {
        EARLY.set(Some(Farewell(sender.clone())));
        deep_down(|| ());
        LATE.set(Some(Farewell(sender)));
    });
    assert_eq!(Vec::from_iter(results), [7, 7]);
}

#[test]
fn a_thread_may_first_grow_in_a_thread_local_destructor() {
    struct Link {
        _next: Nested<Option<Box<Link>>>,
        _farewell: Option<Farewell>,
    }
    thread_local! {
        static CHAIN: RefCell<Option<Link>> = const { RefCell::new(None) };
    }
    let (sender, results) = channel();
    let last = Link { _next: None.into(), _farewell: Some(Farewell(sender)) };
    let link = |next, _| Link { _next: Some(Box::new(next)).into(), _farewell: None };
    small_thread(|| CHAIN.set(Some((0..50_000).fold(last, link))));
    assert_eq!(Vec::from_iter(results), [7]);
}

#[test]
#[cfg(target_pointer_width = "64")]
fn a_large_leaf_that_fits_its_thread_fits_at_every_depth() {
    #[inline(never)]
    fn leaf() {
        std::hint::black_box(&std::mem::MaybeUninit::<[u8; 3 << 20]>::uninit());
    }
    #[tco::tco(grow)]
    fn walk(levels: u32) -> u32 {
        let frame = std::mem::MaybeUninit::<[u8; 64 << 10]>::uninit();
        leaf();
        let below = if levels == 0 { 0 } else { walk(levels - 1) + 1 };
        std::hint::black_box(&frame);
        below
    }
    let thread = thread::Builder::new().stack_size(32 << 20).spawn(|| walk(600));
    assert_eq!(thread.unwrap().join().unwrap(), 600);
}
