//! Serde's derives. With `remote`, they write inherent functions in place of impls. The impls here
//! check the stack and call those, so they need the bounds that serde infers.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::{
    Attribute, Expr, Field, Lifetime, Lit, LitStr, Meta, Path, Token, Type, WherePredicate,
    parse_quote,
};

use super::shape::{Shape, is_phantom};
use crate::names::code;
use crate::syntax::{
    any_token, bare, bare_type, is_among, is_punct, is_word, last_name, mentions, text_of,
};

/// The arguments of some `#[serde(..)]` attributes.
struct Settings(Vec<Meta>);

impl Settings {
    fn of(attrs: &[Attribute]) -> Self {
        let lists = attrs.iter().filter(|attr| is_word(attr.path(), "serde"));
        Settings(lists.flat_map(|attr| Settings::inside(&attr.meta).0).collect())
    }

    fn inside(meta: &Meta) -> Self {
        let parse = Punctuated::<Meta, Token![,]>::parse_terminated;
        Settings(
            meta.require_list()
                .and_then(|list| list.parse_args_with(parse))
                .into_iter()
                .flatten()
                .collect(),
        )
    }

    fn find(&self, names: &str) -> Option<&Meta> {
        self.0.iter().find(|meta| is_among(&last_name(meta.path()), names))
    }

    fn text(&self, name: &str) -> Option<LitStr> {
        self.0.iter().filter(|meta| is_word(meta.path(), name)).find_map(|meta| {
            let Expr::Lit(value) = bare(&meta.require_name_value().ok()?.value) else {
                return None;
            };
            if let Lit::Str(text) = &value.lit { Some(text.clone()) } else { None }
        })
    }

