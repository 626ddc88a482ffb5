//! `#[tco(grow)]` on a struct or an enum. The attribute swaps the derives that recurse for a hidden one,
//! which the compiler gives the type with every `cfg` settled.

mod destructor;
mod serde;
mod shape;
mod standard;

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Attribute, Error, Path, Token, Visibility, parse_quote};

use self::shape::Shape;
use crate::input::options::{Mode, Options};
use crate::names::code;
use crate::syntax::{any_token, is_among, is_punct, is_word, last_name, mentions, name_of};

const STANDARD: &str = "Clone Debug PartialEq PartialOrd Ord Hash";
const SERDE: &str = "Serialize Deserialize";

/// The attributes of a type, and the rest of it.
pub fn split(item: &TokenStream) -> Option<(Vec<Attribute>, TokenStream)> {
    let split = |input: ParseStream| {
        let (attrs, ahead) = (Attribute::parse_outer(input)?, input.fork());
        ahead.parse::<Visibility>()?;
        let is_type = ahead.peek(Token![struct]) || ahead.peek(Token![enum]);
        let rest = input.parse()?;
        Ok(is_type.then_some((attrs, rest)))
    };
    split.parse2(item.clone()).ok()?
}

pub fn attribute(
    mut attrs: Vec<Attribute>,
    rest: TokenStream,
    options: &Options,
    errors: &mut Vec<Error>,
) -> TokenStream {
    let mut refuse = |problem| errors.push(Error::new(Span::call_site(), problem));
    if options.mode != Mode::Grow || options.skip || options.drop_early || options.send {
        refuse("on a struct or an enum, write `#[tco(grow)]` or `#[tco(grow, no_drop)]`");
        return quote!(#(#attrs)* #rest);
    }
    let all: Vec<_> = attrs.iter().filter_map(derives_in).flatten().collect();
    if all.is_empty() && (options.no_drop || has_helper_of_a_derive(quote!(#(#attrs)* #rest))) {
        refuse(
            "`#[tco]` reaches only the derives below it, and finds none; put it above `#[derive(..)]`",
        );
    }
    let is_copy = all.iter().any(|path| is_standard(path, "Copy"));
    let mut wants_drop = !options.no_drop && !is_copy;
    // One that is always `Copy` has nothing to drop, and its `Clone` does not recurse.
    let is_always_copy = is_copy
        && syn::parse2(rest.clone())
            .and_then(Shape::new)
            .is_ok_and(|shape| shape.generics.type_params().count() == 0);
    if is_copy && !is_always_copy && !options.no_drop {
        refuse(
            "`#[tco(grow)]` cannot make the drop safe, because a type that may be `Copy` can have no `Drop`; write `#[tco(grow, no_drop)]`",
        );
    }
    if wants_drop
        && serde::takes_a_default_apart(&attrs)
        && all.iter().any(|path| last_name(path) == "Deserialize")
    {
        refuse(
            "`#[serde(default)]` on a type forbids a `Drop` impl; put it on each field, or write `#[tco(grow, no_drop)]`",
        );
        wants_drop = false;
    }
    let is_replaced = |path: &Path| {
        is_standard(path, STANDARD) && !(is_always_copy && last_name(path) == "Clone")
    };
    for attr in &mut attrs {
        if let Some(derives) = derives_in(attr) {
            let (name, kept) = (attr.path(), derives.iter().filter(|path| !is_replaced(path)));
            attr.meta = parse_quote!(#name(#(#kept),*));
        }
    }
    let mut checked: Vec<_> = all.iter().filter(|path| is_replaced(path)).collect();
    let of_serde: Vec<_> =
        all.iter().filter(|path| is_of(path, SERDE, "serde serde_derive")).collect();
    if !of_serde.is_empty() && serde::ask_for_functions(&mut attrs, &rest) {
        checked.extend(of_serde);
    }
    let rt = options.runtime();
    code!(#(#attrs)* #[derive(#rt::Checks)] #[__tco_checks(#rt, #wants_drop #(, #checked)*)] #rest)
}

fn derives_in(attr: &Attribute) -> Option<Punctuated<Path, Token![,]>> {
    (last_name(attr.path()) == "derive")
        .then(|| attr.parse_args_with(Punctuated::parse_terminated).ok())?
}

/// Whether `path` is one of the `names`, alone or in one of the `modules`.
fn is_of(path: &Path, names: &str, modules: &str) -> bool {
    let is_module = |segment: &syn::PathSegment| is_among(&name_of(&segment.ident), modules);
    is_among(&last_name(path), names)
        && (path.get_ident().is_some() || path.segments.iter().any(is_module))
}

fn is_standard(path: &Path, names: &str) -> bool {
    is_of(path, names, "core std alloc clone cmp fmt hash marker")
}

fn has_helper_of_a_derive(item: TokenStream) -> bool {
    any_token(item, &mut |rest| match rest {
        [hash, TokenTree::Group(attr), ..] if is_punct(Some(hash), '#') => {
            let name = attr.stream().into_iter().next();
            name.is_some_and(|name| is_among(&name.to_string(), "serde default"))
        }
        _ => false,
    })
}

/// The hidden derive.
pub fn checks(item: TokenStream) -> syn::Result<TokenStream> {
    // An `allow` is an error where the lint is forbidden.
    let deprecated = mentions(&item, "deprecated").then(|| code!(#[allow(deprecated)]));
    let mut shape = Shape::new(syn::parse2(item)?)?;
    let request = shape.attrs.iter().rfind(|attr| is_word(attr.path(), "__tco_checks"));
    let request = request.ok_or_else(|| Error::new(Span::call_site(), "write `#[tco(grow)]`"))?;
    let (rt, wants_drop, derives) = request.parse_args_with(|input: ParseStream| {
        let rt = input.call(Path::parse_mod_style)?;
        input.parse::<Token![,]>()?;
        let wants_drop = input.parse::<syn::LitBool>()?.value;
        input.parse::<Option<Token![,]>>()?;
        Ok((rt, wants_drop, Punctuated::<Path, Token![,]>::parse_terminated(input)?))
    })?;
    shape.rt = quote!(#rt);
    let (standard, of_serde): (Vec<_>, Vec<_>) =
        derives.iter().partition(|path| is_standard(path, STANDARD));
    let mut impls = standard::impls(&shape, &standard);
    impls.extend(of_serde.into_iter().map(|derive| serde::wrapper(&shape, derive)));
    impls.extend(wants_drop.then(|| destructor::impls(&shape)));
    let allowed = shape.attrs.iter().filter(|attr| is_word(attr.path(), "allow"));
    Ok(code!(#deprecated #(#allowed)* const _: () = { #impls };))
}
