//! A table of twins, by the address of their entries. It holds only true facts, for ever.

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
        let is_recorded = self.entry.load(Acquire).cast_const() == entry;
        is_recorded.then(|| self.twin.load(Relaxed).cast_const())
    }
}

/// A function that finds the table full is not recorded, and calls to it by address use the stack.
/// Within 16 bytes of code for each record, no two functions share a first place.
const RECORDS: usize = if usize::BITS >= 64 { 1 << 16 } else { 1 << 14 };

/// All zero, so it takes no room in the program's file, and memory only where it is written. No
/// entry that is looked up may be null.
pub struct Table([Record; RECORDS]);

/// Machine code is aligned as a record is, so this is one mask. A wasm function is a small index.
#[inline(always)]
fn first_place(entry: Code) -> usize {
    let step = if cfg!(target_family = "wasm") { 1 } else { size_of::<Record>() };
    entry.addr() / step % RECORDS
}

impl Table {
    pub const fn new() -> Self {
        const NULL: *mut () = ptr::null_mut();
        Table(
            [const { Record { entry: AtomicPtr::new(NULL), twin: AtomicPtr::new(NULL) } }; RECORDS],
        )
    }

    /// The entry's record, or else the first empty one from its first place on.
    fn place_of(&self, entry: Code) -> Option<&Record> {
        let records = (0..RECORDS).map(|offset| &self.0[(first_place(entry) + offset) % RECORDS]);
        records.into_iter().find(|record| {
            let taken = record.entry.load(Acquire).cast_const();
            taken.is_null() || taken == entry
        })
    }

    /// The common case of [`Self::twin_of`].
    #[inline(always)]
    pub fn twin_in_first_place(&self, entry: Code) -> Option<Code> {
        in_one_register(&self.0[first_place(entry)]).twin_of(entry)
    }

    pub fn twin_of(&self, entry: Code) -> Option<Code> {
        self.place_of(entry)?.twin_of(entry)
    }

    /// # Safety
    /// `twin` must be the twin of `entry`.
    pub unsafe fn record(&self, entry: Code, twin: Code) {
        static WRITER: Mutex<()> = Mutex::new(());
        let _only_writer = WRITER.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(record) = self.place_of(entry) {
            record.twin.store(twin.cast_mut(), Relaxed);
            record.entry.store(entry.cast_mut(), Release);
        }
    }
}

/// With six arguments x86-64 has three registers to spare, and a base with an index would take a fourth.
#[inline(always)]
fn in_one_register(record: &Record) -> &Record {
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

#[test]
fn entries_that_share_a_first_place_each_keep_their_twin() {
    static TABLE: Table = Table::new();
    // Their first place is the first record, so that a wrong step would leave the table or stand still.
    let entries = [1, 2, 3].map(|lap| ptr::without_provenance(lap * RECORDS * size_of::<Record>()));
    for entry in entries {
        // SAFETY: no chain calls these addresses.
        unsafe { TABLE.record(entry, entry.wrapping_byte_add(1)) };
    }
    for entry in entries {
        assert_eq!(TABLE.twin_of(entry), Some(entry.wrapping_byte_add(1)));
    }
    let in_first_place = entries.map(|entry| TABLE.twin_in_first_place(entry).is_some());
    assert_eq!(in_first_place, [true, false, false]);
}
