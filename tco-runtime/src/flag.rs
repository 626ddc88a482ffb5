//! The in-trampoline flag at run time, and the table of twins that it fills.
//!
//! Before a chain calls an address that it does not know, it raises the flag for that address. If
//! a `#[tco]` entry finds the flag raised for itself, it records its twin, and later calls on any
//! thread go straight there. A flag that stays raised, after a panic or an unannotated callee, can
//! only cause a true fact to be recorded.

use core::cell::Cell;
use core::ptr::{self, NonNull};
use core::sync::atomic::AtomicPtr;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::boxed::Box;
use std::sync::{Mutex, OnceLock, PoisonError};

std::thread_local! {
    // It has no destructor, so it works during thread-local teardown.
    static RAISED_FOR: Cell<*mut ()> = const { Cell::new(ptr::null_mut()) };
}

/// One entry's twin. Written once: `twin` first, then `entry`.
#[derive(Default)]
struct Record {
    entry: AtomicPtr<()>,
    twin: AtomicPtr<()>,
    collision: OnceLock<Box<Record>>,
}

const BUCKETS: usize = 4096;

static TABLE: [Record; BUCKETS] = [const {
    Record {
        entry: AtomicPtr::new(ptr::null_mut()),
        twin: AtomicPtr::new(ptr::null_mut()),
        collision: OnceLock::new(),
    }
}; BUCKETS];

static WRITER: Mutex<()> = Mutex::new(());

#[inline(always)]
fn bucket(entry: *mut ()) -> &'static Record {
    // Machine code is aligned to 16 bytes; a wasm function is a small index.
    let step = if cfg!(target_family = "wasm") { 1 } else { 16 };
    &TABLE[entry.addr() / step % BUCKETS]
}

/// The common case of [`twin_of`], provided that `veto` is zero. One branch tests both.
#[inline(always)]
pub(crate) fn twin_in_first_place(entry: *mut (), veto: usize) -> Option<*mut ()> {
    let record = bucket(entry);
    let difference = record.entry.load(Acquire).addr() ^ entry.addr();
    let twin = record.twin.load(Relaxed);
    (difference | veto == 0).then_some(twin)
}

#[inline]
pub(crate) fn twin_of(entry: *mut ()) -> Option<*mut ()> {
    let mut record = bucket(entry);
    while record.entry.load(Acquire) != entry {
        record = record.collision.get()?;
    }
    Some(record.twin.load(Relaxed))
}

#[inline]
pub(crate) fn raise(entry: *mut ()) {
    RAISED_FOR.set(entry);
    crate::stack::platform::fail_next_check();
}

#[inline]
pub(crate) fn is_raised_for(entry: *mut ()) -> bool {
    RAISED_FOR.get() == entry
}

/// Lowers the flag, and records `twin` for the entry that it was raised for.
#[cold]
pub(crate) fn answer(twin: *mut ()) {
    let entry = RAISED_FOR.replace(ptr::null_mut());
    let _only_writer = WRITER.lock().unwrap_or_else(PoisonError::into_inner);
    let mut record = bucket(entry);
    while let Some(taken) = NonNull::new(record.entry.load(Relaxed)) {
        if taken.as_ptr() == entry {
            return;
        }
        record = record.collision.get_or_init(Box::default);
    }
    record.twin.store(twin, Relaxed);
    record.entry.store(entry, Release);
}
