//! What a call through a `Handler` drops, and when, also in a panic.

use std::rc::Rc;

use tco::{Handler, handler, tail, tco};

use crate::support::{DEEP, Log, Noisy, fail, fails, small_stack};

type Callee = Handler<fn(&Log, Noisy)>;

#[tco]
fn annotated(log: &Log, _passed: Noisy) {
    log.note("callee");
}

fn plain(log: &Log, _passed: Noisy) {
    log.note("callee");
}

const CALLEES: [Callee; 2] = [handler!(annotated), handler!(plain)];

#[test]
fn handler_then_arguments_then_locals_then_parameters_then_callee() {
    #[tco]
    fn run(log: &Log, callee: Callee, _parameter: Noisy) {
        let _local = log.noisy("local");
        tail!((log.note("handler"), callee).1(log, (log.note("argument"), log.noisy("passed")).1))
    }
    let log = Log::default();
    for callee in CALLEES {
        run(&log, callee, log.noisy("parameter"));
        assert_eq!(log.take(), "handler argument -local -parameter callee -passed");
    }
}

#[test]
fn a_call_without_tail_keeps_the_locals_and_may_borrow_them() {
    #[tco]
    fn run(log: &Log, callee: Callee) {
        let (_local, own) = (log.noisy("local"), Log::default());
        callee(&own, log.noisy("passed"))
    }
    let log = Log::default();
    for callee in CALLEES {
        run(&log, callee);
        assert_eq!(log.take(), "-passed -local");
    }
}

#[test]
fn the_table_may_be_a_local() {
    #[tco]
    fn run(log: &Log, at: usize) {
        let table = CALLEES.map(|callee| Box::new((callee, log.noisy("entry"))));
        tail!((table[at].0)(log, log.noisy("passed")))
    }
    let log = Log::default();
    for at in [0, 1] {
        run(&log, at);
        assert_eq!(log.take(), "-entry -entry callee -passed");
    }
}

#[test]
fn a_panic_in_an_argument_drops_the_earlier_ones() {
    #[tco]
    fn run(log: &Log, callee: Handler<fn(Noisy, u32)>, n: Option<u32>) {
        let _local = log.noisy("local");
        tail!(callee(log.noisy("passed"), n.unwrap_or_else(|| fail())))
    }
    #[tco]
    fn take(_: Noisy, _: u32) {}
    let log = Log::default();
    assert!(fails(|| run(&log, handler!(take), None)));
    assert_eq!(log.take(), "-passed -local");
}

#[test]
fn a_panic_in_a_destructor_drops_the_arguments_and_skips_the_callee() {
    struct Bomb;
    impl Drop for Bomb {
        fn drop(&mut self) {
            fail()
        }
    }
    #[tco]
    fn run(log: &Log, callee: Callee) {
        let _bomb = Bomb;
        tail!(callee(log, log.noisy("passed")))
    }
    let log = Log::default();
    for callee in CALLEES {
        assert!(fails(|| run(&log, callee)));
        assert_eq!(log.take(), "-passed");
    }
}

struct End(Handler<fn(Rc<()>, u32, End) -> usize>);

const RELAY: End = End(handler!(relay));

#[tco]
fn relay(token: Rc<()>, n: u32, end: End) -> usize {
    let next = if n == 0 { end.0 } else { RELAY.0 };
    tail!(next(token.clone(), n.saturating_sub(1), end))
}

#[tco]
fn count_owners(token: Rc<()>, _: u32, _: End) -> usize {
    Rc::strong_count(&token)
}

#[test]
fn a_panic_ends_a_long_chain_and_the_next_chain_runs() {
    #[tco]
    fn panics(_: Rc<()>, _: u32, _: End) -> usize {
        fail()
    }
    fn panics_unannotated(_: Rc<()>, _: u32, _: End) -> usize {
        fail()
    }
    small_stack(|| {
        let token = Rc::new(());
        for end in [End(handler!(panics)), End(handler!(panics_unannotated))] {
            assert!(fails(|| _ = relay(token.clone(), DEEP, end)));
            assert_eq!(Rc::strong_count(&token), 1);
            assert_eq!(relay(token.clone(), DEEP, End(handler!(count_owners))), 2);
        }
    });
}

#[test]
fn a_chain_goes_on_after_it_catches_the_panic_of_another() {
    const PANIC: End = End(handler!(panics));
    const COUNT: End = End(handler!(count_owners));
    #[tco]
    fn panics(_: Rc<()>, _: u32, _: End) -> usize {
        fail()
    }
    #[tco]
    fn catches(token: Rc<()>, _: u32, _: End) -> usize {
        assert!(fails(|| _ = relay(token.clone(), DEEP, PANIC)));
        relay(token, DEEP, COUNT)
    }
    assert_eq!(small_stack(|| relay(Rc::new(()), DEEP, End(handler!(catches)))), 1);
}
