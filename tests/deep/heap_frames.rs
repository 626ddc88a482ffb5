//! `deep` keeps statics single and temporaries alive, also when `tco_portable` picks heap frames.

use crate::support::{DEEP, Log, Noisy, small_thread};
use std::cell::Cell;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use tco::tco;

/// Counts how often this place in the code has been reached.
macro_rules! visits {
    () => {{
        static VISITS: AtomicU32 = AtomicU32::new(0);
        VISITS.fetch_add(1, Relaxed) + 1
    }};
}

#[test]
fn a_static_in_a_macro_exists_once_for_all_instances_of_a_function() {
    #[tco(deep)]
    fn latest<T: Copy>(item: T, levels: u32) -> u32 {
        let visit = visits!();
        if levels == 1 { visit } else { latest(item, levels - 1).max(visit) }
    }

    assert_eq!(small_thread(|| latest('x', DEEP)), DEEP);
    assert_eq!(latest(0u8, 1), DEEP + 1);
}

#[test]
fn a_static_in_a_macro_exists_once_whichever_member_is_entered() {
    struct Parser;

    #[tco(deep)]
    impl Parser {
        fn list(&self, levels: u32) -> u32 {
            let visit = visits!();
            if levels == 1 { visit } else { self.item(levels - 1).max(visit) }
        }

        fn item(&self, levels: u32) -> u32 {
            self.list(levels).max(1)
        }
    }

    assert_eq!(small_thread(|| Parser.list(DEEP)), DEEP);
    assert_eq!(small_thread(|| Parser.item(DEEP)), 2 * DEEP);
}

#[test]
fn a_thread_local_in_the_body_exists_once() {
    #[tco(deep)]
    fn entries(levels: u32) -> u32 {
        thread_local!(static ENTERED: Cell<u32> = const { Cell::new(0) });
        ENTERED.set(ENTERED.get() + 1);
        let below = if levels == 1 { 0 } else { entries(levels - 1) };
        below.max(ENTERED.get())
    }

    assert_eq!(small_thread(|| (entries(DEEP), entries(1))), (DEEP, DEEP + 1));
}

fn one(log: &Log) -> u32 {
    log.note("one");
    1
}

const NAMES: [&str; 3] = ["a", "b", "c"];

#[test]
fn a_temporary_argument_lives_to_the_end_of_its_statement() {
    #[tco(deep)]
    fn walk(log: &Log, _: &Noisy, at: usize) -> u32 {
        let Some(name) = NAMES.get(at) else { return 0 };
        let total = walk(log, &log.noisy(name), at + 1) + one(log);
        log.note("next");
        total
    }

    let log = Log::default();
    assert_eq!(walk(&log, &log.noisy("start"), 0), 3);
    assert_eq!(log.take(), "one -c next one -b next one -a next -start");
}

#[test]
fn a_temporary_receiver_lives_to_the_end_of_its_statement() {
    struct Scope<T>(T);

    #[tco(deep)]
    impl<'a> Scope<Noisy<'a>> {
        fn enter(&self, log: &'a Log, at: usize) -> u32 {
            let Some(name) = NAMES.get(at) else { return 0 };
            let total = Scope(log.noisy(name)).enter(log, at + 1) + one(log);
            log.note("next");
            total
        }
    }

    let log = Log::default();
    assert_eq!(Scope(log.noisy("start")).enter(&log, 0), 3);
    assert_eq!(log.take(), "one -c next one -b next one -a next -start");
}

#[test]
fn a_temporary_in_a_scrutinee_lives_through_the_arms_in_a_group() {
    struct Checker<'a>(&'a Log);

    #[tco(deep)]
    impl Checker<'_> {
        fn block(&self, at: usize) -> u32 {
            let Some(name) = NAMES.get(at) else { return 0 };
            let total = match self.statement(&self.0.noisy(name), at) {
                0 => one(self.0),
                below => below + one(self.0),
            };
            self.0.note("next");
            total
        }

        fn statement(&self, _: &Noisy, at: usize) -> u32 {
            self.block(at + 1)
        }
    }

    let log = Log::default();
    assert_eq!(Checker(&log).block(0), 3);
    assert_eq!(log.take(), "one -c next one -b next one -a next");
}

#[test]
fn a_method_may_recurse_by_its_path_and_beside_members_that_are_not_deep() {
    struct Walker;

    #[tco(deep)]
    impl Walker {
        fn by_self(&self, n: u32) -> u32 {
            if n == 0 { 0 } else { Self::by_type(self, n - 1) + self.leaf() }
        }

        fn by_type(&self, n: u32) -> u32 {
            Walker::shallow(self, n) + Walker::leaf(self)
        }

        #[tco(mixed)]
        fn shallow(&self, n: u32) -> u32 {
            self.by_self(n) + 1
        }

        fn leaf(&self) -> u32 {
            1
        }
    }

    assert_eq!(small_thread(|| Walker.by_self(DEEP)), 3 * DEEP);
}

