//! The size of a group does not run into the compiler's recursion limit.

use crate::support::{DEEP, small_stack, small_thread};
use tco::tco;

const MEMBERS: u32 = 140;

/// Gives `$make` each member's name beside that of the next, in a ring.
macro_rules! ring {
    ($make:ident) => {
        ring! { $make:
            a0 a1 a2 a3 a4 a5 a6 a7 a8 a9 b0 b1 b2 b3 b4 b5 b6 b7 b8 b9
            c0 c1 c2 c3 c4 c5 c6 c7 c8 c9 d0 d1 d2 d3 d4 d5 d6 d7 d8 d9
            e0 e1 e2 e3 e4 e5 e6 e7 e8 e9 f0 f1 f2 f3 f4 f5 f6 f7 f8 f9
            g0 g1 g2 g3 g4 g5 g6 g7 g8 g9 h0 h1 h2 h3 h4 h5 h6 h7 h8 h9
            o0 o1 o2 o3 o4 o5 o6 o7 o8 o9 j0 j1 j2 j3 j4 j5 j6 j7 j8 j9
            k0 k1 k2 k3 k4 k5 k6 k7 k8 k9 l0 l1 l2 l3 l4 l5 l6 l7 l8 l9
            m0 m1 m2 m3 m4 m5 m6 m7 m8 m9 n0 n1 n2 n3 n4 n5 n6 n7 n8 n9
        }
    };
    ($make:ident: $first:ident $($rest:ident)+) => {
        $make!([$first $($rest)+] [$($rest)+ $first]);
    };
}

#[test]
fn each_function_of_a_module_may_have_conditions() {
    macro_rules! functions {
        ([$($name:ident)+] [$($next:ident)+]) => {
            #[tco]
            mod states {$(
                #[cfg(not(target_os = "none"))]
                pub fn $name(left: u32) -> &'static str {
                    if left == 0 { stringify!($name) } else { $next(left - 1) }
                }

                #[cfg(target_os = "none")]
                pub fn $name(left: u32) -> &'static str {
                    missing(left)
                }
            )+}
        };
    }

    ring!(functions);
    assert_eq!(small_stack(|| states::a0(MEMBERS * 2000 - 1)), "n9");
}

#[test]
fn each_method_of_a_generic_impl_may_have_a_condition_of_its_own() {
    struct Machine<T>(T, u32);

    macro_rules! methods {
        ([$($name:ident)+] [$($next:ident)+]) => {
            #[tco]
            impl<T> Machine<T> {$(
                #[cfg(not($name))]
                fn $name(&mut self) -> u32 {
                    self.1 += 1;
                    if self.1 == DEEP { self.1 } else { self.$next() }
                }
            )+}
        };
    }

    ring!(methods);
    assert_eq!(small_stack(|| Machine('x', 0).a0()), DEEP);
}

#[test]
fn a_deep_module_may_have_many_members() {
    macro_rules! functions {
        ([$($name:ident)+] [$($next:ident)+]) => {
            #[tco(deep)]
            mod rules {$(
                pub fn $name(input: &[u8]) -> u32 {
                    let [first, rest @ ..] = input else { return 0 };
                    $next(rest) + u32::from(*first)
                }
            )+}
        };
    }

    ring!(functions);
    let input = vec![2; DEEP as usize];
    assert_eq!(small_thread(|| (rules::a0(&input), rules::n9(&input))), (2 * DEEP, 2 * DEEP));
}

#[test]
fn a_deep_impl_may_have_many_members() {
    struct Grammar(u32);

    macro_rules! methods {
        ([$($name:ident)+] [$($next:ident)+]) => {
            #[tco(deep)]
            impl Grammar {$(
                fn $name(&mut self, left: u32) {
                    if left > 0 {
                        self.$next(left - 1);
                        self.0 += 1;
                    }
                }
            )+}
        };
    }

    ring!(methods);
    let mut grammar = Grammar(0);
    small_thread(|| grammar.g5(DEEP));
    assert_eq!(grammar.0, DEEP);
}
