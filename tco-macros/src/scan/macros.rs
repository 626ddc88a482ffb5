//! Scans macros: `tail!`, and the calls and returns in the tokens of others.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::{quote, ToTokens};
use syn::visit_mut::VisitMut;
use syn::{Error, Expr, ExprMacro, Macro};

use super::{is_call, Position, Scanner};
use crate::syntax::{
    any_token, bare, is_punct, is_transparent_macro, last_name, macro_arguments, regroup,
};

impl Scanner<'_> {
    pub(super) fn marked_call(&mut self, expr: &mut Expr, position: Position) {
        let Expr::Macro(ExprMacro { mac, .. }) = expr else {
            return;
        };
        if position == Position::InMacro {
            // The outer macro's tokens stay as they are, and `tail!` reports itself.
            return;
        }
        let call = match macro_arguments(mac).as_deref() {
            Some([(call, _)]) => Some(bare(call).clone()),
            _ => None,
        };
        let is_one_call = |call: &Expr| match call {
            Expr::Await(awaited) => is_call(&awaited.base),
            _ => is_call(call),
        };
        let problem = match call.filter(is_one_call) {
            Some(call) if position.is_tail() => {
                let marker = mac.path.clone();
                *expr = call;
                return self.call(expr, position, Some(marker));
            }
            Some(_) if position == Position::InClosure => {
                "`tail!` is in a closure or an async block, which is another function; remove `tail!`"
            }
            Some(_) => {
                "`tail!` is not in tail position, because the function goes on after this call; \
                 return the call's result as it is, or remove `tail!`"
            }
            None => "`tail!` takes one call, as in `tail!(handler(vm))` or `tail!(next.step(input))`",
        };
        self.survey.errors.push(Error::new_spanned(&mac, problem));
        self.survey.hides_return = true;
        let tokens = &mac.tokens;
        mac.tokens = quote!(@ordinary #tokens);
    }

    pub(super) fn invocation(&mut self, mac: &mut Macro) {
        let name = last_name(&mac.path);
        if name == "stringify" {
            return;
        }
        let arguments = macro_arguments(mac);
        let is_transparent = is_transparent_macro(&name);
        if self.inner != Position::InClosure {
            let unread = arguments.is_none() && may_return(mac.tokens.clone());
            self.survey.hides_return |= !is_transparent || unread;
        }
        self.scoped(|this| {
            if this.inner == Position::Inner && !(is_transparent && arguments.is_some()) {
                this.inner = Position::InMacro;
            }
            let Some(mut arguments) = arguments else {
                this.in_tokens = true;
                return this.calls_in_tokens(mac.tokens.clone());
            };
            let before = arguments.iter().map(|(expr, _)| expr.to_token_stream().to_string());
            let before: Vec<_> = before.collect();
            arguments.iter_mut().for_each(|(expr, _)| this.visit_expr_mut(expr));
            let after = arguments.iter().map(|(expr, _)| expr.to_token_stream().to_string());
            if !after.eq(before) {
                mac.tokens = arguments.iter().map(|(expr, next)| quote!(#expr #next)).collect();
            }
        });
    }

    /// A `macro_rules!` in the body.
    pub(super) fn definition(&mut self, rules: &Macro) {
        self.scoped(|this| {
            (this.inner, this.in_tokens) = (this.jumped_to(Position::InMacro), true);
            this.calls_in_tokens(without_dollars(rules.tokens.clone()));
        });
    }

    /// Lists what looks like a call in tokens that are not expressions.
    fn calls_in_tokens(&mut self, tokens: TokenStream) {
        let tokens: Vec<_> = tokens.into_iter().collect();
        for (at, token) in tokens.iter().enumerate() {
            let TokenTree::Group(group) = token else {
                continue;
            };
            let start = match &tokens[..at] {
                _ if group.delimiter() != Delimiter::Parenthesis => None,
                [.., TokenTree::Ident(keyword), _] if keyword == "fn" => None,
                [.., TokenTree::Ident(_), dot, _] if is_punct(Some(dot), '.') => Some(at - 3),
                [.., TokenTree::Ident(_), colon, _, _] if is_punct(Some(colon), ':') => {
                    Some(at - 4)
                }
                [.., TokenTree::Punct(before), _] if ".:".contains(before.as_char()) => None,
                [.., TokenTree::Ident(_)] => Some(at - 1),
                _ => None,
            };
            let call = start.map(|start| syn::parse2(tokens[start..=at].iter().cloned().collect()));
            match call {
                Some(Ok(mut call)) if is_call(&call) => self.visit_expr_mut(&mut call),
                _ => self.calls_in_tokens(group.stream()),
            }
        }
    }
}

/// Lets the body of a `macro_rules!` parse as far as it is made of plain fragments.
fn without_dollars(tokens: TokenStream) -> TokenStream {
    let kept = tokens.into_iter().filter(|token| !is_punct(Some(token), '$'));
    kept.map(|token| match token {
        TokenTree::Group(group) => regroup(&group, without_dollars(group.stream())).into(),
        other => other,
    })
    .collect()
}

fn may_return(tokens: TokenStream) -> bool {
    any_token(tokens, &mut |rest| match rest {
        [TokenTree::Ident(word), ..] if word == "return" => true,
        [TokenTree::Ident(_), bang, TokenTree::Group(_), ..] => is_punct(Some(bang), '!'),
        _ => is_punct(rest.first(), '?'),
    })
}

pub fn is_marker(mac: &Macro) -> bool {
    last_name(&mac.path) == "tail"
}
