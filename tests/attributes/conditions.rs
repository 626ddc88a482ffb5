//! A `cfg` removes a function whole, wherever it is written.

use tco::tco;

#[test]
fn a_removed_method_leaves_its_name_to_another() {
    struct Machine;

    #[tco]
    impl Machine {
        fn start(n: u32) -> &'static str {
            match n {
                0 => Self::inner(n),
                1 => Self::inner_and_constant(n),
                _ => Self::with_comma(n),
            }
        }

        fn inner(n: u32) -> &'static str {
            #![cfg(not(test))]
            if n == 0 { "removed" } else { Self::start(0) }
        }

        fn inner_and_constant(n: u32) -> &'static str {
            #![cfg(any())]
            if n == 1 { "removed" } else { Self::start(0) }
        }

        #[rustfmt::skip]
        #[cfg(any(),)]
        fn with_comma(n: u32) -> &'static str {
            if n == 2 { "removed" } else { Self::start(0) }
        }
    }

    impl Machine {
        fn inner(_: u32) -> &'static str {
            "inner"
        }

        fn inner_and_constant(_: u32) -> &'static str {
            "constant"
        }

        fn with_comma(_: u32) -> &'static str {
            "comma"
        }
    }

    assert_eq!([0, 1, 2].map(Machine::start), ["inner", "constant", "comma"]);
}

#[test]
fn an_inner_condition_chooses_between_two_functions() {
    #[tco]
    mod group {
        pub fn start(n: u32) -> &'static str {
            end(n)
        }

        fn end(n: u32) -> &'static str {
            #![cfg(not(test))]
            if n == 0 { "removed" } else { start(n - 1) }
        }

        fn end(n: u32) -> &'static str {
            #![cfg(test)]
            if n == 0 { "kept" } else { start(n - 1) }
        }
    }

    assert_eq!(group::start(3), "kept");
}

#[test]
#[allow(clippy::non_minimal_cfg, clippy::match_single_binding)]
fn what_is_removed_is_neither_counted_nor_refused() {
    #[tco]
    trait Count {
        #[cfg(any())]
        fn count(&self, n: u32) -> u32 {
            self.count(n) + 1
        }

        #[cfg(all())]
        fn count(&self, n: u32) -> u32 {
            match n {
                0 => 7,
                #[cfg(any())]
                1 => self.count(0) + 1,
                _ => self.count(
                    #[cfg(any())]
                    0,
                    n - 1,
                ),
            }
        }
    }
    impl Count for () {}

    #[tco]
    mod outer {
        mod removed {
            #![cfg(any())]
            fn count(n: u32) -> u32 {
                count(n) + 1
            }
        }
    }

    assert_eq!(crate::support::small_stack(|| ().count(crate::support::DEEP)), 7);
}

#[test]
fn conditions_that_differ_only_in_a_space_are_told_apart() {
    #[tco]
    fn count() -> u32 {
        let mut count = 0;
        #[cfg(not(target_endian = "lit tle"))]
        (count += 1);
        #[cfg(not(target_endian = "little"))]
        (count += 10);
        count
    }

    assert_eq!(count(), if cfg!(target_endian = "little") { 1 } else { 11 });
}

#[test]
fn a_condition_may_be_a_fragment() {
    macro_rules! define {
        ($holds:meta) => {
            #[tco]
            fn pick(#[cfg($holds)] n: u32, #[cfg(not($holds))] unused: u8) -> u32 {
                if n > 7 { pick(n - 1) } else { n }
            }
        };
    }
    define!(all());
    assert_eq!(pick(9), 7);
}
