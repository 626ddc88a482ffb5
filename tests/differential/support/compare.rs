//! Runs the variants of one program side by side, with and without panics.

use std::collections::HashSet;

use super::run::{Event, Run, Setup, observe};
use super::stack::{descend_to, find_edge, on_thread};

type Entry = fn(u32) -> u64;

/// Enough for the longest run of a plain variant.
const HUGE_STACK: usize = 256 << 20;

/// `#[tco]` must keep the result of the plain program, and the model's order of events.
pub fn compare_with_model(
    seed: u64,
    is_bounded: bool,
    annotated: Entry,
    plain: Entry,
    model: Entry,
) {
    let compare_run = move |setup: Setup| {
        let [(result, mut run), (plain_result, plain), (model_result, model)] =
            [annotated, plain, model].map(|entry| observe(entry, setup));
        assert_eq!(model_result, plain_result, "the model is wrong in {setup:?}");
        assert_eq!(result, plain_result, "the result changed in {setup:?}");
        if let Some(Event::Drop(_)) = setup.panic_at {
            excuse_values_in_flight(&mut run.events, &model.events);
        }
        assert_same_events(&run.events, &model.events, "the model", setup);
        (run, plain.stack_used)
    };
    on_thread(HUGE_STACK, move || {
        for_each_setup(seed, |setup| compare_run(setup).0.events);
        // A call that stayed on the stack may log the same events, so measure the stack. That takes
        // one that does not grow.
        let long_run = || compare_run(Setup { fuel: 4000, ..Setup::default() });
        let (Run { stack_used, .. }, plain) = tco::with_stack(HUGE_STACK, long_run).unwrap();
        let limit = (128 << 10) + plain / 3;
        assert!(!is_bounded || stack_used < limit, "{stack_used} bytes of stack, {plain} if plain");
    });
}

/// `grow` must change nothing, wherever in the program the stack runs out.
pub fn compare_with_plain(seed: u64, growing: Entry, plain: Entry) {
    on_thread(4 << 20, move || {
        let edge = tco::STACK_GROWS.then(find_edge);
        let compare_run = |setup: Setup, room: usize| {
            let mut outcome = None;
            let start = edge.map_or(usize::MAX, |edge| edge + room);
            descend_to(start, &mut || outcome = Some(observe(growing, setup)));
            let ((result, run), (plain_result, plain)) = (outcome.unwrap(), observe(plain, setup));
            assert_eq!(result, plain_result, "`grow` changed the result in {setup:?}");
            assert_same_events(
                &run.events,
                &plain.events,
                "the plain program, under `grow`",
                setup,
            );
            assert_same_locations(&run, &plain, setup);
            run
        };
        for room in [500, 1000, 2000, 1 << 20] {
            for_each_setup(seed, |setup| compare_run(setup, room).events);
        }
        let first_call = &compare_run(Setup::default(), 0).calls[0];
        assert_eq!(first_call.switched_stacks, tco::STACK_GROWS, "whether the stack grew");
    });
}

/// With no `tail!` and no `drop_early`, a program that builds must log what the plain one does.
pub fn compare_exactly(seed: u64, annotated: Entry, plain: Entry) {
    on_thread(HUGE_STACK, move || {
        for_each_setup(seed, |setup| {
            let [(result, run), (plain_result, plain)] =
                [annotated, plain].map(|entry| observe(entry, setup));
            assert_eq!(result, plain_result, "the result changed in {setup:?}");
            assert_same_events(&run.events, &plain.events, "the plain program", setup);
            run.events
        });
    });
}

/// `evaluated` is what the compiler made of `annotated(fuel)`.
pub fn compare_constants(
    fuel: u32,
    evaluated: u64,
    annotated: Entry,
    growing: Entry,
    plain: Entry,
) {
    assert_eq!(evaluated, plain(fuel), "the constant changed");
    for fuel in [0, 1, 2, 3, 20, fuel] {
        assert_eq!([annotated(fuel), growing(fuel)], [plain(fuel); 2], "with {fuel} fuel");
    }
}

/// Tries runs of several lengths, and each again with a panic at some of the events that it logged.
fn for_each_setup(seed: u64, compare_run: impl Fn(Setup) -> Vec<Event>) {
    for (random, fuel) in (seed << 8..).zip([1, 2, 3, 3, 5, 5, 8, 8, 20, 20, 300]) {
        let setup = Setup { fuel, panic_at: None, exits_early: fuel < 20, random };
        let events = compare_run(setup);
        let spread = events.iter().skip(random as usize % 3).step_by(events.len() / 6 + 1);
        for &event in spread.chain([&Event::Enter { fuel: 0 }]) {
            compare_run(Setup { panic_at: Some(event), ..setup });
        }
    }
}

/// When a destructor panics, the model leaks the result or the arguments that it is returning.
/// `#[tco]` drops the arguments, so allow one drop of each, or none.
fn excuse_values_in_flight(actual: &mut Vec<Event>, model: &[Event]) {
    let Some(panic) = actual.iter().position(|event| *event == Event::Panic) else { return };
    let mut seen: HashSet<_> = model.iter().copied().collect();
    let unwinding = actual.split_off(panic).into_iter();
    actual.extend(
        unwinding.filter(|&event| !(matches!(event, Event::Drop(_)) && seen.insert(event))),
    );
}

fn assert_same_events(actual: &[Event], expected: &[Event], reference: &str, setup: Setup) {
    let common = actual.iter().zip(expected).take_while(|(a, b)| a == b).count();
    let excerpt = |events: &[Event]| {
        events.iter().skip(common.saturating_sub(6)).take(18).copied().collect::<Vec<_>>()
    };
    assert!(
        actual == expected,
        "event {common} differs from {reference} in {setup:?}\n  actual: {:?}\nexpected: {:?}",
        excerpt(actual),
        excerpt(expected)
    );
}

fn assert_same_locations(actual: &Run, expected: &Run, setup: Setup) {
    for (number, (call, plain)) in actual.calls.iter().zip(&expected.calls).enumerate() {
        if !call.may_have_lost_location {
            assert_eq!(call.location, plain.location, "the caller of call {number} in {setup:?}");
        }
    }
}
