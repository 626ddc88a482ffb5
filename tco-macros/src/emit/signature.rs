//! The signatures and attributes of an entry and of the hidden functions beside it.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, ToTokens};
use syn::visit_mut::{self, VisitMut};
use syn::{parse_quote, AttrStyle, Attribute, FnArg, Meta, Pat, Path, ReturnType, Signature, Type};

use super::{code, Writer};
use crate::model::Home;
use crate::syntax::regroup;

const LINT_LEVELS: &[&str] = &["allow", "warn", "deny", "forbid", "expect"];

impl Writer<'_> {
    /// The signature with a plain name for each parameter, and those names. The entry keeps the
    /// user's names where it can, for its documentation and for other attribute macros.
    pub(super) fn plain_signature(&self, keeps_names: bool) -> (Signature, Vec<TokenStream>) {
        let mut sig = self.function.sig().clone();
        let names = sig.inputs.iter_mut().enumerate().map(|(index, input)| match input {
            FnArg::Receiver(receiver) => {
                receiver.mutability = None;
                receiver.attrs.clear();
                // A `self` that was not renamed must be an error, and not the first call's receiver.
                // Only the arguments of another attribute may still use it.
                if !(keeps_names && self.function.options.may_be_wrapped) {
                    receiver.self_token.span =
                        Span::mixed_site().located_at(receiver.self_token.span);
                }
                receiver.self_token.to_token_stream()
            }
            FnArg::Typed(typed) => {
                let name = match &*typed.pat {
                    Pat::Ident(pattern) if keeps_names => pattern.ident.clone(),
                    _ => self.numbered("argument", index),
                };
                *typed.pat = parse_quote!(#name);
                typed.attrs = typed.attrs.iter().filter_map(as_allowed).collect();
                name.to_token_stream()
            }
        });
        let names = names.collect();
        (sig, names)
    }

    /// `fn name(parameters, last) -> output`, with the function's generics, and the parameters' names.
    pub(super) fn hidden_signature(
        &self,
        name: &Ident,
        last: &TokenStream,
        output: &TokenStream,
    ) -> (TokenStream, Vec<TokenStream>) {
        let (sig, names) = self.plain_signature(false);
        let (generics, inputs) = (&sig.generics, sig.inputs.iter());
        let mut bounds: Vec<_> = generics
            .where_clause
            .iter()
            .flat_map(|clause| &clause.predicates)
            .map(ToTokens::to_token_stream)
            .collect();
        if matches!(self.function.home, Home::Trait(_)) && needs_sized_self(&sig) {
            bounds.push(code!(self=> Self: ::core::marker::Sized));
        }
        let signature =
            code!(self=> fn #name #generics(#(#inputs,)* #last) -> #output where #(#bounds,)*);
        (signature, names)
    }

    /// The return type, as it can be written inside another type or a body.
    pub(super) fn return_type(&self) -> TokenStream {
        let rt = &self.rt;
        match &self.function.sig().output {
            _ if self.function.returns_never() => code!(self=> #rt::Never),
            ReturnType::Default => code!(self=> ()),
            ReturnType::Type(_, ty) => {
                let mut ty = (**ty).clone();
                InferOpaque.visit_type_mut(&mut ty);
                ty.into_token_stream()
            }
        }
    }

    /// The function's own generics. Lifetimes and `impl Trait` parameters are inferred.
    pub(super) fn turbofish(&self) -> TokenStream {
        let names = self.function.generic_names();
        match names.is_empty() {
            true => TokenStream::new(),
            false => code!(self=> ::<#(#names),*>),
        }
    }

    /// A path to the method `name` of the function's own impl or trait.
    pub(super) fn sibling_path(&self, name: &Ident) -> TokenStream {
        self.path_in(self.function.trait_path(), name)
    }

    /// A path to `name` in a trait as `Self` implements it, or else beside the function.
    pub(super) fn path_in(&self, in_trait: Option<&Path>, name: &Ident) -> TokenStream {
        let name = self.own(name);
        match in_trait {
            Some(path) => code!(self=> <Self as #path>::#name),
            None if self.function.is_free() => name.into_token_stream(),
            None => code!(self=> Self::#name),
        }
    }

    pub(super) fn own_path(&self) -> TokenStream {
        let (path, turbofish) = (self.sibling_path(&self.function.sig().ident), self.turbofish());
        quote!(#path #turbofish)
    }

    /// The function's visibility, which the compiler should not lint a second time.
    pub(super) fn visibility(&self) -> TokenStream {
        self.respan(self.function.source.vis.to_token_stream())
    }

    fn respan(&self, tokens: TokenStream) -> TokenStream {
        let respan = |token| match token {
            proc_macro2::TokenTree::Ident(name) => self.own(&name).into(),
            proc_macro2::TokenTree::Group(group) => {
                let mut group = regroup(&group, self.respan(group.stream()));
                group.set_span(self.span);
                group.into()
            }
            other => other,
        };
        tokens.into_iter().map::<proc_macro2::TokenTree, _>(respan).collect()
    }

    /// Every attribute stays on the entry. Where the body moves, a lint may fire on either side.
    pub(super) fn entry_attributes(&self, body_moves: bool) -> Vec<Attribute> {
        let attrs = self.function.source.attrs.iter();
        let outer = |attr: &Attribute| Attribute { style: AttrStyle::Outer, ..attr.clone() };
        attrs
            .map(|attr| as_allowed(attr).filter(|_| body_moves).unwrap_or_else(|| outer(attr)))
            .collect()
    }

    /// The attributes of a hidden function. Those that are about code go with the body.
    pub(super) fn hidden_attributes(&self, holds_body: bool) -> TokenStream {
        let attrs = self.entry_attributes(true);
        let is_named =
            |attr: &Attribute, names: &[&str]| names.iter().any(|name| attr.path().is_ident(name));
        let kept = attrs.iter().filter(|attr| {
            is_named(attr, LINT_LEVELS) || holds_body && is_named(attr, &["inline", "cold"])
        });
        let inline = (!holds_body).then(|| code!(self=> #[inline]));
        let deprecated = self.function.has_attribute("deprecated");
        let deprecated = deprecated.then(|| code!(self=> #[allow(deprecated)]));
        code!(self=> #[doc(hidden)] #inline #deprecated #(#kept)*)
    }
}

/// A lint level as it applies to one of several copies, where `expect` could go unfulfilled.
fn as_allowed(attr: &Attribute) -> Option<Attribute> {
    let Meta::List(list) = &attr.meta else {
        return None;
    };
    let level =
        list.path.get_ident().filter(|level| LINT_LEVELS.iter().any(|name| level == name))?;
    let level = if level == "expect" { Ident::new("allow", level.span()) } else { level.clone() };
    let lints = &list.tokens;
    Some(parse_quote!(#[#level(#lints)]))
}

/// A required method may pass `Self` by value with no bound, but its hidden twin has a body.
fn needs_sized_self(sig: &Signature) -> bool {
    let mut finder = FindPlainSelf(false);
    for input in &sig.inputs {
        match input {
            FnArg::Receiver(receiver) => match &receiver.kind {
                syn::ReceiverKind::Value => return true,
                syn::ReceiverKind::Typed(_, ty) if is_self_type(ty) => return true,
                _ => {}
            },
            FnArg::Typed(typed) => finder.visit_type_mut(&mut typed.ty.clone()),
        }
    }
    finder.visit_return_type_mut(&mut sig.output.clone());
    finder.0
}

fn is_self_type(ty: &Type) -> bool {
    matches!(ty, Type::Path(ty) if ty.qself.is_none() && ty.path.is_ident("Self"))
}

struct FindPlainSelf(bool);

impl VisitMut for FindPlainSelf {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        self.0 |= is_self_type(ty);
        visit_mut::visit_type_mut(self, ty);
    }

    fn visit_qself_mut(&mut self, _: &mut syn::QSelf) {}
}

struct InferOpaque;

impl VisitMut for InferOpaque {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        match ty {
            Type::ImplTrait(_) => *ty = parse_quote!(_),
            _ => visit_mut::visit_type_mut(self, ty),
        }
    }
}

/// A type without the lifetimes of its references, which may be the method's own.
pub(super) fn without_lifetimes(ty: TokenStream) -> TokenStream {
    struct Elide;
    impl VisitMut for Elide {
        fn visit_type_reference_mut(&mut self, reference: &mut syn::TypeReference) {
            reference.lifetime = None;
            visit_mut::visit_type_reference_mut(self, reference);
        }
    }
    syn::parse2(ty.clone()).map_or(ty, |mut ty: Type| {
        Elide.visit_type_mut(&mut ty);
        ty.into_token_stream()
    })
}
