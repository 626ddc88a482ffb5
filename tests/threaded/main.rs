//! Threaded code: `Handler`, `tail!` in a dispatch macro, and large machines.

mod cycle;
mod drop_order;
mod macros;
mod other_crate;
mod signatures;
#[path = "../support/mod.rs"]
mod support;
mod tables;
mod targets;
