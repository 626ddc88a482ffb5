//! Keeps the grouping of a `macro_rules!` fragment such as the `$e` in `2 * $e`.
//!
//! The fragment arrives in invisible delimiters, which the compiler ignores in a macro's output.
//! The arguments of an inner macro keep theirs, as long as nothing takes them apart.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, ExprParen, Item, token};

use crate::syntax::{is_punct, regroup};

/// Takes the delimiters off each fragment that is a block, an `if` or the like. The compiler lets
/// one end a statement with no `;`, and `syn` would read on.
pub fn open_blocks(stream: TokenStream) -> TokenStream {
    opened(stream.clone()).unwrap_or(stream)
}

/// `None` if nothing changes, since a group that is made anew forgets where each delimiter is.
fn opened(stream: TokenStream) -> Option<TokenStream> {
    let tokens: Vec<_> = stream.into_iter().collect();
    let open = |(at, token): (usize, &TokenTree)| {
        let is_macro_input = match &tokens[..at] {
            [.., TokenTree::Ident(word), _, _] if word == "macro_rules" => true,
            [.., TokenTree::Ident(_), bang] => is_punct(Some(bang), '!'),
            _ => false,
        };
        let TokenTree::Group(group) = token else { return None };
        let inner = if is_macro_input { return None } else { opened(group.stream()) };
        let contents = || inner.clone().unwrap_or_else(|| group.stream());
        if group.delimiter() == Delimiter::None && is_block_like(contents()) {
            return Some(contents());
        }
        Some(TokenTree::from(regroup(group, inner?)).into())
    };
    let changes: Vec<_> = tokens.iter().enumerate().map(open).collect();
    let is_changed = changes.iter().any(Option::is_some);
    let keep = |(change, token): (Option<_>, TokenTree)| change.unwrap_or_else(|| token.into());
    is_changed.then(|| changes.into_iter().zip(tokens).map(keep).collect())
}

fn is_block_like(fragment: TokenStream) -> bool {
    use Expr::{Block, Const, ForLoop, If, Loop, Match, Unsafe, While};
    // A whole body is often a fragment, and need not be parsed twice.
    match &fragment.clone().into_iter().collect::<Vec<_>>()[..] {
        [TokenTree::Group(only)] if only.delimiter() == Delimiter::Brace => true,
        _ => matches!(
            syn::parse2(fragment),
            Ok(Block(_)
                | Const(_)
                | ForLoop(_)
                | If(_)
                | Loop(_)
                | Match(_)
                | Unsafe(_)
                | While(_))
        ),
    }
}

pub fn make_visible(item: &mut Item) {
    Parenthesise.visit_item_mut(item);
}

pub fn make_visible_in(expr: &mut Expr) {
    Parenthesise.visit_expr_mut(expr);
}

struct Parenthesise;

impl VisitMut for Parenthesise {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        visit_mut::visit_expr_mut(self, expr);
        match expr {
            Expr::Group(group) if has_operator(&group.expr) => {
                let paren_token = token::Paren(unlinted(group.group_token.span));
                let (attrs, inner) = (group.attrs.clone(), group.expr.clone());
                *expr = Expr::Paren(ExprParen { attrs, paren_token, expr: inner });
            }
            _ => {}
        }
    }

    fn visit_attribute_mut(&mut self, _: &mut syn::Attribute) {}
}

fn unlinted(span: Span) -> Span {
    Span::call_site().located_at(span)
}

/// Whether the tokens beside `expr` could take a part of it, or make it something else.
fn has_operator(expr: &Expr) -> bool {
    use Expr::{
        Assign, Binary, Break, Cast, Closure, Field, Range, RawAddr, Reference, Return, Struct,
        Unary,
    };
    matches!(expr, Assign(_) | Binary(_) | Break(_) | Cast(_) | Closure(_) | Field(_))
        || matches!(expr, Range(_) | RawAddr(_) | Reference(_) | Return(_) | Struct(_) | Unary(_))
}
