//! Chains that pass between the impl of an unannotated trait and the type's other methods.

use std::ops::Deref;

use tco::{tail, tco};

use crate::support::{DEEP, small_stack};

#[tco]
mod grouped {
    pub struct Odds<I>(pub I);

    impl<I: Iterator<Item = u32>> Iterator for Odds<I> {
        type Item = u32;

        fn next(&mut self) -> Option<u32> {
            let item = self.0.next()?;
            self.keep_or_skip(item)
        }
    }

    impl<I: Iterator<Item = u32>> Odds<I> {
        fn keep_or_skip(&mut self, item: u32) -> Option<u32> {
            match item {
                0 => Self::next(self),
                _ if item & 1 == 0 => self.next(),
                _ => Some(item),
            }
        }
    }
}

#[test]
fn a_group_eliminates_calls_into_a_trait_impl() {
    let items = (0..2 * DEEP).map(|n| n % 2 * 2).chain([7]);
    assert_eq!(small_stack(|| grouped::Odds(items).next()), Some(7));
}

#[tco]
mod shadowed {
    pub struct Counter;

    pub trait Count {
        fn count(&self, n: u32) -> &'static str;
    }

    impl Count for Counter {
        fn count(&self, n: u32) -> &'static str {
            if n == 0 { "trait" } else { self.again(n - 1) }
        }
    }

    impl Counter {
        fn again(&self, n: u32) -> &'static str {
            self.count(n)
        }

        #[tco(skip)]
        fn count(&self, _: u32) -> &'static str {
            "inherent"
        }
    }
}

#[test]
fn an_inherent_namesake_still_wins() {
    assert_eq!(shadowed::Count::count(&shadowed::Counter, 3), "inherent");
}

struct Countdown(u32);

#[tco]
impl Iterator for Countdown {
    type Item = u32;

    fn next(&mut self) -> Option<u32> {
        self.0 = self.0.checked_sub(1)?;
        self.skip_one()
    }
}

#[tco]
impl Countdown {
    fn skip_one(&mut self) -> Option<u32> {
        if self.0 == 5 { Some(5) } else { tail!(self.next()) }
    }

    fn first(mut self) -> Option<u32> {
        self.next()
    }
}

#[test]
fn separate_blocks_meet_through_tail() {
    assert_eq!(small_stack(|| Countdown(DEEP).first()), Some(5));
}

struct Stack(Vec<u32>);

trait Depth {
    fn depth(&self) -> usize;
}

impl Deref for Stack {
    type Target = [u32];

    fn deref(&self) -> &[u32] {
        &self.0
    }
}

#[tco]
impl Depth for Stack {
    fn depth(&self) -> usize {
        self.len()
    }
}

#[tco]
impl Stack {
    fn height(&self) -> usize {
        self.depth()
    }
}

#[test]
fn a_call_into_a_trait_impl_that_cannot_lead_back_is_ordinary() {
    assert_eq!(Stack(vec![1, 2]).height(), 2);
}

#[test]
#[deny(unused_must_use)]
fn a_result_that_must_be_used_gives_no_warning() {
    trait Drain {
        fn drain(&self, n: u32) -> Result<u32, ()>;
    }

    #[tco]
    impl Drain for u8 {
        fn drain(&self, n: u32) -> Result<u32, ()> {
            if n == 0 { Ok(7) } else { self.drain(n - 1) }
        }
    }

    assert_eq!(small_stack(|| 0u8.drain(DEEP)), Ok(7));
}
