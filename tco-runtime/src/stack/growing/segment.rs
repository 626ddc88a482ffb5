//! Segments: stacks that are mapped when a call needs one, and unmapped when it returns.

use core::cell::Cell;
use std::io;

use corosensei::stack::{DefaultStack, Stack};

use super::window::{self, Extent, Growth, InUse, RESERVE};

/// What calls may use of a segment. Mapping one costs little beside touching its pages, so one size
/// serves every depth, and the spare is never large.
pub const ROOM: usize = 4 << 20;

std::thread_local! {
    /// The segment that was left last, so that a loop at a segment's edge maps no memory.
    static SPARE: Cell<Option<Segment>> = const { Cell::new(None) };
}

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

    pub fn spare_or_new() -> io::Result<Self> {
        // While the thread ends, the spare may be gone already.
        SPARE.try_with(Cell::take).ok().flatten().map_or_else(|| Segment::new(ROOM), Ok)
    }

    /// Runs `body` on this segment.
    pub fn visit(mut self, growth: Growth, body: &mut dyn FnMut()) {
        let (bottom, top) = (self.memory.limit().get(), self.memory.base().get());
        let inner = Extent { bottom, low: top - self.room, top, growth };
        let visit = Visit { outer: window::make_current(inner) };
        corosensei::on_stack(&mut self.memory, || {
            // This may allocate, so it waits until there is room.
            let in_use = InUse::new(inner);
            body();
            in_use.end();
        });
        drop(visit);
        if growth != Growth::Fixed {
            let _ = SPARE.try_with(|spare| spare.set(Some(self)));
        }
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
