//! The in-trampoline flag, for a callee that cannot be handed a `Cx`.
//!
//! Before a chain calls an address that it does not know, it raises the flag for that address. An
//! entry that finds the flag raised for itself records its twin, and later calls on any thread go
//! straight there. A flag that stays raised after a panic can only cause a true fact to be recorded.

use core::cell::Cell;

use super::table::Table;
use crate::chain::word::Code;

/// Twins, by the address of their entries.
static TWINS: Table = Table::new();

/// The same for calls in method syntax. It holds only methods that no inherent namesake hides.
pub static METHODS: Table = Table::new();

#[inline(always)]
pub fn table(is_method: bool) -> &'static Table {
    if is_method { &METHODS } else { &TWINS }
}

/// An entry reaches a table through the flag, so a program that never raises it carries none.
#[derive(Clone, Copy)]
struct Flag {
    entry: Code,
    table: &'static Table,
    is_method: bool,
}

std::thread_local! {
    // It has no destructor, so it works while the thread ends.
    static RAISED: Cell<Option<Flag>> = const { Cell::new(None) };
}

#[inline]
fn raise(entry: Code, is_method: bool) {
    RAISED.set(Some(Flag { entry, table: table(is_method), is_method }));
    crate::stack::platform::fail_next_check();
}

/// Makes an ordinary `call` with the flag raised for `entry`.
#[inline(always)]
pub fn while_raised<R>(entry: Code, is_method: bool, call: impl FnOnce() -> R) -> R {
    raise(entry, is_method);
    let result = call();
    RAISED.set(None);
    result
}

#[inline(always)]
pub fn is_raised_for(entry: Code) -> bool {
    RAISED.get().is_some_and(|flag| flag.entry == entry && !entry.is_null())
}

/// If the flag is raised for `entry`, lowers it and records the twin.
///
/// # Safety
/// `twin` must be the twin of `entry`, unless that is null.
pub unsafe fn answer(entry: Code, twin: Code, is_unhidden_method: bool) -> bool {
    let flag = if is_raised_for(entry) { RAISED.take() } else { None };
    if let Some(flag) = flag.filter(|flag| is_unhidden_method || !flag.is_method) {
        // SAFETY: the caller's promise.
        unsafe { flag.table.record(entry, twin) };
    }
    flag.is_some()
}

#[test]
fn only_the_entry_that_was_called_answers() {
    let [called, other] = [8, 24].map(core::ptr::without_provenance);
    // SAFETY: no chain calls these addresses.
    let answer = |entry| unsafe { answer(entry, entry, false) };
    let answers = while_raised(called, false, || [other, called, called].map(answer));
    assert_eq!(answers, [false, true, false]);
    assert_eq!([called, other].map(|entry| TWINS.twin_of(entry)), [Some(called), None]);
}
