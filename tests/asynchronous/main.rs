//! Async recursion and async tail calls.

mod executor;
mod frames;
mod hand_over;
mod random;
mod self_calls;
#[path = "../support/mod.rs"]
mod support;
// Wine lacks the driver that Tokio polls sockets with.
#[cfg(unix)]
mod with_tokio;
