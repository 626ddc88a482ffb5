//! The hidden functions through which other functions reach an annotated one: beside a method, or
//! in the `companion` of a free function.

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse_quote;

use super::body;
use super::call::trait_hash;
use super::signature::{name_receiver_lifetime, without_lifetimes, FunctionWriter, PlainSignature};
use super::writer::code;
use crate::input::function::{is_attribute, Home, Receives};
use crate::input::syntax::is_self_type;
use crate::names::{Hidden, Names};
use crate::plan::layout::{HiddenItems, Place};

pub fn beside_method(f: &FunctionWriter, hidden: HiddenItems) -> TokenStream {
    let (w, rt, vis, marker) = (&f.w, &f.w.rt, f.visibility(), marker_type(f, hidden));
    let has_receiver = f.function.receives().is_some();
    match &f.function.home {
        // These go to the impl's method by its address, so that no impl needs to know of them.
        Home::Trait(_) => {
            let (entry, markers) = (f.own_path(), marker_methods(f, &vis, &marker));
            let forward = |values: &[_], sealed: &_| code!(w=> #rt::forward((#(#values,)*), #entry, #sealed.open()));
            let by_receiver = has_receiver.then(|| twin(f, Hidden::ReceiverTwin, &vis, &forward));
            quote!(#markers #by_receiver)
        }
        _ => {
            // A visibility fails in a trait, where an impl could override the method but not its twin.
            let marker_vis =
                if f.function.may_be_in_trait_impl() { code!(w=> pub(self)) } else { vis.clone() };
            let (markers, path) =
                (marker_methods(f, &marker_vis, &marker), f.hidden_callee(Hidden::Twin));
            let forward = |values: &[_], sealed: &_| code!(w=> #path(#(#values,)* #sealed));
            let by_receiver = (hidden.has_twin && has_receiver)
                .then(|| twin(f, Hidden::ReceiverTwin, &vis, &forward));
            let (functions, finder) =
                hidden.has_twin.then(|| (functions(f, &vis), finder(f, &vis))).unzip();
            quote!(#markers #finder #functions #by_receiver)
        }
    }
}

pub fn marker_type(f: &FunctionWriter, hidden: HiddenItems) -> TokenStream {
    let (w, rt) = (&f.w, &f.w.rt);
    let receives = match f.function.receives() {
        Some(Receives::Shared) => code!(w=> #rt::Shared),
        Some(Receives::Unique) => code!(w=> #rt::Unique),
        Some(Receives::Owned) => code!(w=> #rt::Owned),
        None => code!(w=> #rt::NoReceiver),
    };
    if let Home::Trait(path) = &f.function.home {
        let hash = trait_hash(path);
        return code!(w=> #rt::Marker<#rt::No, #rt::Yes, #rt::Yes, #receives, #hash>);
    }
    let [has_twin, continues] =
        [hidden.has_twin, hidden.continues_chain].map(|holds| w.answer(holds));
    code!(w=> #rt::Marker<#has_twin, #continues, #rt::No, #receives>)
}

fn marker_methods(f: &FunctionWriter, vis: &TokenStream, marker: &TokenStream) -> TokenStream {
    let (w, rt) = (&f.w, &f.w.rt);
    let by_receiver = f.function.receiver_type().map(|receiver| {
        let is_by_value = is_self_type(&receiver) && matches!(f.function.home, Home::Trait(_));
        let bound = is_by_value.then(|| code!(w=> where Self: #rt::Sized));
        let (name, receiver) = (f.hidden_name(Hidden::ReceiverMarker), without_lifetimes(receiver, &f.function.sig().generics));
        code!(w=> #[doc(hidden)] #[inline] #[allow(clippy::boxed_local)] #vis fn #name(self: #receiver) -> #marker #bound { #rt::dead() })
    });
    let name = f.hidden_name(Hidden::Marker);
    code!(w=> #[doc(hidden)] #[inline] #vis fn #name(&self) -> #marker { #rt::dead() } #by_receiver)
}

/// The twin, and the function that holds the body if that has moved.
pub fn functions(f: &FunctionWriter, vis: &TokenStream) -> TokenStream {
    let (w, rt) = (&f.w, &f.w.rt);
    let (body, frame) = (f.hidden_callee(Hidden::Body), f.hidden_callee(Hidden::Heap));
    let twin = twin(f, Hidden::Twin, vis, &|values, sealed| match f.layout().place {
        Place::Twin => code!(w=> #body(#(#values,)* #sealed.open())),
        Place::Heap => code!(w=> #rt::continue_on_heap(#frame(#(#values),*), #sealed.open())),
        _ => call_entry(f, values, sealed),
    });
    let holder = match f.layout().place {
        Place::Twin => Some(body_function(f)),
        Place::Heap => Some(heap_function(f, vis)),
        _ => None,
    };
    quote!(#twin #holder)
}

/// Ends a chain with an ordinary call to the function.
fn call_entry(f: &FunctionWriter, values: &[TokenStream], sealed: &TokenStream) -> TokenStream {
    let (w, rt, entry) = (&f.w, &f.w.rt, f.checked_own_path());
    // A safe function's twin must not call an `unsafe` namesake, whatever has become of the entry.
    let pointer = w.pointer_type(f.unsafety(), values.len());
    code!(w=> #rt::conclude((#(#values,)*), #entry as #pointer, #sealed.open()))
}

/// Its parameter spells out the signature, from which a caller infers the generics.
pub fn finder(f: &FunctionWriter, vis: &TokenStream) -> TokenStream {
    let (w, rt, Names { found, own, .. }) = (&f.w, &f.w.rt, &f.w.names);
    let (receiver, others) =
        (f.function.receiver_type().into_iter(), f.function.parameter_types().flatten());
    let (output, is_relay) = (f.return_type(), f.layout().is_relay);
    let input =
        code!(w=> #found: &mut #rt::FoundTwin<(#(#receiver,)* #(#others,)*), #output, #is_relay>);
    let head = f.hidden_signature(Hidden::Find, &f.function.sig().generics, &input, &code!(w=> ()));
    let (attrs, path, twin) =
        (f.hidden_attributes(false), f.checked_own_path(), f.hidden_path(Hidden::Twin));
    code! {w=>
        #attrs #vis #head {
            #[allow(deprecated)]
            let #own = #path;
            unsafe { #found.fill(#own, #own, #twin) }
        }
    }
}

type TwinBody<'a> = &'a dyn Fn(&[TokenStream], &TokenStream) -> TokenStream;

/// An `unsafe fn` that takes the function's arguments and the sealed token. One that is found through
/// its receiver also returns a borrow of that, with which the call site shows that it lent no local.
fn twin(f: &FunctionWriter, role: Hidden, vis: &TokenStream, body: TwinBody) -> TokenStream {
    let (w, rt, sealed) = (&f.w, &f.w.rt, &f.w.names.inside);
    let PlainSignature { mut sig, values } = f.plain_signature(false, false);
    let (safety, output, sealed) = (f.safety(), f.return_type(), quote!(#sealed));
    let (mut output, mut body) = (code!(w=> #rt::Done<#output>), body(&values, &sealed));
    if role == Hidden::ReceiverTwin {
        let (is_owned, fresh) = (f.function.receives() == Some(Receives::Owned), &w.names.lent);
        let is_pointer =
            is_owned && f.function.receiver_type().is_some_and(|receiver| !is_self_type(&receiver));
        // `Self` may be a reference, and what looks like a pointer to it may be an alias of `Self`.
        // That method may be in a vtable, so its result cannot name `Self`.
        let lent = if is_pointer {
            sig.generics.params.insert(0, parse_quote!(#fresh));
            sig.generics.make_where_clause().predicates.push(parse_quote!(Self: #fresh));
            code!(w=> &#fresh ())
        } else if is_owned {
            code!(w=> Self)
        } else {
            let lifetime = name_receiver_lifetime(&mut sig, fresh);
            code!(w=> &#lifetime ())
        };
        // An alias may be a reference too, whose lifetime cannot be named. The call is then made on the spot.
        if is_pointer {
            let (receiver, on_the_spot) = (&values[0], call_entry(f, &values, &sealed));
            body = code! {w=> {
                use #rt::fallback::*;
                match #rt::Witness::of(&#receiver).__tco_forms().2.0.holds() {
                    true => #body,
                    false => #on_the_spot,
                }
            }};
        }
        output = code!(w=> (#output, #rt::Witness<#lent>));
        body = code!(w=> (#body, #rt::Witness::unknown()));
    }
    let inputs = sig.inputs.iter();
    let inputs = code!(w=> #(#inputs,)* #sealed: #rt::Sealed<#safety>);
    let head = f.hidden_signature(role, &sig.generics, &inputs, &output);
    let attrs = f.hidden_attributes(false);
    code!(w=> #attrs #vis unsafe #head { unsafe { #body } })
}

/// It is apart from the twin so that the body of a safe function is not in an `unsafe fn`.
fn body_function(f: &FunctionWriter) -> TokenStream {
    let (w, rt, inside) = (&f.w, &f.w.rt, &f.w.names.inside);
    let PlainSignature { sig, values } = f.plain_signature(false, true);
    let (inputs, output) = (sig.inputs.iter(), f.return_type());
    let head = f.hidden_signature(
        Hidden::Body,
        &sig.generics,
        &code!(w=> #(#inputs,)* #inside: #rt::Inside),
        &code!(w=> #rt::Done<#output>),
    );
    let (attrs, unsafety, statements) =
        (f.hidden_attributes(true), f.unsafety(), body::statements(f, &values));
    code!(w=> #attrs #unsafety #head { #statements })
}

fn heap_function(f: &FunctionWriter, vis: &TokenStream) -> TokenStream {
    let (w, rt, Names { body, frames, .. }) = (&f.w, &f.w.rt, &f.w.names);
    let PlainSignature { sig, values } = f.plain_signature(false, true);
    let (inputs, output) = (sig.inputs.iter(), f.return_type());
    let head = f.hidden_signature(
        Hidden::Heap,
        &sig.generics,
        &code!(w=> #(#inputs,)*),
        &code!(w=> #rt::HeapBody<#rt::future_of!(#output)>),
    );
    let (attrs, unsafety, capture) = (f.hidden_attributes(false), f.unsafety(), f.capture_self());
    let statements = body::statements(f, &values);
    let section = f.function.source.attrs.iter().filter(|attr| is_attribute(attr, "link_section"));
    code! {w=>
        #attrs #vis #unsafety #head {
            let #body = #rt::identity(#[inline(always)] async move {
                let #frames = unsafe { #rt::Frames::current() }.await;
                #capture
                #statements
            });
            {
                #(#section)*
                fn resume<F: #rt::Future>(#body: #rt::Pin<&mut F>, #frames: &mut #rt::Context<'_>) -> #rt::Poll<F::Output> {
                    #body.poll(#frames)
                }
                unsafe { #rt::HeapBody::new(#body, resume) }
            }
        }
    }
}
