//! Small questions about syntax, shared by the stages.

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::{Expr, Macro, Pat, PatIdent, Path, Token, Type};

pub const PRIMITIVE_TYPES: &[&str] = &[
    "bool", "char", "str", "u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64",
    "i128", "isize", "f16", "f32", "f64", "f128",
];

/// Standard macros that evaluate their arguments as plain expressions, and add no `return`.
const TRANSPARENT_MACROS: &[&str] = &[
    "addr_of",
    "addr_of_mut",
    "assert",
    "assert_eq",
    "assert_ne",
    "cfg",
    "column",
    "concat",
    "dbg",
    "debug_assert",
    "debug_assert_eq",
    "debug_assert_ne",
    "env",
    "eprint",
    "eprintln",
    "file",
    "format",
    "format_args",
    "include_bytes",
    "include_str",
    "line",
    "matches",
    "module_path",
    "option_env",
    "panic",
    "print",
    "println",
    "stringify",
    "todo",
    "unimplemented",
    "unreachable",
    "vec",
    "write",
    "writeln",
];

pub fn is_transparent_macro(name: &str) -> bool {
    TRANSPARENT_MACROS.contains(&name)
}

/// An identifier's text without `r#`.
pub fn name_of(ident: &Ident) -> String {
    ident.unraw().to_string()
}

/// Whether the path is only `word`, which may be written raw.
pub fn is_word(path: &Path, word: &str) -> bool {
    path.get_ident().is_some_and(|ident| ident.unraw() == word)
}

pub fn last_name(path: &Path) -> String {
    let last = path.segments.last();
    last.map(|segment| name_of(&segment.ident)).unwrap_or_default()
}

/// Whether a name is written like a type, a variant or a constant.
pub fn is_capitalised(name: &str) -> bool {
    name.trim_start_matches('_').starts_with(char::is_uppercase)
}

/// An expression without its parentheses, visible or left by `macro_rules!`.
pub fn bare(expr: &Expr) -> &Expr {
    match expr {
        Expr::Paren(inner) => bare(&inner.expr),
        Expr::Group(inner) => bare(&inner.expr),
        _ => expr,
    }
}

pub fn bare_type(ty: &Type) -> &Type {
    match ty {
        Type::Paren(inner) => bare_type(&inner.elem),
        Type::Group(inner) => bare_type(&inner.elem),
        _ => ty,
    }
}

/// Whether a pattern moves the whole value into one variable.
pub fn is_name(pattern: &Pat) -> bool {
    matches!(pattern, Pat::Ident(name) if name.by_ref.is_none() && name.subpat.is_none() && !may_be_constant(name))
}

/// Such a pattern may be a unit struct, which binds nothing.
pub fn may_be_constant(pattern: &PatIdent) -> bool {
    is_capitalised(&name_of(&pattern.ident))
}

/// The variable that an expression is, if it is only a name.
pub fn variable(expr: &Expr) -> Option<&Ident> {
    match bare(expr) {
        Expr::Path(path) => path.path.get_ident(),
        _ => None,
    }
}

/// Whether any token, at any depth, passes `test` together with the tokens that follow it.
pub fn any_token(tokens: impl ToTokens, test: &mut dyn FnMut(&[TokenTree]) -> bool) -> bool {
    let tokens: Vec<_> = tokens.into_token_stream().into_iter().collect();
    (0..tokens.len()).any(|at| {
        test(&tokens[at..])
            || matches!(&tokens[at], TokenTree::Group(group) if any_token(group.stream(), test))
    })
}

pub fn mentions(tokens: impl ToTokens, name: &str) -> bool {
    any_token(tokens, &mut |rest| matches!(&rest[0], TokenTree::Ident(ident) if ident == name))
}

/// The name of each lifetime, once for each time that it is written.
pub fn lifetimes_in(tokens: impl ToTokens) -> Vec<String> {
    let mut names = Vec::new();
    any_token(tokens, &mut |rest| {
        if let (true, Some(TokenTree::Ident(name))) = (is_punct(rest.first(), '\''), rest.get(1)) {
            names.push(name_of(name));
        }
        false
    });
    names
}

pub fn has_macro(tokens: impl ToTokens) -> bool {
    any_token(
        tokens,
        &mut |rest| matches!(rest, [bang, TokenTree::Group(_), ..] if is_punct(Some(bang), '!')),
    )
}

pub fn is_punct(token: Option<&TokenTree>, wanted: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == wanted)
}

/// A group like `group`, with other contents.
pub fn regroup(group: &Group, inner: TokenStream) -> Group {
    let mut new = Group::new(group.delimiter(), inner);
    new.set_span(group.span());
    new
}

pub fn same_tokens(a: impl ToTokens, b: impl ToTokens) -> bool {
    a.to_token_stream().to_string() == b.to_token_stream().to_string()
}

pub fn is_self_type(ty: &Type) -> bool {
    matches!(bare_type(ty), Type::Path(ty) if ty.path.is_ident("Self"))
}

pub fn replace_self_type(tokens: TokenStream, ty: &TokenStream) -> TokenStream {
    let replace = |token| match token {
        TokenTree::Ident(ident) if ident == "Self" => ty.clone(),
        TokenTree::Group(group) => {
            TokenTree::from(regroup(&group, replace_self_type(group.stream(), ty))).into()
        }
        other => other.into(),
    };
    tokens.into_iter().map(replace).collect()
}

/// A macro's arguments as expressions, each with the `,` or `;` after it.
pub type MacroArguments = Vec<(Expr, TokenStream)>;

pub fn macro_arguments(mac: &Macro) -> Option<MacroArguments> {
    fn split<Separator: syn::parse::Parse + ToTokens>(mac: &Macro) -> Option<MacroArguments> {
        let list = mac.parse_body_with(Punctuated::<Expr, Separator>::parse_terminated);
        let pairs = list.ok()?.into_pairs().map(|pair| pair.into_tuple());
        Some(pairs.map(|(expr, after)| (expr, quote::quote!(#after))).collect())
    }
    split::<Token![,]>(mac).or_else(|| split::<Token![;]>(mac))
}
