//! Calls to a function that a chain knows only by its address, and the entries that answer them.

pub mod callee;
pub mod entry;
#[cfg(feature = "std")]
pub mod flag;
pub mod found;
pub mod handler;
pub mod indirect;
#[cfg(feature = "std")]
mod table;
