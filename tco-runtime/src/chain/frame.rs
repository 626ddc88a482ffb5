//! The trampoline and its frame. Nothing here knows a lifetime; `cx` adds those.

use core::mem::{MaybeUninit, offset_of};

use super::call::{Descriptor, is_large};
use super::word::{Code, Word};
use crate::stack::with_reserve;
use crate::stack_pointer::{IS_EXACT, minus_stack_address, stack_address};

/// Spare bytes in a new slot, so that descriptors of similar size share one trampoline.
const SLACK: usize = 128;

/// Bytes of stack that a chain may use before a call returns to the trampoline. Counting bytes
/// keeps the bound whether or not the optimiser turns the calls into jumps.
const HEADROOM: usize = 4096;

/// The result of a chain of calls, and room for the next call.
///
/// `repr(C)` and the slot's alignment of 1 make every offset independent of `Slot`, so code that
/// knows only `R` can use any frame.
#[repr(C)]
struct Frame<R, Slot = ()> {
    /// The size of `slot`. This and `resume` are initialised if there is one.
    capacity: MaybeUninit<usize>,
    /// Runs the descriptor in `slot`.
    resume: MaybeUninit<Option<unsafe fn(Link)>>,
    result: MaybeUninit<R>,
    slot: MaybeUninit<Unaligned<Slot>>,
}

#[repr(C, packed)]
struct Unaligned<T>(T);

/// What the functions of a chain pass on: the address of a live frame. Whoever is given one must
/// *fill* the frame, with the result or with the next call, or else unwind.
#[derive(Clone, Copy)]
pub struct Link {
    frame: Word,
    /// The stack pointer at which the headroom ends, plus one if the frame has a slot. It is not
    /// derived from the frame's address, which under AddressSanitizer is not on the stack.
    limit: Word,
}

impl Link {
    // Inlined in a debug build, it would enlarge a frame that lasts as long as the chain.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new<F>(frame: *mut F, has_slot: bool) -> Self {
        // A stack pointer is aligned, so its lowest bit is free.
        let top = if IS_EXACT { stack_address() } else { 0 };
        // What a chain uses before it has a trampoline stays in use, so that is less.
        let limit =
            if has_slot { top.wrapping_sub(HEADROOM) | 1 } else { top.wrapping_sub(HEADROOM / 2) };
        Link { frame: Word::new(frame.cast()), limit: Word::of_address(limit) }
    }

    /// Ends the chain with `value`.
    ///
    /// # Safety
    /// The frame must be live, and made for `R` or a supertype.
    #[inline(always)]
    pub(crate) unsafe fn finish<R>(self, value: R) {
        // SAFETY: the caller's promise.
        unsafe { (*self.frame()).result = MaybeUninit::new(value) };
    }

    /// Whether a call may run on the spot. Where the stack pointer cannot be read, none may.
    #[inline(always)]
    pub(crate) fn has_headroom(self) -> bool {
        IS_EXACT && stack_address() > self.limit.address()
    }

    /// The same, and whether `twin` is not null, in one branch. It may say no for a very low address.
    #[inline(always)]
    pub(crate) fn can_jump_to(self, twin: Code) -> bool {
        // With headroom the difference is just below zero, so only then can the sum overflow.
        IS_EXACT && minus_stack_address(self.limit.address()).overflowing_add(twin.addr()).1
    }

    /// Leaves `call` for the trampoline to run once the stack has unwound.
    ///
    /// # Safety
    /// As for [`Descriptor::run`].
    pub(crate) unsafe fn defer<R, D: Descriptor>(self, call: D) {
        let frame = self.frame::<R>();
        let has_slot = self.limit.address() % 2 == 1;
        // SAFETY: the frame is live and was made for `R`.
        if !has_slot || unsafe { (*frame).capacity.assume_init() } < size_of::<D>() {
            // Each such step adds more than `SLACK` to the capacity, so a chain takes few of them.
            // SAFETY: the caller's promise.
            return unsafe {
                self.finish(if const { is_large::<D>() } {
                    drive_large::<R, D>(call)
                } else {
                    drive(call)
                })
            };
        }
        // SAFETY: the slot is large enough, and empty, because a descriptor is taken out to run.
        unsafe { self.slot::<R, D>().write(Unaligned(call)) };
        // SAFETY: the frame is live and was made for `R`.
        unsafe { (*frame).resume = MaybeUninit::new(Some(resume::<R, D>)) };
    }

    #[inline(always)]
    fn frame<R>(self) -> *mut Frame<R> {
        self.frame.get().cast_mut().cast()
    }

    #[inline(always)]
    fn slot<R, D>(self) -> *mut Unaligned<D> {
        self.frame::<R>().wrapping_byte_add(offset_of!(Frame<R>, slot)).cast()
    }
}

/// # Safety
/// `defer` must have left a `D` in the frame's slot, which this moves out.
unsafe fn resume<R, D: Descriptor>(link: Link) {
    // SAFETY: the caller's promise, and that of `defer`'s caller.
    unsafe { link.slot::<R, D>().read().0.run::<R>(link) }
}

/// Runs a chain in a frame with no slot, which is all that a short chain needs. The first call
/// that is deferred starts a trampoline.
///
/// # Safety
/// `first` must be a valid call that returns `R`.
#[inline(always)]
pub unsafe fn start<R>(first: impl Descriptor) -> R {
    let mut frame = MaybeUninit::<Frame<R>>::uninit();
    let frame = frame.as_mut_ptr();
    // SAFETY: the caller's promise; the frame is live and made for `R`.
    unsafe { first.run::<R>(Link::new(frame, false)) };
    // SAFETY: with no slot, only a result can have filled the frame.
    unsafe { (*frame).result.assume_init_read() }
}

/// The same as [`drive`]. No call in a chain checks the stack, and a debug build makes many copies of the arguments.
///
/// # Safety
/// As for [`start`].
pub unsafe fn drive_large<R, D: Descriptor>(first: D) -> R {
    const COPIES: usize = 128;
    // SAFETY: the caller's promise.
    with_reserve(size_of::<D>().saturating_mul(COPIES), || unsafe { drive(first) })
}

/// The trampoline: runs a chain to its end, in a frame with room for descriptors like `first`.
///
/// # Safety
/// As for [`start`].
#[inline(never)]
pub unsafe fn drive<R, D: Descriptor>(first: D) -> R {
    let mut frame = Frame::<R, (D, [u8; SLACK])> {
        capacity: MaybeUninit::new(size_of::<(D, [u8; SLACK])>()),
        resume: MaybeUninit::new(None),
        result: MaybeUninit::uninit(),
        slot: MaybeUninit::uninit(),
    };
    let frame = &raw mut frame;
    let link = Link::new(frame, true);
    // SAFETY: the caller's promise; the frame is live and made for `R`.
    unsafe { first.run::<R>(link) };
    // SAFETY: `resume` is initialised above, and nothing else uses the frame between calls.
    while let Some(resume) = unsafe { (*frame).resume.assume_init_mut().take() } {
        // SAFETY: `defer` stored `resume` together with its descriptor.
        unsafe { resume(link) };
    }
    // SAFETY: the last call filled the frame, and left no further call.
    unsafe { (*frame).result.assume_init_read() }
}
