//! A count of the next calls to `drop` that must leave their value whole. A placeholder may hold nodes
//! itself, and to give each of those a placeholder would never end.

use core::cell::Cell;

use crate::stack::platform::fail_next_check;

std::thread_local! {
    // It has no destructor, so it works while the thread ends.
    static SPARED: Cell<usize> = const { Cell::new(0) };
}

/// Spares the next `count` calls.
#[inline]
pub fn spare(count: usize) {
    SPARED.set(count);
    if count > 0 {
        // Where the stack grows, only a call that fails its check asks.
        fail_next_check();
    }
}

/// Spares this many calls once it is dropped, after a panic too.
pub struct SpareLater(pub usize);

impl Drop for SpareLater {
    #[inline]
    fn drop(&mut self) {
        spare(self.0);
    }
}

/// Whether this call to `drop` is spared, which uses one up.
#[inline]
pub fn take_one() -> bool {
    let Some(left) = SPARED.get().checked_sub(1) else { return false };
    spare(left);
    true
}

/// Drops `value`, and counts the nodes in it.
pub fn count_nodes<T>(value: T) -> usize {
    let _afterwards = SpareLater(0);
    spare(usize::MAX);
    drop(value);
    usize::MAX - SPARED.get()
}
