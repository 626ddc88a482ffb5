//! Patterns and attributes on parameters, and the order in which parameters are dropped.

use tco::tco;

use crate::stacks::{DEPTH, plus_one, with_and_without_room};
use crate::support::{Log, Noisy, fail, fails, small_thread};

/// Evaluates `$events` with `$function` plain and annotated, and asserts that they agree.
macro_rules! assert_unchanged {
    (fn $($function:tt)*) => { assert_unchanged!(@split [] fn $($function)*) };
    (@split [$($function:tt)*] => $events:expr) => {
        with_and_without_room(|| {
            let plain = { $($function)* $events };
            assert_eq!({ #[tco(grow)] $($function)* $events }, plain);
            assert_eq!({ #[tco(grow)] #[track_caller] $($function)* $events }, plain, "tracked");
        })
    };
    (@split [$($function:tt)*] $next:tt $($rest:tt)*) => {
        assert_unchanged!(@split [$($function)* $next] $($rest)*)
    };
}

fn events(test: impl FnOnce(&Log, [Noisy; 4])) -> String {
    let log = Log::default();
    test(&log, ["a", "b", "c", "d"].map(|name| log.noisy(name)));
    log.take()
}

#[test]
fn unused_parameters_are_dropped_last_to_first() {
    assert_unchanged! {
        fn run(log: &Log, _a: Noisy, _: Noisy, c: Noisy, _d: Noisy) {
            let _local = log.noisy("local");
            log.note(size_of_val(&c));
        }
        => events(|log, [a, b, c, d]| run(log, a, b, c, d))
    }
}

#[test]
fn what_a_pattern_leaves_is_dropped_after_what_it_binds() {
    assert_unchanged! {
        fn run(log: &Log, (_, _b): (Noisy, Noisy), [_c, ..]: [Noisy; 2]) {
            log.note("body");
        }
        => events(|log, [a, b, c, d]| run(log, (a, b), [c, d]))
    }
}

#[test]
fn a_partly_moved_parameter_drops_its_rest_in_place() {
    assert_unchanged! {
        fn run(log: &Log, _a: Noisy, pair: (Noisy, Noisy), _d: Noisy) {
            drop(pair.1);
            log.note("body");
        }
        => events(|log, [a, b, c, d]| run(log, a, (b, c), d))
    }
}

#[test]
fn temporaries_of_the_last_expression_are_dropped_in_order() {
    assert_unchanged! {
        fn run(log: &Log, _: Noisy) -> usize {
            let _local = log.noisy("local");
            size_of_val(&log.noisy("temporary"))
        }
        => events(|log, [a, ..]| log.note(run(log, a)))
    }
}

#[test]
fn a_panic_drops_parameters_in_order() {
    assert_unchanged! {
        fn run(_: Noisy, _b: Noisy, (_c, _): (Noisy, Noisy)) {
            fail()
        }
        => events(|_, [a, b, c, d]| assert!(fails(|| run(a, b, (c, d)))))
    }
}

#[test]
fn an_unused_receiver_is_dropped_after_the_other_parameters() {
    struct Owner<'a> {
        _field: Noisy<'a>,
    }
    impl Owner<'_> {
        fn plain(self, _: Noisy, _c: Noisy) {}
        #[tco(grow)]
        fn grown(self, _: Noisy, _c: Noisy) {}
    }
    with_and_without_room(|| {
        let plain = events(|_, [a, b, c, _]| Owner { _field: a }.plain(b, c));
        assert_eq!(events(|_, [a, b, c, _]| Owner { _field: a }.grown(b, c)), plain);
    });
}

#[test]
fn patterns_bind_as_they_do_without_the_attribute() {
    struct Point {
        x: u32,
        y: u32,
    }
    assert_unchanged! {
        fn run(Point { x, y: mut down }: Point, &(ref name, n): &(String, u32), all @ [first, _]: [u32; 2]) -> String {
            down += x;
            format!("{down} {name} {n} {all:?} {first}")
        }
        => run(Point { x: 1, y: 2 }, &("name".into(), 4), [5, 6])
    }
}

#[test]
fn a_pattern_may_look_like_a_name() {
    struct Unit;
    assert_unchanged! {
        fn run(Unit: Unit, r#type: u32) -> u32 {
            r#type + 1
        }
        => run(Unit, 1)
    }
}

#[test]
fn a_parameter_may_have_the_name_of_its_function() {
    assert_unchanged! {
        fn size(size: u32) -> u32 {
            size + 1
        }
        => size(1)
    }
}

#[test]
fn a_parameter_may_be_configured_in() {
    assert_unchanged! {
        fn run(#[cfg(test)] (a, b): (u32, u32), #[allow(unused_variables)] unused: u32) -> u32 {
            a + b
        }
        => run((1, 2), 3)
    }
}

#[test]
fn a_parameter_may_be_configured_out() {
    assert_unchanged! {
        fn run(#[cfg(not(test))] n: Missing, #[cfg(test)] n: u32, #[cfg(not(test))] _: u8) -> u32 {
            n
        }
        => run(1)
    }
}

#[test]
fn large_arguments_cross_segments_intact() {
    #[tco(grow)]
    fn count((n, mut block): (u32, [u32; 256])) -> u32 {
        block[n as usize % 256] += 1;
        if n == 0 { block.iter().sum::<u32>() - 1 } else { plus_one(count((n - 1, block))) }
    }
    assert_eq!(small_thread(|| count((DEPTH / 10, [0; 256]))), DEPTH / 5);
}

#[test]
fn a_unit_struct_as_a_pattern_is_dropped_once() {
    thread_local!(static DROPS: std::cell::Cell<u32> = const { std::cell::Cell::new(0) });
    struct Permit;
    impl Drop for Permit {
        fn drop(&mut self) {
            DROPS.set(DROPS.get() + 1);
        }
    }
    #[tco(grow)]
    fn grows(Permit: Permit) -> u32 {
        DROPS.get()
    }
    #[tco(drop_early)]
    fn loops(Permit: Permit, again: bool) -> u32 {
        if again { loops(Permit, false) } else { DROPS.get() }
    }

    assert_eq!((grows(Permit), DROPS.take()), (0, 1));
    assert_eq!((loops(Permit, true), DROPS.take()), (1, 2));
}
