//! `Trampoline`: its laws, its depth, and its drops.

mod support;

use std::rc::Rc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use support::{Log, fail, fails, small_stack};
use tco::Trampoline;

/// A program that can be evaluated directly, or built as a trampoline.
#[derive(Clone, Debug)]
enum Program {
    Return(u8),
    Suspend(Box<Program>),
    Map(Box<Program>, u8),
    FlatMap(Box<Program>, Box<Program>),
    Flatten(Box<Program>),
}

impl Program {
    fn evaluate(&self, input: u8, log: &Log) -> u8 {
        let noted = |value: u8| (log.note(value), value).1;
        match self {
            Program::Return(value) => input ^ value,
            Program::Suspend(inner) => inner.evaluate(noted(input), log),
            Program::Map(inner, add) => noted(inner.evaluate(input, log).wrapping_add(*add)),
            Program::FlatMap(first, then) => then.evaluate(noted(first.evaluate(input, log)), log),
            Program::Flatten(inner) => inner.evaluate(input, log),
        }
    }

    fn build<'a>(&'a self, input: u8, log: &'a Log) -> Trampoline<'a, u8> {
        let noted = |value: u8| (log.note(value), value).1;
        match self {
            Program::Return(value) => Trampoline::ret(input ^ value),
            Program::Suspend(inner) => Trampoline::suspend(move || inner.build(noted(input), log)),
            Program::Map(inner, add) => {
                inner.build(input, log).map(move |value| noted(value.wrapping_add(*add)))
            }
            Program::FlatMap(first, then) => {
                first.build(input, log).flat_map(move |value| then.build(noted(value), log))
            }
            Program::Flatten(inner) => Trampoline::ret(inner.build(input, log)).flatten(),
        }
    }
}

fn program() -> impl Strategy<Value = Program> {
    any::<u8>().prop_map(Program::Return).prop_recursive(8, 64, 2, |inner| {
        let inner = || inner.clone().prop_map(Box::new);
        prop_oneof![
            inner().prop_map(Program::Suspend),
            inner().prop_map(Program::Flatten),
            (inner(), any::<u8>()).prop_map(|(first, add)| Program::Map(first, add)),
            (inner(), inner()).prop_map(|(first, then)| Program::FlatMap(first, then)),
        ]
    })
}

/// The result and the effects, none of which may come before `run`.
fn observe(trampoline: Trampoline<'_, u8>, log: &Log) -> (u8, String) {
    assert_eq!(log.take(), "");
    (trampoline.run(), log.take())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn agrees_with_direct_evaluation(m in program(), input: u8) {
        let log = &Log::default();
        prop_assert_eq!((m.evaluate(input, log), log.take()), observe(m.build(input, log), log));
    }

    #[test]
    fn monad_laws(m in program(), f in program(), g in program(), input: u8) {
        let log = &Log::default();
        let (m, f, g) = (|| m.build(input, log), |x| f.build(x, log), |x| g.build(x, log));
        prop_assert_eq!(observe(Trampoline::ret(input).flat_map(f), log), observe(f(input), log));
        prop_assert_eq!(observe(m().flat_map(Trampoline::ret), log), observe(m(), log));
        prop_assert_eq!(
            observe(m().flat_map(f).flat_map(g), log),
            observe(m().flat_map(move |x| f(x).flat_map(g)), log)
        );
    }

    #[test]
    fn functor_laws(m in program(), a: u8, b: u8) {
        let log = &Log::default();
        let (m, f, g) = (|| m.build(0, log), move |x: u8| x ^ a, move |x: u8| x.wrapping_mul(b));
        prop_assert_eq!(observe(m().map(|x| x), log), observe(m(), log));
        prop_assert_eq!(observe(m().map(f).map(g), log), observe(m().map(move |x| g(f(x))), log));
    }
}

const STEPS: u32 = 10_000_000;

#[test]
fn ten_million_steps_nested_to_the_left() {
    let run = || (0..STEPS).fold(Trampoline::ret(0), |chain, _| chain.map(|n| n + 1)).run();
    assert_eq!(small_stack(run), STEPS);
}

#[test]
fn ten_million_steps_nested_to_the_right() {
    fn count(n: u32) -> Trampoline<'static, u32> {
        if n == STEPS { Trampoline::ret(n) } else { Trampoline::ret(n + 1).flat_map(count) }
    }
    assert_eq!(small_stack(|| count(0).run()), STEPS);
}

/// `start`, followed by many steps that each hold `token`.
fn holding<'a>(start: Trampoline<'a, ()>, token: &Rc<()>) -> Trampoline<'a, ()> {
    let copies = std::iter::repeat_n(token.clone(), support::DEEP as usize);
    copies.fold(start, |chain, copy| chain.map(move |()| drop(copy)))
}

#[test]
fn every_capture_is_dropped_once() {
    struct Bomb;
    impl Drop for Bomb {
        fn drop(&mut self) {
            fail()
        }
    }
    small_stack(|| {
        let token = Rc::new(());
        drop(holding(Trampoline::default(), &token));
        assert_eq!(Rc::strong_count(&token), 1);

        assert!(fails(|| holding(Trampoline::suspend(|| fail()), &token).run()));
        assert_eq!(Rc::strong_count(&token), 1);

        let bomb = Bomb;
        let armed = holding(().into(), &token).map(move |()| drop(bomb));
        assert!(fails(|| drop(holding(armed, &token))));
        assert_eq!(Rc::strong_count(&token), 1);
    });
}

#[test]
fn debug_needs_nothing_of_the_result() {
    struct Opaque;
    assert_eq!(format!("{:?}", Trampoline::ret(Opaque)), "Trampoline { .. }");
}
