//! Walks a body. `position` carries the position of each expression down to the `calls` and `macros` in it.

mod calls;
mod macros;
mod position;

use proc_macro2::Ident;
use syn::visit_mut::VisitMut;
use syn::{Attribute, Block, Error, Expr, FnArg, Type};

use crate::input::function::Function;
use crate::input::syntax::bare;
use crate::scan::call::{Call, Position};
use crate::scan::pointers::{self, Origin};
use crate::scan::scope::{Binding, Scope};
use crate::scan::survey::Survey;

const ONE_CALL: &str =
    "`tail!` takes one call, as in `tail!(handler(vm))` or `tail!(next.step(input))`";

pub fn survey(function: &Function, errors: &mut Vec<Error>) -> Survey {
    let Some(mut body) = function.source.body.clone() else {
        return Survey::default();
    };
    let mut scanner = Scanner::new(Some(function), errors);
    for input in &function.sig().inputs {
        match input {
            FnArg::Typed(typed) => scanner.scope.bind_parameter(&typed.pat),
            FnArg::Receiver(receiver) => {
                scanner.scope.bind(&receiver.self_token.into(), Binding::Variable)
            }
        }
    }
    scanner.parameters = scanner.scope.names().collect();
    scanner.block(&mut body, Position::Tail);
    Survey { body: Some(body), ..scanner.survey }
}

/// The call of a `tail!` in a macro, which knows nothing of the function around it.
pub fn marked_call(written: &Expr) -> syn::Result<(Call, Expr)> {
    let expr = bare(written).clone();
    let call = Scanner::new(None, &mut Vec::new()).describe(&expr, Position::Tail);
    Ok((call.ok_or_else(|| Error::new_spanned(written, ONE_CALL))?, expr))
}

/// A loop or labelled block, with the position of a value that breaks out of it.
struct BreakTarget {
    label: Option<Ident>,
    is_loop: bool,
    position: Position,
}

/// What holds for everything inside an expression.
#[derive(Clone, Copy)]
struct Surroundings {
    /// The position of an operand here.
    operand: Position,
    parent: Option<usize>,
    in_macro: bool,
    in_tokens: bool,
    may_hide_items: bool,
    /// Whether a temporary here is dropped after some local, as in a block's value before edition 2024.
    outlives_locals: bool,
}

struct Scanner<'a> {
    function: Option<&'a Function>,
    parameters: Vec<String>,
    errors: &'a mut Vec<Error>,
    survey: Survey,
    scope: Scope,
    targets: Vec<BreakTarget>,
    here: Surroundings,
}

impl<'a> Scanner<'a> {
    fn new(function: Option<&'a Function>, errors: &'a mut Vec<Error>) -> Self {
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

    fn scoped(&mut self, visit: impl FnOnce(&mut Self)) {
        let (depth, targets, here) = (self.scope.depth(), self.targets.len(), self.here);
        visit(self);
        self.scope.unwind(depth);
        self.targets.truncate(targets);
        self.here = here;
    }

    fn origin(&self, value: &Expr) -> Option<Origin> {
        pointers::origin(value, &|name| self.scope.origin(name))
    }

    fn is_async(&self) -> bool {
        self.function.is_some_and(Function::is_async)
    }
}

impl VisitMut for Scanner<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        self.expr(expr, self.here.operand);
    }

    fn visit_block_mut(&mut self, block: &mut Block) {
        self.block(block, self.here.operand);
    }

    fn visit_attribute_mut(&mut self, _: &mut Attribute) {}

    fn visit_type_mut(&mut self, _: &mut Type) {}

    fn visit_generic_argument_mut(&mut self, _: &mut syn::GenericArgument) {}
}
