//! How a method's receiver is written, which decides when an eliminated call may borrow it.

use proc_macro2::TokenTree;
use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, ExprAssign, ExprMethodCall, Macro, UnOp};

use crate::input::syntax::{any_token, bare, is_punct};

#[derive(Clone, Copy)]
pub struct Receiver {
    pub is_variable: bool,
    /// Whether it is a value and not a place, so that it can be evaluated once and bound.
    pub is_computed: bool,
    /// Whether borrowing it after the arguments does what a two-phase borrow does.
    pub can_be_borrowed_last: bool,
}

impl Receiver {
    pub fn of(call: &ExprMethodCall) -> Self {
        let (receiver, arguments) = (bare(&call.receiver), &call.args);
        let mut assignments = Assignments { place: names_in(receiver), are_to_place: false };
        arguments.clone().iter_mut().for_each(|argument| assignments.visit_expr_mut(argument));
        Receiver {
            is_variable: matches!(receiver, Expr::Path(_)),
            is_computed: !(is_simple_place(receiver)
                || matches!(receiver, Expr::Field(_) | Expr::Index(_) | Expr::Macro(_))
                || matches!(receiver, Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)))),
            can_be_borrowed_last: is_simple_place(receiver) && !assignments.are_to_place,
        }
    }
}

fn is_simple_place(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Path(_) => true,
        Expr::Field(field) => is_simple_place(&field.base),
        Expr::Unary(unary) => matches!(unary.op, UnOp::Deref(_)) && is_simple_place(&unary.expr),
        _ => false,
    }
}

/// The variable and the fields that lead to a place.
fn names_in(place: &Expr) -> Vec<String> {
    match bare(place) {
        Expr::Field(field) => {
            [names_in(&field.base), vec![field.member.to_token_stream().to_string()]].concat()
        }
        Expr::Unary(unary) => names_in(&unary.expr),
        other => vec![other.to_token_stream().to_string()],
    }
}

/// Looks for an assignment to `place`, or to anything that holds it.
struct Assignments {
    place: Vec<String>,
    are_to_place: bool,
}

impl Assignments {
    fn reaches_place(&self, target: &Expr) -> bool {
        match bare(target) {
            Expr::Tuple(tuple) => tuple.elems.iter().any(|part| self.reaches_place(part)),
            Expr::Array(array) => array.elems.iter().any(|part| self.reaches_place(part)),
            Expr::Call(call) => call.args.iter().any(|part| self.reaches_place(part)),
            Expr::Struct(value) => value.fields.iter().any(|field| self.reaches_place(&field.expr)),
            _ => self.place.starts_with(&names_in(target)),
        }
    }
}

impl VisitMut for Assignments {
    fn visit_expr_assign_mut(&mut self, assignment: &mut ExprAssign) {
        self.are_to_place |= self.reaches_place(&assignment.left);
        visit_mut::visit_expr_assign_mut(self, assignment);
    }

    fn visit_macro_mut(&mut self, mac: &mut Macro) {
        self.are_to_place |= any_token(&mac.tokens, &mut |rest| match rest {
            [name @ (TokenTree::Ident(_) | TokenTree::Literal(_)), next, after, ..] => {
                is_punct(Some(next), '=')
                    && !is_punct(Some(after), '=')
                    && !is_punct(Some(after), '>')
                    && self.place.contains(&name.to_string())
            }
            _ => false,
        });
    }
}
