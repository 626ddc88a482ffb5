//! Segments among panics, threads, other libraries' stacks and the limits of the process.
#![cfg(not(tco_portable))]

mod abort;
mod child;
mod coroutines;
mod descent;
#[cfg(target_os = "linux")]
mod memory;
mod panics;
#[path = "../support/mod.rs"]
mod support;
mod threads;
#[cfg(all(target_os = "linux", target_env = "gnu", target_arch = "x86_64"))]
mod unwinders;
mod with_stacker;
mod with_tokio;
