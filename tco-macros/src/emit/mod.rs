//! Stage four: writes out a function's plan. What happens to a call or a body is settled by now; this
//! stage only chooses how to spell it.
//!
//! From the outside in: `item` writes the function, `hidden` and `companion` what stands beside it,
//! `stack` the check at its entry, `body` the blocks around its body, `rewrite` the body itself, and
//! `call` each call in it. `macros` is for `tail!` and `handler!`.

mod body;
mod call;
mod companion;
mod exits;
mod hidden;
mod item;
pub mod macros;
mod rewrite;
mod signature;
mod stack;
mod writer;

pub use self::item::function;
