//! Lets the compiler settle each `cfg` inside the item, since one can remove a parameter, change
//! which expression is last, or choose between two functions of one name.
//!
//! The item is emitted twice, for a condition being true and false, each under the attribute again.
//! Only one copy survives, so the work is linear in the number of conditions.

use proc_macro2::TokenStream;
use quote::{quote, ToTokens};
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{
    parse_quote, Attribute, Block, ExprCall, ExprMethodCall, Item, ItemImpl, ItemMod, ItemTrait,
    Meta, Signature, Token,
};

use crate::group::attributes;

/// Both copies of `item` for its first open condition, if it has one.
pub fn split(item: &Item, attribute: &TokenStream) -> Option<TokenStream> {
    let mut item = item.clone();
    // The item's own conditions hold, or it would not be here. Rust 1.86 still passes them in.
    attributes(&mut item)?.retain(|attr| !attr.path().is_ident("cfg"));
    let mut first = FirstCondition(None);
    first.visit_item_mut(&mut item);
    let condition = first.0?;
    let [enabled, disabled] = [true, false].map(|holds| {
        let mut copy = item.clone();
        let condition = condition.to_string();
        Settle { condition, holds }.visit_item_mut(&mut copy);
        copy
    });
    Some(quote! {
        #[cfg(#condition)] #attribute #enabled
        #[cfg(not(#condition))] #attribute #disabled
    })
}

/// The condition of a `cfg` or `cfg_attr` that is not settled, and the latter's attributes.
fn open_condition(attr: &Attribute) -> Option<(TokenStream, Option<Vec<Meta>>)> {
    let list = attr.meta.require_list().ok()?;
    let is_cfg = list.path.is_ident("cfg");
    if !(is_cfg || list.path.is_ident("cfg_attr")) || is_disabled(attr) || is_cfg_of(attr, "all()")
    {
        return None;
    }
    let parts = |input: ParseStream| {
        let mut condition = TokenStream::new();
        while !input.is_empty() && input.parse::<Option<Token![,]>>()?.is_none() {
            condition.extend([input.parse::<proc_macro2::TokenTree>()?]);
        }
        let attributes = Punctuated::<Meta, Token![,]>::parse_terminated(input)?;
        Ok((condition, (!is_cfg).then(|| attributes.into_iter().collect())))
    };
    parts.parse2(list.tokens.clone()).ok()
}

fn is_disabled(attr: &Attribute) -> bool {
    is_cfg_of(attr, "any()")
}

fn is_cfg_of(attr: &Attribute, condition: &str) -> bool {
    attr.meta.require_list().is_ok_and(|list| {
        list.path.is_ident("cfg") && list.tokens.to_string().replace(' ', "") == condition
    })
}

struct FirstCondition(Option<TokenStream>);

impl VisitMut for FirstCondition {
    fn visit_attribute_mut(&mut self, attr: &mut Attribute) {
        if self.0.is_none() {
            self.0 = open_condition(attr).map(|(condition, _)| condition);
        }
    }
}

struct Settle {
    condition: String,
    holds: bool,
}

impl VisitMut for Settle {
    fn visit_attributes_mut(&mut self, attrs: &mut Vec<Attribute>) {
        for attr in std::mem::take(attrs) {
            let with_meta = |meta| Attribute { meta, ..attr.clone() };
            match open_condition(&attr).filter(|(open, _)| open.to_string() == self.condition) {
                None => attrs.push(attr),
                Some((_, Some(metas))) if self.holds => {
                    attrs.extend(metas.into_iter().map(with_meta))
                }
                Some((_, None)) if self.holds => attrs.push(with_meta(parse_quote!(cfg(all())))),
                Some((_, None)) => attrs.push(with_meta(parse_quote!(cfg(any())))),
                Some(_) => {}
            }
        }
    }
}

/// Removes what is under `cfg(any())`, wherever a later stage counts or orders things.
pub fn remove_disabled(item: &mut Item) {
    Prune.visit_item_mut(item);
}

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
