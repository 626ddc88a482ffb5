//! Random programs, as data for one interpreter, log what they log under plain boxed recursion.

use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::pin;
use std::task::Poll;

use fastrand::Rng;
use tracing::Instrument;

use crate::executor::{pause, poll_once};
use crate::support::{fail, fails};

tokio::task_local!(static SCOPE: u32);

struct Program {
    id: u32,
    steps: Vec<Step>,
    /// The tail call.
    next: Option<Box<Program>>,
}

enum Step {
    Pause,
    Panic,
    Hold {
        panics: bool,
    },
    Call(Program),
    Join(Program, Program),
    Select(Program, Program),
    /// Gives up after so many polls.
    Timeout(u8, Program),
    /// Polls each in turn, and takes the results as they come.
    Unordered(Vec<Program>),
    Instrument(Program),
    Scope(Program),
    Catch(Program),
}

fn program(rng: &mut Rng, size: u32) -> Program {
    let step = |rng: &mut Rng| match rng.u8(..if size == 0 { 4 } else { 13 }) {
        0 | 1 => Step::Pause,
        2 if rng.u8(..6) == 0 => Step::Panic,
        2 | 3 => Step::Hold { panics: rng.u8(..8) == 0 },
        4 => Step::Join(program(rng, size - 1), program(rng, size - 1)),
        5 => Step::Select(program(rng, size - 1), program(rng, size - 1)),
        6 => Step::Timeout(rng.u8(..4), program(rng, size - 1)),
        7 => Step::Unordered((0..3).map(|_| program(rng, size - 1)).collect()),
        8 => Step::Instrument(program(rng, size - 1)),
        9 => Step::Scope(program(rng, size - 1)),
        10 => Step::Catch(program(rng, size - 1)),
        _ => Step::Call(program(rng, size - 1)),
    };
    let steps = (0..rng.u8(..4)).map(|_| step(rng)).collect();
    let next = (size > 0 && rng.bool()).then(|| Box::new(program(rng, size - 1)));
    Program { id: rng.u32(..1000), steps, next }
}

#[derive(Default)]
struct Events {
    log: RefCell<Vec<(&'static str, u32)>>,
    /// A second panic in a destructor could abort.
    has_panicked: Cell<bool>,
}

impl Events {
    fn note(&self, event: &'static str, value: u32) {
        self.log.borrow_mut().push((event, value));
    }
}

struct Held<'a>(&'a Events, u32, bool);

impl Drop for Held<'_> {
    fn drop(&mut self) {
        self.0.note("drop", self.1);
        if self.2 && !std::thread::panicking() && !self.0.has_panicked.replace(true) {
            fail()
        }
    }
}

/// `$first` and `$second` are the same function, so that tail calls go between two.
macro_rules! interpreter {
    ($(#[$attribute:meta])? $wrap:ident) => {
        interpreter!($(#[$attribute])? $wrap first second);
        interpreter!($(#[$attribute])? $wrap second first);
    };
    ($(#[$attribute:meta])? $wrap:ident $name:ident $other:ident) => {
        $(#[$attribute])?
        pub async fn $name(program: &Program, events: &Events, mut total: u32) -> u32 {
            events.note("enter", program.id + SCOPE.try_get().unwrap_or(0));
            {
                let mut held = Vec::new();
                for step in &program.steps {
                    total += match step {
                        Step::Pause => (pause().await, 1).1,
                        Step::Panic => fail(),
                        Step::Hold { panics } => (held.push(Held(events, total, *panics)), 2).1,
                        Step::Call(inner) => $wrap::$other(inner, events, total).await % 7,
                        _ => Box::pin(wrapped(step, events, |inner| $wrap::$other(inner, events, 0))).await,
                    };
                    events.note("step", total);
                }
            }
            let Some(next) = &program.next else { return total };
            $wrap::$other(next, events, total + program.id).await
        }
    };
}

async fn wrapped<'a, F: Future<Output = u32>>(
    step: &'a Step,
    events: &Events,
    call: impl Fn(&'a Program) -> F,
) -> u32 {
    match step {
        Step::Join(a, b) => {
            let (a, b) = tokio::join!(biased; call(a), call(b));
            a + 2 * b
        }
        Step::Select(a, b) => tokio::select!(biased; a = call(a) => a, b = call(b) => b + 1),
        Step::Timeout(polls, inner) => {
            let (mut inner, mut polls) = (pin!(call(inner)), 0..*polls);
            poll_fn(|context| {
                if polls.next().is_some() { inner.as_mut().poll(context) } else { Poll::Ready(0) }
            })
            .await
        }
        Step::Unordered(all) => {
            let mut all: Vec<_> = all.iter().map(|inner| Box::pin(call(inner))).collect();
            while !all.is_empty() {
                all.retain_mut(|inner| {
                    poll_once(inner.as_mut()).map(|value| events.note("item", value)).is_pending()
                });
                pause().await;
            }
            3
        }
        Step::Instrument(inner) => call(inner).instrument(tracing::Span::none()).await,
        Step::Scope(inner) => SCOPE.scope(inner.id, call(inner)).await,
        Step::Catch(inner) => {
            let mut inner = pin!(call(inner));
            poll_fn(|context| {
                let outcome = catch_unwind(AssertUnwindSafe(|| inner.as_mut().poll(context)));
                outcome.unwrap_or_else(|_| (events.note("caught", 0), Poll::Ready(5)).1)
            })
            .await
        }
        _ => unreachable!(),
    }
}

mod annotated {
    use super::*;
    interpreter!(
        #[tco::tco(mixed)]
        annotated
    );
}

mod plain {
    use super::*;
    interpreter!(boxed);
}

mod boxed {
    use super::*;

    type Boxed<'a> = std::pin::Pin<Box<dyn Future<Output = u32> + 'a>>;

    pub fn first<'a>(program: &'a Program, events: &'a Events, total: u32) -> Boxed<'a> {
        Box::pin(plain::first(program, events, total))
    }

    pub fn second<'a>(program: &'a Program, events: &'a Events, total: u32) -> Boxed<'a> {
        Box::pin(plain::second(program, events, total))
    }
}

/// Cancels the program if it takes more than `polls`.
fn observe(
    events: &Events,
    polls: u32,
    future: impl Future<Output = u32>,
) -> Vec<(&'static str, u32)> {
    let has_failed = fails(|| {
        let mut future = pin!(future);
        for _ in 0..polls {
            match poll_once(future.as_mut()) {
                Poll::Ready(value) => return events.note("result", value),
                Poll::Pending => events.note("pending", 0),
            }
        }
    });
    events.note("failed", has_failed.into());
    events.log.take()
}

#[test]
fn random_programs_log_what_boxed_recursion_logs() {
    let mut kinds = std::collections::HashSet::new();
    for seed in 0..3000 {
        let rng = &mut Rng::with_seed(seed);
        let (program, polls) = (program(rng, 4), if rng.bool() { rng.u32(..8) } else { u32::MAX });
        let [ours, theirs] = [(); 2].map(|()| Events::default());
        let expected = observe(&theirs, polls, boxed::first(&program, &theirs, 0));
        assert_eq!(
            observe(&ours, polls, annotated::first(&program, &ours, 0)),
            expected,
            "seed {seed}"
        );
        kinds.extend(expected.iter().map(|event| event.0));
    }
    assert_eq!(kinds.len(), 8, "{kinds:?}");
}
