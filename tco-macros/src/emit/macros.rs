//! `handler!`, and `tail!` where the attribute cannot see it.
//!
//! Such a `tail!` expands to a `compile_error!`, which is right in any other function. An annotated
//! function defines its own macro of that name, which has the function's exit in scope and passes
//! the call to `tail_in_macro!`. User code can name both, and gets a checked tail call from them.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, ToTokens};
use syn::parse::{Parse, ParseStream};
use syn::{Expr, ExprPath, GenericArgument, Lit, Path, PathArguments};

use super::call::{self, CallWriter, Needs, Operands};
use super::exits::Exit;
use super::signature::FunctionWriter;
use super::writer::{code, Writer};
use crate::input::syntax::bare;
use crate::names::{Hidden, Names};
use crate::plan::layout::OwnTest;
use crate::plan::site::Site;
use crate::plan::Finder;
use crate::scan::Call;

const MISPLACED: &str = "`tail!` works only in the body of a `#[tco]` function that can eliminate the call. Add `#[tco]` \
    to this function. If it has that, make the macro that holds `tail!` the last thing it does and give it a parameter, \
    as in `return next!(vm)`, or write `tail!` in the function itself. The call is: ";

pub fn tail_request(call: &TokenStream) -> TokenStream {
    quote!(compile_error!(concat!(#MISPLACED, stringify!(#call))))
}

/// The names of the function around a `tail!` in a macro.
pub struct CallerNames {
    runtime: Path,
    returns: Ident,
    escape: Exit,
    exit: Exit,
}

impl Parse for CallerNames {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let exit = || syn::Result::Ok(Exit { variable: input.parse()?, label: input.parse()? });
        let (runtime, returns) = (input.call(Path::parse_mod_style)?, input.parse()?);
        Ok(CallerNames { runtime, returns, escape: exit()?, exit: exit()? })
    }
}

/// Lets macros in the body expand to `tail!`, and refuses recursion in macros if none does.
pub(super) fn accept_tail(f: &FunctionWriter, needs: &mut Needs) {
    let (w, rt, Names { has_tail, returns, escaped, escaping, shape, own, .. }) =
        (&f.w, &f.w.rt, &f.w.names);
    if f.plan.unless_tail.is_empty() && !f.layout().accepts_tail_in_macro {
        return;
    }
    // An integer that nothing makes a `u8` is an `i32`.
    needs.local_macros.extend(code!(w=> let #has_tail = 0;));
    for (index, problem) in &f.plan.unless_tail {
        let w = w.at(f.survey.calls[*index].ends.0);
        let has_tail = &w.names.has_tail;
        needs.local_macros.extend(w.dead(&code! {w=>
            #[diagnostic::on_unimplemented(message = #problem, label = "no macro in this function expands to `tail!`")]
            trait Allowed {}
            impl Allowed for u8 {}
            impl Allowed for u16 {}
            let _: &dyn Allowed = &#has_tail;
        }));
    }
    if !f.layout().accepts_tail_in_macro {
        return;
    }
    (needs.shape, needs.escape) = (true, true);
    let is_alone = f.layout().own_test == OwnTest::InThisImpl;
    needs.own |= is_alone;
    let require_inherent = is_alone.then(|| code!(w=> #rt::require_inherent(#own, || ());));
    let exit = needs.exits.unshared(w);
    let infer_exit =
        w.dead(&exit.take(w, &code!(w=> #rt::call_in_macro(#has_tail, #shape, #returns))));
    let (infer_escape, Exit { variable, label }) =
        (w.dead(&Exit::for_borrows(w).take(w, &code!(w=> #rt::Borrowed::NEW))), exit);
    needs.local_macros.extend(code! {w=>
        #infer_exit
        #infer_escape
        #[allow(unused_macros, unused_macro_rules)]
        macro_rules! compile_error {
            (concat!(#MISPLACED, stringify!($($call:tt)*))) => {{
                let _: u8 = #has_tail;
                #require_inherent
                #rt::tail_in_macro!(#rt #returns #escaped #escaping #variable #label $($call)*)
            }};
            ($($other:tt)*) => { #rt::compile_error! { $($other)* } };
        }
    });
}

pub fn tail_in_macro(around: &CallerNames, call: &Call, site: &Site, expr: &Expr) -> TokenStream {
    let mut w = Writer::new(around.runtime.to_token_stream(), call.ends.0);
    w.names.returns = around.returns.clone();
    Exit { variable: w.names.escaped, label: w.names.escaping } = around.escape.clone();
    let Some((_, head, arguments)) = call::take_apart(&mut expr.clone()) else {
        return TokenStream::new();
    };
    let (head, arguments) =
        (head.into_token_stream(), arguments.iter().map(ToTokens::to_token_stream).collect());
    let mut needs = Needs { macro_exit: Some(around.exit.clone()), ..Needs::default() };
    let operands = Operands { dead_head: head.clone(), head, arguments };
    CallWriter { w, call, site, caller: None, needs: &mut needs }.site(vec![operands])
}

pub fn handler(runtime: TokenStream, function: &Expr, finder: Option<&Finder>) -> TokenStream {
    let w = Writer::new(runtime, Span::call_site());
    let (rt, Names { callee, value, .. }) = (&w.rt, &w.names);
    let Some(finder) = finder else {
        return code!(w=> #rt::handler_without_twin(#function));
    };
    let (path, method) = match finder {
        Finder::Companion(_, path) => (path, None),
        Finder::Method(path) => (path, path.path.segments.last().map(|segment| &segment.ident)),
    };
    let (name, arguments) = (w.names.hidden(Hidden::Find, method), generic_arguments(path));
    let turbofish = code!(w=> ::<#(#arguments),*>);
    let find = match finder {
        Finder::Companion(probe, _) => call::in_companion(&w, probe, &quote!(#name #turbofish)),
        Finder::Method(path) => call::sibling_path(path, &quote!(#name #turbofish)),
    };
    let by_twin = call::by_twin(&w, &find);
    let (fallback, generics) = (
        &w.names.fallback,
        arguments.iter().enumerate().map(|(index, argument)| parameter_for(&w, index, argument)),
    );
    code! {w=> ({
        let #callee = #function;
        let #value = move || {
            trait #fallback {
                #[inline(always)]
                fn #name<#(#generics),*>(_: &mut #rt::Plain) {}
            }
            impl<T: ?#rt::Sized> #fallback for T {}
            let #value = #by_twin;
            unsafe { #value.address(#callee, #callee) }
        };
        unsafe { #rt::new_handler(#callee, #value) }
    })}
}

/// Those of the path's last segment. A finder infers the lifetimes.
fn generic_arguments(path: &ExprPath) -> Vec<&GenericArgument> {
    let last = path.path.segments.last().map(|segment| &segment.arguments);
    let Some(PathArguments::AngleBracketed(turbofish)) = last else {
        return Vec::new();
    };
    turbofish
        .args
        .iter()
        .filter(|argument| !matches!(argument, GenericArgument::Lifetime(_)))
        .collect()
}

/// A parameter that takes `argument`. It is used only if the function is not annotated.
fn parameter_for(w: &Writer, index: usize, argument: &GenericArgument) -> TokenStream {
    let (rt, name) = (&w.rt, w.names.numbered_type("A", index));
    let GenericArgument::Const(value) = argument else {
        return code!(w=> #name: ?#rt::Sized);
    };
    let ty = match bare(value) {
        Expr::Lit(literal) => match &literal.lit {
            Lit::Bool(_) => "bool",
            Lit::Char(_) => "char",
            Lit::Byte(_) => "u8",
            Lit::Int(int) if !int.suffix().is_empty() => int.suffix(),
            _ => "i128",
        },
        _ => "usize",
    };
    let ty = Ident::new(ty, w.span);
    code!(w=> const #name: #ty)
}
