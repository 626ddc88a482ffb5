//! The table of twins, by the address of their entries. It holds only true facts, for ever.

use core::ptr;
use core::sync::atomic::AtomicPtr;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::{Mutex, PoisonError};

use crate::chain::word::Code;

/// `twin` is written first, and `entry` never changes after that.
#[repr(align(16))]
struct Record {
    entry: AtomicPtr<()>,
    twin: AtomicPtr<()>,
}

impl Record {
    #[inline(always)]
    fn twin_of(&self, entry: Code) -> Option<Code> {
        if self.entry.load(Acquire) != entry as *mut () {
            return None;
        }
        // SAFETY: a record's twin is a `Code`, and was stored before its entry.
        Some(unsafe { core::mem::transmute::<*mut (), Code>(self.twin.load(Relaxed)) })
    }
}

/// A function that finds the table full is not recorded, and calls to it by address use the stack.
const RECORDS: usize = 1 << 14;

/// All zero, so it takes no room in the program's file, and memory only where it is written.
static TABLE: [Record; RECORDS] = [const {
    Record { entry: AtomicPtr::new(ptr::null_mut()), twin: AtomicPtr::new(ptr::null_mut()) }
}; RECORDS];

static WRITER: Mutex<()> = Mutex::new(());

/// Machine code is aligned as a record is, so this is one mask. A wasm function is a small index.
#[inline(always)]
fn first_place(entry: Code) -> usize {
    let step = if cfg!(target_family = "wasm") { 1 } else { size_of::<Record>() };
    entry as usize / step % RECORDS
}

/// The entry's record, or else the first empty one from its first place on.
fn place_of(entry: Code) -> Option<&'static Record> {
    let records = (0..RECORDS).map(|offset| &TABLE[(first_place(entry) + offset) % RECORDS]);
    records.into_iter().find(|record| {
        let taken = record.entry.load(Acquire);
        taken.is_null() || taken == entry as *mut ()
    })
}

/// The common case of [`twin_of`].
#[inline(always)]
pub fn twin_in_first_place(entry: Code) -> Option<Code> {
    in_one_register(&TABLE[first_place(entry)]).twin_of(entry)
}

/// With six arguments x86-64 has three registers to spare, and a base with an index would take a fourth.
#[inline(always)]
fn in_one_register(record: &'static Record) -> &'static Record {
    #[cfg(all(target_arch = "x86_64", target_pointer_width = "64", not(miri)))]
    let record = {
        let mut pointer = ptr::from_ref(record);
        // SAFETY: there is no instruction.
        unsafe {
            core::arch::asm!("/* {} */", inout(reg) pointer, options(pure, readonly, nostack, preserves_flags))
        };
        // SAFETY: it is the same pointer.
        unsafe { &*pointer }
    };
    record
}

pub fn twin_of(entry: Code) -> Option<Code> {
    place_of(entry)?.twin_of(entry)
}

/// # Safety
/// `twin` must be the twin of `entry`.
pub unsafe fn record(entry: Code, twin: Code) {
    let _only_writer = WRITER.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(record) = place_of(entry) {
        record.twin.store(twin as *mut (), Relaxed);
        record.entry.store(entry as *mut (), Release);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn code(address: usize) -> Code {
        // SAFETY: it is not null, and is never called.
        unsafe { core::mem::transmute::<*const (), Code>(ptr::without_provenance(address)) }
    }

    #[test]
    fn entries_that_share_a_first_place_each_keep_their_twin() {
        // Their first place is the first record, so that a wrong step would leave the table or stand still.
        let entries = [1, 2, 3].map(|lap| lap * RECORDS * size_of::<Record>());
        for entry in entries {
            // SAFETY: no chain calls these addresses.
            unsafe { record(code(entry), code(entry + 1)) };
        }
        for entry in entries {
            assert_eq!(twin_of(code(entry)).map(|twin| twin as usize), Some(entry + 1));
        }
        let in_first_place = entries.map(|entry| twin_in_first_place(code(entry)).is_some());
        assert_eq!(in_first_place, [true, false, false]);
    }
}
