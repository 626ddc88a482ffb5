//! A pointer that travels beside a function's own arguments without taking one of their registers.
//!
//! A seventh integer argument goes on the stack, and the compiler then makes a call in place of a
//! jump. So where calls are jumps, the pointer travels in a floating-point register.

/// A function's address, with its signature left out.
pub type Code = *const ();

// At opt-level 0, LLVM miscompiles a cast from `f64` to a pointer. Assembly leaves it none to see.
#[cfg(all(
    target_pointer_width = "64",
    any(
        all(target_arch = "x86_64", target_feature = "sse2"),
        all(target_arch = "aarch64", target_feature = "neon")
    ),
    not(miri)
))]
mod carrier {
    pub type Bits = f64;

    macro_rules! moved {
        ($value:expr, $x86:literal $x86_to:ident $x86_from:ident, $arm:literal $arm_to:ident $arm_from:ident) => {{
            let moved;
            // SAFETY: the instruction copies one register and touches nothing else.
            unsafe {
                #[cfg(target_arch = "x86_64")]
                core::arch::asm!($x86, lateout($x86_to) moved, in($x86_from) $value, options(pure, nomem, nostack, preserves_flags));
                #[cfg(target_arch = "aarch64")]
                core::arch::asm!($arm, lateout($arm_to) moved, in($arm_from) $value, options(pure, nomem, nostack, preserves_flags));
            }
            moved
        }};
    }

    #[inline(always)]
    pub fn pack(pointer: *const ()) -> Bits {
        let address = pointer.expose_provenance();
        moved!(address, "movq {}, {}" xmm_reg reg, "fmov {:d}, {}" vreg reg)
    }

    #[inline(always)]
    pub fn unpack(bits: Bits) -> *const () {
        let address = moved!(bits, "movq {}, {}" reg xmm_reg, "fmov {}, {:d}" reg vreg);
        core::ptr::with_exposed_provenance(address)
    }

    /// With no pointer there is no need for assembly, which the optimiser would not move out of a loop.
    #[inline(always)]
    pub fn address(bits: Bits) -> usize {
        bits.to_bits() as usize
    }
}

#[cfg(not(all(
    target_pointer_width = "64",
    any(
        all(target_arch = "x86_64", target_feature = "sse2"),
        all(target_arch = "aarch64", target_feature = "neon")
    ),
    not(miri)
)))]
mod carrier {
    pub use core::convert::{identity as pack, identity as unpack};
    pub type Bits = *const ();

    #[inline(always)]
    pub fn address(bits: Bits) -> usize {
        bits.addr()
    }
}

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Word(carrier::Bits);

impl Word {
    #[inline(always)]
    pub fn new(pointer: *const ()) -> Self {
        Word(carrier::pack(pointer))
    }

    #[inline(always)]
    pub fn get(self) -> *const () {
        carrier::unpack(self.0)
    }

    #[inline(always)]
    pub fn address(self) -> usize {
        carrier::address(self.0)
    }
}
