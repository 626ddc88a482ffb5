//! A function's signature and attributes, as its entry and its hidden items repeat them.

use std::collections::HashSet;

use proc_macro2::{Ident, Span, TokenStream};
use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{
    AttrStyle, Attribute, FnArg, Pat, ReceiverKind, ReturnType, Signature, Token, Type, parse_quote,
};

use super::{Writer, dead};
use crate::input::function::{Function, Home, is_attribute};
use crate::names::{self, Hidden, code, hygienic};
use crate::syntax::{is_capitalised, name_of};

const LINT_LEVELS: [&str; 5] = ["allow", "warn", "deny", "forbid", "expect"];

impl Writer<'_> {
    /// The name of each parameter where the function receives it. It is the user's where it can be,
    /// for the documentation, but the body cannot see it.
    pub fn values(self) -> Vec<Ident> {
        let mut taken = HashSet::from([self.function.name.clone()]);
        let name = |(at, input): (_, &FnArg)| match input {
            FnArg::Receiver(receiver) => receiver.self_token.into(),
            FnArg::Typed(typed) => match &*typed.pat {
                Pat::Ident(name)
                    if !is_capitalised(&name_of(&name.ident))
                        && !name_of(&name.ident).starts_with("__tco")
                        && taken.insert(name_of(&name.ident)) =>
                {
                    hygienic(&name.ident)
                }
                _ => names::variable("argument", at),
            },
        };
        self.function.sig.inputs.iter().enumerate().map(name).collect()
    }

    /// The signature with those names. Where it `holds_body`, a loop can assign `self`.
    pub fn signature(self, holds_body: bool) -> Signature {
        let (mut sig, span) = (self.function.sig.clone(), Span::mixed_site());
        for (input, value) in sig.inputs.iter_mut().zip(self.values()) {
            match input {
                FnArg::Receiver(receiver) if !holds_body => receiver.mutability = None,
                FnArg::Receiver(receiver) if self.plan.loops() || self.is_on_heap() => {
                    receiver.mutability = Some(Token![mut](span));
                    if let ReceiverKind::Reference(_, lifetime, mutability) = &receiver.kind {
                        let ty = Type::Verbatim(code!(&#lifetime #mutability Self));
                        receiver.kind = ReceiverKind::Typed(Token![:](span), Box::new(ty));
                    }
                }
                FnArg::Receiver(_) => {}
                FnArg::Typed(typed) => {
                    // With `@`, a name that is a unit struct's is an error, and not a second value.
                    *typed.pat = Pat::Verbatim(code!(#value @ _));
                    typed.attrs = typed.attrs.iter().filter_map(as_allowed).collect();
                }
            }
        }
        sig
    }

    /// The signature of a hidden function that takes the same arguments.
    pub fn hidden_signature(self, name: Ident, output: TokenStream, holds_body: bool) -> Signature {
        let output =
            ReturnType::Type(Token![->](Span::mixed_site()), Box::new(Type::Verbatim(output)));
        Signature { ident: name, output, abi: None, ..self.signature(holds_body) }
    }

    /// The return type, as it can be written inside another type or a body.
    pub fn output(self) -> TokenStream {
        struct InferOpaque;
        impl VisitMut for InferOpaque {
            fn visit_type_mut(&mut self, ty: &mut Type) {
                match ty {
                    Type::ImplTrait(_) => *ty = Type::Verbatim(code!(_)),
                    _ => visit_mut::visit_type_mut(self, ty),
                }
            }
        }
        let (rt, mut output) = (self.rt, self.function.output());
        InferOpaque.visit_type_mut(&mut output);
        if self.function.never_returns() { code!(#rt::Never) } else { output.into_token_stream() }
    }

    /// Binds `__tco_returns`. Where it `is_first_return`, later ones and `?` convert to its type.
    pub fn name_output(self, is_first_return: bool) -> TokenStream {
        let (rt, output) = (self.rt, self.output());
        let may_diverge = self.may_diverge();
        let first = is_first_return.then(|| {
            code!(
                #[allow(unreachable_code)] #may_diverge
                if false {
                    return __tco_returns.any();
                }
            )
        });
        code!(let __tco_returns = #rt::Returns::<#output>::NEW; #first)
    }

    /// The attribute for a statement that makes up a result, which for `-> !` diverges.
    pub fn may_diverge(self) -> Option<TokenStream> {
        self.function.never_returns().then(|| code!(#[allow(clippy::diverging_sub_expression)]))
    }

    /// Makes a closure or an async block take the whole of `self`, and not just the fields it uses.
    pub fn capture_self(self) -> Option<TokenStream> {
        let receiver = self.function.sig.receiver()?.self_token;
        Some(code!(let _ = &#receiver;))
    }

    /// Binds `__tco_own` to the function. Only arguments can say what its `impl Trait` stands for.
    pub fn name_own(self, values: &[impl ToTokens]) -> TokenStream {
        let path = path_of(self.function);
        let infer = self
            .function
            .takes_impl_trait()
            .then(|| dead(self.rt, code!(let _ = unsafe { __tco_own(#(#values),*) };)));
        code!(#[allow(deprecated)] let __tco_own = #path; #infer)
    }

    pub fn hidden_name(self, role: Hidden) -> Ident {
        match role {
            Hidden::Maker | Hidden::UnsafeMaker | Hidden::IsGeneric if self.function.is_free() => {
                role.in_companion()
            }
            _ => role.beside(&self.function.sig.ident),
        }
    }

    pub fn hidden_path(self, role: Hidden) -> TokenStream {
        let (name, turbofish) = (self.hidden_name(role), self.function.turbofish());
        let companion = names::companion(&self.function.sig.ident);
        match role {
            _ if !self.function.is_free() => code!(Self::#name #turbofish),
            Hidden::Heap => code!(#name #turbofish),
            _ => code!(#companion::#name #turbofish),
        }
    }

    /// Makes `call` in the `unsafe` block that it needs if the function is an `unsafe fn`.
    pub fn forwarding(self, call: TokenStream) -> TokenStream {
        if self.function.is_unsafe() { code!(unsafe { #call }) } else { call }
    }

    /// The visibility of a hidden item. Writing one fails in a trait, where none may stand.
    pub fn visibility(self) -> TokenStream {
        let respan = |mut token: proc_macro2::TokenTree| {
            token.set_span(Span::mixed_site());
            token
        };
        let written = self.function.vis.to_token_stream().into_iter().map(respan).collect();
        if self.function.may_be_in_trait() { code!(pub(self)) } else { written }
    }

    /// Every attribute stays on the entry. Where the body moves, a lint may fire on either side.
    pub fn entry_attributes(self, body_moves: bool) -> Vec<Attribute> {
        let outer = |attr: &Attribute| Attribute { style: AttrStyle::Outer, ..attr.clone() };
        let attrs = self.function.attrs.iter();
        attrs
            .map(|attr| as_allowed(attr).filter(|_| body_moves).unwrap_or_else(|| outer(attr)))
            .collect()
    }

    /// The function's attributes that have one of these names.
    pub fn attributes_among(self, names: &[&str]) -> TokenStream {
        let attrs = self.entry_attributes(true);
        let kept = attrs.iter().filter(|attr| names.iter().any(|name| is_attribute(attr, name)));
        code!(#(#kept)*)
    }

    pub fn hidden_attributes(self) -> TokenStream {
        let lints = self.attributes_among(&LINT_LEVELS);
        let deprecated =
            self.function.has_attribute("deprecated").then(|| code!(#[allow(deprecated)]));
        code!(#[doc(hidden)] #[inline] #deprecated #lints)
    }
}

/// The path of a function, as its own body and that of a sibling can write it.
pub fn path_of(function: &Function) -> TokenStream {
    let (name, turbofish) = (hygienic(&function.sig.ident), function.turbofish());
    match &function.home {
        Home::Module | Home::Unknown => code!(#name #turbofish),
        Home::UnseenImpl | Home::Inherent(_) => code!(Self::#name #turbofish),
        Home::TraitImpl(_, path) | Home::Trait(path) => code!(<Self as #path>::#name #turbofish),
    }
}

/// A lint level as it applies to one of several copies, where `expect` could go unfulfilled.
fn as_allowed(attr: &Attribute) -> Option<Attribute> {
    let list = attr.meta.require_list().ok()?;
    let level =
        list.path.get_ident().filter(|level| LINT_LEVELS.iter().any(|name| level == name))?;
    let level = if level == "expect" { Ident::new("allow", level.span()) } else { level.clone() };
    let lints = &list.tokens;
    Some(parse_quote!(#[#level(#lints)]))
}
