//! Lets the compiler settle each `cfg` inside the item, since one can remove a parameter, change
//! which expression is last, or choose between two functions of one name.
//!
//! The item is emitted again under the attribute, with a `cfg_attr` for each condition that leaves
//! a note if the condition holds. The second expansion reads the notes.

use std::collections::HashSet;

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{
    AttrStyle, Attribute, Block, Error, ExprCall, ExprMethodCall, Item, ItemImpl, ItemMod,
    ItemTrait, LitStr, Meta, Signature, Token, parse_quote,
};

use super::group::attributes;
use crate::syntax::is_word;

pub const NOTE: &str = "__tco_cfg";

const UNREADABLE: &str = "`#[tco]` cannot read this condition; write `cfg(condition)` or `cfg_attr(condition, attribute)`";

/// Applies the notes on `item`. If conditions are still open, returns the tokens that ask about them.
pub fn settle(
    item: &mut Item,
    attribute: &TokenStream,
    errors: &mut Vec<Error>,
) -> Option<TokenStream> {
    let (mut was_asked, mut holding) = (false, HashSet::new());
    attributes(item)?.retain(|attr| {
        let is_note = attr.path().is_ident(NOTE);
        was_asked |= is_note;
        holding.extend(
            is_note.then(|| attr.parse_args::<LitStr>().ok()).flatten().map(|text| text.value()),
        );
        // The item's own conditions hold, or it would not be here. Rust 1.86 still passes them in.
        !is_note && !is_word(attr.path(), "cfg")
    });
    if was_asked {
        Settle(holding).visit_item_mut(item);
    }
    // Pruning prints each statement, which is too slow to do for nothing.
    if !conditions_in(item).is_empty() {
        Prune.visit_item_mut(item);
    }
    let open = conditions_in(item).into_iter().filter(|attr| settled_value(attr).is_none());
    let mut conditions = Vec::new();
    for attr in open {
        match open_condition(&attr) {
            Some((condition, _)) => conditions.push(condition),
            // It may remove a function, and leave its hidden items behind.
            None => errors.push(Error::new_spanned(attr, UNREADABLE)),
        }
    }
    let note = quote::format_ident!("{NOTE}");
    let texts = conditions.iter().map(text_of);
    (!conditions.is_empty())
        .then(|| quote!(#attribute #[#note] #(#[cfg_attr(#conditions, #note(#texts))])* #item))
}

/// The same for both expansions, however the compiler spaces the tokens.
fn text_of(condition: &TokenStream) -> String {
    let text = |token| match token {
        TokenTree::Group(group) => format!("({})", text_of(&group.stream())),
        other => other.to_string(),
    };
    condition.clone().into_iter().map(text).collect()
}

/// The condition of a `cfg` or `cfg_attr` that is not settled, and the latter's attributes.
fn open_condition(attr: &Attribute) -> Option<(TokenStream, Option<Vec<Meta>>)> {
    let list = attr.meta.require_list().ok()?;
    let is_cfg = is_word(&list.path, "cfg");
    if !(is_cfg || is_word(&list.path, "cfg_attr")) {
        return None;
    }
    let parts = |input: ParseStream| {
        let mut condition = TokenStream::new();
        while !input.is_empty() && input.parse::<Option<Token![,]>>()?.is_none() {
            condition.extend([input.parse::<TokenTree>()?]);
        }
        let attributes = Punctuated::<Meta, Token![,]>::parse_terminated(input)?;
        Ok((condition, (!is_cfg).then(|| attributes.into_iter().collect())))
    };
    parts.parse2(list.tokens.clone()).ok()
}

/// The value of a `cfg` in one of the two forms that [`Settle`] writes.
fn settled_value(attr: &Attribute) -> Option<bool> {
    let is_outer_cfg = matches!(attr.style, AttrStyle::Outer) && is_word(attr.path(), "cfg");
    match &*text_of(&attr.meta.require_list().ok().filter(|_| is_outer_cfg)?.tokens) {
        "all()" => Some(true),
        "any()" => Some(false),
        _ => None,
    }
}

fn is_disabled(attr: &Attribute) -> bool {
    settled_value(attr) == Some(false)
}

/// Each `cfg` and `cfg_attr`.
fn conditions_in(item: &mut Item) -> Vec<Attribute> {
    struct Collect(Vec<Attribute>);
    impl VisitMut for Collect {
        fn visit_attribute_mut(&mut self, attr: &mut Attribute) {
            let is_condition = is_word(attr.path(), "cfg") || is_word(attr.path(), "cfg_attr");
            self.0.extend(is_condition.then(|| attr.clone()));
        }
    }
    let mut found = Collect(Vec::new());
    found.visit_item_mut(item);
    found.0
}

/// Holds the conditions that are true, and makes each `cfg` an outer `cfg(all())` or `cfg(any())`.
struct Settle(HashSet<String>);

impl VisitMut for Settle {
    fn visit_attributes_mut(&mut self, attrs: &mut Vec<Attribute>) {
        for attr in std::mem::take(attrs) {
            let with_meta = |meta| Attribute { meta, ..attr.clone() };
            let outer = |meta| Attribute { style: AttrStyle::Outer, ..with_meta(meta) };
            let holds =
                |condition| text_of(condition) == "all()" || self.0.contains(&text_of(condition));
            match &open_condition(&attr) {
                None => attrs.push(attr),
                Some((condition, Some(metas))) if holds(condition) => {
                    attrs.extend(metas.iter().cloned().map(with_meta))
                }
                Some((condition, None)) if holds(condition) => {
                    attrs.push(outer(parse_quote!(cfg(all()))))
                }
                Some((_, None)) => attrs.push(outer(parse_quote!(cfg(any())))),
                Some(_) => {}
            }
        }
    }
}

/// Removes what is under `cfg(any())`, wherever a later stage counts or orders things.
struct Prune;

fn is_enabled(node: &impl ToTokens) -> bool {
    let leading = |input: ParseStream| {
        let attrs = input.call(Attribute::parse_outer)?;
        input.parse::<TokenStream>()?;
        Ok(attrs)
    };
    let attrs = leading.parse2(node.to_token_stream()).unwrap_or_default();
    !attrs.iter().any(is_disabled)
}

fn prune<T: ToTokens>(list: &mut Punctuated<T, Token![,]>) {
    let pairs = std::mem::take(list).into_pairs();
    *list = pairs.filter(|pair| is_enabled(pair.value())).collect();
}

impl VisitMut for Prune {
    fn visit_signature_mut(&mut self, signature: &mut Signature) {
        prune(&mut signature.inputs);
        prune(&mut signature.generics.params);
    }

    fn visit_expr_call_mut(&mut self, call: &mut ExprCall) {
        prune(&mut call.args);
        visit_mut::visit_expr_call_mut(self, call);
    }

    fn visit_expr_method_call_mut(&mut self, call: &mut ExprMethodCall) {
        prune(&mut call.args);
        visit_mut::visit_expr_method_call_mut(self, call);
    }

    fn visit_expr_match_mut(&mut self, expr: &mut syn::ExprMatch) {
        expr.arms.retain(|arm| !arm.attrs.iter().any(is_disabled));
        visit_mut::visit_expr_match_mut(self, expr);
    }

    fn visit_block_mut(&mut self, block: &mut Block) {
        block.stmts.retain(is_enabled);
        visit_mut::visit_block_mut(self, block);
    }

    fn visit_item_impl_mut(&mut self, block: &mut ItemImpl) {
        block.items.retain(is_enabled);
        visit_mut::visit_item_impl_mut(self, block);
    }

    fn visit_item_trait_mut(&mut self, block: &mut ItemTrait) {
        block.items.retain(is_enabled);
        visit_mut::visit_item_trait_mut(self, block);
    }

    fn visit_item_mod_mut(&mut self, module: &mut ItemMod) {
        if let Some((_, items)) = &mut module.content {
            items.retain(is_enabled);
        }
        visit_mut::visit_item_mod_mut(self, module);
    }
}
