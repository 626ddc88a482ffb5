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
