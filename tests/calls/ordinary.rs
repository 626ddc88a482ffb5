use std::fmt::Debug;
use std::panic::Location;

use tco::tco;

use crate::support::{DEEP, Log, small_stack};

#[test]
fn a_plain_callee_runs_while_locals_live_and_may_borrow_them() {
    fn report(log: &Log, text: &str) {
        log.note(text);
    }
    #[tco]
    fn run(log: &Log) {
        let _local = log.noisy("local");
        report(log, &String::from("call"))
    }
    let log = Log::default();
    run(&log);
    assert_eq!(log.take(), "call -local");
}

#[test]
fn inference_and_coercion_flow_as_written() {
    fn wrap<T>(value: T) -> Option<T> {
        Some(value)
    }
    fn with<T>(read: impl for<'a> Fn(&'a str) -> T) -> T {
        read("text")
    }
    #[tco]
    fn boxed<T>(value: T) -> Box<T> {
        Box::new(value)
    }
    #[tco]
    fn erased() -> Box<dyn Debug> {
        boxed(2)
    }
    #[tco]
    fn pick(n: u32) -> Option<Box<dyn Debug>> {
        match n {
            0 => wrap(Box::new(1)),
            _ => with(|text| Some(Box::new(text.len()) as _)),
        }
    }
    assert_eq!(format!("{:?}", (pick(0), erased(), pick(1))), "(Some(1), 2, Some(4))");
}

#[test]
fn a_fragment_may_end_a_statement_without_a_semicolon() {
    macro_rules! counter {
        ($total:ident, $block:block, $branch:expr, $($statement:stmt),*) => {
            #[tco]
            #[allow(unused_parens)]
            fn count(n: u32, mut $total: u32) -> u32 {
                $block
                $branch
                $($statement;)*
                if n == 0 {
                    return $total;
                }
                $block
                (count(n - 1, $total))
            }
        };
    }
    counter!(total, { total += 1; }, if total > 0 { total += 2 }, let step = 3, total += step);
    assert_eq!(small_stack(|| count(DEEP, 0)), 7 * DEEP + 6);
}

#[test]
fn a_macro_fragment_keeps_its_grouping() {
    macro_rules! define {
        ($sum:expr) => {
            #[tco]
            fn scale(n: u32, by: u32) -> (u32, String) {
                if n == 0 { (by * $sum, format!("{}", $sum * 2)) } else { scale(n - 1, $sum * 2) }
            }
        };
    }
    define!(1 + 2);
    assert_eq!(scale(1, 0), (18, "6".to_owned()));
}

#[test]
fn the_last_temporaries_follow_the_edition() {
    fn read(_: &crate::support::Noisy) {}
    #[tco]
    fn run(log: &Log) {
        let _local = log.noisy("local");
        read(&log.noisy("temporary"))
    }
    let log = Log::default();
    run(&log);
    assert_eq!(log.take(), "-temporary -local");
}

#[test]
fn a_plain_callee_sees_its_real_caller() {
    #[track_caller]
    fn line() -> u32 {
        Location::caller().line()
    }
    #[tco]
    fn run() -> u32 {
        line()
    }
    assert_eq!(run(), line!() - 2);
}

mod annotated {
    #[tco::tco]
    pub fn same(_: u32) -> u32 {
        0
    }

    #[tco::tco]
    pub fn different(_: u32) -> u32 {
        0
    }
}

mod shadowing {
    #[allow(unused_imports)]
    use super::annotated::*;

    fn same(n: u32) -> u32 {
        n
    }

    fn different(text: &str) -> u32 {
        text.len() as u32
    }

    #[tco::tco]
    pub fn run(n: u32) -> u32 {
        if n > 0 { same(n) } else { different(&n.to_string()) }
    }
}

#[test]
fn a_plain_function_shadows_an_annotated_glob_import() {
    assert_eq!([shadowing::run(7), shadowing::run(0)], [7, 1]);
    assert_eq!([annotated::same(7), annotated::different(0)], [0, 0]);
}

#[test]
fn a_name_that_a_macro_binds_is_not_the_function() {
    macro_rules! bind {
        ($name:ident) => {
            let $name = |n: u32| n + 1;
        };
    }
    #[tco]
    fn bump(n: u32) -> u32 {
        bind!(bump);
        bump(n)
    }
    assert_eq!(bump(1), 2);
}

#[test]
fn callees_that_are_no_rust_functions_or_share_a_type_name() {
    extern "C" fn foreign(n: u32) -> u32 {
        n + 1
    }
    #[allow(non_camel_case_types)]
    struct size {
        bytes: u32,
    }
    fn size(bytes: u32) -> u32 {
        size { bytes }.bytes
    }
    #[tco]
    fn run(n: u32) -> u32 {
        match n {
            0 => foreign(n),
            1 => size(5),
            _ => u32::pow(n, 2),
        }
    }
    assert_eq!([0, 1, 3].map(run), [1, 5, 9]);
}

trait Apply {
    fn apply(&mut self, n: u32) -> u32;
    fn bytes(&self) -> usize;
}

#[tco]
impl<F: FnMut(u32) -> u32> Apply for F {
    fn apply(&mut self, n: u32) -> u32 {
        self(n)
    }

    fn bytes(&self) -> usize {
        0
    }
}

trait Measure {
    fn len(&self) -> usize;
}

#[tco]
impl Measure for &str {
    fn len(&self) -> usize {
        (*self).len()
    }
}

#[test]
fn self_may_be_a_closure_or_a_reference() {
    assert_eq!([(|n| n + 1).apply(1) as usize, (|n| n).bytes(), Measure::len(&"abc")], [2, 0, 3]);
}

#[test]
fn a_receiver_may_be_inferred_from_the_call_on_it() {
    struct Twice;
    #[tco]
    impl Twice {
        fn fold(self, start: u32, step: impl Fn(u32, Result<u32, u8>) -> u32) -> u32 {
            let once = (1..3).map(Ok).fold(start, &step);
            (1..3).map(Ok).fold(once, step)
        }
    }
    assert_eq!(Twice.fold(0, |sum, item| sum + item.unwrap()), 6);
}

mod value {
    #[tco::tco]
    pub fn value() -> Option<u32> {
        Some(1)
    }
}

#[test]
fn a_public_function_without_tail_calls_may_share_its_modules_name() {
    mod api {
        pub mod value {}
        pub use crate::ordinary::value::value;
    }
    assert_eq!(api::value(), Some(1));
}

#[test]
fn a_call_through_an_alias_of_the_own_type_may_lend_a_local() {
    struct Sum;
    type Alias = Sum;

    #[tco]
    impl Sum {
        fn add(total: &u32, n: u32) -> u32 {
            let next = total + n;
            if n == 0 { next } else { Alias::add(&next, n - 1) }
        }
    }

    assert_eq!(Sum::add(&0, 4), 10);
}

#[tco]
#[test]
fn a_test_may_lend_a_local_to_its_last_call() {
    let text = String::from("  local");
    assert_is_local(&text)
}

#[tco]
fn assert_is_local(text: &str) {
    match text.strip_prefix(' ') {
        Some(rest) => assert_is_local(rest),
        None => assert_eq!(text, "local"),
    }
}
