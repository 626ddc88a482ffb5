//! The check at the entry of `#[tco]`, `mixed` and `deep` functions.

use std::hint::black_box;

use tco::tco;

use crate::stacks::{DEPTH, block_on, plus_one};
use crate::support::{DEEP, small_stack, small_thread};

trait Count {
    fn count(&self, n: u32) -> u32;
}

#[test]
fn recursion_that_the_attribute_cannot_see_grows() {
    #[tco]
    fn count(n: u32) -> u32 {
        if n == 0 { 0 } else { plus_one(elsewhere(n - 1)) }
    }
    fn elsewhere(n: u32) -> u32 {
        count(n)
    }
    assert_eq!(small_thread(|| count(DEPTH)), DEPTH);
}

#[test]
fn a_cycle_grows_when_only_some_of_its_calls_are_eliminated() {
    #[tco]
    fn forward(n: u32) -> u32 {
        count(n)
    }
    #[tco]
    fn count(n: u32) -> u32 {
        if n == 0 { 0 } else { plus_one(black_box(forward as fn(u32) -> u32)(n - 1)) }
    }
    assert_eq!(small_thread(|| forward(DEPTH)), DEPTH);
}

#[test]
fn a_trait_impl_grows_through_dyn() {
    struct Counter;
    fn dispatch(counter: &dyn Count, n: u32) -> u32 {
        counter.count(n)
    }
    #[tco]
    impl Count for Counter {
        fn count(&self, n: u32) -> u32 {
            if n == 0 { 0 } else { plus_one(dispatch(self, n - 1)) }
        }
    }
    assert_eq!(small_thread(|| Counter.count(DEPTH)), DEPTH);
}

#[test]
fn mixed_eliminates_tail_calls_and_grows_for_the_others() {
    #[tco(mixed)]
    fn count(n: u32, spins: u32) -> u32 {
        match (n, spins) {
            (0, 0) => 0,
            (0, _) => count(0, spins - 1),
            _ => [n - 1].into_iter().map(|m| plus_one(count(m, spins))).sum(),
        }
    }
    assert_eq!(small_stack(|| count(1, DEEP)), 1);
    assert_eq!(small_thread(|| count(DEPTH, DEEP)), DEPTH);
}

#[test]
fn a_mixed_async_fn_is_polled_with_a_check() {
    #[tco(mixed)]
    async fn count(n: u32) -> u32 {
        if n == 0 { 0 } else { plus_one(Box::pin(count(n - 1)).await) }
    }
    assert_eq!(small_thread(|| block_on(count(DEPTH))), DEPTH);
}

/// Heap frames, which `deep` uses where the stack cannot grow, reach none of these.
#[cfg(not(tco_portable))]
mod deep {
    use super::*;

    #[test]
    fn recurses_inside_a_closure() {
        #[tco(deep)]
        fn count(n: u32) -> u32 {
            n.checked_sub(1).map_or(0, |m| plus_one(count(m)))
        }
        assert_eq!(small_thread(|| count(DEPTH)), DEPTH);
    }

    #[test]
    fn recurses_in_a_trait_impl() {
        struct Grouped;
        #[tco(deep)]
        impl Count for Grouped {
            fn count(&self, n: u32) -> u32 {
                if n == 0 { 0 } else { plus_one((self as &dyn Count).count(n - 1)) }
            }
        }
        assert_eq!(small_thread(|| Grouped.count(DEPTH)), DEPTH);
    }

    #[test]
    fn recurses_in_one_method_of_a_trait_impl() {
        struct Lone;
        impl Count for Lone {
            #[tco(deep)]
            fn count(&self, n: u32) -> u32 {
                if n == 0 { 0 } else { black_box(self.count(n - 1)) + 1 }
            }
        }
        assert_eq!(small_thread(|| Lone.count(DEPTH)), DEPTH);
    }

    #[test]
    fn recurses_in_an_async_fn() {
        #[tco(deep)]
        async fn count(n: u32) -> u32 {
            if n == 0 { 0 } else { plus_one(count(n - 1).await) }
        }
        assert_eq!(small_thread(|| block_on(count(DEPTH))), DEPTH);
    }

    #[test]
    fn eliminates_tail_calls_and_obeys_with_stack() {
        #[tco(deep)]
        fn count(n: u32, spins: u32) -> u32 {
            match (n, spins) {
                (0, 0) => 0,
                (0, _) => count(0, spins - 1),
                _ => plus_one(count(n - 1, spins)),
            }
        }
        assert_eq!(small_stack(|| count(1, DEEP)), 1);
        assert_eq!(tco::with_stack(64 << 10, || count(DEPTH, 0)), Err(tco::StackExhausted));
    }
}
