//! `impl Trait` in arguments and in results.

use std::fmt::Display;
use std::hint::black_box;

use tco::tco;

use crate::stacks::{DEPTH, plus_one, with_and_without_room};
use crate::support::small_thread;

#[test]
fn an_argument_may_be_impl_trait() {
    #[tco(grow)]
    fn length(items: &mut impl Iterator, mut visit: impl FnMut()) -> u32 {
        visit();
        items.next().map_or(0, |_| plus_one(length(items, visit)))
    }
    let mut visits = 0;
    assert_eq!(small_thread(|| length(&mut (0..DEPTH), || visits += 1)), DEPTH);
    assert_eq!(visits, DEPTH + 1);
}

#[test]
fn it_may_stand_beside_a_parameter_that_cannot_be_inferred() {
    #[tco(grow)]
    #[track_caller]
    fn label<T, const N: usize>(name: impl Display) -> String {
        format!("{name}: {}", size_of::<[T; N]>())
    }
    with_and_without_room(|| assert_eq!(label::<u16, 3>("size"), "size: 6"));
}

#[test]
fn a_result_may_capture_a_lifetime() {
    #[tco(grow)]
    fn words(text: &str) -> impl Iterator<Item = &str> {
        text.split(' ').filter(|word| !word.is_empty())
    }
    #[tco(grow)]
    fn numbers<'a, T: Copy>(
        items: &'a [T],
        _unused: &str,
    ) -> Option<impl Iterator<Item = T> + use<'a, T>> {
        items.first()?;
        Some(items.iter().copied())
    }
    with_and_without_room(|| {
        assert!(words("a  b").eq(["a", "b"]));
        let numbers = numbers(&[1, 2], &String::from("short-lived")).unwrap();
        assert!(numbers.eq([1, 2]));
    });
}

#[test]
fn a_returned_closure_infers_its_signature_from_the_result() {
    #[tco(grow)]
    fn skipper(n: usize) -> impl Fn(&str) -> &str {
        move |text| &text[n..]
    }
    with_and_without_room(|| assert_eq!(skipper(1)("abc"), "bc"));
}

#[test]
fn a_returned_closure_may_change_a_parameter_with_no_warning() {
    #[tco(grow)]
    #[deny(unused_mut)]
    fn counter(mut n: u32) -> impl FnMut() -> u32 {
        move || {
            n += 1;
            n
        }
    }
    with_and_without_room(|| {
        let mut next = counter(5);
        assert_eq!([next(), next()], [6, 7]);
    });
}

#[test]
fn a_method_may_return_a_closure() {
    struct Prefix(String);
    impl Prefix {
        #[tco(grow)]
        fn stripper(&self) -> impl Fn(&str) -> Option<&str> {
            |text| text.strip_prefix(&self.0)
        }
    }
    with_and_without_room(|| assert_eq!(Prefix("a".into()).stripper()("abc"), Some("bc")));
}

#[test]
fn an_associated_function_may_return_a_closure_over_a_parameter_of_its_impl() {
    struct Constant<T>(T);
    #[tco(grow)]
    impl<T: Copy> Constant<T> {
        fn of(value: T) -> impl Fn() -> T {
            move || value
        }
    }
    with_and_without_room(|| assert_eq!(Constant::of(7)(), 7));
}

#[test]
fn a_function_may_return_its_own_call() {
    #[tco(grow)]
    fn total(n: u32, sum: &u32) -> impl Display + use<> {
        if n == 0 {
            return *sum;
        }
        total(n - 1, black_box(&(sum + 1)))
    }
    assert_eq!(small_thread(|| total(DEPTH, &0).to_string()), DEPTH.to_string());
}

#[test]
fn a_method_may_return_its_own_call() {
    struct Adder(u32);
    impl Adder {
        #[tco(grow)]
        fn total(&self, n: u32) -> impl Display + use<> {
            if n == 0 {
                return self.0;
            }
            black_box(&Adder(self.0 + 1)).total(n - 1)
        }
    }
    assert_eq!(small_thread(|| Adder(0).total(DEPTH).to_string()), DEPTH.to_string());
}

