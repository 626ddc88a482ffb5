//! A chain of eliminated calls: its frame, its descriptors, and the trampoline that runs them.

pub mod arguments;
pub mod call;
pub mod frame;
pub mod word;
