//! A count of the next calls to `drop` that must leave their value whole. A placeholder may hold nodes
//! itself, and to give each of those a placeholder would never end.

use core::cell::Cell;

use crate::stack::platform::fail_next_check;

std::thread_local! {
    // It has no destructor, so it works while the thread ends.
    static SPARED: Cell<usize> = const { Cell::new(0) };
}

/// Spares this many calls, from its own drop on.
pub struct Spare(pub usize);

impl Drop for Spare {
    #[inline]
    fn drop(&mut self) {
        SPARED.set(self.0);
        if self.0 > 0 {
            // Where the stack grows, only a call that fails its check asks.
            fail_next_check();
        }
    }
}

/// Whether this call to `drop` is spared.
#[inline]
pub fn is_next() -> bool {
    let left = SPARED.get().checked_sub(1);
    left.map(Spare).is_some()
}

/// Drops `value`, and counts the nodes in it.
pub fn count_nodes<T>(value: T) -> usize {
    let _afterwards = Spare(0);
    drop(Spare(usize::MAX));
    drop(value);
    usize::MAX - SPARED.get()
}
