//! The stack that grows: it makes any recursion safe, and changes no meaning.

mod asynchronous;
mod caller;
mod destructors;
mod entries;
mod functions;
mod generated;
mod gigabyte;
mod impl_trait;
mod loose_impls;
mod methods;
mod nested;
mod parameters;
mod stacks;
#[path = "../support/mod.rs"]
mod support;
mod with_stack;
mod wrapped;
