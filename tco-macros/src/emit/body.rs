//! What stands around a body: its parameters, its loop and its exits.

use proc_macro2::{Ident, TokenStream};
use syn::FnArg;

use super::rewrite::Body;
use super::{Writer, item};
use crate::alive::moves_whole;
use crate::input::function::{Function, without_lifetimes};
use crate::names::{self, code};
use crate::plan::{Attempt, Doubt, Site};
use crate::syntax::{has_punct, names_in, text_of};

/// A block that runs `prelude` and then the body, with `values` for its parameters.
pub fn block(w: Writer, body: Body, values: &[Ident], prelude: TokenStream) -> TokenStream {
    let Writer { function, plan, .. } = w;
    let Body { block, exits, declarations, local_macros, of_parameters, is_as_written } = body;
    let (braces, is_twin) = (block.brace_token, w.body_is_twin());
    let is_async = function.is_async() || plan.is_deep;
    let name_output = w.name_output(is_async || function.returns_impl_trait());
    let sources: Vec<_> = match plan.loops() {
        true => (0..values.len()).map(|at| next_argument(w, at)).collect(),
        false => values.iter().map(|value| code!(#value)).collect(),
    };
    let bindings = function
        .sig
        .inputs
        .iter()
        .zip(sources)
        .enumerate()
        .map(|(at, (input, source))| bind(w, at, input, source));
    if is_as_written {
        let name_output = is_async.then_some(name_output);
        // The arm ends the body's temporaries before the parameters, as a function does.
        return item::in_braces(
            braces,
            code!(#prelude #name_output #(#bindings)* match () { () => #block }),
        );
    }
    let is_unsure = |site: &Site| {
        site.attempts.contains(&Attempt::Loop)
            || function.is_free()
                && site
                    .refusals
                    .iter()
                    .any(|(doubt, _)| matches!(doubt, Doubt::GoesTo(_) | Doubt::Misses(_)))
    };
    let (output, name_own) =
        (w.output(), plan.sites.iter().any(is_unsure).then(|| w.name_own(values)));
    let result = if is_twin && !exits.is_polled {
        code!(__tco_cx.finish(__tco_value))
    } else {
        code!(__tco_value)
    };
    let may_diverge = w.may_diverge();
    let mut inner = code! {
        #(#bindings)*
        #(#of_parameters)*
        #may_diverge
        let __tco_value: #output = '__tco_return: { #local_macros match () { () => #block } };
        #[allow(unreachable_code)]
        { return #result; }
    };
    if plan.loops() {
        inner = repeated(w, values, inner, &result);
    }
    inner = exits.surround(w, braces, code!(#name_own #declarations #inner));
    let aborts =
        (is_twin && function.cannot_unwind()).then(|| code!(let __tco_cx = __tco_cx.aborting();));
    item::in_braces(braces, code!(#aborts #prelude #name_output #inner))
}

/// Binds a parameter's pattern so that everything drops in the order of a function's parameters.
fn bind(w: Writer, at: usize, input: &FnArg, source: TokenStream) -> TokenStream {
    let (rt, capture_self) = (w.rt, w.capture_self());
    match input {
        FnArg::Receiver(syn::Receiver { self_token, .. }) => match w.plan.loops() {
            true if can_relabel_self(w.function) => {
                code!(#self_token = unsafe { #rt::relabel(#source) }; #capture_self)
            }
            true => code!(#self_token = #source; #capture_self),
            false => TokenStream::new(),
        },
        FnArg::Typed(syn::PatType { attrs, pat, .. }) => match names::variable("whole", at) {
            _ if moves_whole(pat) => code!(#(#attrs)* let #pat = #source;),
            whole => code!(let mut #whole = #source; #(#attrs)* let #pat = #whole;),
        },
    }
}

/// The loop, for calls to the function itself. `self` cannot be bound anew, so it is assigned.
fn repeated(w: Writer, values: &[Ident], inner: TokenStream, result: &TokenStream) -> TokenStream {
    let (Writer { rt, function, .. }, release_self) = (w, release_self(w));
    // The next `self` may live less long than this one. A call that never runs shows that it is
    // valid all the same, to a function whose result may borrow from it.
    let proof = function.receiver_type().filter(|_| can_relabel_self(function)).map(|receiver| {
        let (receiver, output) = (without_lifetimes(receiver), w.output());
        let next = next_argument(w, 0);
        code!(if false {
            let __tco_value = #rt::apply(#rt::any::<fn(#receiver) -> #output>(), #next);
            return #result;
        })
    });
    let first = held(w, code!(__tco_first));
    code! {
        let __tco_first = (#(#values,)*);
        let __tco_parameters = #rt::Witness::of(&__tco_first);
        let mut __tco_next = #first;
        loop {
            '__tco_again: { #inner }
            #[allow(unreachable_code)]
            { #release_self #proof }
        }
    }
}

/// A statement that starts the loop's next round. A destructor that panics on the way would leak the
/// value of a `break`.
pub fn again(w: Writer, arguments: TokenStream) -> TokenStream {
    let arguments = held(w, arguments);
    code!(__tco_next = #arguments; break '__tco_again;)
}

fn held(Writer { rt, function, .. }: Writer, arguments: TokenStream) -> TokenStream {
    if function.is_const() { code!(#rt::ManuallyDrop::new(#arguments)) } else { arguments }
}

/// Moves one argument of the loop's next round. A `const fn` could not tell that the tuple is emptied.
fn next_argument(w: Writer, at: usize) -> TokenStream {
    let (rt, at) = (w.rt, syn::Index::from(at));
    match w.function.is_const() {
        true => code!(unsafe { #rt::read(&#rt::inside(&__tco_next).#at) }),
        false => code!(__tco_next.#at),
    }
}

/// A statement that never runs, and compiles only if nothing that is still needed borrows `self`.
pub fn release_self(w: Writer) -> Option<TokenStream> {
    let (rt, receiver, used) = (w.rt, w.function.sig.receiver()?.self_token, w.capture_self());
    Some(code!(if false { #receiver = #rt::any(); #used }))
}

/// Whether `self` is one borrow, for a lifetime that only an elided one in the result is tied to.
/// Any other type around the borrow may be an alias that implies a bound.
fn can_relabel_self(function: &Function) -> bool {
    let (sig, Some(receiver)) = (&function.sig, function.receiver_type()) else { return false };
    let shape = text_of(without_lifetimes(receiver.clone())).replace(' ', "");
    let is_own = |param: &syn::LifetimeParam| {
        let name = param.lifetime.ident.to_string();
        let count = |names: Vec<String>| names.iter().filter(|other| **other == name).count();
        param.bounds.is_empty()
            && count(names_in(&receiver)) == 1
            && count(names_in(sig)) == 2
            && !has_punct(sig, "!")
    };
    let is_elided = matches!(&receiver, syn::Type::Reference(ty) if ty.lifetime.as_ref().is_none_or(|name| name.ident == "_"));
    matches!(&*shape, "&Self" | "&mutSelf")
        && !function.returns_impl_trait()
        && (is_elided || sig.generics.lifetimes().any(is_own))
}
