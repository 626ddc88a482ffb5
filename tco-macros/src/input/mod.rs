//! Stage one: from the attribute's tokens to a list of [`Function`](function::Function)s.

pub mod cfg;
pub mod function;
pub mod group;
pub mod options;
pub mod precedence;
pub mod recover;
pub mod syntax;
