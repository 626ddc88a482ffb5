//! `Location::caller()` gives the line that it gives without the attribute.

use crate::support::{DEEP, small_stack};
use std::cell::Cell;
use std::ops::{Index, IndexMut};
use std::panic::Location;
use tco::{tail, tco};

#[track_caller]
fn caller_line() -> u32 {
    Location::caller().line()
}

trait Locate {
    #[track_caller]
    fn locate(&self, hops: u32) -> u32;
}

#[test]
fn an_impl_repeats_the_track_caller_of_its_trait() {
    struct Probe;

    #[tco]
    impl Locate for Probe {
        #[track_caller]
        fn locate(&self, hops: u32) -> u32 {
            if hops == 0 { Location::caller().line() } else { self.locate(hops - 1) }
        }
    }

    assert_eq!(Probe.locate(0), line!());
    assert_eq!(small_stack(|| Probe.locate(DEEP)), line!());
    assert_eq!((&Probe as &dyn Locate).locate(3), line!());
}

#[test]
fn a_method_alone_may_repeat_track_caller() {
    struct Probe<T>(T);

    impl<T> Locate for Probe<T> {
        #[tco]
        #[track_caller]
        fn locate(&self, hops: u32) -> u32 {
            if hops == 0 { Location::caller().line() } else { self.locate(hops - 1) }
        }
    }

    assert_eq!(small_stack(|| Probe('x').locate(DEEP)), line!());
}

#[test]
fn an_annotated_trait_passes_track_caller_on() {
    #[tco]
    trait Trace {
        #[track_caller]
        fn required(&self, hops: u32) -> u32;

        #[track_caller]
        fn provided(&self, hops: u32) -> u32 {
            if hops == 0 { caller_line() } else { self.provided(hops - 1) }
        }
    }

    #[tco]
    impl Trace for char {
        #[track_caller]
        fn required(&self, hops: u32) -> u32 {
            if hops == 0 { Location::caller().line() } else { self.required(hops - 1) }
        }
    }

    assert_eq!(small_stack(|| 'x'.provided(DEEP)), line!());
    assert_eq!(small_stack(|| 'x'.required(DEEP)), line!());
}

#[test]
fn indexing_reports_the_line_of_the_brackets() {
    struct Ring<T>([T; 2], Cell<u32>);

    #[tco]
    impl<T> Index<u32> for Ring<T> {
        type Output = T;

        fn index(&self, at: u32) -> &T {
            self.1.set(caller_line());
            if at < 2 { &self.0[at as usize] } else { self.index(at - 2) }
        }
    }

    impl<T> IndexMut<u32> for Ring<T> {
        #[tco]
        fn index_mut(&mut self, at: u32) -> &mut T {
            self.1.set(caller_line());
            if at < 2 { &mut self.0[at as usize] } else { self.index_mut(at - 2) }
        }
    }

    small_stack(|| {
        let mut ring = Ring(['a', 'b'], Cell::new(0));
        assert_eq!((ring[DEEP + 1], ring.1.get()), ('b', line!()));
        ring[DEEP] = 'c';
        assert_eq!((ring.0, ring.1.get()), (['c', 'b'], line!() - 1));
    });
}

#[test]
fn tail_to_a_tracking_function_reports_the_line_of_the_call() {
    #[track_caller]
    fn offset<T>(_: T, line: u32) -> u32 {
        caller_line().abs_diff(line)
    }

    #[tco]
    #[track_caller]
    fn annotated(hops: u32, line: u32) -> u32 {
        if hops == 0 { caller_line().abs_diff(line) } else { annotated(hops - 1, line) }
    }

    #[tco]
    fn pick(way: u32) -> u32 {
        match way {
            0 => tail!(offset((), line!())),
            1 => tail!(offset::<u8>(0, line!())),
            2 => tail!(annotated(3, line!())),
            _ => annotated(3, line!()),
        }
    }

    assert_eq!([0, 1, 2, 3].map(pick), [0; 4]);
}

#[test]
fn tail_to_a_tracking_method_reports_the_line_of_the_call() {
    struct Reporter;

    #[tco]
    impl Reporter {
        #[track_caller]
        fn offset(&self, line: u32) -> u32 {
            caller_line().abs_diff(line)
        }

        fn pick(&self, way: u32) -> u32 {
            match way {
                0 => self.offset(line!()),
                1 => tail!(Self::offset(self, line!())),
                2 => tail!(Reporter::offset(self, line!())),
                _ => tail!(self.offset(line!())),
            }
        }
    }

    assert_eq!([0, 1, 2, 3].map(|way| Reporter.pick(way)), [0; 4]);
}

#[test]
fn an_index_that_may_call_another_function_keeps_the_location() {
    struct Lines(Cell<u32>);

    #[tco]
    fn fallback(n: u32) -> &'static () {
        if n == 0 { &() } else { fallback(n - 1) }
    }

    #[tco]
    impl Index<u32> for Lines {
        type Output = ();

        fn index(&self, n: u32) -> &() {
            self.0.set(caller_line());
            fallback(n)
        }
    }

    let lines = Lines(Cell::new(0));
    let ((), line) = (lines[1], line!());
    assert_eq!(lines.0.get(), line);
}
