//! A call goes to whatever its name means there, which may not be the annotated function.

use crate::support::{DEEP, small_stack};
use tco::{tail, tco};

#[test]
fn a_function_from_a_macro_hides_the_caller() {
    macro_rules! fallback {
        () => {
            fn lookup(_: u32) -> &'static str {
                "fallback"
            }
        };
    }

    #[tco]
    fn lookup(tries: u32) -> &'static str {
        match tries {
            0 => "caller",
            1 => {
                fallback!();
                lookup(0)
            }
            _ => lookup(tries - 1),
        }
    }

    assert_eq!(small_stack(|| lookup(DEEP)), "fallback");
}

#[test]
fn a_binding_from_a_macro_hides_the_caller() {
    macro_rules! bind {
        ($name:ident = $value:expr) => {
            let $name = $value;
        };
    }

    #[tco]
    fn price(items: u32, total: u32) -> u32 {
        match items {
            0 => total,
            1 => {
                bind!(price = |_: u32, total: u32| total * 2);
                price(0, total)
            }
            _ => price(items - 1, total + 1),
        }
    }

    assert_eq!(small_stack(|| price(DEEP + 1, 0)), DEEP * 2);
}

#[test]
fn a_macro_s_own_binding_does_not_hide_the_caller() {
    macro_rules! record {
        ($total:ident) => {
            let count = 1;
            $total += count;
        };
    }

    #[tco(drop_early)]
    fn count(left: u32, mut total: u32) -> u32 {
        record!(total);
        if left == 1 { total } else { count(left - 1, total) }
    }

    assert_eq!(small_stack(|| count(DEEP, 0)), DEEP);
}

#[test]
#[cfg(not(tco_portable))] // Heap frames refuse this.
fn a_function_from_a_macro_hides_a_deep_caller() {
    macro_rules! leaf {
        () => {
            fn weigh(_: u32) -> u32 {
                100
            }
        };
    }

    #[tco(deep)]
    fn weigh(levels: u32) -> u32 {
        match levels {
            0 => 0,
            1 => {
                leaf!();
                weigh(0) + 1
            }
            _ => weigh(levels - 1) + 1,
        }
    }

    assert_eq!(weigh(3), 103);
}

#[test]
fn a_plain_function_in_an_inner_block_hides_an_annotated_one() {
    #[tco]
    fn label(n: u32) -> &'static str {
        if n == 0 { "outer" } else { label(n - 1) }
    }

    {
        fn label(_: u32) -> &'static str {
            "inner"
        }

        #[tco]
        fn unmarked(n: u32) -> &'static str {
            if n == 0 { label(n) } else { unmarked(n - 1) }
        }

        #[tco]
        fn marked(n: u32) -> &'static str {
            tail!(label(n))
        }

        assert_eq!(small_stack(|| (unmarked(DEEP), marked(0))), ("inner", "inner"));
    }
    assert_eq!(small_stack(|| label(DEEP)), "outer");
}

#[tco]
fn origin<T>(value: T, n: u32) -> (T, &'static str) {
    if n == 0 { (value, "module") } else { origin(value, n - 1) }
}

#[test]
fn a_plain_generic_function_hides_an_annotated_one_from_a_method() {
    fn origin<T>(value: T, _: u32) -> (T, &'static str) {
        (value, "block")
    }

    struct Asker;

    #[tco]
    impl Asker {
        fn ask(&self, way: u32) -> (u8, &'static str) {
            match way {
                0 => origin(0, 1),
                1 => origin::<u8>(1, 1),
                _ => self::origin(2, 1),
            }
        }
    }

    assert_eq!([0, 1, 2].map(|way| Asker.ask(way)), [(0, "block"), (1, "block"), (2, "module")]);
}

#[test]
fn an_item_may_hide_a_generic_parameter() {
    #[tco]
    fn width<T>(widen: bool) -> usize {
        if widen {
            type T = u32;
            return width::<T>(false);
        }
        size_of::<T>()
    }
    #[tco]
    fn level<const N: u8>(raise: bool) -> u8 {
        if raise {
            const N: u8 = 9;
            return level::<N>(false);
        }
        N
    }

    assert_eq!((width::<u8>(true), level::<0>(true)), (4, 9));
}

#[test]
#[allow(clippy::diverging_sub_expression)]
fn a_label_is_not_known_by_its_spelling() {
    macro_rules! count_with {
        ($outer:lifetime) => {
            #[tco(mixed)]
            fn count(n: u32) -> u32 {
                let rest = $outer: {
                    return 'done: {
                        if n == 0 {
                            break 'done 0;
                        }
                        break $outer count(n - 1);
                    };
                };
                rest + 1
            }
        };
    }
    count_with!('done);

    assert_eq!(count(4), 4);
}

#[test]
#[rustfmt::skip]
fn cfg_may_be_written_raw() {
    struct Switch;
    trait Off {
        fn state(&self) -> u8 { 0 }
    }
    impl Off for Switch {}
    #[tco]
    impl Switch {
        #[r#cfg(any())]
        fn state(&self) -> u8 { self.read(true) }
        fn read(&self, on: bool) -> u8 { if on { 1 } else { self.state() } }
    }

    assert_eq!(Switch.read(false), 0);
}

#[test]
fn a_generated_item_does_not_hide_a_name_in_the_path_of_a_trait() {
    struct __TcoExit16<T>(T);
    struct Counter;

    trait Count<T> {
        fn count(&self, n: u32) -> u32;
    }

    #[tco]
    fn end(n: u32) -> u32 {
        n
    }

    macro_rules! with_exits {
        ($($exit:literal)*) => {
            #[tco]
            impl Count<__TcoExit16<()>> for Counter {
                fn count(&self, n: u32) -> u32 {
                    match n {
                        $($exit => end(n),)*
                        _ => self.count(n - 1),
                    }
                }
            }
        };
    }
    with_exits!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17);

    assert_eq!(crate::support::small_stack(|| Counter.count(crate::support::DEEP)), 17);
}

#[test]
fn a_trait_of_the_user_does_not_answer_for_a_marker() {
    #[allow(dead_code)]
    trait Everything: Sized {
        fn receives(self) {}
        fn is_in_trait(&self) {}
    }
    impl<T> Everything for T {}

    struct Counter;

    #[tco]
    impl Counter {
        fn count(&self, n: u32) -> u32 {
            if n == 0 { 7 } else { tco::tail!(Counter.count(n - 1)) }
        }
    }

    assert_eq!(crate::support::small_stack(|| Counter.count(crate::support::DEEP)), 7);
}
