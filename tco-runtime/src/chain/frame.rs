//! The trampoline's frame, and the tokens that prove a function runs inside one.

use core::marker::PhantomData;
use core::mem::{MaybeUninit, offset_of};

use super::word::Word;
use crate::stack_pointer::{IS_EXACT, stack_address};

/// Spare bytes in a new slot, so that descriptors of similar size share one trampoline.
pub const SLACK: usize = 128;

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
    resume: MaybeUninit<Option<Resume<R>>>,
    result: MaybeUninit<R>,
    slot: MaybeUninit<Unaligned<Slot>>,
}

type Resume<R> = unsafe fn(Inside) -> Done<R>;

#[repr(C, packed)]
struct Unaligned<T>(T);

/// A call that is ready to run. Its arguments borrow nothing from the function that made it.
///
/// No other crate can name this trait, so none can be given an `Inside` through it.
pub trait Descriptor<R> {
    /// Whether a relay may [`run`](Self::run) it.
    const CAN_SKIP_CHECK: bool = false;

    /// Makes the call now, however much stack the chain has used.
    fn run(self, inside: Inside) -> Done<R>;

    /// Makes the call now if there is headroom, and otherwise leaves it to the trampoline.
    fn run_or_defer(self, inside: Inside) -> Done<R>;
}

/// Proof that the frame holds the result or the next call. It is zero-sized, so that
/// `return twin(..)` compiles to a jump.
#[must_use]
pub struct Done<R>(PhantomData<fn() -> R>);

impl<R> Done<R> {
    /// # Safety
    /// Another `Done<R>` for the same frame must have been made, and dropped.
    #[cfg(feature = "alloc")]
    pub(crate) unsafe fn assume() -> Self {
        Done(PhantomData)
    }
}

/// Marks the twin of a safe function, or a call in safe code.
#[derive(Clone, Copy)]
pub struct Safe;

/// Marks the twin of an `unsafe fn`, or a call in an unsafe context.
#[derive(Clone, Copy)]
pub struct Unsafe;

/// An [`Inside`] as a twin receives it. A twin is found by name, and user code can define any
/// name, so this is useless without `unsafe`.
#[repr(transparent)]
pub struct Sealed<Safety>(Inside, PhantomData<Safety>);

impl<Safety> Sealed<Safety> {
    #[inline(always)]
    pub(crate) fn new(inside: Inside) -> Self {
        Sealed(inside, PhantomData)
    }

    /// # Safety
    /// The caller must keep the rules of [`Inside`].
    #[inline(always)]
    pub unsafe fn open(self) -> Inside {
        self.0
    }
}

/// The token that the functions of a chain pass on: the address of a live frame.
///
/// Only generated code holds one, under a name that user code cannot write. It uses it once, returns
/// the `Done` at once (which shows that `R` is the frame's), and passes no descriptor that borrows
/// one of its locals.
#[derive(Clone, Copy)]
pub struct Inside {
    frame: Word,
    /// The stack pointer at which the headroom ends, plus one if the frame has a slot. It is not
    /// derived from the frame's address, which under AddressSanitizer is not on the stack.
    limit: Word,
}

impl Inside {
    // Inlined in a debug build, it would enlarge a frame that lasts as long as the chain.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new<F>(frame: *mut F, has_slot: bool) -> Self {
        // A stack pointer is aligned, so its lowest bit is free.
        let top = if IS_EXACT { stack_address() } else { 0 };
        // What a chain uses before it has a trampoline stays in use, so that is less.
        let limit =
            if has_slot { top.wrapping_sub(HEADROOM) | 1 } else { top.wrapping_sub(HEADROOM / 2) };
        Inside {
            frame: Word::new(frame.cast()),
            limit: Word::new(core::ptr::without_provenance_mut(limit)),
        }
    }

    /// Ends the chain with `value`.
    #[inline(always)]
    pub fn finish<R>(self, value: R) -> Done<R> {
        // SAFETY: the frame is live and was made for `R`.
        unsafe { (*self.frame()).result = MaybeUninit::new(value) };
        Done(PhantomData)
    }

    /// Whether a call may run on the spot. Where the stack pointer cannot be read, none may.
    #[inline(always)]
    pub(crate) fn has_headroom(self) -> bool {
        IS_EXACT && stack_address() > self.limit.pointer().addr()
    }

    /// Leaves `call` for the trampoline to run once the stack has unwound.
    pub(crate) fn defer<R, D: Descriptor<R>>(self, call: D) -> Done<R> {
        let frame = self.frame::<R>();
        let has_slot = self.limit.pointer().addr() % 2 == 1;
        // SAFETY: the frame is live and was made for `R`.
        if !has_slot || unsafe { (*frame).capacity.assume_init() } < size_of::<D>() {
            // Each such step adds more than `SLACK` to the capacity, so a chain takes few of them.
            return self.finish(drive(call));
        }
        // SAFETY: the slot is large enough, and empty, because a descriptor is taken out to run.
        unsafe { self.slot::<R, D>().write(Unaligned(call)) };
        // SAFETY: the frame is live and was made for `R`.
        unsafe { (*frame).resume = MaybeUninit::new(Some(resume::<R, D>)) };
        Done(PhantomData)
    }

    #[inline(always)]
    fn frame<R>(self) -> *mut Frame<R> {
        self.frame.pointer().cast()
    }

    #[inline(always)]
    fn slot<R, D>(self) -> *mut Unaligned<D> {
        self.frame.pointer().wrapping_byte_add(offset_of!(Frame<R>, slot)).cast()
    }
}

/// # Safety
/// The frame's slot must hold a `D`, which this moves out.
unsafe fn resume<R, D: Descriptor<R>>(inside: Inside) -> Done<R> {
    // SAFETY: the caller's promise.
    unsafe { inside.slot::<R, D>().read() }.0.run(inside)
}

/// Runs a chain in a frame with no slot, which is all that a short chain needs. The first call
/// that is deferred starts a trampoline.
#[inline(always)]
pub fn start<R>(first: impl FnOnce(Inside) -> Done<R>) -> R {
    let mut frame = Frame::<R> {
        capacity: MaybeUninit::uninit(),
        resume: MaybeUninit::uninit(),
        result: MaybeUninit::uninit(),
        slot: MaybeUninit::uninit(),
    };
    let Done(_) = first(Inside::new(&raw mut frame, false));
    // SAFETY: with no slot, only `finish` can have made the `Done`.
    unsafe { frame.result.assume_init() }
}

/// The trampoline: runs a chain to its end, in a frame with room for descriptors like `first`.
#[inline(never)]
pub fn drive<R, D: Descriptor<R>>(first: D) -> R {
    let mut frame = Frame::<R, (D, [u8; SLACK])> {
        capacity: MaybeUninit::new(size_of::<(D, [u8; SLACK])>()),
        resume: MaybeUninit::new(None),
        result: MaybeUninit::uninit(),
        slot: MaybeUninit::uninit(),
    };
    let frame = &raw mut frame;
    let inside = Inside::new(frame, true);
    let Done(_) = first.run(inside);
    // SAFETY: `resume` is initialised above, and nothing else uses the frame between calls.
    while let Some(resume) = unsafe { (*frame).resume.assume_init_mut().take() } {
        // SAFETY: `defer` stored `resume` together with its descriptor.
        let Done(_) = unsafe { resume(inside) };
    }
    // SAFETY: the last `Done` left no call, so `finish` made it.
    unsafe { (*frame).result.assume_init_read() }
}

#[test]
fn a_short_chain_needs_no_trampoline() {
    assert_eq!(start(|inside| inside.finish(inside.has_headroom())), IS_EXACT);
}
