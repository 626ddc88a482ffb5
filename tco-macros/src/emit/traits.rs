//! What an annotated trait adds for `tail!(value.m(..))`, and the entries of its impls.

use std::hash::{DefaultHasher, Hash, Hasher};

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{FnArg, Lifetime, Path, Type};

use super::item::Twin;
use super::{Writer, pointer};
use crate::input::function::{Function, Home, without_lifetimes};
use crate::input::group::TraitName;
use crate::names::{Hidden, code, hygienic};
use crate::plan::Plan;
use crate::syntax::{any_token, is_capitalised, is_punct, last_name, name_of, regroup};

fn hash(method: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    method.hash(&mut hasher);
    hasher.finish()
}

/// A constant with the trait's name, which `use` carries along. It shows an impl that its trait is
/// annotated, and lists the provided methods that have twins.
pub fn listing(owner: &TraitName, group: &[Function], plans: &[Plan]) -> TokenStream {
    let TraitName { name, vis, module, options } = owner;
    let is_listed = |(function, plan): &(&Function, &Plan)| {
        plan.has_twin
            && function.module == *module
            && matches!(&function.home, Home::Trait(path) if last_name(path) == name_of(name))
    };
    let provided =
        group.iter().zip(plans).filter(is_listed).map(|(function, _)| hash(&function.name));
    let (rt, constant) = (options.runtime(), hygienic(name));
    // In lower case, it could take the place of a variable in a pattern.
    if options.mode == crate::input::options::Mode::Grow || !is_capitalised(&name_of(name)) {
        return TokenStream::new();
    }
    code!(#[doc(hidden)] #vis const #constant: #rt::Option<&[#rt::u64]> = #rt::Some(&[#(#provided),*]);)
}

/// A gate for a `condition` on the trait's `__TCO_LISTING`, and `Self::method` if that is open.
fn method_if(
    rt: &TokenStream,
    path: &Path,
    condition: TokenStream,
    method: &Ident,
    arity: usize,
) -> TokenStream {
    let (colon, segments) =
        (path.leading_colon, path.segments.iter().map(|segment| hygienic(&segment.ident)));
    let (method, answer) = (hygienic(method), code!(<#rt::Bool<{ #condition }> as #rt::Constant>));
    let parameters = std::iter::repeat_n(code!(_: ()), arity);
    code! {{
        const __TCO_LISTING: #rt::Option<&[#rt::u64]> = #rt::None;
        {
            #[allow(deprecated)]
            use #colon #(#segments)::* as __TCO_LISTING;
            enum __TcoAbsent {}
            impl __TcoAbsent {
                fn #method(#(#parameters),*) {}
            }
            (#rt::Gate::<#answer::Answer>::NEW, <#answer::OrAbsent<Self, __TcoAbsent>>::#method)
        }
    }}
}

/// A gate that is open if the caller's trait provides `method`, and that method or a stand-in.
pub(super) fn provided_method(w: Writer, method: &Ident, arity: usize) -> Option<TokenStream> {
    let (rt, hash) = (w.rt, hash(&name_of(method)));
    Some(method_if(
        rt,
        w.function.trait_path()?,
        code!(#rt::is_listed(__TCO_LISTING, #hash)),
        method,
        arity,
    ))
}

/// The statements of an entry that holds its own twin.
pub(super) fn entry(w: Writer, twin: Twin, grower: TokenStream) -> TokenStream {
    let (Writer { rt, function, .. }, (statements, call)) = (w, twin.packed(w));
    let is_hidden = match &function.home {
        // Only where the trait is annotated does it matter, and elsewhere the path may be ambiguous.
        Home::TraitImpl(_, path) if function.sig.receiver().is_some() && function.has_path() => {
            let found = method_if(rt, path, code!(__TCO_LISTING.is_some()), &function.sig.ident, 0);
            code!({
                let __tco_found = #found;
                __tco_found.0.and(#rt::compare(&__tco_own, &__tco_found.1).same().negated()).is_open()
            })
        }
        _ => code!(false),
    };
    code!(#statements let __tco_is_hidden = #is_hidden; #rt::enter(#call, __tco_is_hidden, #grower))
}

/// The provided methods that stand beside a method of an annotated trait. They are in the vtable.
pub(super) fn hidden_methods(w: Writer) -> Option<TokenStream> {
    let Writer { rt, function, plan, .. } = w;
    let is_wanted = matches!(function.home, Home::Trait(_))
        && function.twin_obstacle().is_none()
        && function.has_path();
    let mut receiver = function.receiver_type().filter(|_| is_wanted)?;
    let (attrs, values) = (w.hidden_attributes(), w.values());
    let [marker, address, forwarder] =
        [Hidden::Marker, Hidden::Address, Hidden::Forwarder].map(|role| w.hidden_name(role));
    let form = replace_self_type(
        without_lifetimes(receiver.clone()).into_token_stream(),
        &code!(#rt::Hole),
    );
    let is_provided = if plan.has_twin { code!(Open) } else { code!(Closed) };

    let (this, others) = (code!(self), &values[1..]);
    let types =
        function.sig.inputs.iter().filter_map(|input| {
            if let FnArg::Typed(typed) = input { Some(&typed.ty) } else { None }
        });
    let types: Vec<_> = types.collect();
    let mut borrow = NameBorrow(None);
    borrow.visit_type_mut(&mut receiver);
    // `&'a self` implies this, and `&self` does not.
    let outlives = borrow.0.clone().filter(|name| name.ident != "__tco_self").into_iter();
    let borrow = borrow.0.unwrap_or_else(|| Lifetime::new("'__tco_env", Span::mixed_site()));
    let (params, output) = (&function.sig.generics.params, function.output());
    let bounds: Vec<_> =
        function.sig.generics.where_clause.iter().flat_map(|clause| &clause.predicates).collect();
    let sized = passes_self_by_value(function).then(|| code!(Self: #rt::Sized,));
    let unsafety = function.is_unsafe().then(|| code!(unsafe));
    let (pointer, name_own) = (
        pointer(rt, values.len()),
        w.name_own(
            &[code!(#rt::any())]
                .into_iter()
                .chain(others.iter().map(|value| code!(*#value)))
                .collect::<Vec<_>>(),
        ),
    );
    // The forwarder also takes a `Cx`, and Clippy allows seven.
    let one_more_argument =
        (values.len() >= 7).then(|| code!(#[allow(clippy::too_many_arguments)]));
    let path = super::signature::path_of(function);
    Some(code! {
        #attrs
        fn #marker(&self) -> #rt::Marker<#form, #rt::Closed, #rt::Open, #rt::#is_provided> {
            #rt::dead()
        }

        #attrs
        fn #address<#params>(&self, #(#others: &(#types)),*) -> #rt::MethodAddress
        where
            #(Self: #outlives,)* #sized #(#bounds,)*
        {
            #name_own
            #rt::MethodAddress(__tco_own as *const ())
        }

        #attrs
        #one_more_argument
        #unsafety fn #forwarder<'__tco_id, '__tco_env, '__tco_self, #params>(
            #this: #receiver,
            #(#others: #rt::Lent<'__tco_env, #types>,)*
            __tco_cx: #rt::Cx<'__tco_id, '__tco_env, <fn(&#borrow ()) -> #output as #rt::Returning>::Output>,
        ) -> #rt::Done<'__tco_id>
        where
            #receiver: '__tco_env, #sized #(#bounds,)*
        {
            #[allow(deprecated)]
            let __tco_function = #path;
            let __tco_pointer = #pointer;
            __tco_cx.go::<0, _>(unsafe { __tco_pointer.call(#rt::NO_TWIN, (#this, #(#others.0,)*)) })
        }
    })
}

pub fn replace_self_type(tokens: TokenStream, ty: &TokenStream) -> TokenStream {
    let replace = |token| match token {
        TokenTree::Ident(ident) if ident == "Self" => ty.clone(),
        TokenTree::Group(group) => {
            TokenTree::from(regroup(&group, replace_self_type(group.stream(), ty))).into()
        }
        other => other.into(),
    };
    tokens.into_iter().map(replace).collect()
}

/// Finds the lifetime for which a receiver borrows `Self`, and names it if it has no name.
struct NameBorrow(Option<Lifetime>);

impl VisitMut for NameBorrow {
    fn visit_type_reference_mut(&mut self, ty: &mut syn::TypeReference) {
        let named = ty.lifetime.take().filter(|lifetime| lifetime.ident != "_");
        ty.lifetime = named.or_else(|| Some(Lifetime::new("'__tco_self", Span::mixed_site())));
        self.0.clone_from(&ty.lifetime);
        visit_mut::visit_type_reference_mut(self, ty);
    }
}

/// A required method may pass `Self` by value with no bound, but its forwarder has a body.
fn passes_self_by_value(function: &Function) -> bool {
    let is_self = |rest: &[TokenTree]| {
        matches!(&rest[0], TokenTree::Ident(name) if name == "Self")
            && !is_punct(rest.get(1), ':')
            && rest.get(1).is_none_or(|next| next.to_string() != "as")
    };
    let others = function.sig.inputs.iter().skip(1);
    let output = &function.sig.output;
    matches!(function.receiver_type(), Some(Type::Path(ty)) if ty.path.is_ident("Self"))
        || any_token(code!(#(#others,)* #output), &mut { is_self })
}
