//! Finds the functions that an attribute covers, and puts their expansions in their places.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{
    parse_quote, Attribute, Error, ImplItem, Item, ItemImpl, ItemMod, ItemTrait, TraitItem,
    Visibility,
};

use super::function::{Function, Home, Source};
use super::options::Options;
use super::syntax::{any_token, mentions, name_of};
use crate::names;

const RESERVED: &str = "`#[tco]` keeps this name for itself; use another";

pub fn functions(item: &Item, options: &Options, errors: &mut Vec<Error>) -> Vec<Function> {
    if let Some(problem) = misplacement(item) {
        errors.push(Error::new(Span::call_site(), problem));
    }
    let mut functions = Vec::new();
    let mut collect = |source, options, home, module: &[String]| {
        functions.push(Function::new(source, options, home, module.to_vec()));
        TokenStream::new()
    };
    Walk::new(&mut collect, errors).root(&mut item.clone(), options);
    for name in functions.iter().filter_map(Function::generic_that_hides_own_path) {
        let problem = "this parameter hides a name in the function's own path, which `#[tco]` needs; rename it";
        errors.push(Error::new_spanned(name, problem));
    }
    for name in functions.iter().filter_map(Function::generic_that_a_macro_may_name) {
        let problem = "this parameter may hide a name that a macro gives the trait's path, which `#[tco]` needs; give the macro's type an alias, and write that";
        errors.push(Error::new_spanned(name, problem));
    }
    // A forged tag would put generated code where the scan did not look.
    any_token(item, &mut |rest| {
        let is_tag = matches!(&rest[0], TokenTree::Ident(name) if name == names::TAG);
        errors.extend(is_tag.then(|| Error::new(rest[0].span(), RESERVED)));
        is_tag
    });
    functions
}

/// Takes one expansion for each function that [`functions`] found, in the same order.
pub fn replace_functions(
    mut item: Item,
    options: &Options,
    mut expansions: impl Iterator<Item = TokenStream>,
) -> TokenStream {
    let mut replace = |_, _, _, _: &[String]| expansions.next().unwrap_or_default();
    Walk::new(&mut replace, &mut Vec::new()).root(&mut item, options);
    item.into_token_stream()
}

/// The attributes of an item that `#[tco]` can go on.
pub fn attributes(item: &mut Item) -> Option<&mut Vec<Attribute>> {
    match item {
        Item::Fn(syn::ItemFn { attrs, .. })
        | Item::Impl(ItemImpl { attrs, .. })
        | Item::Trait(ItemTrait { attrs, .. })
        | Item::Mod(ItemMod { attrs, .. }) => Some(attrs),
        _ => None,
    }
}

fn misplacement(item: &Item) -> Option<&'static str> {
    match item {
        Item::Fn(_) | Item::Impl(_) | Item::Trait(_) => None,
        Item::Mod(module) if module.content.is_some() => None,
        Item::Mod(_) => {
            Some("`#[tco]` cannot see a module in another file; put it on the items there")
        }
        Item::Verbatim(tokens) if mentions(tokens, "fn") => {
            Some("`#[tco]` needs a function with a body; for a trait's method, put it on the trait")
        }
        _ => Some(
            "`#[tco]` goes on a function, a method, an `impl` block, a `trait` or an inline `mod`",
        ),
    }
}

type Visit<'a> = &'a mut dyn FnMut(Source, Options, Home, &[String]) -> TokenStream;

/// Replaces each covered function with what `visit` returns for it.
struct Walk<'a> {
    visit: Visit<'a>,
    errors: &'a mut Vec<Error>,
    module: Vec<String>,
    took_attribute: bool,
}

impl<'a> Walk<'a> {
    fn new(visit: Visit<'a>, errors: &'a mut Vec<Error>) -> Self {
        Walk { visit, errors, module: Vec::new(), took_attribute: false }
    }

    fn root(&mut self, item: &mut Item, options: &Options) {
        self.item(item, options, true);
    }

    /// A member's options, or `None` if it is to be left as it is.
    fn member_options(&mut self, attrs: &mut Vec<Attribute>, outer: &Options) -> Option<Options> {
        let before = attrs.len();
        let options = outer.for_member(attrs, self.errors);
        self.took_attribute |= attrs.len() < before;
        (!options.skip).then_some(options)
    }

    fn item(&mut self, item: &mut Item, outer: &Options, is_root: bool) {
        let Some(options) = attributes(item).and_then(|attrs| self.member_options(attrs, outer))
        else {
            return;
        };
        match item {
            // Generated code would find its own variable where it names the function.
            Item::Fn(function) if names::is_taken(&name_of(&function.sig.ident)) => {
                self.errors.push(Error::new_spanned(&function.sig.ident, RESERVED));
            }
            Item::Fn(function) => {
                let source = Source {
                    attrs: function.attrs.clone(),
                    vis: function.vis.clone(),
                    default: function.modifiers.defaultness,
                    sig: function.sig.clone(),
                    body: Some((*function.block).clone()),
                };
                let is_associated = is_root && source.is_associated(&options);
                let home = if is_associated { Home::UnseenImpl } else { Home::Module };
                *item = Item::Verbatim((self.visit)(source, options, home, &self.module));
            }
            Item::Impl(block) => self.impl_block(block, &options),
            Item::Trait(block) => self.trait_block(block, &options),
            Item::Mod(module) => self.module(module, &options),
            _ => {}
        }
    }

    fn impl_block(&mut self, block: &mut ItemImpl, outer: &Options) {
        let self_type = (*block.self_ty).clone();
        let home = match &block.trait_ {
            Some((path, _)) => Home::TraitImpl(self_type, path.clone(), block.generics.clone()),
            None => Home::Inherent(self_type),
        };
        for member in &mut block.items {
            let ImplItem::Fn(method) = member else {
                continue;
            };
            let Some(options) = self.member_options(&mut method.attrs, outer) else {
                continue;
            };
            let source = Source {
                attrs: method.attrs.clone(),
                vis: method.vis.clone(),
                default: method.modifiers.defaultness,
                sig: method.sig.clone(),
                body: Some(method.block.clone()),
            };
            let expansion = (self.visit)(source, options, home.clone(), &self.module);
            *member = ImplItem::Verbatim(expansion);
        }
    }

    fn trait_block(&mut self, block: &mut ItemTrait, outer: &Options) {
        let name = &block.ident;
        let (_, generics, _) = block.generics.split_for_impl();
        let home = Home::Trait(parse_quote!(#name #generics));
        for member in &mut block.items {
            let TraitItem::Fn(method) = member else {
                continue;
            };
            let Some(options) = self.member_options(&mut method.attrs, outer) else {
                continue;
            };
            let source = Source {
                attrs: method.attrs.clone(),
                vis: Visibility::Inherited,
                default: None,
                sig: method.sig.clone(),
                body: method.default.clone(),
            };
            let expansion = (self.visit)(source, options, home.clone(), &self.module);
            *member = TraitItem::Verbatim(expansion);
        }
    }

    fn module(&mut self, module: &mut ItemMod, options: &Options) {
        let Some((_, items)) = &mut module.content else {
            return;
        };
        self.module.push(name_of(&module.ident));
        for item in items.iter_mut() {
            self.item(item, options, false);
        }
        self.module.pop();
        // The attributes of members are gone, so their import is no longer used.
        for item in items.iter_mut().filter(|_| self.took_attribute) {
            if let Item::Use(import) = item {
                if mentions(&import.tree, "tco") {
                    import.attrs.push(parse_quote!(#[allow(unused_imports)]));
                }
            }
        }
    }
}
