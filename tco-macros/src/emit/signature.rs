//! The function that is being written: its signatures, its attributes and the paths to it.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, ToTokens};
use syn::visit_mut::{self, VisitMut};
use syn::{
    parse_quote, AttrStyle, Attribute, FnArg, Generics, Lifetime, Pat, Path, Receiver,
    ReceiverKind, ReturnType, Signature, Token, Type,
};

use super::writer::{code, respan, Writer};
use crate::input::function::{is_attribute, is_one_of, Function, Home};
use crate::input::syntax::{bare_type, is_self_type, may_be_constant};
use crate::names::Hidden;
use crate::plan::layout::{Layout, OwnTest};
use crate::plan::Plan;
use crate::scan::Survey;

const LINT_LEVELS: &[&str] = &["allow", "warn", "deny", "forbid", "expect"];

pub struct FunctionWriter<'a> {
    pub w: Writer,
    pub group: &'a [Function],
    pub function: &'a Function,
    pub survey: &'a Survey,
    pub plan: &'a Plan,
}

/// A signature with a plain name for each parameter.
pub struct PlainSignature {
    pub sig: Signature,
    /// Those names, and `self`.
    pub values: Vec<TokenStream>,
}

impl FunctionWriter<'_> {
    pub fn layout(&self) -> &Layout {
        &self.plan.layout
    }

    /// The entry keeps the user's names where it can, for its documentation and for other attribute
    /// macros. In the function that `holds_body`, `self` can be assigned.
    pub fn plain_signature(&self, keeps_names: bool, holds_body: bool) -> PlainSignature {
        let (w, mut sig) = (&self.w, self.function.sig().clone());
        let values = sig.inputs.iter_mut().enumerate().map(|(index, input)| match input {
            FnArg::Receiver(receiver) => {
                if !holds_body {
                    receiver.mutability = None;
                } else if self.layout().assigns_self {
                    receiver.mutability = Some(Token![mut](w.span));
                    if let ReceiverKind::Reference(_, lifetime, mutability) = &receiver.kind {
                        let ty = Type::Verbatim(code!(w=> &#lifetime #mutability Self));
                        receiver.kind = ReceiverKind::Typed(Token![:](w.span), Box::new(ty));
                    }
                }
                receiver.self_token.to_token_stream()
            }
            FnArg::Typed(typed) => {
                let name = match &*typed.pat {
                    Pat::Ident(pattern) if keeps_names && !may_be_constant(pattern) => {
                        pattern.ident.clone()
                    }
                    _ => w.names.numbered("argument", index),
                };
                *typed.pat = Pat::Verbatim(name.to_token_stream());
                typed.attrs = typed.attrs.iter().filter_map(as_allowed).collect();
                name.to_token_stream()
            }
        });
        let values = values.collect();
        PlainSignature { sig, values }
    }

    /// `fn name(inputs) -> output` for a hidden function.
    pub fn hidden_signature(
        &self,
        role: Hidden,
        generics: &Generics,
        inputs: &TokenStream,
        output: &TokenStream,
    ) -> TokenStream {
        let (sig, rt, name) = (self.function.sig(), &self.w.rt, self.hidden_name(role));
        let bounds = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
        let needs_sized = matches!(self.function.home, Home::Trait(_)) && passes_self_by_value(sig);
        let sized = needs_sized.then(|| code!(self.w=> Self: #rt::Sized));
        code!(self.w=> fn #name #generics(#inputs) -> #output where #(#bounds,)* #sized)
    }

    pub fn hidden_name(&self, role: Hidden) -> Ident {
        let is_in_companion = self.function.is_free() && !self.layout().companion_is_module;
        self.w.names.hidden(role, (!is_in_companion).then_some(&self.function.sig().ident))
    }

    pub fn hidden_path(&self, role: Hidden) -> TokenStream {
        let (w, name, turbofish) = (&self.w, self.hidden_name(role), self.turbofish());
        let companion = w.hygienic(&self.function.sig().ident);
        match self.function.is_free() {
            _ if self.layout().companion_is_module => code!(w=> #name #turbofish),
            true => code!(w=> #companion::#name #turbofish),
            false => code!(w=> Self::#name #turbofish),
        }
    }

    /// The same for a call in `unsafe` code.
    pub fn hidden_callee(&self, role: Hidden) -> TokenStream {
        let (path, arity) = (self.hidden_path(role), self.function.arity());
        match role {
            _ if self.function.is_free() => path,
            Hidden::Heap => self.w.as_pointer(&path, None, arity),
            _ => self.w.as_pointer(&path, None, arity + 1),
        }
    }

    /// The return type, as it can be written inside another type or a body.
    pub fn return_type(&self) -> TokenStream {
        self.return_type_with(|_| ())
    }

    fn return_type_with(&self, change: impl FnOnce(&mut Type)) -> TokenStream {
        let rt = &self.w.rt;
        match &self.function.sig().output {
            _ if self.function.returns_never() => code!(self.w=> #rt::Never),
            ReturnType::Default => code!(self.w=> ()),
            ReturnType::Type(_, ty) => {
                let mut ty = (**ty).clone();
                InferOpaque.visit_type_mut(&mut ty);
                change(&mut ty);
                ty.into_token_stream()
            }
        }
    }

    /// Binds `returns`. As the first `return`, it also makes later ones and `?` convert to that type.
    pub fn name_return_type(&self, is_returned: bool) -> TokenStream {
        let (w, rt, returns) = (&self.w, &self.w.rt, &self.w.names.returns);
        // A callee's result may live longer than the caller's.
        let output = self.return_type_with(|ty| InferLifetimes.visit_type_mut(ty));
        let first = is_returned
            .then(|| code!(w=> #[allow(unreachable_code, clippy::diverging_sub_expression)] if false { return #returns.any(); }));
        code!(w=> let #returns = #rt::Witness::<#output>::unknown(); #first)
    }

    /// Makes a closure or an async block take the whole of `self`, and not just the fields it uses.
    pub fn capture_self(&self) -> Option<TokenStream> {
        let receiver = self.function.sig().receiver()?.self_token;
        Some(code!(self.w=> let _ = &#receiver;))
    }

    /// The function's own generics. Lifetimes and `impl Trait` parameters are inferred.
    pub fn turbofish(&self) -> Option<TokenStream> {
        let names = self.function.generic_names();
        (!names.is_empty()).then(|| code!(self.w=> ::<#(#names),*>))
    }

    /// A path to `name` in a trait as `Self` implements it, or else beside the function.
    pub fn path_in(&self, in_trait: Option<&Path>, name: &Ident) -> TokenStream {
        let name = self.w.hygienic(name);
        match in_trait {
            Some(path) => code!(self.w=> <Self as #path>::#name),
            None if self.function.is_free() => name.into_token_stream(),
            None => code!(self.w=> Self::#name),
        }
    }

    pub fn own_path(&self) -> TokenStream {
        let (path, turbofish) = (
            self.path_in(self.function.trait_path(), &self.function.sig().ident),
            self.turbofish(),
        );
        quote!(#path #turbofish)
    }

    /// The same as an expression that panics if the path leads to an enum's variant.
    pub fn checked_own_path(&self) -> TokenStream {
        let (rt, path) = (&self.w.rt, self.own_path());
        if self.function.is_free() {
            path
        } else {
            code!(self.w=> #rt::not_a_variant(#path))
        }
    }

    /// Binds `own`. The tuple `arguments` is dead code that infers what the path leaves open.
    pub fn name_own(&self, arguments: &TokenStream) -> TokenStream {
        let (w, rt, own) = (&self.w, &self.w.rt, &self.w.names.own);
        let path = match self.layout().own_test {
            OwnTest::NotVariant => self.checked_own_path(),
            _ => self.own_path(),
        };
        let tie = self
            .function
            .takes_impl_trait
            .then(|| w.dead(&code!(w=> #rt::tie(&#arguments, #own);)));
        code!(w=> #[allow(deprecated)] let #own = #path; #tie)
    }

    /// The function's visibility, which the compiler should not lint a second time.
    pub fn visibility(&self) -> TokenStream {
        respan(self.function.source.vis.to_token_stream(), self.w.span)
    }

    pub fn unsafety(&self) -> Option<TokenStream> {
        self.function.is_unsafe().then(|| code!(self.w=> unsafe))
    }

    /// The type that marks the function's twin.
    pub fn safety(&self) -> TokenStream {
        let rt = &self.w.rt;
        match self.function.is_unsafe() {
            true => code!(self.w=> #rt::Unsafe),
            false => code!(self.w=> #rt::Safe),
        }
    }

    /// Every attribute stays on the entry. Where the body moves, a lint may fire on either side.
    pub fn entry_attributes(&self, body_moves: bool) -> Vec<Attribute> {
        let outer = |attr: &Attribute| Attribute { style: AttrStyle::Outer, ..attr.clone() };
        let attrs = self.function.source.attrs.iter();
        attrs
            .map(|attr| as_allowed(attr).filter(|_| body_moves).unwrap_or_else(|| outer(attr)))
            .collect()
    }

    /// The attributes of a hidden function. Those that are about code go with the body.
    pub fn hidden_attributes(&self, holds_body: bool) -> TokenStream {
        let attrs = self.entry_attributes(true);
        let kept = attrs.iter().filter(|attr| {
            is_one_of(attr, LINT_LEVELS)
                || is_attribute(attr, "link_section")
                || holds_body && is_one_of(attr, &["inline", "cold"])
        });
        let inline = (!holds_body).then(|| code!(self.w=> #[inline]));
        let deprecated =
            self.function.has_attribute("deprecated").then(|| code!(self.w=> #[allow(deprecated)]));
        code!(self.w=> #[doc(hidden)] #inline #deprecated #(#kept)*)
    }
}

/// A lint level as it applies to one of several copies, where `expect` could go unfulfilled.
fn as_allowed(attr: &Attribute) -> Option<Attribute> {
    let list = attr.meta.require_list().ok().filter(|_| is_one_of(attr, LINT_LEVELS))?;
    let level = list.path.get_ident()?;
    let level = if level == "expect" { Ident::new("allow", level.span()) } else { level.clone() };
    let lints = &list.tokens;
    Some(parse_quote!(#[#level(#lints)]))
}

/// A required method may pass `Self` by value with no bound, but its hidden twin has a body.
fn passes_self_by_value(sig: &Signature) -> bool {
    let mut finder = FindPlainSelf(false);
    for input in &sig.inputs {
        match input {
            FnArg::Receiver(receiver) => match &receiver.kind {
                ReceiverKind::Value => return true,
                ReceiverKind::Typed(_, ty) if is_self_type(ty) => return true,
                _ => {}
            },
            FnArg::Typed(typed) => finder.visit_type_mut(&mut typed.ty.clone()),
        }
    }
    finder.visit_return_type_mut(&mut sig.output.clone());
    finder.0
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

/// In a fn pointer or a bound `'_` would mean something else, and they are not covariant anyway.
struct InferLifetimes;

impl VisitMut for InferLifetimes {
    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        lifetime.ident = Ident::new("_", lifetime.ident.span());
    }

    fn visit_type_fn_ptr_mut(&mut self, _: &mut syn::TypeFnPtr) {}

    fn visit_trait_bound_mut(&mut self, _: &mut syn::TraitBound) {}
}

/// A receiver's type without the lifetimes of its references, or any that the method declares.
pub fn without_lifetimes(mut ty: Type, generics: &Generics) -> Type {
    struct Elide<'a>(&'a Generics);
    impl VisitMut for Elide<'_> {
        fn visit_type_reference_mut(&mut self, reference: &mut syn::TypeReference) {
            reference.lifetime = None;
            visit_mut::visit_type_reference_mut(self, reference);
        }

        fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
            if self.0.lifetimes().any(|param| param.lifetime == *lifetime) {
                *lifetime = parse_quote!('_);
            }
        }
    }
    Elide(generics).visit_type_mut(&mut ty);
    ty
}

/// The lifetime of a receiver such as `self: &Alias`, which becomes `fresh` if it has no name.
/// Elision would pass over that receiver, and pick another parameter's.
pub fn name_receiver_lifetime(sig: &mut Signature, fresh: &Lifetime) -> Option<Lifetime> {
    let Some(FnArg::Receiver(Receiver { kind: ReceiverKind::Typed(_, ty), .. })) =
        sig.inputs.first_mut()
    else {
        return None;
    };
    let Type::Reference(mut reference) = bare_type(ty).clone() else {
        return None;
    };
    let lifetime = reference.lifetime.filter(|name| name.ident != "_").unwrap_or_else(|| {
        sig.generics.params.insert(0, parse_quote!(#fresh));
        fresh.clone()
    });
    reference.lifetime = Some(lifetime.clone());
    **ty = Type::Reference(reference);
    Some(lifetime)
}
