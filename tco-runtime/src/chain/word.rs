//! A pointer that travels beside a function's own arguments without taking one of their registers.
//!
//! A seventh integer argument goes on the stack, and the compiler then makes a call in place of a
//! jump. So where calls are jumps, the pointer travels in a floating-point register.

/// A function's address, with its signature left out.
pub type Code = *const ();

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

    /// At opt-level 0, LLVM miscompiles a cast straight from `f64` to a pointer. So a bit is flipped between.
    const FLIPPED: usize = 1;

    #[inline(always)]
    pub fn pack(pointer: *const ()) -> Bits {
        of_address(pointer.expose_provenance() ^ FLIPPED)
    }

    #[inline(always)]
    pub fn unpack(bits: Bits) -> *const () {
        core::ptr::with_exposed_provenance(address(bits) ^ FLIPPED)
    }

    #[inline(always)]
    pub fn of_address(address: usize) -> Bits {
        f64::from_bits(address as u64)
    }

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
    pub use core::ptr::without_provenance as of_address;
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

    /// A number, which only [`Self::address`] can read.
    #[inline(always)]
    pub fn of_address(address: usize) -> Self {
        Word(carrier::of_address(address))
    }

    #[inline(always)]
    pub fn address(self) -> usize {
        carrier::address(self.0)
    }
}
