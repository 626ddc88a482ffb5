//! Threaded code: `Handler`, `tail!` in a dispatch macro, and large machines.
#![allow(clippy::type_complexity, reason = "each test spells out the type of its handlers")]

mod cycle;
mod drop_order;
mod foreign_abi;
mod macros;
mod other_crate;
mod signatures;
#[path = "../support/mod.rs"]
mod support;
mod tables;
mod targets;