#[test]
fn a_function_may_return_its_own_call_from_a_local() {
    #[tco(grow)]
    fn bottom(n: u32) -> impl Display {
        if n == 0 {
            return "bottom";
        }
        let found = bottom(n - 1);
        black_box(n);
        found
    }
    assert_eq!(small_thread(|| bottom(DEPTH).to_string()), "bottom");
}

#[test]
fn a_function_may_use_its_own_opaque_result() {
    #[tco(grow)]
    fn count(n: u32) -> impl Into<u32> {
        if n == 0 { 0 } else { plus_one(count(n - 1).into()) }
    }
    assert_eq!(small_thread(|| count(DEPTH).into()), DEPTH);
}

#[test]
fn a_trait_impl_may_return_impl_trait() {
    trait Evens {
        fn evens(&self) -> impl Iterator<Item = u32>;
    }
    #[tco(grow)]
    impl Evens for [u32] {
        fn evens(&self) -> impl Iterator<Item = u32> {
            self.iter().copied().filter(|n| n % 2 == 0)
        }
    }
    with_and_without_room(|| assert!([1, 2, 3, 4].evens().eq([2, 4])));
}

#[test]
fn a_result_may_be_that_of_the_function_itself() {
    #[tco(grow)]
    fn last(n: u32) -> impl Display {
        if n > 0 {
            return last(n - 1);
        }
        7u8
    }

    assert_eq!(last(3).to_string(), "7");
}

#[test]
fn such_a_result_may_borrow() {
    #[tco(grow)]
    fn letters(text: &str) -> impl Iterator<Item = char> {
        if let Some(rest) = text.strip_prefix(' ') {
            return letters(rest);
        }
        text.chars()
    }

    assert_eq!(letters("  ab").collect::<String>(), "ab");
}

#[test]
fn a_result_that_borrows_is_passed_on_by_the_only_call() {
    #[tco(grow)]
    fn rest<'a>(text: &'a str, skip: usize) -> impl Display + 'a {
        if skip > 0 {
            return rest(&text[1..], skip - 1);
        }
        text
    }

    let text = "-".repeat(DEPTH as usize) + "end";
    assert_eq!(small_thread(|| rest(&text, DEPTH as usize).to_string()), "end");
}

#[test]
fn a_lone_method_grows_although_an_inherent_one_has_its_name() {
    struct Tower;

    trait Height {
        fn height(&self, floors: u32) -> impl Into<u32> + 'static;
    }

    impl Tower {
        fn height(&self) -> u32 {
            0
        }
    }

    impl Height for Tower {
        #[tco(grow)]
        fn height(&self, floors: u32) -> impl Into<u32> + 'static {
            black_box(if floors == 0 { self.height() } else { below(floors) + 1 })
        }
    }

    fn below(floors: u32) -> u32 {
        Height::height(&Tower, floors - 1).into()
    }

    assert_eq!(small_thread(|| below(DEPTH + 1)), DEPTH);
}

#[test]
fn a_provided_method_may_return_a_closure_or_call_itself() {
    #[tco(grow)]
    trait Steps: Sized {
        fn previous(&self) -> Option<Self>;

        fn skipper(&self, n: usize) -> impl Fn(&str) -> &str {
            move |text| &text[n..]
        }

        fn count(&self) -> impl Iterator<Item = u32> {
            let Some(previous) = self.previous() else { return std::iter::once(0) };
            std::iter::once(plus_one(previous.count().sum()))
        }
    }
    impl Steps for u32 {
        fn previous(&self) -> Option<u32> {
            self.checked_sub(1)
        }
    }
    with_and_without_room(|| assert_eq!(0.skipper(1)("abc"), "bc"));
    assert_eq!(small_thread(|| DEPTH.count().sum::<u32>()), DEPTH);
}
