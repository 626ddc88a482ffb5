//! Walks a body. `position` carries the position of each expression down to the `calls` and `macros` in it.

mod calls;
mod macros;
mod position;
mod scanner;

use syn::{Error, Expr, FnArg};

use self::macros::ONE_CALL;
use self::scanner::Scanner;
use crate::input::function::Function;
use crate::input::syntax::bare;
use crate::scan::call::{Call, Position};
use crate::scan::scope::Binding;
use crate::scan::survey::Survey;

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
pub fn tail_in_macro(written: &Expr) -> syn::Result<(Call, Expr)> {
    let expr = bare(written).clone();
    let call = Scanner::new(None, &mut Vec::new()).describe(&expr, Position::Tail);
    Ok((call.ok_or_else(|| Error::new_spanned(written, ONE_CALL))?, expr))
}
