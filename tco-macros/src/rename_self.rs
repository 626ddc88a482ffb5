//! Renames `self` in a body, because `self` cannot be bound again as other parameters can.

use proc_macro2::{Ident, Literal, TokenStream, TokenTree};
use quote::{quote, ToTokens};
use syn::visit_mut::{self, VisitMut};
use syn::{Block, ExprPath, Item, LitStr, Macro, Receiver, Signature};

use crate::syntax::{is_punct, last_name, macro_arguments, mentions, regroup};

/// Returns the new name, which looks like `self` in the compiler's messages.
pub fn rename(sig: &Signature, receiver: &Receiver, body: &mut Block) -> Ident {
    let mut name = String::from("self_");
    while mentions(quote!(#sig #body), &name) {
        name.push('_');
    }
    Rename(&name).visit_block_mut(body);
    Ident::new(&name, receiver.self_token.span)
}

struct Rename<'a>(&'a str);

impl VisitMut for Rename<'_> {
    fn visit_expr_path_mut(&mut self, expr: &mut ExprPath) {
        if expr.qself.is_none() && expr.path.is_ident("self") {
            let ident = &mut expr.path.segments[0].ident;
            *ident = Ident::new(self.0, ident.span());
        }
    }

    fn visit_item_mut(&mut self, item: &mut Item) {
        // Of all items, only a `macro_rules!` can use the function's `self`.
        if let Item::Macro(definition) = item {
            visit_mut::visit_item_macro_mut(self, definition);
        }
    }

    fn visit_macro_mut(&mut self, mac: &mut Macro) {
        let name = last_name(&mac.path);
        let message = default_assert_message(&name, mac);
        mac.tokens = self.in_tokens(mac.tokens.clone(), Some(&name));
        mac.tokens.extend(message);
    }
}

/// `assert!(self.ok)` prints its condition, and must go on printing `self`.
fn default_assert_message(name: &str, mac: &Macro) -> Option<TokenStream> {
    if !matches!(name, "assert" | "debug_assert") || !mentions(mac.tokens.clone(), "self") {
        return None;
    }
    let [(condition, comma)] = &macro_arguments(mac)?[..] else {
        return None;
    };
    let separator = comma.is_empty().then(|| quote!(,));
    let text = format!("assertion failed: {}", condition.to_token_stream());
    let text = text.replace('{', "{{").replace('}', "}}");
    Some(quote!(#separator #text))
}

/// How many arguments of a macro come before any that can be a format string.
fn arguments_before_format(macro_name: &str) -> Option<usize> {
    match macro_name {
        "concat" | "dbg" | "matches" | "vec" => None,
        "assert" | "debug_assert" => Some(1),
        "assert_eq" | "assert_ne" | "debug_assert_eq" | "debug_assert_ne" => Some(2),
        _ => Some(0),
    }
}

impl Rename<'_> {
    fn in_tokens(&self, stream: TokenStream, macro_name: Option<&str>) -> TokenStream {
        if macro_name == Some("stringify") {
            return stream;
        }
        let tokens: Vec<_> = stream.into_iter().collect();
        let format_at = macro_name.and_then(|name| format_string_index(name, &tokens));
        let mut in_nested_fn = false;
        let renamed = tokens.iter().enumerate().map(|(at, token)| match token {
            TokenTree::Ident(ident) if ident == "fn" => {
                in_nested_fn = matches!(tokens.get(at + 1), Some(TokenTree::Ident(_)));
                token.clone()
            }
            TokenTree::Ident(ident) if ident == "self" && is_variable(&tokens, at) => {
                Ident::new(self.0, ident.span()).into()
            }
            TokenTree::Group(group) if in_nested_fn => {
                in_nested_fn = group.delimiter() != proc_macro2::Delimiter::Brace;
                token.clone()
            }
            TokenTree::Group(group) => {
                let inner_macro = match &tokens[..at] {
                    [.., TokenTree::Ident(name), bang] if is_punct(Some(bang), '!') => {
                        Some(name.to_string())
                    }
                    _ => None,
                };
                regroup(group, self.in_tokens(group.stream(), inner_macro.as_deref())).into()
            }
            TokenTree::Literal(literal) if format_at == Some(at) => self.in_format(literal).into(),
            _ => token.clone(),
        });
        renamed.collect()
    }

    fn in_format(&self, literal: &Literal) -> Literal {
        let Ok(text) = syn::parse2::<LitStr>(literal.to_token_stream()).map(|lit| lit.value())
        else {
            return literal.clone();
        };
        let pieces = text.split("{{").map(|piece| {
            let piece = piece.replace("{self}", &format!("{{{}}}", self.0));
            piece.replace("{self:", &format!("{{{}:", self.0))
        });
        let renamed = pieces.collect::<Vec<_>>().join("{{");
        if renamed == text {
            return literal.clone();
        }
        let mut new = Literal::string(&renamed);
        new.set_span(literal.span());
        new
    }
}

/// Whether the `self` at `at` is the receiver, and not the start of a path or a `$self`.
fn is_variable(tokens: &[TokenTree], at: usize) -> bool {
    let starts_path = is_punct(tokens.get(at + 1), ':') && is_punct(tokens.get(at + 2), ':');
    !starts_path && !is_punct(tokens[..at].last(), '$')
}

/// The first string literal that is a whole argument, at a place where a format string can be.
fn format_string_index(macro_name: &str, tokens: &[TokenTree]) -> Option<usize> {
    let skipped = arguments_before_format(macro_name)?;
    let mut start = 0;
    for (index, argument) in tokens.split(|token| is_punct(Some(token), ',')).enumerate() {
        if let [literal] = argument {
            if index >= skipped && syn::parse2::<LitStr>(literal.to_token_stream()).is_ok() {
                return Some(start);
            }
        }
        start += argument.len() + 1;
    }
    None
}
