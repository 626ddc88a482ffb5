//! `#[track_caller]`, whose location is lost only in a call that switches segments.

use std::panic::Location;

use tco::tco;

use crate::stacks::{DEPTH, with_and_without_room};
use crate::support::small_thread;

/// A body that recurses by `$call`, and counts the levels that saw another caller than `$line`.
/// The closure gives each call a location of its own, in place of the one that it would pass on.
macro_rules! count_lost {
    ($n:ident, $line:ident, $call:expr) => {
        u32::from(Location::caller().line() != $line)
            + if $n == 0 { 0 } else { std::hint::black_box(|| $call)() }
    };
}

#[track_caller]
fn assert_tracked(count_lost: impl Fn(u32) -> u32 + Sync) {
    assert_eq!(count_lost(3), 0);
    let lost = small_thread(|| count_lost(DEPTH));
    assert!(lost <= DEPTH / 1000, "{lost} calls lost their location");
}

#[test]
fn a_free_function_sees_its_caller() {
    #[tco(grow)]
    #[track_caller]
    fn below(n: u32, line: u32) -> u32 {
        count_lost!(n, line, below(n - 1, line!()))
    }
    #[track_caller]
    #[tco(grow)]
    fn above(n: u32, line: u32) -> u32 {
        count_lost!(n, line, above(n - 1, line!()))
    }
    assert_tracked(|n| below(n, line!()));
    assert_tracked(|n| above(n, line!()));
}

#[test]
fn a_lone_method_sees_its_caller() {
    struct Probe;
    impl Probe {
        #[tco(grow)]
        #[track_caller]
        fn method(&self, n: u32, line: u32) -> u32 {
            count_lost!(n, line, self.method(n - 1, line!()))
        }
        #[tco(grow)]
        #[track_caller]
        fn associated(n: u32, line: u32) -> u32 {
            count_lost!(n, line, Self::associated(n - 1, line!()))
        }
    }
    assert_tracked(|n| Probe.method(n, line!()));
    assert_tracked(|n| Probe::associated(n, line!()));
}

#[test]
fn an_associated_function_need_not_mention_self() {
    struct Probe;
    impl Probe {
        #[tco(grow)]
        #[track_caller]
        fn lost(n: u32, line: u32) -> u32 {
            count_lost!(n, line, Probe::lost(n - 1, line!()))
        }
    }
    assert_tracked(|n| Probe::lost(n, line!()));
}

#[test]
fn an_associated_function_may_use_the_parameters_of_its_impl() {
    struct Probe<T>(T);
    #[tco(grow)]
    impl<T: Default> Probe<T> {
        #[track_caller]
        fn make() -> T {
            T::default()
        }
    }
    with_and_without_room(|| assert_eq!(Probe::<u8>::make(), 0));
}

trait Tracked {
    #[track_caller]
    fn lost(&self, n: u32, line: u32) -> u32;
    #[track_caller]
    fn lost_with<T>(&self, value: &T, n: u32, line: u32) -> u32;
}

struct Grouped;

#[tco(grow)]
impl Tracked for Grouped {
    #[track_caller]
    fn lost(&self, n: u32, line: u32) -> u32 {
        count_lost!(n, line, self.lost(n - 1, line!()))
    }
    #[track_caller]
    fn lost_with<T>(&self, value: &T, n: u32, line: u32) -> u32 {
        count_lost!(n, line, self.lost_with(std::hint::black_box(value), n - 1, line!()))
    }
}

#[test]
fn an_annotated_impl_may_repeat_it() {
    assert_tracked(|n| Grouped.lost(n, line!()));
}

#[test]
fn a_generic_method_of_an_annotated_impl_may_repeat_it() {
    assert_tracked(|n| Grouped.lost_with(&(), n, line!()));
}

#[test]
fn an_impl_of_index_reports_the_line_that_indexed() {
    struct Lines;
    #[tco(grow)]
    impl std::ops::Index<()> for Lines {
        type Output = Location<'static>;
        fn index(&self, (): ()) -> &Location<'static> {
            Location::caller()
        }
    }
    assert_eq!(Lines[()].line(), line!());
}

#[test]
fn a_lone_method_of_a_trait_impl_sees_its_caller() {
    trait Probe {
        fn lost(&self, n: u32, line: u32) -> u32;
    }
    impl Probe for () {
        #[tco(grow)]
        #[track_caller]
        fn lost(&self, n: u32, line: u32) -> u32 {
            count_lost!(n, line, self.lost(n - 1, line!()))
        }
    }
    assert_tracked(|n| ().lost(n, line!()));
}

#[test]
fn an_untracked_function_does_not_see_its_caller() {
    #[tco(grow)]
    fn is_own_location() -> bool {
        Location::caller().line() == line!()
    }
    with_and_without_room(|| assert!(is_own_location()));
}
