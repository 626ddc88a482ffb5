//! What the scan of one body finds, and the tags that lead back to it.

use proc_macro2::Literal;
use quote::ToTokens;
use syn::{AttrStyle, Attribute, Block, MacroDelimiter, Meta, MetaList};

use super::call::Call;
use crate::input::syntax::MacroArguments;
use crate::names;

/// How likely the body's unknown macros are to expand to `tail!`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum MacroUse {
    #[default]
    None,
    /// Each is given a string, and is not in tail position, as for logging.
    Unlikely,
    Possible,
    /// One mentions `tail!`, or is in tail position and is given a parameter and no string.
    Dispatch,
}

#[derive(Default)]
pub struct Survey {
    /// The body, with a tag on each call, on each macro in `macros` and on each of its own `return`s.
    /// A call stands without its `tail!`, and in tail position without its `.await`.
    pub body: Option<Block>,
    pub calls: Vec<Call>,
    /// The arguments of macros, tagged as the body is.
    pub macros: Vec<MacroArguments>,
    pub macro_use: MacroUse,
    /// Whether `?` or a macro may return from the function.
    pub hides_return: bool,
    /// Whether a `tail!` was misplaced, and has been made ordinary in `body`.
    pub has_misplaced_tail: bool,
}

pub fn tag(attrs: &mut Vec<Attribute>, number: usize) {
    let (path, tokens) =
        (names::item(names::TAG).into(), Literal::usize_unsuffixed(number).into_token_stream());
    let meta =
        Meta::List(MetaList { path, delimiter: MacroDelimiter::Paren(Default::default()), tokens });
    attrs.push(Attribute {
        pound_token: Default::default(),
        style: AttrStyle::Outer,
        bracket_token: Default::default(),
        meta,
    });
}

pub fn take_tag(attrs: &mut Vec<Attribute>) -> Option<usize> {
    let tag = attrs.pop_if(|attr| attr.path().is_ident(names::TAG))?;
    tag.meta.require_list().ok()?.tokens.to_string().parse().ok()
}
