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

/// It is exported, so Clippy would refuse a safe function that passed `at` on.
///
/// # Safety
/// `at` must be valid for reads.
#[tco::tco]
pub unsafe fn read_through(at: *const u32, step: fn(u32) -> u32) -> u32 {
    // SAFETY: the caller's promise.
    tco::tail!(step(unsafe { *at }))
}
