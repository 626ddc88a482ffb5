//! Which stack the thread is on, and the window of addresses in which a call needs no more.

use core::cell::Cell;
use std::vec::Vec;

use super::bounds;
use crate::stack::RUNAWAY_LIMIT;
use crate::stack_pointer::stack_address;

/// What code may use below the last check on a segment: as much as a main thread has, where addresses
/// are plentiful. A thread leaves its own stack with no more than this left, so it never loses by that.
pub const RESERVE: usize = if usize::BITS >= 64 { 8 << 20 } else { 1 << 20 };

#[derive(Clone, Copy, PartialEq)]
pub enum Growth {
    /// Further segments may add this many bytes.
    UpTo(usize),
    /// The stack of `with_stack`, whose flag this is. That outlives all code on the stack.
    Fixed { is_exhausted: *const Cell<bool> },
}

/// A thread's own stack or a segment. From `low` down to `bottom` is the reserve, for code that
/// runs between two checks.
#[derive(Clone, Copy, PartialEq)]
pub struct Extent {
    pub bottom: usize,
    pub low: usize,
    pub top: usize,
    pub growth: Growth,
}

impl Extent {
    pub const UNKNOWN: Self =
        Extent { bottom: 0, low: 0, top: 0, growth: Growth::UpTo(RUNAWAY_LIMIT) };

    pub fn is_running(&self) -> bool {
        (self.bottom..self.top).contains(&stack_address())
    }

    pub fn room(&self) -> usize {
        stack_address().saturating_sub(self.low)
    }

    /// An optimised function takes its frame before its check, and again if it goes on from the slow
    /// path. That frame may be all that is in use, which a small thread's reserve cannot hold twice.
    pub fn has_room_for_a_second_frame(&self, checked_at: usize) -> bool {
        let has_full_reserve = self.low - self.bottom >= RESERVE;
        checked_at.saturating_sub(self.low) > if has_full_reserve { 0 } else { self.top.saturating_sub(checked_at) }
    }
}

// None of these has a destructor, so they work while the thread ends.
std::thread_local! {
    /// The start and the length. A range, so that the stack of a coroutine is seen to be another.
    static WINDOW: Cell<(usize, usize)> = const { Cell::new((0, 0)) };
    static CURRENT: Cell<Extent> = const { Cell::new(Extent::UNKNOWN) };
    static THREAD: Cell<Option<Extent>> = const { Cell::new(None) };
}

std::thread_local! {
    /// The segments in use, oldest first. A coroutine leaves one and comes back with no notice.
    static LIVE: Cell<Vec<Extent>> = const { Cell::new(Vec::new()) };
}

/// `None` late in a thread's end. A segment that is not found then passes for another library's stack.
#[inline(always)]
fn with_live<R>(action: impl FnOnce(&mut Vec<Extent>) -> R) -> Option<R> {
    LIVE.try_with(|cell| {
        let mut live = cell.take();
        let result = action(&mut live);
        cell.set(live);
        result
    })
    .ok()
}

/// Lets [`locate`] find a segment, until this is dropped.
pub struct InUse(Extent);

impl InUse {
    pub fn new(segment: Extent) -> Self {
        with_live(|live| live.push(segment));
        InUse(segment)
    }

    /// A drop that usually makes no call. One would stay in the processor's ring of return
    /// addresses, and slow all the returns of the recursion that led to this segment.
    #[inline(always)]
    pub fn end(self) {
        if let Some(Some(_)) = with_live(|live| live.pop_if(|newest| *newest == self.0)) {
            core::mem::forget(self);
        }
    }
}

impl Drop for InUse {
    fn drop(&mut self) {
        with_live(|live| live.retain(|other| *other != self.0));
    }
}

/// The check at an entry. It may say no when there is room.
#[inline(always)]
pub fn has_room() -> bool {
    // In this order, the loads fold into the subtraction and the comparison.
    let (address, (low, length)) = (stack_address(), WINDOW.get());
    address.wrapping_sub(low) < length
}

/// Sends the next entry down its slow path, so that its one check can also stand for the flag.
#[inline]
pub fn fail_next_check() {
    WINDOW.set((0, 0));
}

/// Returns the stack that was current.
#[inline(always)]
pub fn make_current(stack: Extent) -> Extent {
    WINDOW.set((stack.low, stack.top - stack.low));
    CURRENT.replace(stack)
}

/// The stack that this call runs on, unless another library made it.
pub fn locate() -> Option<Extent> {
    let stack = Some(CURRENT.get())
        .filter(Extent::is_running)
        .or_else(|| Some(thread_stack()).filter(Extent::is_running))
        .or_else(|| with_live(|live| live.iter().copied().rfind(Extent::is_running))?)?;
    make_current(stack);
    Some(stack)
}

/// For another library's stack. The limit of `with_stack` does not follow a call there: the thread
/// may as well have left it, in a coroutine that is suspended.
pub fn last_allowance() -> usize {
    match CURRENT.get().growth {
        Growth::UpTo(left) => left,
        Growth::Fixed { .. } => RUNAWAY_LIMIT,
    }
}

fn thread_stack() -> Extent {
    let stack = THREAD.get().unwrap_or_else(|| {
        let Some((bottom, size)) = bounds::of_this_thread() else { return Extent::UNKNOWN };
        // With `ulimit -s unlimited`, the stack is larger than all memory.
        let (top, room) = (bottom + size, (size - RESERVE.min(size / 2)).min(RUNAWAY_LIMIT));
        Extent { bottom, low: top - room, top, ..Extent::UNKNOWN }
    });
    THREAD.set(Some(stack));
    stack
}
