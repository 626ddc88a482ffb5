//! `deep`, on a stack that grows and on heap frames.

mod heap_frames;
mod recursion;
#[path = "../support/mod.rs"]
mod support;
