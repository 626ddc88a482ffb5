//! What stands around a body: its parameters, its loop and its exits.
//!
//! Every eliminated call breaks out of a labelled block that holds the parameters. So the locals are
//! dropped before the callee starts, and the borrow checker refuses an argument that borrows one.
//! `self` cannot be bound anew in such a block. It is assigned instead, which has the same effect.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::{Block, FnArg, Item, Stmt};

use super::call::{next_arguments, round_of, Needs};
use super::exits::{Exit, Exits};
use super::signature::{without_lifetimes, FunctionWriter};
use super::writer::code;
use super::{macros, rewrite, stack};
use crate::input::syntax::is_name;
use crate::names::Names;
use crate::plan::layout::{NextSelf, Place};

/// The statements of a function that receives its parameters as `values`.
pub fn statements(f: &FunctionWriter, values: &[TokenStream]) -> TokenStream {
    let (w, layout) = (&f.w, f.layout());
    let (Some(written), Some(tagged)) = (&f.function.source.body, &f.survey.body) else {
        return TokenStream::new();
    };
    let mut needs = Needs::default();
    if layout.place == Place::AsWritten {
        let mut block = written.clone();
        if layout.checks_returned_future {
            stack::check_returned_future(f, &mut block);
        }
        // The arm ends the body's temporaries before the parameters, as a function does.
        let bindings = bindings(f, values);
        return code!(w=> #bindings match () { () => #block });
    }
    macros::accept_tail(f, &mut needs);
    let block = rewrite::body(f, tagged.clone(), &mut needs);
    // Calls to a heap frame bypass the entry, which must still count as used.
    needs.own |= layout.place == Place::Heap || layout.next_self.is_some();

    let mut inner =
        scope(f, &if layout.has_loop { next_arguments(f) } else { values.to_vec() }, block, &needs);
    if needs.escape {
        let (Exit { variable, label }, release_self) = (Exit::for_borrows(w), release_self(f));
        let show_hint = show_hint(f, &variable);
        inner = code!(w=> let mut #variable; #label: { #inner } #[allow(unreachable_code)] { #release_self #show_hint #variable.0.escape() });
    }
    inner = needs.exits.surround(w, inner, |number| after_exit(f, &needs.exits, number));
    if layout.has_loop {
        inner = repeat(f, values, &inner);
    }
    let (declarations, prelude) = (needs.exits.declarations(w), prelude(f, values, &needs));
    let (own, inner) = (name_function(f, values, &needs), quote!(#prelude #inner));
    let inner = if layout.is_polled { poll(f, &needs.exits, &inner) } else { inner };
    if layout.place == Place::Heap && !needs.exits.variables(w).is_empty() {
        // A variable that has held a callee's frame would stay part of this one until its scope ends.
        let replacing = &w.names.replacing;
        return code!(w=> #own (#replacing: { #declarations #inner }).await);
    }
    code!(w=> #own { #declarations #inner })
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
    // After the statement `();`, Clippy does not take a body that only returns for a stray jump.
    code! {w=>
        #bindings
        let #value: #output = #returning: { #local_macros (); #block };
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
        FnArg::Receiver(receiver) => {
            let (receiver, used) = (receiver.self_token, f.capture_self());
            let value = match f.layout().next_self {
                // Rust 1.86 warns of a parameter that is assigned before any use.
                None => return used.filter(|_| f.layout().assigns_self).unwrap_or_default(),
                Some(NextSelf::Assigned) => value.clone(),
                // `repeat` shows that it is valid.
                Some(_) => code!(w=> unsafe { #rt::relabel(#value) }),
            };
            code!(w=> #receiver = #value; #used)
        }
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

/// Makes a drop that never runs the nearest use of `variable`, so that borrow errors name it.
fn show_hint(f: &FunctionWriter, variable: &Ident) -> Option<TokenStream> {
    let rt = &f.w.rt;
    (!f.function.is_const())
        .then(|| code!(f.w=> if false { #variable = #rt::any(); } else { if false {} }))
}

/// Binds `variable` to what it holds.
fn without_hint(f: &FunctionWriter, variable: &Ident) -> TokenStream {
    let (rt, show_hint) = (&f.w.rt, show_hint(f, variable));
    code!(f.w=> #show_hint let _ = #rt::ManuallyDrop::new(#variable.1); let #variable = #variable.0;)
}

fn after_exit(f: &FunctionWriter, exits: &Exits, number: usize) -> TokenStream {
    let (w, rt, Names { frames, returns, replacing, .. }) = (&f.w, &f.w.rt, &f.w.names);
    let (release_self, variable) = (release_self(f), w.names.next_call(number));
    let result = exits.with_descriptor(w, number, |call| match f.layout().place {
        Place::Heap => code!(w=> break #replacing #frames.replace(#returns, #call)),
        _ if f.layout().returns_done() => continue_with(f, call),
        _ => code!(w=> #rt::run_to_end(#call)),
    });
    let (unwrap, parked) = (without_hint(f, &variable), w.names.numbered("parked", number));
    let is_on_heap = f.layout().place == Place::Heap;
    let mut finish = if is_on_heap { code!(w=> #result;) } else { code!(w=> return #result;) };
    if f.layout().is_polled {
        // The call that never runs is what the borrow checker sees, so that its errors read as elsewhere.
        let infer = w.dead(&code!(w=> *#parked = #rt::Some(#variable);));
        finish = code! {w=>
            if false { #finish }
            #infer
            *#parked = #rt::Some(unsafe { #rt::relabel(#variable) });
            match #rt::pending::<#rt::Infallible>().await {}
        };
    }
    code!(w=> #release_self #unwrap #finish)
}

fn continue_with(f: &FunctionWriter, call: &Ident) -> TokenStream {
    let (rt, inside) = (&f.w.rt, &f.w.names.inside);
    match f.layout().is_relay {
        true => code!(f.w=> #rt::continue_from_relay(#call, #inside)),
        false => code!(f.w=> #rt::continue_with(#call, #inside)),
    }
}

/// The loop. After a round, a real call that never runs shows that the next arguments are valid.
fn repeat(f: &FunctionWriter, values: &[TokenStream], inner: &TokenStream) -> TokenStream {
    let (w, Names { next_round, again, own, returns, .. }) = (&f.w, &f.w.names);
    let next = next_arguments(f);
    let arguments = round_of(f, &code!(w=> (#(#values,)*)));
    let first = match f.layout().keeps_arguments_apart {
        true => code!(w=> #(let mut #next = #values;)*),
        false => code!(w=> let mut #next_round = #arguments;),
    };
    let rt = &w.rt;
    let show_hint = show_hint(f, next_round)
        .map(|show| code!(w=> #show let _ = #rt::ManuallyDrop::new(#next_round.1);));
    let release_self = release_self(f);
    let proof = release_self.as_ref().map(|_| {
        // A `const fn` cannot check that its path is no variant's, but a method call finds none.
        let call = match (&next[..], f.function.is_const()) {
            ([receiver, rest @ ..], true) => {
                let (name, turbofish) = (w.hygienic(&f.function.sig().ident), f.turbofish());
                code!(w=> unsafe { #receiver.#name #turbofish(#(#rest),*) })
            }
            _ => {
                let own = w.as_pointer(&quote!(#own), f.function.sig().abi.as_ref(), next.len());
                code!(w=> unsafe { #own(#(#next),*) })
            }
        };
        let result = if f.function.is_async() { code!(w=> #returns.awaited(#call)) } else { call };
        let result = returned(f, result);
        let by_declaration = declared_pointer(f).map(|_| {
            let (declared, receiver) = (&w.names.declared, &next[0]);
            let result = returned(f, code!(w=> #declared.any()(#receiver)));
            code!(w=> if false { return #result; })
        });
        code!(w=> #[allow(unreachable_code, deprecated)] if false { return #result; } #by_declaration)
    });
    code!(w=> #first loop { #show_hint #again: { #inner } #[allow(unreachable_code)] { #release_self #proof } })
}

/// A fn pointer type with the method's declared receiver and result, if the loop checks that.
fn declared_pointer(f: &FunctionWriter) -> Option<TokenStream> {
    let is_needed = f.layout().next_self == Some(NextSelf::RelabelledAsDeclared);
    let receiver = f.function.receiver_type().filter(|_| is_needed)?;
    let (receiver, output) =
        (without_lifetimes(receiver, &f.function.sig().generics), f.return_type());
    Some(code!(f.w=> fn(#receiver) -> #output))
}

/// Binds what the proofs in `repeat` rest on. It stands outside the scope of any generated item, which
/// could hide a name in the function's path or signature.
fn name_function(f: &FunctionWriter, values: &[TokenStream], needs: &Needs) -> TokenStream {
    let (w, rt, declared) = (&f.w, &f.w.rt, &f.w.names.declared);
    let own = needs.own.then(|| f.name_own(&code!(w=> (#(#values,)*))));
    let pointer = declared_pointer(f).into_iter();
    code!(w=> #own #(let #declared = #rt::Witness::<#pointer>::unknown();)*)
}

/// Polls `inner` once. It is ready with a value, or pends after it has parked a descriptor outside.
/// Inlined, the block keeps its variables in registers, and its code in the function's section.
fn poll(f: &FunctionWriter, exits: &Exits, inner: &TokenStream) -> TokenStream {
    let (w, rt, Names { value, inside, body, .. }) = (&f.w, &f.w.rt, &f.w.names);
    let (variables, capture) = (exits.variables(w), f.capture_self());
    let parked: Vec<_> =
        (0..variables.len()).map(|number| w.names.numbered("parked", number)).collect();
    let calls = (0..parked.len())
        .map(|number| exits.with_descriptor(w, number, |call| continue_with(f, call)));
    code! {w=>
        #(let mut #parked = #rt::None;)*
        {
            #(let #parked = &mut #parked;)*
            let #body = #rt::pin!(#rt::identity(#[inline(always)] async move { #capture #inner }));
            #[allow(unreachable_code)]
            if let #rt::Poll::Ready(#value) = #rt::Future::poll(#body, &mut #rt::Context::from_waker(#rt::Waker::noop())) {
                return #inside.finish(#value);
            }
        }
        #(if let #rt::Some(#variables) = #parked { return #calls; })*
        #rt::stray_await()
    }
}

/// What the rewritten calls need in scope.
fn prelude(f: &FunctionWriter, values: &[TokenStream], needs: &Needs) -> TokenStream {
    let (w, rt, shape, layout) = (&f.w, &f.w.rt, &f.w.names.shape, f.layout());
    let returns = f.name_return_type(
        layout.is_polled || layout.place == Place::Heap || f.function.returns_impl_trait,
    );
    let arguments = code!(w=> (#(#values,)*));
    let shape = needs
        .shape
        .then(|| w.witness_of(&arguments))
        .map(|witness| code!(w=> let #shape = #witness;));
    let (pack, witnesses) = (needs.pack.then(|| pack(f)), &needs.witnesses);
    code! {w=>
        use #rt::fallback::*;
        #returns #shape #pack
        #(let #witnesses = #rt::Witness::unknown();)*
    }
}

/// A function with this one's name that only collects its arguments. Through it they coerce and
/// borrow as in a real call, and the compiler's errors read alike.
fn pack(f: &FunctionWriter) -> TokenStream {
    let (w, module, name, unsafety) =
        (&f.w, &f.w.names.pack, f.w.hygienic(&f.function.sig().ident), f.unsafety());
    let parameters = w.parameters(0..f.function.arity());
    let types = w.type_parameters(parameters.len());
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