    /// `bound = ".."`, or `bound(direction = "..")`.
    fn bounds(&self, direction: &str) -> Option<Vec<TokenStream>> {
        let mut lists = self.0.iter().filter(|meta| is_word(meta.path(), "bound"));
        let text = self
            .text("bound")
            .or_else(|| lists.find_map(|meta| Settings::inside(meta).text(direction)))?;
        let bounds = text.parse_with(Punctuated::<WherePredicate, Token![,]>::parse_terminated);
        Some(bounds.iter().flatten().map(|bound| code!(#bound)).collect())
    }

    fn is_bare(&self, name: &str) -> bool {
        matches!(self.find(name), Some(Meta::Path(_)))
    }
}

/// Makes the derives write functions, and says so. It does not if the user has already asked for that.
pub fn ask_for_functions(attrs: &mut Vec<Attribute>, item: &TokenStream) -> bool {
    let is_keyword = |token: &TokenTree| is_among(&token.to_string(), "struct enum");
    let name = item.clone().into_iter().skip_while(|token| !is_keyword(token)).nth(1);
    let Some(name) = name.filter(|_| Settings::of(attrs).find("remote").is_none()) else {
        return false;
    };
    // Serde would take the type for another crate's, and want to print a variant that it does not know.
    for attr in attrs.iter_mut().filter(|attr| attr.path().is_ident("non_exhaustive")) {
        attr.meta = parse_quote!(r#non_exhaustive);
    }
    // Other derives read this too, and take the type's name from it.
    let name = LitStr::new(&name.to_string(), name.span());
    attrs.push(parse_quote!(#[serde(remote = #name)]));
    true
}

/// Whether `Deserialize` moves fields out of a default, which a `Drop` impl forbids.
pub fn takes_a_default_apart(attrs: &[Attribute]) -> bool {
    let settings = Settings::of(attrs);
    settings.find("default").is_some() && settings.find("transparent from try_from").is_none()
}

/// Moves `#[serde(default)]` from a struct to its fields, and says so. That is the same if it derives `Default`.
pub fn spread_default(attrs: &mut [Attribute], item: &mut TokenStream) -> bool {
    let is_conditional =
        |attr: &Attribute| is_word(attr.path(), "cfg_attr") && mentions(attr, "default");
    let Ok(mut parsed) = syn::parse2::<syn::ItemStruct>(item.clone()) else { return false };
    if !takes_a_default_apart(attrs)
        || !Settings::of(attrs).is_bare("default")
        || parsed.fields.iter().flat_map(|field| &field.attrs).any(is_conditional)
    {
        return false;
    }
    for attr in attrs.iter_mut().filter(|attr| is_word(attr.path(), "serde")) {
        let others = Settings::inside(&attr.meta)
            .0
            .into_iter()
            .filter(|meta| !is_word(meta.path(), "default"));
        attr.meta = parse_quote!(serde(#(#others),*));
    }
    for field in parsed
        .fields
        .iter_mut()
        .filter(|field| Settings::of(&field.attrs).find("default").is_none())
    {
        field.attrs.push(parse_quote!(#[serde(default)]));
    }
    *item = parsed.into_token_stream();
    true
}

pub fn wrapper(shape: &Shape, derive: &Path) -> TokenStream {
    let (rt, settings) = (&shape.rt, Settings::of(&shape.attrs));
    let serde = settings.text("crate").and_then(|path| path.parse::<Path>().ok());
    let serde = serde.map_or(code!(::serde), |path| code!(#path));
    // If a bound were missing, the call would go to the trait's own method. This makes that ambiguous.
    let only_inherent = code! {
        trait __TcoNeedsASerdeBound { fn serialize(&self) {} fn deserialize() {} }
        impl<T> __TcoNeedsASerdeBound for T {}
    };
    if last_name(derive) == "Serialize" {
        let name = code!(#serde::Serialize);
        let check = shape.check("serialize", code!(#name::serialize(self, __tco_to)));
        let method = code! {
            fn serialize<__S: #serde::Serializer>(&self, __tco_to: __S) -> #rt::Result<__S::Ok, __S::Error> {
                #check
                #only_inherent
                Self::serialize(self, __tco_to)
            }
        };
        return shape.implement(None, name.clone(), bounds(shape, "serialize", &name), method);
    }
    let borrowed = borrowed_lifetimes(shape);
    let is_static = borrowed.iter().any(|lifetime| lifetime.ident == "static");
    // Not hygienic, since a `bound` may name it.
    let de = Lifetime::new(if is_static { "'static" } else { "'de" }, Span::call_site());
    let name = code!(#serde::Deserialize<#de>);
    let check = shape.check("deserialize", code!(<Self as #name>::deserialize(__tco_from)));
    let method = code! {
        fn deserialize<__D: #serde::Deserializer<#de>>(__tco_from: __D) -> #rt::Result<Self, __D::Error> {
            #check
            #only_inherent
            Self::deserialize(__tco_from)
        }
    };
    let parameter = (!is_static).then(|| parse_quote!(#de: #(#borrowed)+*));
    shape.implement(parameter, name.clone(), bounds(shape, "deserialize", &name), method)
}

fn bounds(shape: &Shape, direction: &str, name: &TokenStream) -> Vec<TokenStream> {
    let (container, is_read) = (Settings::of(&shape.attrs), direction == "deserialize");
    let skips = format!("skip skip_{}ing", direction.trim_end_matches('e'));
    let needs_none = format!("{skips} with {direction}_with");
    let (mut written, mut inferred) = (Vec::new(), Vec::new());
    let default = code!(::core::default::Default);
    inferred.extend((is_read && container.is_bare("default")).then(|| code!(Self: #default)));
    for variant in &shape.variants {
        let outer = Settings::of(&variant.attrs);
        written.extend(outer.bounds(direction).into_iter().flatten());
        for field in &variant.fields {
            let own = Settings::of(&field.attrs);
            written.extend(own.bounds(direction).into_iter().flatten());
            let is_plain = [&outer, &own].iter().all(|settings| {
                settings.find(&needs_none).is_none() && settings.bounds(direction).is_none()
            });
            let has_other_default = own.find("default").or(container.find("default")).is_some();
            let takes_default =
                own.is_bare("default") || own.find(&skips).is_some() && !has_other_default;
            for ty in parameters_in(shape, field) {
                inferred.extend(is_plain.then(|| code!(#ty: #name)));
                inferred.extend((is_read && takes_default).then(|| code!(#ty: #default)));
            }
        }
    }
    [written, container.bounds(direction).unwrap_or(inferred)].concat()
}

/// Serde reads `Self` as the type with all its parameters. It bounds an associated type only if that
/// is a field's whole type.
fn parameters_in(shape: &Shape, field: &Field) -> Vec<TokenStream> {
    let mut found = shape.parameters_in(&field.ty, is_phantom);
    let whole = text_of(bare_type(&field.ty));
    found.retain(|(_, ty)| ty.path.get_ident().is_some() || text_of(ty) == whole);
    let spelt_out = |(_, ty): (_, syn::TypePath)| match ty.path.is_ident("Self") {
        true => shape.generics.type_params().map(|param| param.ident.to_token_stream()).collect(),
        false => vec![ty.to_token_stream()],
    };
    found.into_iter().flat_map(spelt_out).collect()
}

/// The lifetimes that `'de` must outlive.
fn borrowed_lifetimes(shape: &Shape) -> Vec<Lifetime> {
    let mut lifetimes = Vec::new();
    for variant in &shape.variants {
        for field in &variant.fields {
            let settings = Settings::of(&[&variant.attrs[..], &field.attrs].concat());
            let is_skipped = Settings::of(&field.attrs).find("skip skip_deserializing").is_some();
            let holder = match settings.text("borrow") {
                _ if is_skipped => continue,
                Some(listed) => listed.parse().unwrap_or_default(),
                None if settings.is_bare("borrow") && mentions(&field.ty, "Self") => {
                    shape.generics.split_for_impl().1.to_token_stream()
                }
                None if settings.is_bare("borrow") || always_borrows(&field.ty) => {
                    field.ty.to_token_stream()
                }
                None => continue,
            };
            any_token(holder, &mut |rest| {
                if let ([_, TokenTree::Ident(name), ..], true) =
                    (rest, is_punct(rest.first(), '\''))
                {
                    lifetimes.push(Lifetime { apostrophe: name.span(), ident: name.clone() });
                }
                false
            });
        }
    }
    lifetimes
}

/// `&str`, `&[u8]`, or an `Option` of one. Serde goes by the spelling too.
fn always_borrows(ty: &Type) -> bool {
    match bare_type(ty) {
        Type::Reference(reference) => {
            is_among(&text_of(bare_type(&reference.elem)).replace(' ', ""), "str [u8]")
        }
        Type::Path(ty) if last_name(&ty.path) == "Option" => {
            let arguments = ty.path.segments.last().map(|last| &last.arguments);
            let Some(syn::PathArguments::AngleBracketed(arguments)) = arguments else {
                return false;
            };
            matches!(arguments.args.first(), Some(syn::GenericArgument::Type(inner)) if matches!(bare_type(inner), Type::Reference(_)) && always_borrows(inner))
        }
        _ => false,
    }
}
