//! An annotated program means what the plain one does, and valid Rust stays valid.
// `large_groups` makes up 140 conditions, and the lint ignores an `allow` in the module.
#![allow(unexpected_cfgs)]

mod async_calls;
mod caller_location;
mod conditions;
mod const_methods;
mod drop_impls;
mod dyn_by_path;
mod fragments;
mod glob_imports;
mod harmless_pointers;
mod heap_frames;
mod hidden_names;
mod inner_names;
mod large_groups;
mod link_section;
mod lone_methods;
mod namesakes;
mod nested_arguments;
mod paths;
mod receiver_order;
mod receivers;
mod self_in_macros;
mod signatures;
mod spellings;
#[path = "../support/mod.rs"]
mod support;
mod unknown_macros;
