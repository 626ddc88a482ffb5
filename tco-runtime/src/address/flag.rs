//! The in-trampoline flag, for a callee that cannot be handed an `Inside`.
//!
//! Before a chain calls an address that it does not know, it raises the flag for that address. An
//! entry that finds the flag raised for itself records its twin, and later calls on any thread go
//! straight there. A flag that stays raised, after a panic or a plain callee, can only cause a true
//! fact to be recorded.

use core::cell::Cell;

use super::table;
use crate::chain::word::Code;

/// An entry reaches the table through this pointer, so a program that never raises the flag does
/// not carry the table.
type Recorder = unsafe fn(Code, Code);

std::thread_local! {
    // It has no destructor, so it works while the thread ends.
    static RAISED: Cell<Option<(Code, Recorder)>> = const { Cell::new(None) };
}

#[inline]
pub fn raise(entry: Code) {
    RAISED.set(Some((entry, table::record)));
    crate::stack::platform::fail_next_check();
}

#[inline(always)]
pub fn is_raised_for(entry: Code) -> bool {
    RAISED.get().is_some_and(|(raised, _)| core::ptr::fn_addr_eq(raised, entry))
}

/// If the flag is raised for `entry`, lowers it and records the twin.
///
/// # Safety
/// `twin` must be the twin of `entry`.
pub unsafe fn answer(entry: Code, twin: Code) -> bool {
    let raised = RAISED.get().filter(|_| is_raised_for(entry));
    if let Some((_, record)) = raised {
        RAISED.set(None);
        // SAFETY: the caller's promise.
        unsafe { record(entry, twin) };
    }
    raised.is_some()
}

#[test]
fn only_the_entry_that_was_called_answers() {
    let [called, other]: [Code; 2] = [|| panic!("called"), || panic!("other")];
    raise(called);
    // SAFETY: no chain calls these addresses.
    let answers = [other, called, called].map(|entry| unsafe { answer(entry, entry) });
    assert_eq!(answers, [false, true, false]);
    assert!(table::twin_of(other).is_none());
}
