//! The six standard derives that recurse, with the results and the bounds of the compiler's own.

use std::collections::HashSet;
use std::iter::zip;

use proc_macro2::{Ident, Literal, TokenStream};
use syn::punctuated::Punctuated;
use syn::{Fields, Meta, Path, Token, Type, Variant};

use super::shape::{Shape, types_of};
use crate::names::code;
use crate::syntax::{is_among, is_primitive, is_word, last_name, name_of};

pub fn impls(shape: &Shape, derives: &[&Path]) -> TokenStream {
    let impls = derives.iter().filter_map(|derive| {
        let (name, method) = match &*last_name(derive) {
            "Clone" => (code!(::core::clone::Clone), clone(shape)),
            "Debug" => (code!(::core::fmt::Debug), debug(shape)),
            "Hash" => (code!(::core::hash::Hash), hash(shape)),
            "PartialEq" => (code!(::core::cmp::PartialEq), equality(shape)),
            "PartialOrd" => (code!(::core::cmp::PartialOrd), ordering(shape, false)),
            "Ord" => (code!(::core::cmp::Ord), ordering(shape, true)),
            // `Default` stays derived. It is listed only so that the derive below proves it standard.
            _ => return None,
        };
        let parameters = shape.generics.type_params().map(|param| &param.ident);
        let paths = shape.field_types().flat_map(|ty| shape.parameters_in(ty, |_| false));
        let paths = paths.filter(|(_, ty)| ty.path.get_ident().is_none());
        let bounded = (parameters.map(|parameter| code!(#parameter)))
            .chain(paths.map(|(binder, ty)| code!(#binder #ty)));
        let mut seen = HashSet::new();
        let bounds = bounded.filter(|ty| seen.insert(ty.to_string())).map(|ty| code!(#ty: #name));
        Some(shape.implement(None, name.clone(), bounds, code!(#[inline] #method)))
    });
    let is_missing = |name: &&str| derives.iter().all(|derive| last_name(derive) != *name);
    let supertraits = ["PartialEq", "Eq", "PartialOrd"].into_iter().filter(is_missing);
    let supertraits = supertraits.map(|name| quote::format_ident!("{name}"));
    // If a name stands for another macro, the glob makes it ambiguous. This also uses the imports.
    code! {
        #(#impls)*
        const _: () = {
            use ::core::prelude::v1::*;
            #[derive(#(#derives,)* #(::core::cmp::#supertraits),*)]
            struct __TcoNeedsTheStandardDerives;
        };
    }
}

/// A `match` on `self`, in which `arm` is given each variant's fields.
fn each_variant(shape: &Shape, arm: impl Fn(&Variant, &[Ident]) -> TokenStream) -> TokenStream {
    let arms = shape.variants.iter().map(|variant| {
        let (pattern, fields) = shape.pattern(variant, "field");
        let value = arm(variant, &fields);
        code!(#pattern => { #value })
    });
    if shape.variants.is_empty() { code!(match *self {}) } else { code!(match self { #(#arms)* }) }
}

/// The same for `self` and `other`, which are the same variant. `arm` is given pairs of fields.
fn each_pair(
    shape: &Shape,
    arm: impl Fn(Vec<(&Type, (Ident, Ident))>) -> TokenStream,
) -> TokenStream {
    let arms = shape.variants.iter().filter(|variant| !variant.fields.is_empty()).map(|variant| {
        let ((own, left), (other, right)) =
            (shape.pattern(variant, "left"), shape.pattern(variant, "right"));
        let value = arm(zip(types_of(&variant.fields), zip(left, right)).collect());
        code!((#own, #other) => { #value })
    });
    let is_covered = matches!(&shape.variants[..], [only] if !only.fields.is_empty());
    let with_no_fields = (!is_covered).then(|| arm(Vec::new())).into_iter();
    code!(match (self, __tco_other) { #(#arms)* #(_ => { #with_no_fields })* })
}

fn clone(shape: &Shape) -> TokenStream {
    let check = shape.check("clone", code!(::core::clone::Clone::clone(self)));
    let body = each_variant(shape, |variant, fields| {
        let copy = |field: &Ident| code!(at field.span()=> ::core::clone::Clone::clone(#field));
        shape.with_fields(variant, &fields.iter().map(copy).collect::<Vec<_>>())
    });
    code!(fn clone(&self) -> Self { #check #body })
}

fn debug(shape: &Shape) -> TokenStream {
    let check = shape.check("fmt", code!(::core::fmt::Debug::fmt(self, __tco_f)));
    let body = each_variant(shape, |variant, fields| {
        let name = name_of(&variant.ident);
        let labels = variant.fields.iter().filter_map(|field| field.ident.as_ref().map(name_of));
        match variant.fields {
            Fields::Named(_) => {
                code!(__tco_f.debug_struct(#name) #(.field(#labels, &#fields))* .finish())
            }
            _ => code!(__tco_f.debug_tuple(#name) #(.field(&#fields))* .finish()),
        }
    });
    code!(fn fmt(&self, __tco_f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result { #check #body })
}

fn hash(shape: &Shape) -> TokenStream {
    let hash = code!(::core::hash::Hash::hash);
    let check = shape.check("hash", code!(#hash(self, __tco_state)));
    let tag = (shape.variants.len() > 1)
        .then(|| code!(#hash(&::core::mem::discriminant(self), __tco_state);));
    let body = each_variant(shape, |_, fields| code!(#(#hash(#fields, __tco_state);)*));
    code!(fn hash<__H: ::core::hash::Hasher>(&self, __tco_state: &mut __H) { #check #tag #body })
}

fn equality(shape: &Shape) -> TokenStream {
    let rt = &shape.rt;
    let check = shape.check("eq", code!(::core::cmp::PartialEq::eq(self, __tco_other)));
    let tags = (shape.variants.len() > 1).then(
        || code!(::core::mem::discriminant(self) == ::core::mem::discriminant(__tco_other) &&),
    );
    let body = each_pair(shape, |mut pairs| {
        pairs.sort_by_key(|(ty, _)| !is_compared_first(ty));
        let pairs =
            pairs.iter().map(|(_, (left, right))| code!(at left.span()=> *#left == *#right));
        code!(true #(&& #pairs)*)
    });
    code!(fn eq(&self, __tco_other: &Self) -> #rt::bool { #check (#tags #body) })
}

/// The compiler's derive starts with scalars, by their spelling. A mismatch there spares it the children.
fn is_compared_first(ty: &Type) -> bool {
    const SCALARS: &str = "bool char f32 f64 i8 i16 i32 i64 i128 u8 u16 u32 u64 u128";
    match ty {
        Type::Group(syn::TypeGroup { elem, .. })
        | Type::Reference(syn::TypeReference { elem, .. })
        | Type::Ptr(syn::TypePtr { elem, .. }) => is_compared_first(elem),
        Type::Path(ty) => ty.path.get_ident().is_some_and(|name| is_among(&name_of(name), SCALARS)),
        _ => false,
    }
}

fn ordering(shape: &Shape, is_total: bool) -> TokenStream {
    let (rt, ordering) = (&shape.rt, code!(::core::cmp::Ordering));
    let (name, method, output, equal) = match is_total {
        true => (code!(Ord), code!(cmp), ordering.clone(), code!(#ordering::Equal)),
        false => (
            code!(PartialOrd),
            code!(partial_cmp),
            code!(#rt::Option<#ordering>),
            code!(#rt::Some(#ordering::Equal)),
        ),
    };
    let compare = code!(::core::cmp::#name::#method);
    let check = shape.check(&method.to_string(), code!(#compare(self, __tco_other)));
    let unless_equal = |pair: TokenStream| code!(match #compare(#pair) { #equal => {} __tco_order => return __tco_order });
    let tags = discriminant(shape).map(|of| {
        let tags = unless_equal(code!(&__tco_tag(self), &__tco_tag(__tco_other)));
        code!(let __tco_tag = #of; #tags)
    });
    let body = each_pair(shape, |pairs| {
        let pairs = pairs.iter().map(|(_, (left, right))| unless_equal(code!(#left, #right)));
        code!(#(#pairs)* #equal)
    });
    code!(fn #method(&self, __tco_other: &Self) -> #output { #check #tags #body })
}

/// A closure that gives the discriminant. Variants are ordered by it, and not as they are written.
fn discriminant(shape: &Shape) -> Option<TokenStream> {
    let reprs = shape.attrs.iter().filter(|attr| is_word(attr.path(), "repr"));
    let hints = reprs.filter_map(|attr| {
        attr.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated).ok()
    });
    let int = hints.flatten().find(|hint| is_primitive(&last_name(hint.path())));
    let int = int.map_or(code!(isize), |int| code!(#int));
    let (mut last_written, mut distance) = (code!(0), 0);
    let arms = shape.variants.iter().map(|Variant { ident, discriminant, .. }| {
        if let Some((_, value)) = discriminant {
            (last_written, distance) = (code!(#value), 0);
        }
        // An unsigned step, since the 200th variant of a `repr(i8)` that starts at -128 is in range.
        let step = Literal::u64_suffixed(distance);
        distance += 1;
        code!(Self::#ident { .. } => const { ::core::primitive::#int::wrapping_add(#last_written, #step as _) },)
    });
    (shape.variants.len() > 1).then(|| code!(|__tco_node: &Self| match __tco_node { #(#arms)* }))
}
