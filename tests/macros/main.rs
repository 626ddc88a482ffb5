//! Macros in a body, and functions that macros write.

mod fragments;
mod self_in_macros;
#[path = "../support/mod.rs"]
mod support;
mod unknown_macros;
