//! `#[tco(grow)]` on a struct or an enum. The attribute swaps the derives that recurse for a hidden one,
//! which the compiler gives the type with every `cfg` settled.

mod destructor;
mod serde;
mod shape;
mod standard;

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::quote;
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Attribute, Error, Path, PathSegment, Token, Visibility, parse_quote};

use self::shape::Shape;
use crate::input::options::{Mode, Options};
use crate::names::code;
use crate::syntax::{any_token, is_among, is_punct, is_word, last_name, mentions, name_of};

const STANDARD: &str = "Clone Debug PartialEq PartialOrd Ord Hash";

const DERIVE_ABOVE: &str = "`#[tco]` reaches only the derives below it, and finds none; put it above \
    `#[derive(..)]`, or remove it if there is none";
const MAY_BE_COPY: &str = "`#[tco(grow)]` cannot make the drop safe, because a type that may be `Copy` can have \
    no `Drop`; write `#[tco(grow, no_drop)]`";
const DEFAULT_TAKEN_APART: &str = "`#[serde(default)]` on a type forbids a `Drop` impl, unless `Default` is \
    derived and no field has a default under `cfg_attr`; give each field its default, or write `#[tco(grow, no_drop)]`";

/// Whether an item, after its attributes, is a struct or an enum.
pub fn is_type(item: ParseStream) -> bool {
    let ahead = item.fork();
    ahead.parse::<Visibility>().is_ok() && (ahead.peek(Token![struct]) || ahead.peek(Token![enum]))
}

pub fn attribute(
    mut attrs: Vec<Attribute>,
    mut rest: TokenStream,
    options: &Options,
    errors: &mut Vec<Error>,
) -> TokenStream {
    let mut refuse = |problem| errors.push(Error::new(Span::call_site(), problem));
    if options.mode != Mode::Grow || options.skip || options.drop_early || options.send {
        refuse("on a struct or an enum, write `#[tco(grow)]` or `#[tco(grow, no_drop)]`");
        return quote!(#(#attrs)* #rest);
    }
    let all: Vec<_> = attrs.iter().filter_map(derives_in).flatten().collect();
    let derives = |name| all.iter().any(|path| is_standard(path, name));
    if all.is_empty() && (options.no_drop || has_helper_of_a_derive(quote!(#(#attrs)* #rest))) {
        refuse(DERIVE_ABOVE);
    }
    // A type that is always `Copy` has nothing to drop, and its `Clone` does not recurse.
    let is_concrete = |shape: Shape| shape.generics.type_params().count() == 0;
    let is_always_copy =
        derives("Copy") && syn::parse2(rest.clone()).and_then(Shape::new).is_ok_and(is_concrete);
    let wants_drop = !options.no_drop && !is_always_copy;
    let is_read = all.iter().any(|path| last_name(path) == "Deserialize");
    let is_spread =
        wants_drop && is_read && derives("Default") && serde::spread_default(&mut attrs, &mut rest);
    let obstacles = [
        (derives("Copy"), MAY_BE_COPY),
        (is_read && serde::takes_a_default_apart(&attrs), DEFAULT_TAKEN_APART),
    ];
    let obstacle = obstacles.into_iter().find(|&(applies, _)| applies && wants_drop);
    obstacle.iter().for_each(|(_, problem)| refuse(problem));
    let has_drop = wants_drop && obstacle.is_none();

    let is_replaced = |path: &Path| {
        is_standard(path, STANDARD) && !(is_always_copy && last_name(path) == "Clone")
    };
    for attr in &mut attrs {
        if let Some(derives) = derives_in(attr) {
            let (name, kept) = (attr.path(), derives.iter().filter(|path| !is_replaced(path)));
            attr.meta = parse_quote!(#name(#(#kept),*));
        }
    }
    let wraps_serde = all.iter().any(is_serde) && serde::ask_for_functions(&mut attrs, &rest);
    let checked = all.iter().filter(|path| {
        is_replaced(path)
            || wraps_serde && is_serde(path)
            || is_spread && is_standard(path, "Default")
    });
    let rt = options.runtime();
    code!(#(#attrs)* #[derive(#rt::Checks)] #[__tco_checks(#rt, #has_drop #(, #checked)*)] #rest)
}

fn derives_in(attr: &Attribute) -> Option<Punctuated<Path, Token![,]>> {
    (last_name(attr.path()) == "derive")
        .then(|| attr.parse_args_with(Punctuated::parse_terminated).ok())?
}

/// Whether `path` is one of the `names`, alone or by a path that starts in the standard library.
fn is_standard(path: &Path, names: &str) -> bool {
    let is_in_std =
        |first: &PathSegment| is_among(&name_of(&first.ident), "core std alloc clone cmp fmt hash");
    is_among(&last_name(path), names)
        && (path.get_ident().is_some() || path.segments.first().is_some_and(is_in_std))
}

fn is_serde(path: &Path) -> bool {
    let module = path.segments.iter().nth_back(1).map(|module| name_of(&module.ident));
    is_among(&last_name(path), "Serialize Deserialize")
        && module.is_none_or(|name| is_among(&name, "serde serde_derive"))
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
    let (of_serde, standard): (Vec<_>, Vec<_>) = derives.iter().partition(|path| is_serde(path));
    let mut impls = standard::impls(&shape, &standard);
    impls.extend(of_serde.into_iter().map(|derive| serde::wrapper(&shape, derive)));
    impls.extend(wants_drop.then(|| destructor::impls(&shape)));
    let allowed = shape.attrs.iter().filter(|attr| is_word(attr.path(), "allow"));
    Ok(code!(#deprecated #(#allowed)* const _: () = { #impls };))
}
