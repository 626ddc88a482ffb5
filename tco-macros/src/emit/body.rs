//! The frame around a rewritten body: its parameters, its loop and its exits.
//!
//! Every eliminated call breaks out of a labelled block that holds the parameters. So the locals are
//! dropped before the callee starts, and the borrow checker refuses an argument that borrows one.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, ToTokens};
use syn::{FnArg, Index, Pat, Type};

use super::exits::Exit;
use super::site::{Needs, Sites};
use super::{code, Writer};
use crate::plan::Plan;
use crate::scan::{self, Survey};

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// The body stays in its function, and returns the function's type.
    InPlace,
    /// The body returns `Done`, and `__tco_inside` is in scope.
    Twin,
    /// The native copy of a `deep` body, with `__tco_budget` in scope.
    Native,
    /// The async copy of a `deep` body, with `__tco_frames` in scope.
    Heap,
}

/// The statements of a function that receives its parameters as `values`.
pub(super) fn statements(
    w: &Writer,
    survey: &Survey,
    plan: &Plan,
    values: &[TokenStream],
    style: Style,
) -> TokenStream {
    let (function, rt) = (w.function, &w.rt);
    let is_polled = style == Style::Twin && survey.hides_return;
    let breaks_to_return = style == Style::Twin && !is_polled;
    let Some(mut block) = function.body.clone() else {
        return TokenStream::new();
    };
    let mut sites = Sites::new(function, survey, plan, style, breaks_to_return);
    scan::rewrite(function, &mut block, &mut sites);
    let mut needs = sites.needs;
    // Deep calls bypass the entry, which must still count as used.
    needs.own |= style == Style::Heap;
    // The user's braces carry their edition. With a second statement, no lint calls them unused.
    block.stmts.insert(0, syn::Stmt::Item(syn::Item::Verbatim(code!(w=> const _: () = ();))));

    let (output, bindings) = (w.return_type(), bindings(w));
    let result = match breaks_to_return {
        true => code!(w=> __tco_inside.finish(__tco_value)),
        false => code!(w=> __tco_value),
    };
    let late_checks = &needs.late_checks;
    let mut inner = code! {w=>
        #bindings
        let __tco_value: #output = '__tco_return: { #block };
        #[allow(unreachable_code)]
        { #late_checks return #result; }
    };
    if needs.pointer_exit {
        inner = code!(w=> let __tco_borrow = '__tco_pointer: { #inner }; __tco_borrow.escape());
    }
    inner = needs.exits.surround(w, inner, |exit, variable| match (exit, style) {
        (Exit::Member, Style::Heap) => {
            code!(w=> return __tco_frames.replace(__tco_returns, #variable).await)
        }
        (Exit::Member, _) => code!(w=> return #rt::Later::call(#variable, __tco_budget)),
        (_, Style::Native | Style::Heap) => code!(w=> return #rt::run_to_end(#variable)),
        _ if is_polled => {
            code!(w=> break '__tco_called #rt::continue_in(#variable, __tco_inside))
        }
        _ => code!(w=> return #rt::continue_in(#variable, __tco_inside)),
    });
    if plan.has_loop() {
        inner = code!(w=> '__tco_again: loop { #inner });
    }
    let prelude = prelude(
        w,
        &needs,
        values,
        is_polled || style == Style::Heap || function.returns_impl_trait(),
    );
    if !is_polled {
        return quote!(#prelude #inner);
    }
    code! {w=>
        let __tco_called = &#rt::Called::not_yet();
        __tco_called.poll_once(__tco_inside, async move {
            #prelude
            let __tco_done = '__tco_called: { #inner };
            match __tco_called.leave(__tco_done).await {}
        })
    }
}

/// A `const fn` cannot take a tuple apart if its fields might need dropping. It assigns each
/// parameter instead, which is the same unless one is `&mut` and so may be borrowed in two phases.
pub(super) fn keeps_arguments_apart(w: &Writer) -> bool {
    let is_unique =
        |ty: &Type| matches!(ty, Type::Reference(reference) if reference.mutability.is_some());
    w.function.is_const()
        && w.function.receives() != Some(crate::model::Receives::Unique)
        && !w.function.parameter_types().flatten().any(is_unique)
}

/// The variable that holds the argument numbered `index` between rounds.
pub(super) fn argument(w: &Writer, index: usize) -> TokenStream {
    match keeps_arguments_apart(w) {
        true => w.numbered("next", index).into_token_stream(),
        false => {
            let index = Index { index: index as u32, span: w.span };
            code!(w=> __tco_arguments.#index)
        }
    }
}

fn prelude(
    w: &Writer,
    needs: &Needs,
    values: &[TokenStream],
    names_return_type: bool,
) -> TokenStream {
    let (rt, output) = (&w.rt, w.return_type());
    let mut prelude = code! {w=>
        use #rt::fallback::*;
        let __tco_returns = #rt::Returns::<#output>::unknown();
    };
    if names_return_type {
        // First, so that later `return`s and `?` convert to it.
        prelude
            .extend(code!(w=> #[allow(unreachable_code)] if false { return __tco_returns.any(); }));
    }
    let arguments: Vec<_> = (0..values.len()).map(|index| argument(w, index)).collect();
    prelude.extend(match keeps_arguments_apart(w) {
        true => code!(w=> #(let mut #arguments = #values;)*),
        false => code!(w=> let mut __tco_arguments = (#(#values,)*);),
    });
    if needs.shape {
        let tie = w.dead(&code!(w=> __tco_shape.is(&(#(#arguments,)*));));
        prelude.extend(code!(w=> let __tco_shape = #rt::Witness::unknown(); #tie));
    }
    if needs.own {
        let own = w.own_path();
        prelude.extend(code!(w=> let __tco_own = &#own;));
        if w.function.takes_impl_trait() {
            prelude.extend(w.dead(&code!(w=> #rt::tie(&(#(#arguments,)*), *__tco_own);)));
        }
    }
    if needs.pack {
        prelude.extend(pack(w));
    }
    let witnesses = &needs.witnesses;
    prelude.extend(code!(w=> #(let #witnesses = #rt::Witness::unknown();)*));
    prelude
}

/// A function with this one's name that only collects its arguments. Through it they coerce and
/// borrow as in a real call, and the compiler's errors read alike.
fn pack(w: &Writer) -> TokenStream {
    let name = w.own(&w.function.sig().ident);
    let count = w.function.arity();
    let names: Vec<_> = (0..count).map(|index| w.numbered("argument", index)).collect();
    let types: Vec<_> = (0..count).map(|index| Ident::new(&format!("A{index}"), w.span)).collect();
    let unsafety = w.function.is_unsafe().then(|| code!(w=> unsafe));
    code! {w=>
        mod __tco_self {
            #[inline(always)]
            #[allow(clippy::unused_unit, clippy::too_many_arguments)]
            pub const #unsafety fn #name<#(#types),*>(#(#names: #types),*) -> (#(#types,)*) {
                (#(#names,)*)
            }
        }
    }
}

/// Binds the user's patterns so that everything drops in the order of a function's parameters.
fn bindings(w: &Writer) -> TokenStream {
    let inputs = w.function.sig().inputs.iter().enumerate();
    let bind = |(index, input): (usize, &FnArg)| {
        let value = argument(w, index);
        match input {
            FnArg::Receiver(receiver) => {
                let (mutability, name) = (receiver.mutability, &w.function.self_name);
                let attrs = &receiver.attrs;
                code!(w=> #(#attrs)* let #mutability #name = #value; let _ = &#name;)
            }
            FnArg::Typed(typed) => {
                let (attrs, pattern) = (&typed.attrs, &typed.pat);
                match &**pattern {
                    Pat::Ident(name) if name.by_ref.is_none() && name.subpat.is_none() => {
                        code!(w=> #(#attrs)* let #pattern = #value;)
                    }
                    _ => {
                        let whole = w.numbered("whole", index);
                        code!(w=> let mut #whole = #value; #(#attrs)* let #pattern = #whole;)
                    }
                }
            }
        }
    };
    inputs.map(bind).collect()
}
