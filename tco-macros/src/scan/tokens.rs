//! What can be told from the tokens of a macro, whose meaning is unknown.

use proc_macro2::{TokenStream, TokenTree};
use syn::{Expr, Macro, Stmt};

use super::survey::MacroUse;
use crate::input::syntax::{any_token, bare, is_punct, is_transparent_macro, last_name, regroup};

pub fn is_tail(mac: &Macro) -> bool {
    last_name(&mac.path) == "tail"
}

pub fn mentions_tail(tokens: &TokenStream) -> bool {
    any_token(tokens, &mut |rest| {
        matches!(&rest[0], TokenTree::Ident(name) if name == "tail")
            && is_punct(rest.get(1), '!')
            && !is_punct(rest.get(2), '=')
    })
}

pub fn is_call(expr: &Expr) -> bool {
    matches!(bare(expr), Expr::Call(_) | Expr::MethodCall(_))
}

/// Whether `statement` is a macro that could expand to items.
pub fn may_define_items(statement: &Stmt) -> bool {
    match statement {
        Stmt::Macro(syn::StmtMacro { mac, .. })
        | Stmt::Expr(Expr::Macro(syn::ExprMacro { mac, .. }), _) => {
            !is_tail(mac) && !is_transparent_macro(&last_name(&mac.path))
        }
        _ => false,
    }
}

pub fn may_return(tokens: &TokenStream, is_parsed: bool) -> bool {
    any_token(tokens, &mut |rest| match rest {
        [TokenTree::Ident(word), ..] if word == "return" => true,
        [TokenTree::Ident(_), bang, TokenTree::Group(_), ..] => {
            !is_parsed && is_punct(Some(bang), '!')
        }
        _ => !is_parsed && is_punct(rest.first(), '?'),
    })
}

/// The use of an unknown macro in a function with these `parameters`.
pub fn use_of(mac: &Macro, is_last: bool, parameters: &[String]) -> MacroUse {
    let has_string = (mac.tokens.clone().into_iter())
        .any(|token| matches!(token, TokenTree::Literal(text) if text.to_string().ends_with('"')));
    let has_parameter = any_token(
        &mac.tokens,
        &mut |rest| matches!(&rest[0], TokenTree::Ident(name) if parameters.contains(&name.to_string())),
    );
    match (is_last, has_string) {
        _ if mentions_tail(&mac.tokens) => MacroUse::Dispatch,
        (true, false) if has_parameter => MacroUse::Dispatch,
        (false, true) => MacroUse::Unlikely,
        _ => MacroUse::Possible,
    }
}

/// What looks like a call in tokens that are not expressions, apart from those in `tail!`.
pub fn calls_in(tokens: TokenStream) -> Vec<Expr> {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let mut calls = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let TokenTree::Group(group) = token else {
            continue;
        };
        let start = match &tokens[..at] {
            [.., TokenTree::Ident(name), bang] if name == "tail" && is_punct(Some(bang), '!') => {
                continue
            }
            [.., TokenTree::Ident(keyword), _] if keyword == "fn" => None,
            [.., TokenTree::Ident(_), dot, _] if is_punct(Some(dot), '.') => Some(at - 3),
            [.., TokenTree::Ident(_), colon, _, _] if is_punct(Some(colon), ':') => Some(at - 4),
            [.., TokenTree::Punct(before), _] if ".:".contains(before.as_char()) => None,
            [.., TokenTree::Ident(_)] => Some(at - 1),
            _ => None,
        };
        match start.map(|start| syn::parse2(tokens[start..=at].iter().cloned().collect())) {
            Some(Ok(call)) => calls.push(call),
            _ => calls.extend(calls_in(group.stream())),
        }
    }
    calls
}

/// Lets the body of a `macro_rules!` parse as far as it is made of plain fragments.
pub fn without_dollars(tokens: TokenStream) -> TokenStream {
    let kept = tokens.into_iter().filter(|token| !is_punct(Some(token), '$'));
    kept.map(|token| match token {
        TokenTree::Group(group) => regroup(&group, without_dollars(group.stream())).into(),
        other => other,
    })
    .collect()
}
