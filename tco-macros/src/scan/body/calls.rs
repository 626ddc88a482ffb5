//! Records each call, and each function that is used as a value.

use proc_macro2::Span;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Path};

use crate::input::options::Mode;
use crate::input::syntax::{bare, last_name, name_of, variable};
use crate::scan::call::{Awaited, Call, Callee, Position, AS_VALUE};
use crate::scan::pointers;
use crate::scan::receiver::Receiver;
use crate::scan::scope::Binding;
use crate::scan::survey::tag;
use crate::scan::temporaries::may_make_temporary;

use super::scanner::Scanner;

impl Scanner<'_> {
    /// `expr` is a call, or a call that is awaited.
    pub(super) fn call(&mut self, expr: &mut Expr, position: Position, tail_macro: Option<Path>) {
        let awaited = self.take_await(expr, tail_macro.is_some());
        let Some(call) = self.describe(expr, position) else {
            return;
        };
        let index = self.survey.calls.len();
        self.survey.calls.push(Call { tail_macro, awaited, ..call });
        let outer = self.here.parent.replace(index);
        match expr {
            Expr::Call(call) => {
                match variable(&call.func) {
                    Some(name) => self.scope.mention(name),
                    None if matches!(bare(&call.func), Expr::Path(_)) => {}
                    None => self.visit_expr_mut(&mut call.func),
                }
                call.args.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
                tag(&mut call.attrs, index);
            }
            Expr::MethodCall(call) => {
                visit_mut::visit_expr_method_call_mut(self, call);
                tag(&mut call.attrs, index);
            }
            _ => {}
        }
        self.here.parent = outer;
        // An argument that mentions a guard has taken it.
        if position.is_tail() {
            self.survey.calls[index].guards = self.scope.guards();
        }
    }

    /// Replaces `call.await` or `Box::pin(call).await` with the call.
    fn take_await(&self, expr: &mut Expr, is_marked: bool) -> Option<Awaited> {
        let Expr::Await(awaited) = expr else {
            return None;
        };
        let (keyword, mut call, mut boxed) = (awaited.await_token.span, bare(&awaited.base), None);
        // Under `mixed`, the box is how a call is kept ordinary.
        let function =
            self.function.filter(|function| is_marked || function.options.mode != Mode::Mixed);
        if let (Some((pin, inner)), Some(function)) = (box_pin(call), function) {
            let name =
                self.describe(inner, Position::Tail).and_then(|call| call.name().map(name_of));
            if name.as_ref() == Some(&function.name) {
                (call, boxed) = (inner, Some(pin.clone()));
            }
        }
        *expr = call.clone();
        Some(Awaited { keyword, boxed })
    }

    pub(super) fn describe(&self, expr: &Expr, position: Position) -> Option<Call> {
        let (callee, first, arguments, parentheses) = match expr {
            Expr::Call(call) => {
                (self.callee(&call.func), call.args.first(), &call.args, call.paren_token)
            }
            Expr::MethodCall(call) => {
                let (name, turbofish, receiver) =
                    (call.method.clone(), call.turbofish.clone(), Receiver::of(call));
                (
                    Callee::Method { name, turbofish, receiver },
                    Some(&*call.receiver),
                    &call.args,
                    call.paren_token,
                )
            }
            _ => return None,
        };
        let (arguments, receivers): (Vec<_>, _) =
            (arguments.iter().collect(), usize::from(matches!(expr, Expr::MethodCall(_))));
        let ends = (first_span(expr), parentheses.span.close());
        Some(Call {
            on_self: first.and_then(variable).is_some_and(|name| name == "self"),
            lends: arguments.iter().any(|argument| matches!(bare(argument), Expr::Reference(_))),
            has_late_temporaries: position.is_tail()
                && self.here.outlives_locals
                && arguments.iter().any(|argument| may_make_temporary(argument)),
            pointers: match position.is_tail() {
                true => {
                    pointers::in_arguments(&arguments, receivers, &|name| self.scope.origin(name))
                }
                false => Vec::new(),
            },
            ..self.new_call(callee, arguments.len() + receivers, position, ends)
        })
    }

    fn new_call(
        &self,
        callee: Callee,
        arity: usize,
        position: Position,
        ends: (Span, Span),
    ) -> Call {
        Call {
            parent: self.here.parent,
            is_in_macro: self.here.in_macro,
            is_in_tokens: self.here.in_tokens,
            may_be_hidden: self.here.may_hide_items,
            has_hidden_generics: (self
                .function
                .iter()
                .flat_map(|function| function.generic_names()))
            .any(|name| {
                matches!(self.scope.lookup(&name_of(name)), Binding::InnerItem | Binding::PlainItem)
            }),
            ..Call::new(callee, arity, position, ends)
        }
    }

    pub(super) fn mention(&mut self, path: &Expr) {
        variable(path).into_iter().for_each(|name| self.scope.mention(name));
        let callee = self.callee(path);
        if matches!(callee, Callee::Path(_, Binding::Outer)) {
            let call =
                self.new_call(callee, AS_VALUE, Position::InClosure, (path.span(), path.span()));
            self.survey.calls.push(call);
        }
    }

    fn callee(&self, func: &Expr) -> Callee {
        let Expr::Path(path) = bare(func) else {
            return Callee::Value;
        };
        let is_one_name = path.path.leading_colon.is_none() && path.path.segments.len() == 1;
        let binding = match (is_one_name, self.function) {
            (false, _) => Binding::Outer,
            (true, None) if path.path.is_ident("self") => Binding::Variable,
            (true, None) => Binding::MaybeVariable,
            (true, Some(_)) => self.scope.lookup(&last_name(&path.path)),
        };
        Callee::Path(path.clone(), binding)
    }
}

/// The path and the argument of `Box::pin(argument)`.
fn box_pin(expr: &Expr) -> Option<(&Expr, &Expr)> {
    let Expr::Call(call) = expr else {
        return None;
    };
    let Expr::Path(path) = bare(&call.func) else {
        return None;
    };
    let names = path.path.segments.iter().rev().take(2).map(|segment| name_of(&segment.ident));
    (names.eq(["pin", "Box"]) && call.args.len() == 1).then(|| (&*call.func, bare(&call.args[0])))
}

/// Where a call starts. Printing all of it for its span would be quadratic in a method chain.
fn first_span(expr: &Expr) -> Span {
    match expr {
        Expr::Call(call) => first_span(&call.func),
        Expr::MethodCall(call) => first_span(&call.receiver),
        _ => expr.span(),
    }
}
