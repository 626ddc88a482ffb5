//! Small questions about syntax, shared by the stages.

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::{Expr, Macro, Path, Token, Type, UnOp};

const PRIMITIVE_TYPES: &str = "bool char str u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize \
    f16 f32 f64 f128";

/// Standard macros that evaluate their arguments as plain expressions, and neither return nor declare.
const STANDARD_MACROS: &str = "addr_of addr_of_mut asm assert assert_eq assert_ne cfg column \
    compile_error concat dbg debug_assert debug_assert_eq debug_assert_ne env eprint eprintln file \
    format format_args include_bytes include_str line matches module_path option_env panic pin print \
    println stringify thread_local todo unimplemented unreachable vec write writeln";

/// The usual macros that log, or return early. They may return, but declare nothing.
const REPORTING_MACROS: &str = "trace debug info warn error log event ensure bail try";

pub fn is_among(name: &str, words: &str) -> bool {
    words.split_whitespace().any(|word| word == name)
}

pub fn is_primitive(name: &str) -> bool {
    is_among(name, PRIMITIVE_TYPES)
}

pub fn is_standard_macro(mac: &Macro) -> bool {
    is_among(&last_name(&mac.path), STANDARD_MACROS)
}

/// Whether a macro may declare a variable or an item, or hold a `tail!`.
pub fn is_unknown_macro(mac: &Macro) -> bool {
    !is_standard_macro(mac) && !is_among(&last_name(&mac.path), REPORTING_MACROS)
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

pub fn bare_mut(expr: &mut Expr) -> &mut Expr {
    match expr {
        Expr::Paren(inner) => bare_mut(&mut inner.expr),
        Expr::Group(inner) => bare_mut(&mut inner.expr),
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

/// The variable that an expression is, if it is only a name.
pub fn variable_in(expr: &Expr) -> Option<&Ident> {
    match bare(expr) {
        Expr::Path(path) if path.qself.is_none() => path.path.get_ident(),
        _ => None,
    }
}

/// What a field, an index or a dereference is taken of.
pub fn base_of(expr: &Expr) -> Option<&Expr> {
    match bare(expr) {
        Expr::Field(field) => Some(&field.base),
        Expr::Index(index) => Some(&index.expr),
        Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => Some(&unary.expr),
        _ => None,
    }
}

/// The variable that holds a place, if no `*` stands between them.
pub fn holder_of(place: &Expr) -> Option<&Ident> {
    let is_inside = !matches!(bare(place), Expr::Unary(_));
    variable_in(place).or_else(|| holder_of(base_of(place).filter(|_| is_inside)?))
}

/// Whether an expression names memory, and does not make a value.
pub fn is_place(expr: &Expr) -> bool {
    base_of(expr).is_some() || matches!(bare(expr), Expr::Path(_))
}

/// Whether any token, at any depth, passes `test` together with the tokens that follow it.
pub fn any_token(tokens: impl ToTokens, test: &mut dyn FnMut(&[TokenTree]) -> bool) -> bool {
    let tokens: Vec<_> = tokens.into_token_stream().into_iter().collect();
    (0..tokens.len()).any(|at| {
        test(&tokens[at..])
            || matches!(&tokens[at], TokenTree::Group(group) if any_token(group.stream(), test))
    })
}

/// Each name, once for each time that it is written.
pub fn names_in(tokens: impl ToTokens) -> Vec<String> {
    let mut names = Vec::new();
    any_token(tokens, &mut |rest| {
        if let TokenTree::Ident(name) = &rest[0] {
            names.push(name_of(name));
        }
        false
    });
    names
}

/// The same without fields and methods.
pub fn variables_in(tokens: impl ToTokens) -> Vec<String> {
    let (mut names, mut dots) = (Vec::new(), 0);
    any_token(tokens, &mut |rest| {
        match &rest[0] {
            TokenTree::Ident(name) if dots != 1 => names.push(name_of(name)),
            _ => {}
        }
        dots = if is_punct(rest.first(), '.') && rest.len() > 1 { dots + 1 } else { 0 };
        false
    });
    names
}

pub fn mentions(tokens: impl ToTokens, name: &str) -> bool {
    any_token(tokens, &mut |rest| matches!(&rest[0], TokenTree::Ident(ident) if ident == name))
}

pub fn has_punct(tokens: impl ToTokens, any_of: &str) -> bool {
    any_token(tokens, &mut |rest| any_of.chars().any(|wanted| is_punct(rest.first(), wanted)))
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

pub fn text_of(tokens: impl ToTokens) -> String {
    tokens.to_token_stream().to_string()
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
