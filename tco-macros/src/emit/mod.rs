//! Stage four: writes out a function's plan. Nothing is decided here.
//!
//! From the outside in: `item` writes the function and `hidden` what stands beside it, `stack` the
//! check at its entry, `body` the frame around its body, `rewrite` the body itself, and `call` each
//! call in it. `macros` is for `tail!` and `handler!`.

mod body;
mod call;
mod exits;
mod hidden;
mod item;
pub mod macros;
mod rewrite;
mod signature;
mod stack;
mod writer;

pub use self::item::function;
