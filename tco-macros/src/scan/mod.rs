//! Finds the calls in a body, and says where each stands and what its tokens show.

pub mod call;
mod position;
mod scope;

use std::collections::HashMap;

use syn::{Block, Error};

pub use self::call::{Call, Form, Key, Position, Within};
pub use self::scope::Meaning;
use crate::input::function::Function;
use crate::syntax::MacroArguments;

#[derive(Default)]
pub struct Survey {
    pub calls: Vec<Call>,
    /// Whether a `?` or a macro may return.
    pub hides_return: bool,
    /// Whether it is a trait's required method.
    pub lacks_body: bool,
    pub dispatch: Dispatch,
    /// The parsed arguments of each macro. They hold calls, whose keys last only as long as they do.
    pub macro_arguments: HashMap<Key, MacroArguments>,
}

/// How likely it is that a macro in the body holds a `tail!`.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum Dispatch {
    #[default]
    No,
    /// One is a statement, and is given a parameter.
    Possible,
    /// One is in tail position, and is given a parameter.
    Likely,
    /// Its arguments or its definition show it.
    Certain,
}

/// Also replaces each `tail!(call)` in the body by its call, which the survey holds as *marked*.
pub fn survey(function: &Function, body: &mut Option<Block>, errors: &mut Vec<Error>) -> Survey {
    match body {
        Some(body) if !function.only_grows() => position::survey(function, body, errors),
        _ => Survey { lacks_body: body.is_none(), ..Survey::default() },
    }
}
