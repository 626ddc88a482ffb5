//! Destructors, which grow the stack whatever the limit.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use tco::{Nested, STACK_GROWS, StackExhausted, tco, with_stack};

use crate::stacks::{DEPTH, count, with_and_without_room};
use crate::support::{Log, Noisy, fail, fails, small_thread};

const TIGHT: usize = 64 << 10;

/// Counts its drops.
struct Tally<'a>(&'a AtomicU32);

impl Drop for Tally<'_> {
    fn drop(&mut self) {
        self.0.fetch_add(1, Relaxed);
    }
}

struct Link<'a>(Option<Box<Link<'a>>>, &'a AtomicU32);

impl Drop for Link<'_> {
    #[tco(grow)]
    fn drop(&mut self) {
        drop(self.0.take());
        self.1.fetch_add(1, Relaxed);
    }
}

fn links(drops: &AtomicU32) -> Option<Box<Link<'_>>> {
    (0..DEPTH).fold(None, |next, _| Some(Box::new(Link(next, drops))))
}

struct List<T> {
    _item: T,
    _rest: Nested<Option<Box<List<T>>>>,
}

fn list<T>(items: impl Iterator<Item = T>) -> Option<Box<List<T>>> {
    items.fold(None, |rest, item| Some(Box::new(List { _item: item, _rest: rest.into() })))
}

#[test]
fn an_annotated_drop_frees_a_long_chain() {
    let drops = AtomicU32::new(0);
    small_thread(|| drop(links(&drops)));
    assert_eq!(drops.into_inner(), DEPTH);
}

#[test]
fn an_annotated_drop_runs_before_those_of_the_fields() {
    struct Owner<'a> {
        log: &'a Log,
        _field: Noisy<'a>,
    }
    #[tco(grow)]
    impl Drop for Owner<'_> {
        fn drop(&mut self) {
            self.log.note("owner");
        }
    }
    with_and_without_room(|| {
        let log = Log::default();
        drop(Owner { log: &log, _field: log.noisy("field") });
        assert_eq!(log.take(), "owner -field");
    });
}

#[test]
fn an_annotated_drop_is_not_limited() {
    let drops = AtomicU32::new(0);
    assert_eq!(with_stack(TIGHT, || drop(links(&drops))), Ok(()));
    assert_eq!(drops.into_inner(), DEPTH);
}

#[test]
fn a_method_that_is_only_named_drop_is_limited() {
    struct Table;
    #[tco(grow)]
    impl Table {
        fn drop(&self) -> u32 {
            count(DEPTH)
        }
    }
    let expected = if STACK_GROWS { Err(StackExhausted) } else { Ok(DEPTH) };
    assert_eq!(with_stack(TIGHT, || Table.drop()), expected);
}

#[test]
fn the_drop_of_nested_is_not_limited() {
    let drops = AtomicU32::new(0);
    let list = list((0..DEPTH).map(|_| Tally(&drops)));
    assert_eq!(with_stack(TIGHT, || drop(list)), Ok(()));
    assert_eq!(drops.into_inner(), DEPTH);
}

#[test]
fn a_helper_inside_the_drop_of_nested_is_not_limited() {
    struct Busy<'a>(&'a AtomicU32);
    impl Drop for Busy<'_> {
        fn drop(&mut self) {
            self.0.fetch_add(count(DEPTH), Relaxed);
        }
    }
    let total = AtomicU32::new(0);
    assert_eq!(with_stack(TIGHT, || drop(Nested::new(Busy(&total)))), Ok(()));
    assert_eq!(total.into_inner(), DEPTH);
}

#[test]
fn a_helper_at_each_level_of_a_deep_drop_is_not_limited() {
    struct Busy<'a>(&'a AtomicU32);
    impl Drop for Busy<'_> {
        fn drop(&mut self) {
            self.0.fetch_add(count(3), Relaxed);
        }
    }
    let total = AtomicU32::new(0);
    let list = list((0..DEPTH).map(|_| Busy(&total)));
    assert_eq!(with_stack(TIGHT, || drop(list)), Ok(()));
    assert_eq!(total.into_inner(), 3 * DEPTH);
}

#[test]
fn no_limit_applies_during_a_panic() {
    struct Busy<'a>(&'a AtomicU32);
    impl Drop for Busy<'_> {
        fn drop(&mut self) {
            self.0.store(count(DEPTH), Relaxed);
        }
    }
    let total = AtomicU32::new(0);
    assert!(fails(|| {
        _ = with_stack(TIGHT, || {
            let _busy = Busy(&total);
            fail()
        });
    }));
    assert_eq!(total.into_inner(), DEPTH);
}

#[test]
fn the_limit_returns_after_a_drop_even_one_that_panics() {
    struct Bomb;
    impl Drop for Bomb {
        fn drop(&mut self) {
            fail()
        }
    }
    let outcome = with_stack(TIGHT, || {
        drop(list(0..DEPTH));
        assert!(fails(|| drop(Nested::new(Bomb))));
        count(DEPTH)
    });
    assert_eq!(outcome, if STACK_GROWS { Err(StackExhausted) } else { Ok(DEPTH) });
}

#[test]
fn a_panic_in_a_deep_drop_still_drops_the_rest() {
    struct Bomb(bool);
    impl Drop for Bomb {
        fn drop(&mut self) {
            if self.0 {
                fail()
            }
        }
    }
    let drops = AtomicU32::new(0);
    let list = list((0..DEPTH).map(|n| (Bomb(n == DEPTH / 2), Tally(&drops))));
    assert!(small_thread(|| fails(|| drop(list))));
    assert_eq!(drops.into_inner(), DEPTH);
}

#[test]
fn the_limit_of_with_stack_spares_what_an_annotated_drop_calls() {
    struct List(Option<Box<List>>, std::rc::Rc<std::cell::Cell<u32>>);
    #[tco(grow)]
    impl Drop for List {
        fn drop(&mut self) {
            assert_eq!(count(100), 100);
            drop(self.0.take());
            self.1.set(self.1.get() + 1);
        }
    }
    let finished = std::rc::Rc::default();
    let link = |rest, _| Some(Box::new(List(rest, std::rc::Rc::clone(&finished))));
    let list = (0..10_000).fold(None, link);
    assert_eq!((with_stack(TIGHT, || drop(list)), finished.get()), (Ok(()), 10_000));
}
