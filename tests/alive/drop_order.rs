//! What `drop_early` and `tail!` drop, and when.

use std::rc::Rc;

use tco::{tail, tco};

use crate::support::{DEEP, Log, Noisy, fail, fails, small_stack};

#[tco]
fn arrive(log: &Log, _passed: Noisy) -> Option<()> {
    log.note("callee");
    tail!(Default::default())
}

#[test]
fn arguments_then_locals_then_parameters_then_callee() {
    #[tco(drop_early)]
    fn plain(log: &Log, _first: Noisy, (_, kept): (Noisy, Noisy)) -> Option<()> {
        let _local = log.noisy("local");
        arrive(log, (log.note("argument"), kept).1)
    }
    #[tco(drop_early)]
    fn polled(log: &Log, _first: Noisy, (_, kept): (Noisy, Noisy)) -> Option<()> {
        let _local = Some(log.noisy("local"))?;
        arrive(log, (log.note("argument"), kept).1)
    }
    let log = Log::default();
    for run in [plain, polled] {
        run(&log, log.noisy("first"), (log.noisy("half"), log.noisy("kept")));
        assert_eq!(log.take(), "argument -local -half -first callee -kept");
    }
}

#[test]
fn an_owned_self_is_dropped_before_the_callee() {
    struct Owner<'a>(#[allow(dead_code)] Noisy<'a>);
    impl Owner<'_> {
        #[tco(drop_early)]
        fn hand_over(self, log: &Log) -> Option<()> {
            arrive(log, log.noisy("passed"))
        }
    }
    let log = Log::default();
    Owner(log.noisy("self")).hand_over(&log);
    assert_eq!(log.take(), "-self callee -passed");
}

#[test]
fn tail_drops_locals_before_a_plain_callee_too() {
    #[tco]
    fn run(log: &Log) -> String {
        let _local = log.noisy("local");
        tail!(Log::take(log))
    }
    assert_eq!(run(&Log::default()), "-local");
}

#[test]
fn a_panic_in_a_destructor_drops_the_evaluated_arguments() {
    struct Bomb;
    impl Drop for Bomb {
        fn drop(&mut self) {
            fail()
        }
    }
    #[tco(drop_early)]
    fn run(log: &Log, is_loop: bool, passed: Noisy) -> Option<()> {
        let _bomb = Bomb;
        if is_loop { run(log, false, passed) } else { arrive(log, passed) }
    }
    let log = Log::default();
    for is_loop in [true, false] {
        assert!(fails(|| _ = run(&log, is_loop, log.noisy("passed"))));
        assert_eq!(log.take(), "-passed");
    }
}

#[test]
fn a_panic_drops_each_argument_once() {
    #[tco]
    fn there(token: Rc<()>, n: u32) {
        back(token.clone(), if n == 0 { fail() } else { n - 1 }, token)
    }
    #[tco(drop_early)]
    fn back(_copy: Rc<()>, n: u32, token: Rc<()>) {
        there(token, n)
    }
    small_stack(|| {
        let token = Rc::new(());
        assert!(fails(|| there(token.clone(), DEEP)));
        assert_eq!(Rc::strong_count(&token), 1);
    });
}
