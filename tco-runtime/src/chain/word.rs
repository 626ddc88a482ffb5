//! A pointer that travels beside a function's own arguments without taking one of their registers.
//!
//! A seventh integer argument goes on the stack, and the compiler then makes a call in place of a
//! jump. So where there are floating-point registers, the pointer travels as the bits of an `f64`.

/// A function's address, with its signature left out.
pub type Code = unsafe fn();

#[cfg(all(
    target_pointer_width = "64",
    any(target_feature = "sse2", target_feature = "neon"),
    not(miri)
))]
mod carrier {
    pub type Bits = f64;

    #[inline(always)]
    pub fn pack(pointer: *mut ()) -> Bits {
        f64::from_bits(pointer.expose_provenance() as u64)
    }

    #[inline(always)]
    pub fn unpack(bits: Bits) -> *mut () {
        core::ptr::with_exposed_provenance_mut(bits.to_bits() as usize)
    }
}

#[cfg(not(all(
    target_pointer_width = "64",
    any(target_feature = "sse2", target_feature = "neon"),
    not(miri)
)))]
mod carrier {
    pub use core::convert::{identity as pack, identity as unpack};
    pub type Bits = *mut ();
}

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Word(carrier::Bits);

impl Word {
    #[inline(always)]
    pub fn new(pointer: *mut ()) -> Self {
        Word(carrier::pack(pointer))
    }

    #[inline(always)]
    pub fn pointer(self) -> *mut () {
        carrier::unpack(self.0)
    }

    #[inline(always)]
    pub fn from_code(code: Code) -> Self {
        Word::new(code as *mut ())
    }

    /// # Safety
    /// The word must hold a function's address.
    #[inline(always)]
    pub unsafe fn code(self) -> Code {
        // SAFETY: the caller's promise.
        unsafe { core::mem::transmute::<*mut (), Code>(self.pointer()) }
    }
}
