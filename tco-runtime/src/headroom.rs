//! The fast path: while little stack is in use, a call runs on the spot and compiles to a jump.

/// Bytes of stack that a chain may use before a call returns to the trampoline. Counting bytes
/// keeps the bound whatever the optimiser does.
const HEADROOM: usize = 4096;

/// Zero if the stack pointer is within [`HEADROOM`] below the trampoline's frame at `frame`.
#[inline(always)]
pub(crate) fn excess(frame: usize) -> usize {
    match stack_pointer() {
        Some(top) => frame.wrapping_sub(top) / HEADROOM,
        None => 1,
    }
}

#[cfg(all(
    any(target_arch = "x86_64", target_arch = "aarch64"),
    target_pointer_width = "64",
    not(any(miri, tco_portable))
))]
#[inline(always)]
pub(crate) fn stack_pointer() -> Option<usize> {
    let top;
    // SAFETY: the instruction copies one register and touches nothing else. `pure` lets the
    // optimiser share a read within one frame, where the true value is the same.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        core::arch::asm!("mov {}, rsp", out(reg) top, options(pure, nomem, nostack, preserves_flags));
        #[cfg(target_arch = "aarch64")]
        core::arch::asm!("mov {}, sp", out(reg) top, options(pure, nomem, nostack, preserves_flags));
    }
    Some(top)
}

/// The portable path, on which every call returns to the trampoline.
#[cfg(not(all(
    any(target_arch = "x86_64", target_arch = "aarch64"),
    target_pointer_width = "64",
    not(any(miri, tco_portable))
)))]
#[inline(always)]
pub(crate) fn stack_pointer() -> Option<usize> {
    None
}
