//! The callee is the one that Rust would call.

mod const_methods;
mod glob_imports;
mod hidden_names;
mod inner_names;
mod lone_methods;
mod namesakes;
mod paths;
mod receiver_order;
mod receivers;
mod spellings;
#[path = "../support/mod.rs"]
mod support;
