//! Takes the functions out of the annotated item, and leaves a hole for the expansion of each.

use std::mem::{replace, take};

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::quote;
use syn::{
    Attribute, Block, Error, ImplItem, Item, ItemFn, ItemImpl, ItemMod, ItemTrait, Signature,
    TraitItem, Visibility, parse_quote,
};

use super::function::{Function, Home, Owner, shows_an_impl};
use super::options::{Options, may_change_item};
use crate::syntax::{any_token, is_punct, mentions, name_of};

#[derive(Default)]
pub struct Group<'a> {
    /// A trait's required method has no body.
    pub members: Vec<(Function, Option<Block>)>,
    pub holes: Vec<&'a mut TokenStream>,
    /// Each trait, and a hole beside it.
    pub traits: Vec<(TraitName, &'a mut TokenStream)>,
}

pub struct TraitName {
    pub name: syn::Ident,
    pub vis: Visibility,
    pub module: Vec<String>,
    pub options: Options,
}

/// `items` is the annotated item alone. Any item beside it comes after.
pub fn take_apart<'a>(
    items: &'a mut Vec<Item>,
    options: &Options,
    is_nested: bool,
    errors: &mut Vec<Error>,
) -> Group<'a> {
    errors.extend(
        items.iter().filter_map(misplacement).map(|why| Error::new(Span::call_site(), why)),
    );
    let mut walk =
        Walk { group: Group::default(), errors, module: Vec::new(), is_root: !is_nested };
    walk.items(items, options);
    walk.group
}

/// The attributes of an item that `#[tco]` can go on.
pub fn attributes(item: &mut Item) -> Option<&mut Vec<Attribute>> {
    match item {
        Item::Fn(ItemFn { attrs, .. })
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
        Item::Union(_) => {
            Some("`#[tco]` cannot go on a union, whose drop and derives do not recurse; remove it")
        }
        _ => Some(
            "`#[tco]` goes on a function, a method, an `impl` block, a `trait`, an inline `mod`, a struct or an enum",
        ),
    }
}

struct Walk<'a, 'e> {
    group: Group<'a>,
    errors: &'e mut Vec<Error>,
    module: Vec<String>,
    /// Whether the next item is the annotated one, which sees nothing around it.
    is_root: bool,
}

/// Replaces `$item` by an empty `Verbatim`, and gives its tokens.
macro_rules! hole {
    ($item:expr, $Item:ident) => {{
        *$item = $Item::Verbatim(TokenStream::new());
        let $Item::Verbatim(hole) = $item else { unreachable!() };
        hole
    }};
}

