//! Methods that promise more than their trait does, so that the trait's signature cannot call them.

use std::fmt::Display;

use tco::tco;

use crate::stacks::{DEPTH, plus_one, with_and_without_room};
use crate::support::small_thread;

#[test]
fn an_impl_may_accept_shorter_lifetimes() {
    trait Measure {
        fn length(&self, text: &'static str) -> u32;
    }
    #[tco(grow)]
    impl Measure for () {
        fn length(&self, text: &str) -> u32 {
            text.len().checked_sub(1).map_or(0, |n| plus_one(self.length(&TEXT[..n])))
        }
    }
    static TEXT: &str = match std::str::from_utf8(&[b'x'; DEPTH as usize]) {
        Ok(text) => text,
        Err(_) => unreachable!(),
    };
    assert_eq!(small_thread(|| ().length(TEXT)), DEPTH);
}

#[test]
fn an_impl_may_return_longer_lifetimes() {
    trait Named {
        fn name(&self) -> &str;
        fn pick<'a>(&self, first: &'a str, second: &'a str) -> &'a str;
    }
    #[tco(grow)]
    impl Named for () {
        fn name(&self) -> &'static str {
            "unit"
        }
        fn pick<'a>(&self, first: &'a str, _: &str) -> &'a str {
            first
        }
    }
    with_and_without_room(|| assert_eq!([().name(), ().pick("a", "b")], ["unit", "a"]));
}

#[test]
fn an_impl_may_omit_every_bound() {
    trait Size {
        fn size<T: Display>(&self, value: T) -> usize;
    }
    #[tco(grow)]
    impl Size for () {
        fn size<T>(&self, value: T) -> usize {
            size_of_val(&value)
        }
    }
    with_and_without_room(|| assert_eq!(().size(0u16), 2));
}

#[test]
fn an_impl_may_name_the_type_that_its_trait_hides() {
    trait Digits {
        fn digits(&self) -> impl Iterator<Item = u32>;
    }
    #[tco(grow)]
    impl Digits for () {
        #[allow(refining_impl_trait)]
        fn digits(&self) -> std::ops::Range<u32> {
            0..10
        }
    }
    with_and_without_room(|| assert_eq!(().digits().count(), 10));
}
