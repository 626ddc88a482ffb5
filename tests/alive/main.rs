//! An eliminated call leaves nothing to drop, unless it is told to drop early.

mod drop_impls;
mod drop_order;
mod harmless_pointers;
#[path = "../support/mod.rs"]
mod support;
