//! Which calls are eliminated, and that all others keep their meaning.

mod drop_order;
mod dynamic;
mod false_cycles;
mod groups;
mod methods;
mod mutual;
mod ordinary;
mod self_calls;
#[path = "../support/mod.rs"]
mod support;
mod trait_impls;
mod wrappers;