#[test]
fn each_call_in_a_macro_goes_to_its_own_callee() {
    #[tco(deep)]
    mod text {
        pub fn left(n: u32) -> String {
            if n == 0 { "l".into() } else { format!("({}{})", left(n - 1), right(n - 1)) }
        }

        fn right(n: u32) -> String {
            if n == 0 { "r".into() } else { left(n - 1) + "!" }
        }
    }

    assert_eq!(text::left(2), "((lr)l!)");
}

#[test]
fn a_tail_call_drops_the_locals_first_only_if_it_can_be_followed_by_another() {
    struct Walker<'a>(&'a Log);

    #[tco(deep)]
    #[allow(clippy::needless_lifetimes)]
    impl Walker<'_> {
        #[tco(drop_early)]
        fn on_another<'a>(&self, next: &Self, text: &'a str) -> &'a str {
            let local = self.0.noisy("another");
            self.0.note(size_of_val(&local).min(1));
            match text.strip_prefix('a') {
                Some(rest) => next.on_another(self, rest),
                None => self.with_a_lifetime(text),
            }
        }

        fn with_a_lifetime<'b>(&self, text: &'b str) -> &'b str {
            self.0.note("lifetime");
            if text.is_empty() { text } else { self.on_another(self, &text[1..]).trim() }
        }

        fn narrow(&self, n: u32) -> &'static [u8; 1] {
            self.0.note(n == 0 || self.wide(n - 1).is_empty());
            &[0]
        }

        fn wide(&self, n: u32) -> &'static [u8] {
            let local = self.0.noisy("wide");
            self.0.note(size_of_val(&local).min(1));
            self.narrow(n)
        }
    }

    let log = Log::default();
    assert_eq!(Walker(&log).on_another(&Walker(&log), "a"), "");
    assert_eq!(log.take(), "1 -another 1 lifetime -another");
    assert_eq!(Walker(&log).wide(0), [0]);
    assert_eq!(log.take(), "1 true -wide");
}

#[test]
fn a_namesake_that_cannot_be_told_apart_is_called_as_written() {
    macro_rules! after_arrow {
        (=> $value:expr) => {
            $value
        };
    }

    #[tco(deep)]
    mod sizes {
        pub struct Tree<T>(pub Vec<Tree<T>>, pub Vec<T>);

        impl<T> Tree<T> {
            pub fn len(&self) -> usize {
                let items = &self.1;
                after_arrow!(=> items.len()) + total(&self.0)
            }
        }

        fn total<T>(trees: &[Tree<T>]) -> usize {
            if trees.len() == 1 { Tree::len(&trees[0]) + 1 } else { 0 }
        }
    }

    assert_eq!(sizes::Tree(vec![sizes::Tree(vec![], vec![0])], vec![0, 0]).len(), 4);
}

#[test]
fn an_early_return_converts_to_the_declared_type() {
    #[tco(deep)]
    fn describe(n: u32) -> Box<dyn std::fmt::Display> {
        if n == 0 {
            return Box::new('.');
        }
        Box::new(describe(n - 1).to_string().len())
    }

    assert_eq!(small_thread(|| describe(DEEP).to_string()), "1");
}

#[test]
fn a_call_on_self_may_have_a_turbofish() {
    #[derive(Clone, Copy)]
    struct Ruler;

    #[tco(deep)]
    impl Ruler {
        fn lent<T>(&self, n: u32) -> usize {
            if n == 0 { 0 } else { size_of::<T>() + self.lent::<T>(n - 1) }
        }

        fn owned<T>(self, n: u32) -> usize {
            if n == 0 { 0 } else { size_of::<T>() + self.owned::<T>(n - 1) }
        }
    }

    let sizes = small_thread(|| [Ruler.lent::<u16>(DEEP), Ruler.owned::<u16>(DEEP)]);
    assert_eq!(sizes, [2 * DEEP as usize; 2]);
}

#[test]
fn a_unique_borrow_is_lent_again_where_method_calls_nest() {
    struct Counter;

    #[tco(deep)]
    impl Counter {
        fn count(&self, depth: u32, spare: u32, calls: &mut u32) -> u32 {
            if depth > 0 {
                let next = &Counter;
                next.count(0, next.count(0, next.count(depth - 1, spare, calls), calls), calls);
            }
            *calls += 1;
            spare
        }
    }

    let mut calls = 0;
    assert_eq!((small_thread(|| Counter.count(1000, 7, &mut calls)), calls), (7, 3001));
}
