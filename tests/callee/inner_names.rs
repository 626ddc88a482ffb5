//! An import or a pattern in the body may give the function's own name to another function.

use crate::support::{DEEP, small_stack};
use tco::tco;

mod other {
    pub fn by_name(_: u32) -> char {
        'n'
    }
    pub fn listed(_: u32) -> char {
        'l'
    }
    pub fn original(_: u32) -> char {
        'r'
    }
}

#[test]
fn an_import_in_the_body_comes_first() {
    #[tco]
    fn by_name(n: u32) -> char {
        use other::by_name;
        if n == 0 { '0' } else { by_name(0) }
    }
    #[tco]
    fn renamed(n: u32) -> char {
        use other::{listed, original as renamed};
        if n == 0 { listed(0) } else { renamed(0) }
    }

    assert_eq!([by_name(1), renamed(0), renamed(1)], ['n', 'l', 'r']);
}

#[test]
fn a_glob_without_the_name_changes_nothing() {
    #[tco]
    fn count(n: u32) -> char {
        use other::*;
        use std::cmp::Ordering::*;
        if n.cmp(&0) == Equal { original(n) } else { count(n - 1) }
    }

    assert_eq!(small_stack(|| count(DEEP)), 'r');
}

#[test]
fn a_foreign_function_in_the_body_comes_first() {
    #[tco]
    fn abs(n: i32) -> i32 {
        unsafe extern "C" {
            safe fn abs(n: i32) -> i32;
        }
        if n == -2 { 0 } else { abs(n - 1) }
    }

    assert_eq!(abs(-1), 2);
}

#[test]
fn a_macro_in_a_pattern_may_bind_the_name() {
    macro_rules! binding {
        ($name:ident) => {
            $name
        };
    }
    #[tco]
    fn pick(n: u32) -> char {
        let binding!(pick) = other::original;
        if n == 0 { '0' } else { pick(0) }
    }

    assert_eq!(pick(1), 'r');
}

#[test]
fn a_public_function_that_calls_an_inner_namesake_leaves_its_name_to_a_module() {
    mod outer {
        pub mod half {
            #[tco::tco(local)]
            pub fn half(n: u32) -> u32 {
                fn half(n: u32) -> u32 {
                    n / 2
                }
                half(n)
            }
        }
        pub use self::half::half;
    }
    assert_eq!(outer::half(8), 4);
}
