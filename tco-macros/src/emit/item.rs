//! The *entry*, which is the function under its own name, and the hidden items beside it.

use proc_macro2::TokenStream;
use syn::token::Brace;

use super::rewrite::Body;
use super::{Writer, arity, check, heap, traits};
use crate::input::function::{Home, is_attribute, without_lifetimes};
use crate::names::{self, Hidden, code};

pub fn function(w: Writer, body: Body) -> TokenStream {
    let Writer { rt, function, plan, .. } = w;
    if function.has_async_frames() {
        return heap::async_entry(w, body);
    }
    let has_maker = plan.has_twin && function.has_place_for_maker();
    let body_moves = has_maker || plan.is_deep;
    let (braces, values, grower) = (body.block.brace_token, w.values(), check::grower(w));
    let mut attrs = w.entry_attributes(body_moves);
    if body.is_as_written && !check::is_checked(function) {
        let (vis, sig, block, marker) =
            (&function.vis, &function.sig, &body.block, marker(w, false));
        return code!(#(#attrs)* #vis #sig #block #marker);
    }

    let mut hidden = marker(w, has_maker);
    let on_heap = plan.is_deep.then(|| w.hidden_path(Hidden::Heap));
    let statements = match (&on_heap, plan.has_twin) {
        (None, false) => check::checked(w, body),
        (Some(on_heap), false) => {
            hidden.extend(heap::hidden_function(w, body));
            let body = w.forwarding(code!(#on_heap(#(#values),*)));
            code!(#rt::run_on_heap(#body))
        }
        (_, true) => {
            // A twin is found by its entry's address. If a plain function could inline the entry,
            // a linker might fold the two, though their signatures differ.
            attrs.retain(|attr| !is_attribute(attr, "inline"));
            attrs.push(syn::parse_quote!(#[inline(never)]));
            let twin = match on_heap {
                Some(on_heap) => {
                    hidden.extend(heap::hidden_function(w, body));
                    twin_on_heap(w, on_heap)
                }
                None => twin(w, body),
            };
            if has_maker {
                hidden.extend(makers(w, twin));
                let maker = w.hidden_path(if function.labels_its_calls() {
                    Hidden::UnsafeMaker
                } else {
                    Hidden::Maker
                });
                let call = w.forwarding(code!(#maker(#(#values),*)));
                code!(#rt::enter(#call, false, #grower))
            } else {
                traits::entry(w, twin, grower)
            }
        }
    };
    let is_free = (plan.relies_on_being_free && !has_maker)
        .then(|| Hidden::IsFree.beside(&function.sig.ident));
    let is_free: Vec<_> = is_free.into_iter().collect();
    let (vis, sig, lift_limit) = (&function.vis, w.signature(!body_moves), check::lift_limit(w));
    // The user's braces keep the item theirs, for lints such as `dead_code`.
    let block = in_braces(braces, code!(#(let () = #is_free;)* #lift_limit #statements));
    code!(#(#attrs)* #vis #sig #block #hidden #(const #is_free: () = ();)*)
}

/// What starts an async block in the user's `braces`. Coverage passes over one that a macro starts.
pub fn async_move(braces: Brace) -> TokenStream {
    quote::quote_spanned!(braces.span.open()=> async move)
}

pub fn in_braces(braces: Brace, statements: TokenStream) -> TokenStream {
    let mut block = TokenStream::new();
    braces.surround(&mut block, |inner| inner.extend(statements));
    block
}

/// The statements that bind `__tco_twin`, and its rank.
pub struct Twin {
    statements: TokenStream,
    rank: u8,
}

fn twin(w: Writer, body: Body) -> Twin {
    let (rt, values, name_output) = (w.rt, w.values(), w.name_output(false));
    let (n, parameters) = (arity(rt, values.len()), names::variables("parameter", values.len()));
    let (hints, rank) = (w.attributes_among(&["inline", "cold"]), body.exits.rank());
    let output = w.output();
    let no_extra = code!(#rt::Witness::<(#output, ())>::NEW);
    let Some(capture_self) = w.capture_self() else {
        let block = super::body::block(w, body, &parameters, TokenStream::new());
        let statements = code! {
            let __tco_twin = #n::twin(#no_extra, #(&#values,)* #hints |#(#parameters,)* __tco_cx| #block);
        };
        return Twin { statements, rank };
    };
    // Only a closure that captures `self` can call it that. The twin makes one of its first argument.
    let (this, others, rest) = (&parameters[0], &values[1..], &parameters[1..]);
    let (fewer, given) = (arity(rt, rest.len()), [&values[..1], rest].concat());
    let block = super::body::block(w, body, &given, capture_self);
    let statements = code! {
        #name_output
        let __tco_body = #rt::Witness::NEW;
        if false {
            __tco_body.is(&#fewer::twin(#no_extra, #(&#others,)* move |#(#rest,)* __tco_cx| #block));
            #rt::dead();
        }
        let __tco_twin = #n::twin(__tco_returns.with(__tco_body), #(&#values,)* #hints |#(#parameters,)* __tco_cx| {
            let (__tco_body, __tco_cx) = __tco_cx.split();
            (unsafe { __tco_body.capturing(#this) })(#(#rest,)* __tco_cx)
        });
    };
    Twin { statements, rank }
}

fn twin_on_heap(w: Writer, on_heap: TokenStream) -> Twin {
    let (rt, values, output) = (w.rt, w.values(), w.output());
    let (n, parameters) = (arity(rt, values.len()), names::variables("parameter", values.len()));
    let body = w.forwarding(code!(#on_heap(#(#parameters),*)));
    let statements = code! {
        let __tco_twin = #n::twin(#rt::Witness::<(#output, ())>::NEW, #(&#values,)* |#(#parameters,)* __tco_cx| {
            __tco_cx.on_heap(#body)
        });
    };
    Twin { statements, rank: 0 }
}

impl Twin {
    /// The statements that bind `__tco_own`, and the call to this twin with the function's arguments.
    pub fn packed(self, w: Writer) -> (TokenStream, TokenStream) {
        let (Twin { statements, rank }, rt, values) = (self, w.rt, w.values());
        let (n, is_method) = (arity(rt, values.len()), w.function.sig.receiver().is_some());
        let name_own =
            if w.function.has_path() { w.name_own(&values) } else { code!(let __tco_own = 0;) };
        let can_name_maker = w.function.has_place_for_maker() && !w.function.takes_impl_trait();
        let maker = if can_name_maker { w.hidden_path(Hidden::Maker) } else { code!(()) };
        let kind = code!(#rt::Kind::<#rank, #is_method, _>(#maker));
        let twin = super::twin_pointer(rt, values.len());
        let call = code!(unsafe { #n::make(__tco_own, __tco_own as *const (), #kind, #(#values,)* #twin) });
        (code!(#statements #name_own), call)
    }
}

/// The *maker* takes the function's arguments, and returns the call as a value.
fn makers(w: Writer, twin: Twin) -> TokenStream {
    let Writer { rt, function, plan, .. } = w;
    let (attrs, vis, output, values) =
        (w.hidden_attributes(), w.visibility(), w.output(), w.values());
    let role = if function.labels_its_calls() { Hidden::UnsafeMaker } else { Hidden::Maker };
    let sig = w.hidden_signature(
        w.hidden_name(role),
        code!(#rt::Call<impl #rt::Packed, #output>),
        !plan.is_deep,
    );
    let (statements, call) = twin.packed(w);
    let mut items = code!(#attrs #vis #sig { #statements #call });
    if function.labels_its_calls() {
        let (safety, abi) =
            (if function.is_unsafe() { code!(Unsafe) } else { code!(Safe) }, &function.sig.abi);
        let output = code!(#rt::Call<impl #rt::Packed, #output, #rt::#safety<#abi fn()>>);
        let sig = syn::Signature {
            safety: syn::Safety::Default,
            ..w.hidden_signature(w.hidden_name(Hidden::Maker), output, false)
        };
        let inner = w.hidden_path(role);
        // In braces, a raw pointer does not look to Clippy as if this safe function used it.
        let call = w.forwarding(code!(#inner(#({ #values }),*)));
        items.extend(code!(#attrs #vis #sig { #call.labelled() }));
    }
    if function.turbofish().is_some() {
        let name = w.hidden_name(Hidden::IsGeneric);
        items
            .extend(code!(#[doc(hidden)] #vis const #name: #rt::Gate<#rt::Open> = #rt::Gate::NEW;));
    }
    if !function.is_free() {
        return items;
    }
    let name = names::companion(&function.sig.ident);
    let companion = code!(#[doc(hidden)] #vis enum #name {});
    match function.home {
        Home::Unknown => {
            code!(#rt::in_an_impl_put_tco_on_the_impl_block! { #companion } impl #name { #items })
        }
        _ => code!(#companion impl #name { #items }),
    }
}

/// The *marker* of an inherent method tells `tail!(value.m(..))` how the method takes `self`.
fn marker(w: Writer, has_maker: bool) -> TokenStream {
    let Writer { rt, function, .. } = w;
    let is_inherent = function.trait_path().is_none() && (has_maker || !function.may_be_in_trait());
    let is_wanted = is_inherent && !function.only_grows() && !function.is_async();
    let Some(receiver) = function.receiver_type().filter(|_| is_wanted) else {
        return TokenStream::new();
    };
    let (name, vis, receiver) =
        (w.hidden_name(Hidden::Marker), w.visibility(), without_lifetimes(receiver));
    let packs = if has_maker { code!(Open) } else { code!(Closed) };
    code! {
        #[doc(hidden)]
        #[inline]
        #vis fn #name(&self) -> #rt::Marker<#rt::Exactly<#receiver>, #rt::#packs, #rt::Closed, #rt::Closed> {
            #rt::dead()
        }
    }
}
