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
    /// Whether a tail call has the function's own name.
    pub returns_own_call: bool,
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
    let Some(body) = body else { return Survey { lacks_body: true, ..Survey::default() } };
    if !function.only_grows() {
        return position::survey(function, body, errors);
    }
    let copy = function
        .returns_impl_trait()
        .then(|| position::survey(function, &mut body.clone(), &mut Vec::new()));
    Survey { returns_own_call: copy.is_some_and(|copy| copy.returns_own_call), ..Survey::default() }
}
