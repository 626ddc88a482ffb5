//! Which calls are eliminated, and that all others keep their meaning.

mod dyn_objects;
mod dynamic;
mod false_cycles;
mod groups;
mod methods;
mod mutual;
mod nested_arguments;
mod ordinary;
mod self_calls;
mod signatures;
#[path = "../support/mod.rs"]
mod support;
mod trait_impls;
mod wrappers;
