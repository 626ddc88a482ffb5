//! Segments: stacks that are mapped when a call needs one, and unmapped when it returns.

use std::io;

use corosensei::stack::{DefaultStack, Stack};

use super::switch::on_stack;
use super::window::{self, Extent, Growth, InUse, RESERVE};

/// What calls may use of a segment. Mapping one costs little beside touching its pages, so one size
/// serves every depth.
pub const ROOM: usize = 4 << 20;

pub struct Segment {
    memory: DefaultStack,
    room: usize,
}

impl Segment {
    pub fn new(room: usize) -> io::Result<Self> {
        // `corosensei` panics on a size near `usize::MAX`. This one fails to map instead.
        let size = room.saturating_add(RESERVE).min(usize::MAX - RESERVE);
        Ok(Segment { memory: DefaultStack::new(size)?, room })
    }

    /// Gives the pages back and keeps the addresses, where the system can.
    pub fn release_pages(&mut self) -> bool {
        #[cfg(any(target_os = "linux", target_os = "android"))]
        {
            let (start, end) = (self.memory.limit().get(), self.memory.base().get());
            // SAFETY: the mapping is this segment's own, and nothing runs on it.
            unsafe { libc::madvise(start as *mut _, end - start, libc::MADV_DONTNEED) == 0 }
        }
        #[cfg(not(any(target_os = "linux", target_os = "android")))]
        false
    }

    /// Runs `body` on this segment.
    pub fn visit(&mut self, growth: Growth, body: &mut dyn FnMut()) {
        let top = self.memory.base().get();
        let inner = Extent { bottom: top - self.room - RESERVE, low: top - self.room, top, growth };
        let _visit = Visit { outer: window::make_current(inner) };
        on_stack(&mut self.memory, || {
            // This may allocate, so it waits until there is room.
            let in_use = InUse::new(inner);
            body();
            in_use.end();
        });
    }
}

/// Restores the window when a segment is left, by a return or a panic.
struct Visit {
    outer: Extent,
}

impl Drop for Visit {
    fn drop(&mut self) {
        // Coroutines leave segments out of order, so one that is not running may be unmapped by now.
        let unknown = Extent { growth: self.outer.growth, ..Extent::UNKNOWN };
        window::make_current(if self.outer.is_running() { self.outer } else { unknown });
    }
}
