//! The state of one run: its log, its branches and its planned panic.

use std::cell::RefCell;
use std::panic::{catch_unwind, resume_unwind};

use super::callers::Call;
use super::model::DEFERRED;
use super::stack::stack_address;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Event {
    Enter { fuel: u32 },
    Create(u32),
    Read(u32),
    Drop(u32),
    Note(u64),
    Panic,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Setup {
    pub fuel: u32,
    /// A run has one cause of panic at most, so that it never aborts.
    pub panic_at: Option<Event>,
    pub exits_early: bool,
    pub random: u64,
}

#[derive(Default)]
pub struct Run {
    setup: Setup,
    pub events: Vec<Event>,
    tokens: u32,
    entries: u32,
    /// Only some variants log these.
    pub calls: Vec<Call>,
    pub stack_used: usize,
    pub stack_start: usize,
}

thread_local! {
    pub static RUN: RefCell<Run> = RefCell::default();
}

/// The result is `None` after a panic.
pub fn observe(entry: fn(u32) -> u64, setup: Setup) -> (Option<u64>, Run) {
    RUN.set(Run { setup, stack_start: stack_address(), ..Run::default() });
    (catch_unwind(|| entry(setup.fuel)).ok(), RUN.take())
}

pub fn next_id() -> u32 {
    RUN.with_borrow_mut(|run| {
        run.tokens += 1;
        run.tokens
    })
}

pub fn log(event: Event) {
    let panics = RUN.with_borrow_mut(|run| {
        run.events.push(event);
        run.setup.panic_at.take_if(|cause| *cause == event).is_some()
    });
    if panics {
        log(Event::Panic);
        // Only the destructor of a local can panic while the model holds a call. See `compare`.
        std::mem::forget(DEFERRED.take());
        resume_unwind(Box::new("planned"));
    }
}

/// Decides branches. Destructors never draw from it, so every variant takes the same path.
pub fn random() -> u64 {
    RUN.with_borrow_mut(|Run { setup, .. }| {
        setup.random = setup.random.wrapping_mul(6364136223846793005).wrapping_add(1);
        setup.random >> 40
    })
}

pub fn flip() -> bool {
    random() % 2 == 1
}

pub fn rarely() -> bool {
    random() % 6 == 0 && RUN.with_borrow(|run| run.setup.exits_early)
}

/// Also limits the number of calls, which would be exponential in the fuel.
pub fn is_spent(fuel: u32) -> bool {
    log(Event::Enter { fuel });
    RUN.with_borrow_mut(|run| {
        run.stack_used = run.stack_used.max(run.stack_start.abs_diff(stack_address()));
        run.entries += 1;
        fuel == 0 || run.entries > 3 * run.setup.fuel
    })
}
