//! Looks into `tail!`, and into other macros as far as their tokens allow.

use proc_macro2::TokenTree;
use quote::quote;
use syn::visit_mut::VisitMut;
use syn::{Attribute, Error, Expr, ExprMacro, Macro};

use crate::input::precedence::make_visible_in;
use crate::input::syntax::{
    any_token, bare, is_transparent_macro, last_name, macro_arguments, MacroArguments,
};
use crate::scan::call::Position;
use crate::scan::survey::{tag, MacroUse};
use crate::scan::tokens::{self, is_call};

use super::scanner::Scanner;

pub const ONE_CALL: &str =
    "`tail!` takes one call, as in `tail!(handler(vm))` or `tail!(next.step(input))`";

fn arguments_of(mac: &Macro) -> Option<MacroArguments> {
    let mut arguments = macro_arguments(mac)?;
    arguments.iter_mut().for_each(|(argument, _)| make_visible_in(argument));
    Some(arguments)
}

impl Scanner<'_> {
    pub(super) fn tail_macro(&mut self, expr: &mut Expr, position: Position) {
        let Expr::Macro(ExprMacro { mac, .. }) = expr else {
            return;
        };
        if position == Position::InMacro {
            // It is expanded where the outer macro puts it.
            return;
        }
        let call = match arguments_of(mac).as_deref() {
            Some([(call, _)]) => Some(bare(call).clone()),
            _ => None,
        };
        let is_one_call = |call: &Expr| match call {
            Expr::Await(awaited) => is_call(&awaited.base),
            _ => is_call(call),
        };
        let problem = match call.filter(is_one_call) {
            Some(call) if position.is_tail() => {
                let path = mac.path.clone();
                *expr = call;
                return self.call(expr, position, Some(path));
            }
            Some(_) if position == Position::InClosure => {
                "`tail!` is in a closure or an async block, which is another function; remove `tail!`"
            }
            Some(_) => {
                "`tail!` is not in tail position, because the function goes on after this call; \
                 return the call's result as it is, or remove `tail!`"
            }
            None => ONE_CALL,
        };
        self.errors.push(Error::new_spanned(&mac, problem));
        (self.survey.hides_return, self.survey.has_misplaced_tail) = (true, true);
        let tokens = &mac.tokens;
        mac.tokens = quote!(@ordinary #tokens);
    }

    pub(super) fn macro_call(
        &mut self,
        attrs: &mut Vec<Attribute>,
        mac: &Macro,
        position: Position,
    ) {
        let name = last_name(&mac.path);
        if name == "stringify" {
            return;
        }
        let (arguments, is_transparent) = (arguments_of(mac), is_transparent_macro(&name));
        if self.here.operand != Position::InClosure {
            self.survey.hides_return |=
                !is_transparent || tokens::may_return(&mac.tokens, arguments.is_some());
            if !is_transparent {
                let found = tokens::use_of(mac, position.is_tail(), &self.parameters);
                self.survey.macro_use = self.survey.macro_use.max(found);
            }
        }
        self.scoped(|this| {
            this.here.in_macro = true;
            if this.here.operand == Position::Inner && !(is_transparent && arguments.is_some()) {
                this.here.operand = Position::InMacro;
            }
            let Some(mut arguments) = arguments else {
                return this.tokens(mac.tokens.clone());
            };
            arguments.iter_mut().for_each(|(expr, _)| this.visit_expr_mut(expr));
            tag(attrs, this.survey.macros.len());
            this.survey.macros.push(arguments);
        });
    }

    pub(super) fn macro_definition(&mut self, rules: &Macro) {
        if tokens::mentions_tail(&rules.tokens) {
            (self.survey.macro_use, self.survey.hides_return) = (MacroUse::Dispatch, true);
        }
        self.scoped(|this| {
            this.here.operand = this.jumped_to(Position::InMacro);
            this.tokens(tokens::without_dollars(rules.tokens.clone()));
        });
    }

    /// Lists the calls in tokens that are not expressions.
    fn tokens(&mut self, tokens: proc_macro2::TokenStream) {
        self.here.in_tokens = true;
        any_token(&tokens, &mut |rest| {
            if let TokenTree::Ident(name) = &rest[0] {
                self.scope.mention(name);
            }
            false
        });
        tokens::calls_in(tokens).iter_mut().for_each(|call| self.visit_expr_mut(call));
    }
}
