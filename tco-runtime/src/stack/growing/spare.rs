//! Segments that are kept, so that a loop at a segment's edge maps no memory.

use core::cell::Cell;
use std::sync::Mutex;

use super::segment::Segment;

/// These keep their pages. All of a segment may be touched, so two hold at most 24 MiB.
static WARM: [Mutex<Option<Segment>>; 2] = [const { Mutex::new(None) }; 2];

std::thread_local! {
    /// This one has given its pages back.
    static COLD: Cell<Option<Segment>> = const { Cell::new(None) };
}

pub fn take() -> Option<Segment> {
    let warm = WARM.iter().find_map(|place| place.try_lock().ok()?.take());
    // While the thread ends, its own may be gone already.
    warm.or_else(|| COLD.try_with(Cell::take).ok()?)
}

pub fn keep(mut segment: Segment) {
    let empty = WARM.iter().find_map(|place| place.try_lock().ok().filter(|place| place.is_none()));
    match empty {
        Some(mut place) => *place = Some(segment),
        None if segment.release_pages() => _ = COLD.try_with(|cold| cold.set(Some(segment))),
        None => {}
    }
}
