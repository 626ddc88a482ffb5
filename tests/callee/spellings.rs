//! Less usual ways to write what other tests write plainly.

use crate::support::{DEEP, small_stack};
use tco::tco;

#[test]
fn a_fragment_keeps_its_precedence_in_a_macros_arguments() {
    macro_rules! define {
        ($negative:expr) => {
            #[tco]
            fn magnitude(n: u32) -> String {
                if n == 0 { format!("{}", $negative.abs()) } else { magnitude(n - 1) }
            }
        };
    }
    define!(-4_i32);

    assert_eq!(magnitude(1), "4");
}

#[test]
fn options_may_be_quoted_conditional_or_left_out() {
    #[tco(grow, crate = "::tco")]
    mod group {
        #[tco]
        pub fn bare(n: u32) -> u32 {
            if n == 0 { 1 } else { bare(n - 1) }
        }

        #[cfg_attr(test, tco(mixed))]
        #[cfg_attr(not(test), tco(skip))]
        pub fn conditional(n: u32) -> u32 {
            if n == 0 { 2 } else { conditional(n - 1) }
        }
    }
    #[tco(skip)]
    fn skipped(n: u32) -> u32 {
        if n == 0 { 0 } else { skipped(n - 1) + 1 }
    }

    assert_eq!(
        small_stack(|| [group::bare(DEEP), group::conditional(DEEP), skipped(3)]),
        [1, 2, 3]
    );
}

#[test]
fn the_value_of_a_last_statement_may_have_any_type() {
    #[tco]
    fn note(seen: &mut Vec<u32>) {
        make(seen);
    }
    #[tco]
    fn make<T: Default>(seen: &mut Vec<T>) -> T {
        seen.push(T::default());
        T::default()
    }

    let mut seen = Vec::new();
    note(&mut seen);
    assert_eq!(seen, [0]);
}
