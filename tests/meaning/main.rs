//! An annotated program means what the plain one does, and valid Rust stays valid.

mod drop_impls;
#[path = "../support/mod.rs"]
mod support;
