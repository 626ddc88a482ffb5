//! A fragment of `macro_rules!` stays one expression, wherever it stands.

use tco::{tail, tco};

use crate::support::{DEEP, small_stack};

#[tco]
fn same(n: u32) -> u32 {
    n
}

#[test]
fn an_operation_keeps_its_precedence_in_the_arguments_of_a_macro() {
    macro_rules! double {
        ($sum:expr) => {
            tail!(same(2 * $sum))
        };
    }
    macro_rules! define {
        ($sum:expr) => {
            #[tco]
            fn untouched() -> String {
                format!("{} {} {}", 2 * $sum, $sum * 2, $sum as f32 / 2.0)
            }

            #[tco]
            fn marked() -> u32 {
                tail!(same(2 * $sum))
            }

            #[tco]
            fn marked_in_a_macro(n: u32) -> u32 {
                double!(n + 2)
            }

            #[tco(deep)]
            fn beside_a_recursive_call(n: u32) -> u32 {
                if n == 0 { 1 } else { vec![$sum * beside_a_recursive_call(n - 1); 1][0] }
            }
        };
    }
    define!(1 + 2);

    assert_eq!(untouched(), "6 6 1.5");
    assert_eq!((marked(), marked_in_a_macro(1), beside_a_recursive_call(2)), (6, 6, 9));
}

#[test]
fn a_block_reaches_a_macro_as_one_token() {
    macro_rules! one_token {
        ($token:tt) => {
            $token
        };
    }
    macro_rules! define {
        ($choice:expr) => {
            #[tco]
            fn choose() -> u32 {
                same(one_token!($choice))
            }
        };
    }
    define!(if same(0) == 0 { 1 } else { 2 });

    assert_eq!(choose(), 1);
}

#[test]
fn a_fragment_may_be_the_tail_call() {
    macro_rules! define {
        ($name:ident($n:ident) => $call:expr) => {
            #[tco]
            fn $name($n: u32) -> u32 {
                if $n == 0 { 7 } else { $call }
            }
        };
    }
    define!(count(n) => count(n - 1));

    assert_eq!(small_stack(|| count(DEEP)), 7);
}

mod ping {
    #[tco::tco]
    pub fn ping(n: u32) -> u32 {
        if n == 0 { 7 } else { super::pong(n - 1) }
    }
}

macro_rules! define_pong {
    () => {
        #[tco(crate = $crate::fragments::renamed)]
        fn pong(n: u32) -> u32 {
            $crate::fragments::ping::ping(n)
        }
    };
}
use ::tco as renamed;
define_pong!();

#[test]
fn a_path_may_start_at_the_crate_of_a_macro() {
    assert_eq!(small_stack(|| pong(DEEP)), 7);
}

#[test]
fn an_operation_keeps_its_precedence_in_the_definition_of_a_macro() {
    macro_rules! define {
        ($sum:expr) => {
            #[tco]
            fn doubled() -> u32 {
                macro_rules! double {
                    () => {
                        2 * $sum
                    };
                }
                same(double!())
            }
        };
    }
    define!(1 + 2);

    assert_eq!(doubled(), 6);
}

#[test]
#[allow(unreachable_code, clippy::diverging_sub_expression, clippy::never_loop)]
fn a_field_is_no_method_and_a_jump_takes_no_more_than_it_was_given() {
    struct Both {
        read: fn() -> &'static str,
    }

    impl Both {
        fn read(&self) -> &'static str {
            "method"
        }
    }

    const BOTH: Both = Both { read: || "field" };

    macro_rules! define {
        ($field:expr, $returning:expr, $label:lifetime, $breaking:expr) => {
            #[tco]
            fn call() -> &'static str {
                $field()
            }

            #[tco]
            fn returns() -> bool {
                $returning || true
            }

            #[tco]
            fn breaks() -> bool {
                $label: loop {
                    let _ = $breaking || true;
                }
            }
        };
    }
    define!(BOTH.read, return false, 'out, break 'out false);

    assert_eq!((call(), BOTH.read(), returns(), breaks()), ("field", "method", false, false));
}

#[test]
fn an_inner_macro_gets_a_fragment_as_it_was_written() {
    macro_rules! text {
        ($value:expr) => {
            stringify!($value)
        };
    }
    macro_rules! define {
        ($value:expr) => {
            #[tco]
            fn show(n: u32) -> &'static str {
                if n > 0 { show(n - 1) } else { text!($value) }
            }
        };
    }
    define!(1 + 2);
    assert_eq!(show(3), "1 + 2");
}

#[test]
fn a_block_fragment_ends_a_statement_in_a_function_with_no_result() {
    #[rustfmt::skip]
    macro_rules! define {
        ($count:ident, $left:ident, $first:block) => {
            #[tco]
            fn drain($count: &mut u32, $left: u32) {
                $first
                *$count += 1;
                drain($count, $left - 1)
            }
        };
    }
    define!(count, left, {
        if left == 0 {
            return;
        }
    });
    let mut count = 0;
    small_stack(|| drain(&mut count, DEEP));
    assert_eq!(count, DEEP);
}
