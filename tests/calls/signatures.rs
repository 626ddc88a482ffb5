//! Signatures at the edge of what a twin can have.
#![allow(clippy::too_many_arguments, clippy::needless_lifetimes, unused_parens)]

use tco::{Handler, handler, tail, tco};

use crate::support::{DEEP, small_stack};

/// Calls `$then!` with 31 names, and any that follow.
macro_rules! with_names {
    ($then:ident $($more:ident)*) => {
        $then!(a b c d e f g h i j k l m o p q r s t u v w x y z aa ab ac ad ae af $($more)*)
    };
}

#[test]
fn calls_with_32_arguments_are_eliminated() {
    macro_rules! check {
        ($($name:ident)*) => {{
            #[tco]
            fn by_name(n: u32, $($name: u8),*) -> u8 {
                if n == 0 { 0 $(+ $name)* } else { marked(n - 1, $($name),*) }
            }

            #[tco]
            fn marked(n: u32, $($name: u8),*) -> u8 {
                tail!(generic(n, $($name),*))
            }

            #[tco(drop_early)]
            fn generic<T: Into<u8>>(n: u32, $($name: T),*) -> u8 {
                if n % 2 == 1 { generic(n - 1, $($name),*) } else { by_name(n, $($name.into()),*) }
            }

            small_stack(|| by_name(DEEP, $({ let $name = 1; $name }),*))
        }};
    }
    assert_eq!(with_names!(check), 31);
}

#[test]
fn with_more_arguments_only_a_self_call_is_eliminated() {
    macro_rules! check {
        ($($name:ident)*) => {{
            #[tco]
            fn start(n: u32) -> u8 {
                count(n, $({ let $name = 1; $name }),*)
            }

            #[tco]
            fn count(n: u32, $($name: u8),*) -> u8 {
                if n == 0 { 0 $(+ $name)* } else { count(n - 1, $($name),*) }
            }

            small_stack(|| start(DEEP))
        }};
    }
    assert_eq!((with_names!(check ag), with_names!(check ag ah)), (32, 33));
}

#[test]
fn a_required_method_may_pass_an_unsized_self() {
    #[tco]
    #[allow(clippy::needless_arbitrary_self_type)]
    trait Passes {
        fn typed(self: Self) -> u32;
        fn argument(&self, other: Self) -> u32;
        fn result(&self) -> Self;
    }

    impl Passes for u32 {
        fn typed(self) -> u32 {
            self
        }

        fn argument(&self, other: Self) -> u32 {
            self + other
        }

        fn result(&self) -> Self {
            *self
        }
    }

    assert_eq!(1.result().argument(2).typed(), 3);
}

#[test]
fn a_receiver_may_name_its_type_by_an_alias_or_in_parentheses() {
    struct Cell(u32);
    type Alias = Cell;

    #[tco]
    #[allow(clippy::needless_arbitrary_self_type)]
    impl Cell {
        fn elided(self: &Alias, left: &str, right: &str) -> u32 {
            tail!(Cell::anonymous(self, left, right))
        }

        fn anonymous(self: &'_ Alias, left: &str, right: &str) -> u32 {
            self.named(left, right)
        }

        fn named<'a>(self: &'a Alias, left: &str, right: &str) -> u32 {
            self.grouped(left, right)
        }

        fn grouped(self: (&Self), left: &str, right: &str) -> u32 {
            let this = self;
            if left.is_empty() { this.0 } else { tail!(this.elided(&left[1..], right)) }
        }
    }

    assert_eq!(small_stack(|| Cell(7).elided(&"x".repeat(DEEP as usize), "")), 7);
}

#[test]
fn a_handler_of_a_plain_function_takes_any_generic_arguments() {
    fn plain<'a: 'a, T: 'a, const B: bool, const C: char, const Y: u8, const N: i16>() -> String {
        format!("{} {B} {C} {Y} {N}", size_of::<&'a T>() / size_of::<usize>())
    }

    const PLAIN: Handler<fn() -> String> = handler!(plain::<'static, u8, true, 'c', b'a', 3i16>);
    assert_eq!(PLAIN(), "1 true c 97 3");
}

#[test]
fn tail_in_a_macro_takes_any_receiver_and_self_as_the_callee() {
    macro_rules! go {
        ($($call:tt)*) => { tail!($($call)*) };
    }

    #[tco]
    trait State {
        fn step(&self, n: u32) -> u32;
    }

    type Pointer = fn(u32) -> u32;

    #[tco]
    impl State for Pointer {
        fn step(&self, n: u32) -> u32 {
            go!(self(n))
        }
    }

    static FIRST: std::sync::LazyLock<Box<Box<dyn State + Send + Sync>>> =
        std::sync::LazyLock::new(|| Box::new(Box::new(count as Pointer)));

    #[tco]
    fn count(n: u32) -> u32 {
        let state = &**FIRST;
        if n == 0 { 7 } else { go!(state.step(n - 1)) }
    }

    assert_eq!(small_stack(|| count(DEEP)), 7);
}

#[test]
fn the_callee_may_be_an_expression_that_returns_early() {
    #[tco]
    fn pick(steps: &[fn() -> Option<u32>], at: usize) -> Option<u32> {
        if at == 9 { last() } else { steps.get(at)?() }
    }

    #[tco]
    fn last() -> Option<u32> {
        Some(9)
    }

    assert_eq!([0, 1, 9].map(|at| pick(&[|| Some(1)], at)), [Some(1), None, Some(9)]);
}

#[test]
#[allow(clippy::type_complexity)]
fn a_callee_may_return_what_lives_longer_than_a_named_lifetime() {
    type Reader<'a> = fn(&'a str) -> usize;

    #[tco]
    fn empty() -> (&'static str, Box<dyn for<'x> Fn(&'x str) -> &'x str>) {
        ("", Box::new(str::trim))
    }

    #[tco]
    fn pick<'a>(text: &'a str, n: u32) -> (&'a str, Box<dyn for<'x> Fn(&'x str) -> &'x str>) {
        match n {
            0 => (text, Box::new(str::trim_start)),
            1 => empty(),
            _ => pick(text, n - 2),
        }
    }

    #[tco]
    fn reader<'a>(read: Reader<'a>, n: u32) -> fn(&'a str) -> usize {
        if n == 0 { read } else { again(read, n - 1) }
    }

    #[tco]
    fn again<'a>(read: Reader<'a>, n: u32) -> Reader<'a> {
        reader(read, n)
    }

    let text = String::from("text");
    assert_eq!(small_stack(|| (pick(&text, DEEP).0, pick(&text, DEEP + 1).0)), ("text", ""));
    assert_eq!(small_stack(|| reader(str::len, DEEP)(&text)), 4);
}
