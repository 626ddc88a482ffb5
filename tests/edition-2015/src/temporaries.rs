//! Before edition 2024, a temporary in a block's value outlives the block's locals, unless the call is eliminated.

use std::cell::RefCell;
use std::ops::{Deref, Index};

use tco::tco;

type Log = RefCell<Vec<&'static str>>;

struct Noisy<'a> {
    log: &'a Log,
    name: &'static str,
    value: u32,
}

fn noisy<'a>(log: &'a Log, name: &'static str) -> Noisy<'a> {
    Noisy { log, name, value: 0 }
}

impl Noisy<'_> {
    fn value(&self) -> u32 {
        self.value
    }
}

impl Drop for Noisy<'_> {
    fn drop(&mut self) {
        self.log.borrow_mut().push(self.name);
    }
}

impl Deref for Noisy<'_> {
    type Target = u32;

    fn deref(&self) -> &u32 {
        &self.value
    }
}

impl Index<u32> for Noisy<'_> {
    type Output = u32;

    fn index(&self, _: u32) -> &u32 {
        &self.value
    }
}

impl PartialEq<u32> for Noisy<'_> {
    fn eq(&self, other: &u32) -> bool {
        self.value == *other
    }
}

fn reader(held: Noisy<'_>) -> impl Fn() -> u32 + '_ {
    move || held.value()
}

fn plain<T>(_: T) {}

macro_rules! value_of {
    ($held:expr) => {
        $held.value
    };
}

#[tco]
fn annotated<T>(_: T) {}

/// For each `$argument`, the order of drops at an eliminated call, at an ordinary one, and without the attribute.
macro_rules! orders {
    ($log:ident: $($argument:expr,)*) => {
        vec![$({
            #[tco]
            fn eliminated($log: &Log) {
                let local = noisy($log, "local");
                assert_eq!(local.value, 0);
                { annotated($argument) }
            }

            #[tco]
            fn ordinary($log: &Log) {
                let _local = noisy($log, "local");
                { plain($argument) }
            }

            fn unannotated($log: &Log) {
                let _local = noisy($log, "local");
                { plain($argument) }
            }

            [order(eliminated), order(ordinary), order(unannotated)]
        }),*]
    };
}

fn order(function: fn(&Log)) -> String {
    let log = Log::default();
    function(&log);
    log.into_inner().join(" ")
}

pub fn orders() -> Vec<[String; 3]> {
    orders! { log:
        noisy(log, "receiver").value(),
        reader(noisy(log, "callee"))(),
        noisy(log, "field").value,
        noisy(log, "indexed")[0],
        Noisy::value(&noisy(log, "borrowed")),
        match noisy(log, "matched") { Noisy { value: 0, .. } => 0, _ => 1 },
        if let Noisy { value: 0, .. } = noisy(log, "tested") { 0 } else { 1 },
        *noisy(log, "dereferenced"),
        noisy(log, "compared") == 0,
        value_of!(noisy(log, "in a macro")),
        (1, [noisy(log, "nested").value]),
    }
}