impl<'a> Walk<'a, '_> {
    /// A member's options, or `None` if this expansion leaves it as it is. One with another attribute
    /// macro is annotated alone, behind that macro.
    fn options_of(&mut self, attrs: &mut Vec<Attribute>, outer: &Options) -> Option<Options> {
        let options = outer.for_member(attrs, self.errors);
        let other = attrs.iter().find(|attr| may_change_item(attr)).filter(|_| !self.is_root);
        let Some(other) = other.filter(|_| !options.skip) else {
            return (!options.skip).then_some(options);
        };
        if options.wants_heap_frames() && !other.path().is_ident("test") {
            let problem = "`deep` cannot see the calls of a member that has another attribute macro; \
                move it out of the group, or write `#[tco(skip)]` or `#[tco(mixed)]` on it";
            self.errors.push(Error::new_spanned(other, problem));
        }
        attrs.push(options.attribute());
        None
    }

    fn add(
        &mut self,
        parts: (Vec<Attribute>, Visibility, Signature),
        body: Option<Block>,
        options: Options,
        home: Home,
    ) {
        let (attrs, vis, sig) = parts;
        if options.no_drop {
            let problem = "`no_drop` is for a struct or an enum; remove it from `#[tco(..)]` here";
            self.errors.push(Error::new(sig.ident.span(), problem));
        }
        let (name, module) = (name_of(&sig.ident), self.module.clone());
        self.group.members.push((Function { attrs, vis, sig, name, options, home, module }, body));
    }

    fn items(&mut self, items: &'a mut Vec<Item>, outer: &Options) {
        let count = items.len();
        let traits = items.iter().filter(|item| matches!(item, Item::Trait(_))).count();
        items.resize_with(count + traits, || Item::Verbatim(TokenStream::new()));
        let (items, beside) = items.split_at_mut(count);
        let mut beside = beside.iter_mut();
        for item in items {
            let options = attributes(item).and_then(|attrs| self.options_of(attrs, outer));
            let is_root = replace(&mut self.is_root, false);
            let Some(options) = options else { continue };
            match item {
                Item::Fn(_) => {
                    let Item::Fn(function) = replace(item, Item::Verbatim(TokenStream::new()))
                    else {
                        continue;
                    };
                    let ItemFn { attrs, vis, sig, block, .. } = function;
                    let home = match is_root {
                        true if shows_an_impl(&sig, &block) => Home::UnseenImpl,
                        true => Home::Unknown,
                        false => Home::Module,
                    };
                    self.add((attrs, vis, sig), Some(*block), options, home);
                    self.group.holes.push(hole!(item, Item));
                }
                Item::Impl(block) => self.impl_block(block, &options),
                Item::Trait(block) => {
                    let (name, vis, module) =
                        (block.ident.clone(), block.vis.clone(), self.module.clone());
                    self.trait_block(block, &options);
                    let name = TraitName { name, vis, module, options };
                    self.group.traits.extend(beside.next().map(|item| (name, hole!(item, Item))));
                }
                Item::Mod(module) => self.module(module, &options),
                _ => {}
            }
        }
    }

    fn impl_block(&mut self, block: &'a mut ItemImpl, outer: &Options) {
        let owner = Owner::new((*block.self_ty).clone(), &block.generics);
        let home = match &block.trait_ {
            Some((path, _)) => Home::TraitImpl(owner, path.clone()),
            None => Home::Inherent(owner),
        };
        for member in &mut block.items {
            let ImplItem::Fn(method) = member else { continue };
            let Some(options) = self.options_of(&mut method.attrs, outer) else { continue };
            if let Some(default) = method.modifiers.defaultness {
                let problem = "`#[tco]` does not support `default fn`; write `#[tco(skip)]` on it";
                self.errors.push(Error::new_spanned(default, problem));
            }
            let body = Block {
                brace_token: method.block.brace_token,
                stmts: take(&mut method.block.stmts),
            };
            let parts = (take(&mut method.attrs), method.vis.clone(), method.sig.clone());
            self.add(parts, Some(body), options, home.clone());
            self.group.holes.push(hole!(member, ImplItem));
        }
    }

    fn trait_block(&mut self, block: &'a mut ItemTrait, outer: &Options) {
        let (name, (_, generics, _)) = (&block.ident, block.generics.split_for_impl());
        let home = Home::Trait(parse_quote!(#name #generics));
        for member in &mut block.items {
            let TraitItem::Fn(method) = member else { continue };
            // A required method has no calls for another macro to miss.
            self.is_root = method.default.is_none();
            let options = self.options_of(&mut method.attrs, outer);
            self.is_root = false;
            let Some(options) = options else { continue };
            let parts = (take(&mut method.attrs), Visibility::Inherited, method.sig.clone());
            self.add(parts, method.default.take(), options, home.clone());
            self.group.holes.push(hole!(member, TraitItem));
        }
    }

    fn module(&mut self, module: &'a mut ItemMod, options: &Options) {
        let Some((_, items)) = &mut module.content else { return };
        // The attributes of members are taken off, so their import is no longer used.
        let has_own =
            |rest: &[TokenTree]| is_punct(rest.first(), '#') && mentions(rest.get(1), "tco");
        let has_own = any_token(quote!(#(#items)*), &mut { has_own });
        for item in items.iter_mut().filter(|_| has_own) {
            match item {
                Item::Use(import) if mentions(&import.tree, "tco") => {
                    import.attrs.push(parse_quote!(#[allow(unused_imports)]));
                }
                _ => {}
            }
        }
        self.module.push(name_of(&module.ident));
        self.items(items, options);
        self.module.pop();
    }
}
