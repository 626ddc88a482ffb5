//! Guaranteed tail calls on stable Rust.
#![no_std]

pub use tco_macros::tco;
#[cfg(feature = "alloc")]
pub use tco_runtime::Trampoline;
pub use tco_runtime::tail;

#[doc(hidden)]
pub use tco_runtime::__private;
