//! Other attributes on an annotated function keep their effect.
// `large_groups` makes up 140 conditions, and the lint ignores an `allow` in the module.
#![allow(unexpected_cfgs)]

mod caller_location;
mod conditions;
mod large_groups;
mod link_section;
#[path = "../support/mod.rs"]
mod support;
