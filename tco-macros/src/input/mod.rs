//! Turns the annotated item into a list of functions.

pub mod cfg;
pub mod function;
pub mod group;
pub mod options;
pub mod precedence;
pub mod recover;
