//! What the walk of a body knows at each point.

use syn::{Error, Expr};

use crate::input::function::Function;
use crate::scan::call::Position;
use crate::scan::pointers::{self, Origin};
use crate::scan::scope::Scope;
use crate::scan::survey::Survey;

/// A loop or labelled block, with the position of a value that breaks out of it.
pub struct BreakTarget {
    pub label: Option<String>,
    pub is_loop: bool,
    pub position: Position,
}

/// What holds for everything inside an expression.
#[derive(Clone, Copy)]
pub struct Surroundings {
    /// The position of an operand here.
    pub operand: Position,
    pub parent: Option<usize>,
    pub in_macro: bool,
    pub in_tokens: bool,
    pub may_hide_items: bool,
    /// Whether a temporary here is dropped after some local, as in a block's value before edition 2024.
    pub outlives_locals: bool,
}

pub struct Scanner<'a> {
    pub function: Option<&'a Function>,
    pub parameters: Vec<String>,
    pub errors: &'a mut Vec<Error>,
    pub survey: Survey,
    pub scope: Scope,
    pub targets: Vec<BreakTarget>,
    pub here: Surroundings,
}

impl<'a> Scanner<'a> {
    pub fn new(function: Option<&'a Function>, errors: &'a mut Vec<Error>) -> Self {
        let here = Surroundings {
            operand: Position::Inner,
            parent: None,
            in_macro: false,
            in_tokens: false,
            may_hide_items: false,
            outlives_locals: false,
        };
        let (parameters, survey, scope, targets) = Default::default();
        Scanner { function, errors, here, parameters, survey, scope, targets }
    }

    pub fn scoped(&mut self, visit: impl FnOnce(&mut Self)) {
        let (depth, targets, here) = (self.scope.depth(), self.targets.len(), self.here);
        visit(self);
        self.scope.unwind(depth);
        self.targets.truncate(targets);
        self.here = here;
    }

    pub fn origin(&self, value: &Expr) -> Option<Origin> {
        pointers::origin(value, &|name| self.scope.origin(name))
    }

    pub fn is_async(&self) -> bool {
        self.function.is_some_and(Function::is_async)
    }
}
