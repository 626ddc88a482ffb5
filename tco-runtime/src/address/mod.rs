//! Calls to a function that a chain knows only by its address, and the entries that answer them.

pub mod call;
pub mod entry;
#[cfg(feature = "std")]
mod flag;
pub mod handler;
#[cfg(feature = "std")]
mod table;
