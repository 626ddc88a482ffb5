//! Reads the stack pointer.

/// Whether [`stack_address`] is the stack pointer itself, and costs one instruction.
pub const IS_EXACT: bool = cfg!(all(
    any(target_arch = "x86_64", target_arch = "aarch64"),
    target_pointer_width = "64",
    not(any(miri, tco_portable))
));

/// The stack pointer, or else the address of a local.
#[inline(always)]
pub fn stack_address() -> usize {
    #[cfg(all(
        any(target_arch = "x86_64", target_arch = "aarch64"),
        target_pointer_width = "64",
        not(miri)
    ))]
    if IS_EXACT {
        // `pure` would let the optimiser merge checks, but is undefined for an output that varies.
        let top;
        // SAFETY: the instruction copies one register and touches nothing else.
        unsafe {
            #[cfg(target_arch = "x86_64")]
            core::arch::asm!("mov {}, rsp", out(reg) top, options(nomem, nostack, preserves_flags));
            #[cfg(target_arch = "aarch64")]
            core::arch::asm!("mov {}, sp", out(reg) top, options(nomem, nostack, preserves_flags));
        }
        return top;
    }
    let local = 0u8;
    (&raw const local).addr()
}

/// `address - stack_address()`, which on x86-64 is one instruction.
#[inline(always)]
pub fn minus_stack_address(address: usize) -> usize {
    #[cfg(all(target_arch = "x86_64", target_pointer_width = "64", not(miri)))]
    if IS_EXACT {
        let difference;
        // SAFETY: the instruction changes one register and the flags.
        unsafe {
            core::arch::asm!("sub {}, rsp", inout(reg) address => difference, options(nomem, nostack))
        };
        return difference;
    }
    address.wrapping_sub(stack_address())
}
