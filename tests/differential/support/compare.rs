//! Runs the variants of one program side by side, with and without panics.

use std::collections::HashSet;
use std::panic::resume_unwind;

use super::run::{Event, Run, Setup, observe};

type Entry = fn(u32) -> u64;

pub fn compare(seed: u64, is_bounded: bool, annotated: Entry, plain: Entry, model: Entry) {
    // The harness blames the last seed that was printed, even after a crash.
    println!("{seed}");
    let compare_run = move |setup: Setup| {
        let [(result, mut run), (plain_result, plain), (_, model)] =
            [annotated, plain, model].map(|entry| observe(entry, setup));
        assert_eq!(result, plain_result, "the result changed in {setup:?}");
        if let Some(Event::Drop(_)) = setup.panic_at {
            excuse_values_in_flight(&mut run.events, &model.events);
        }
        assert_same_events(&run.events, &model.events, setup);
        (run, plain.stack_used)
    };
    let compare_runs = move || {
        for (random, fuel) in (seed << 8..).zip([1, 2, 3, 3, 5, 5, 8, 8, 20, 20, 300]) {
            let setup = Setup { fuel, panic_at: None, exits_early: fuel < 20, random };
            let events = compare_run(setup).0.events;
            let spread = events.iter().skip(random as usize % 3).step_by(events.len() / 6 + 1);
            for &event in spread.chain([&Event::Enter { fuel: 0 }]) {
                compare_run(Setup { panic_at: Some(event), ..setup });
            }
        }
        // A `deep` call that stayed on the stack would log the same events, so measure the stack.
        let (Run { stack_used, .. }, plain) = compare_run(Setup { fuel: 4000, ..Setup::default() });
        let limit = (128 << 10) + plain / 3;
        assert!(!is_bounded || stack_used < limit, "{stack_used} bytes of stack, {plain} if plain");
    };
    // The plain variant needs the room.
    let thread = std::thread::Builder::new().stack_size(256 << 20).spawn(compare_runs);
    thread.unwrap().join().unwrap_or_else(|panic| resume_unwind(panic));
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

fn assert_same_events(actual: &[Event], expected: &[Event], setup: Setup) {
    let common = actual.iter().zip(expected).take_while(|(a, b)| a == b).count();
    let excerpt = |events: &[Event]| {
        events.iter().skip(common.saturating_sub(6)).take(18).copied().collect::<Vec<_>>()
    };
    let (annotated, model) = (excerpt(actual), excerpt(expected));
    assert!(
        actual == expected,
        "event {common} differs in {setup:?}\n  tco: {annotated:?}\nmodel: {model:?}"
    );
}
