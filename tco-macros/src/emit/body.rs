//! The frame around a body: its parameters, its loop and its exits.
//!
//! Every eliminated call breaks out of a labelled block that holds the parameters. So the locals are
//! dropped before the callee starts, and the borrow checker refuses an argument that borrows one.
//! `self` cannot be bound anew in such a block. It is assigned instead, which has the same effect.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::{Block, FnArg, Item, Stmt};

use super::call::{next_arguments, Needs};
use super::exits::Exits;
use super::signature::FunctionWriter;
use super::writer::code;
use super::{macros, rewrite, stack};
use crate::input::syntax::is_name;
use crate::names::Names;
use crate::plan::layout::Place;

/// The statements of a function that receives its parameters as `values`.
pub fn statements(f: &FunctionWriter, values: &[TokenStream]) -> TokenStream {
    let (w, layout, Names { escaping, value, .. }) = (&f.w, f.layout(), &f.w.names);
    let (Some(written), Some(tagged)) = (&f.function.source.body, &f.survey.body) else {
        return TokenStream::new();
    };
    let mut needs = Needs::default();
    if layout.place == Place::AsWritten {
        let mut block = written.clone();
        stack::check_returned_future(f, &mut block);
        // The arm ends the body's temporaries before the parameters, as a function does.
        let bindings = bindings(f, values);
        return code!(w=> #bindings match () { () => #block });
    }
    macros::accept_tail(f, &mut needs);
    let block = rewrite::body(f, tagged.clone(), &mut needs);
    // Calls to a heap frame bypass the entry, which must still count as used.
    needs.own |= layout.place == Place::Heap || layout.has_loop && f.function.receives().is_some();

    let mut inner =
        scope(f, &if layout.has_loop { next_arguments(f) } else { values.to_vec() }, block, &needs);
    if needs.escape {
        let release_self = release_self(f);
        inner = code!(w=> let #value = #escaping: { #inner }; #[allow(unreachable_code)] { #release_self #value.escape() });
    }
    inner = needs.exits.surround(w, inner, |number| after_exit(f, &needs.exits, number));
    if layout.has_loop {
        inner = repeat(f, values, &inner);
    }
    let (declarations, prelude) = (needs.exits.declarations(w), prelude(f, values, &needs));
    let inner = quote!(#prelude #inner);
    let inner = if layout.is_polled { poll(f, &needs.exits, &inner) } else { inner };
    quote!(#declarations #inner)
}

/// Binds the parameters, evaluates the body and returns its value.
fn scope(
    f: &FunctionWriter,
    values: &[TokenStream],
    mut block: Block,
    needs: &Needs,
) -> TokenStream {
    let (w, Names { value, returning, .. }) = (&f.w, &f.w.names);
    // The user's braces carry their edition. With a second statement, no lint calls them unused.
    block.stmts.insert(0, Stmt::Item(Item::Verbatim(code!(w=> const _: () = ();))));
    let bindings = bindings(f, values);
    let (output, Needs { local_macros, late_checks, .. }) = (f.return_type(), needs);
    let result = returned(f, quote!(#value));
    code! {w=>
        #bindings
        let #value: #output = #returning: { #local_macros #block };
        #[allow(unreachable_code)]
        { #late_checks return #result; }
    }
}

fn returned(f: &FunctionWriter, value: TokenStream) -> TokenStream {
    let inside = &f.w.names.inside;
    if f.layout().returns_done() {
        code!(f.w=> #inside.finish(#value))
    } else {
        value
    }
}

/// Binds the user's patterns so that everything drops in the order of a function's parameters.
fn bindings(f: &FunctionWriter, values: &[TokenStream]) -> TokenStream {
    let inputs = f.function.sig().inputs.iter().zip(values).enumerate();
    inputs.map(|(index, (input, value))| bind(f, index, input, value)).collect()
}

fn bind(f: &FunctionWriter, index: usize, input: &FnArg, value: &TokenStream) -> TokenStream {
    let (w, rt) = (&f.w, &f.w.rt);
    match input {
        // The next receiver may have another lifetime than the first; `repeat` shows that it is valid.
        FnArg::Receiver(receiver) if f.layout().has_loop => {
            let (receiver, used) = (receiver.self_token, f.capture_self());
            code!(w=> #receiver = unsafe { #rt::relabel(#value) }; #used)
        }
        FnArg::Receiver(_) => TokenStream::new(),
        FnArg::Typed(typed) => {
            let (attrs, pattern, whole) =
                (&typed.attrs, &typed.pat, w.names.numbered("whole", index));
            match is_name(pattern) {
                true => code!(w=> #(#attrs)* let #pattern = #value;),
                false => code!(w=> let mut #whole = #value; #(#attrs)* let #pattern = #whole;),
            }
        }
    }
}

/// A statement that never runs, and compiles only if nothing that is still needed borrows `self`.
fn release_self(f: &FunctionWriter) -> Option<TokenStream> {
    let (rt, receiver, used) = (&f.w.rt, f.function.sig().receiver()?.self_token, f.capture_self());
    Some(code!(f.w=> if false { #receiver = #rt::any(); #used }))
}

fn after_exit(f: &FunctionWriter, exits: &Exits, number: usize) -> TokenStream {
    let (w, rt, Names { frames, returns, .. }) = (&f.w, &f.w.rt, &f.w.names);
    let release_self = release_self(f);
    if f.layout().is_polled {
        let (slot, variable) = (w.names.numbered("slot", number), &exits.variables(w)[number]);
        return code!(w=> #release_self *#slot = #rt::Some(#variable); match #rt::pending::<#rt::Infallible>().await {});
    }
    let result = exits.with_descriptor(w, number, |call| match f.layout().place {
        Place::Heap => code!(w=> #frames.replace(#returns, #call).await),
        Place::InPlace => code!(w=> #rt::run_to_end(#call)),
        _ => continue_with(f, call),
    });
    code!(w=> #release_self return #result;)
}

fn continue_with(f: &FunctionWriter, call: &Ident) -> TokenStream {
    let (rt, inside) = (&f.w.rt, &f.w.names.inside);
    code!(f.w=> #rt::continue_with(#call, #inside))
}

/// The loop. After a round, a real call that never runs shows that the next arguments are valid.
fn repeat(f: &FunctionWriter, values: &[TokenStream], inner: &TokenStream) -> TokenStream {
    let (w, Names { arguments, again, own, returns, .. }) = (&f.w, &f.w.names);
    let next = next_arguments(f);
    let first = match f.layout().keeps_arguments_apart {
        true => code!(w=> #(let mut #next = #values;)*),
        false => code!(w=> let mut #arguments = (#(#values,)*);),
    };
    let proof = release_self(f).map(|release_self| {
        let call = code!(w=> unsafe { (*#own)(#(#next),*) });
        let result = if f.function.is_async() { code!(w=> #returns.awaited(#call)) } else { call };
        let result = returned(f, result);
        code!(w=> #[allow(unreachable_code)] if false { #release_self return #result; })
    });
    code!(w=> #first loop { #again: { #inner } #proof })
}

/// Polls `inner` once. It is ready with a value, or pends after it has left a descriptor in a slot.
fn poll(f: &FunctionWriter, exits: &Exits, inner: &TokenStream) -> TokenStream {
    let (w, rt, Names { value, inside, body, .. }) = (&f.w, &f.w.rt, &f.w.names);
    let (variables, capture) = (exits.variables(w), f.capture_self());
    let slots: Vec<_> =
        (0..variables.len()).map(|number| w.names.numbered("slot", number)).collect();
    let calls = (0..slots.len())
        .map(|number| exits.with_descriptor(w, number, |call| continue_with(f, call)));
    code! {w=>
        #(let mut #slots = #rt::None;)*
        {
            #(let #slots = &mut #slots;)*
            let #body = #rt::pin!(async move { #capture #inner });
            #[allow(unreachable_code)]
            if let #rt::Poll::Ready(#value) = #rt::Future::poll(#body, &mut #rt::Context::from_waker(#rt::Waker::noop())) {
                return #inside.finish(#value);
            }
        }
        #(if let #rt::Some(#variables) = #slots { return #calls; })*
        #rt::stray_await()
    }
}

/// What the rewritten calls need in scope.
fn prelude(f: &FunctionWriter, values: &[TokenStream], needs: &Needs) -> TokenStream {
    let (w, rt, shape, layout) = (&f.w, &f.w.rt, &f.w.names.shape, f.layout());
    let returns = f.name_return_type(
        layout.is_polled || layout.place == Place::Heap || f.function.returns_impl_trait(),
    );
    let arguments = code!(w=> (#(#values,)*));
    let shape = needs
        .shape
        .then(|| w.witness_of(&arguments))
        .map(|witness| code!(w=> let #shape = #witness;));
    let own = needs.own.then(|| f.name_own(&arguments));
    let (pack, witnesses) = (needs.pack.then(|| pack(f)), &needs.witnesses);
    code! {w=>
        use #rt::fallback::*;
        #returns #shape #own #pack
        #(let #witnesses = #rt::Witness::unknown();)*
    }
}

/// A function with this one's name that only collects its arguments. Through it they coerce and
/// borrow as in a real call, and the compiler's errors read alike.
fn pack(f: &FunctionWriter) -> TokenStream {
    let (w, module, name, unsafety) =
        (&f.w, &f.w.names.pack, f.w.own(&f.function.sig().ident), f.unsafety());
    let parameters = w.parameters(0..f.function.arity());
    let types: Vec<_> =
        (0..parameters.len()).map(|index| w.names.numbered_type("A", index)).collect();
    code! {w=>
        mod #module {
            #[inline(always)]
            #[allow(clippy::unused_unit, clippy::too_many_arguments)]
            pub const #unsafety fn #name<#(#types),*>(#(#parameters: #types),*) -> (#(#types,)*) {
                (#(#parameters,)*)
            }
        }
    }
}
