//! A macro sees `self` as it is written, and finds the receiver of the current step.
// Each test keeps its method of `Dir` beside its assertions.
#![allow(non_local_definitions)]

use crate::support::{DEEP, Log, small_stack};
use std::fmt::{self, Display, Formatter};
use tco::{tail, tco};

struct Dir<'a>(&'a str, Option<&'a Dir<'a>>);

const BIN: Dir = Dir("bin", Some(&Dir("usr", Some(&Dir("root", None)))));

impl Display for Dir<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(self.0)
    }
}

macro_rules! watch {
    ($log:expr, $value:expr) => {
        $log.note(format_args!("{}={}", stringify!($value), $value))
    };
}

#[test]
fn a_macro_prints_self_by_its_name() {
    impl Dir<'_> {
        #[tco(drop_early)]
        fn watch(&self, log: &Log) {
            watch!(log, self.0);
            if let Some(parent) = self.1 {
                parent.watch(log);
            }
        }
    }

    let log = Log::default();
    BIN.watch(&log);
    assert_eq!(log.take(), "self.0=bin self.0=usr self.0=root");
}

#[test]
#[should_panic(expected = "assertion failed: self.0.len() < 3")]
fn a_failed_assertion_quotes_self_in_a_generic_group() {
    struct Batch<T>(Vec<T>);

    #[tco]
    impl<T: Clone> Batch<T> {
        fn fill(mut self, item: T, left: u32) -> usize {
            self.0.push(item.clone());
            self.check(item, left)
        }

        fn check(self, item: T, left: u32) -> usize {
            assert!(self.0.len() < 3);
            if left == 0 { self.0.len() } else { self.fill(item, left - 1) }
        }
    }

    Batch(Vec::new()).fill('x', 5);
}

#[test]
fn format_strings_capture_self_wherever_a_macro_takes_them() {
    macro_rules! event {
        (to: $log:expr, $level:literal; $($message:tt)+) => {
            $log.note(format_args!("{}:{}", $level, format_args!($($message)+)))
        };
    }

    #[tco]
    impl Dir<'_> {
        fn announce(&self, log: &Log) {
            event!(to: log, "{self}"; r"{self}/{{self}}");
            if let Some(parent) = self.1 {
                parent.announce(log);
            }
        }
    }

    let log = Log::default();
    BIN.announce(&log);
    assert_eq!(log.take(), "{self}:bin/{self} {self}:usr/{self} {self}:root/{self}");
}

#[test]
fn a_macro_rule_matches_the_keyword_in_a_trait_impl() {
    macro_rules! kind {
        (self) => {
            "receiver"
        };
        ($other:tt) => {
            "other"
        };
    }

    #[tco]
    trait Describe {
        fn describe(&self, log: &Log);
    }

    #[tco]
    impl Describe for Dir<'_> {
        fn describe(&self, log: &Log) {
            log.note(format_args!("{self}:{}:{}", kind!(self), kind!(log)));
            if let Some(parent) = self.1 {
                tail!((parent as &dyn Describe).describe(log))
            }
        }
    }

    let log = Log::default();
    BIN.describe(&log);
    assert_eq!(log.take(), "bin:receiver:other usr:receiver:other root:receiver:other");
}

#[test]
fn a_method_that_a_macro_makes_keeps_self_and_is_eliminated() {
    struct Gauge(u32);

    macro_rules! until {
        ($name:ident, $this:ident, $done:expr) => {
            #[tco]
            fn $name($this) -> (&'static str, u32) {
                if $done { (stringify!($done), $this.0) } else { Self($this.0 + 1).$name() }
            }
        };
    }

    impl Gauge {
        until!(rise, self, self.0 == DEEP);
    }

    assert_eq!(small_stack(|| Gauge(0).rise()), ("self.0 == DEEP", DEEP));
}

#[test]
fn self_keeps_its_name_under_deep() {
    #[tco(deep)]
    impl Dir<'_> {
        fn depth(&self, log: &Log) -> u32 {
            let above = match self.1 {
                Some(parent) => parent.depth(log),
                None => 0,
            };
            watch!(log, self);
            log.note(format_args!("({self})"));
            above + 1
        }
    }

    let log = Log::default();
    assert_eq!(BIN.depth(&log), 3);
    assert_eq!(log.take(), "self=root (root) self=usr (usr) self=bin (bin)");
}
