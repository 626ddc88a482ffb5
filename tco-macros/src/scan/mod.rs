//! Stage two: finds every call in a body, with its position and what its name refers to.
//!
//! `body` decides what is in tail position. It tags each call with its number, by which `emit` finds
//! the call's plan.

mod body;
mod call;
mod pointers;
mod receiver;
mod scope;
mod survey;
mod temporaries;
mod tokens;

pub use self::body::{survey, tail_in_macro};
pub use self::call::{Awaited, Call, Callee, Position, AS_VALUE};
pub use self::pointers::Pointer;
pub use self::scope::Binding;
pub use self::survey::{take_tag, MacroUse, Survey};
