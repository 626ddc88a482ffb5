//! A chain of eliminated calls: its descriptors, its frame, and the trampoline that runs them.

pub mod abi;
pub mod arity;
pub mod call;
pub mod cx;
pub mod frame;
pub mod word;
