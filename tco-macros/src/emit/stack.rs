//! The check of the stack, in a function whose body stays in it. Any other entry checks in `enter`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Block, Expr, Stmt};

use super::signature::FunctionWriter;
use super::writer::code;
use crate::input::function::{is_one_of, Home};
use crate::names::Names;
use crate::plan::layout::{Limit, StackCheck};

/// What the slow path is told about the function.
pub fn grower(f: &FunctionWriter) -> TokenStream {
    let (w, rt, name) = (&f.w, &f.w.rt, &f.function.name);
    let limit = match f.layout().limit {
        Limit::None => code!(w=> None),
        Limit::Explicit => code!(w=> Explicit),
        Limit::Any => code!(w=> Any),
    };
    code!(w=> &#rt::Grower { name: #name, limit: #rt::Limit::#limit })
}

/// `statements`, which take the parameters from `values`, after the check.
pub fn checked(
    f: &FunctionWriter,
    values: &[TokenStream],
    statements: &TokenStream,
) -> TokenStream {
    let (w, rt, Names { body, returns, .. }) = (&f.w, &f.w.rt, &f.w.names);
    let (grower, capture, name_return_type) =
        (grower(f), f.capture_self(), f.name_return_type(true));
    let output = f.return_type();
    match f.layout().stack_check {
        StackCheck::None => statements.clone(),
        // The `if` stands here and not in the runtime, where it would be one function on every cycle.
        StackCheck::Closure => code! {w=>
            #name_return_type
            let #body = #returns.returned_by(move || -> #output { #capture #statements });
            #[allow(unreachable_code)]
            if #rt::has_room() { #body() } else { #rt::with_room(#body, #grower) }
        },
        StackCheck::Future { is_boxed } => {
            let future = code!(w=> async move { #name_return_type #capture #statements });
            let future = if is_boxed { code!(w=> #rt::boxed(#future)) } else { future };
            code!(w=> #rt::Checked::new(#grower, #future).await)
        }
        StackCheck::CallAgain { .. } => call_again(f, values, &f.own_path(), statements),
        StackCheck::InnerFunction => {
            let (mut sig, turbofish) = (f.plain_signature(true, true).sig, f.turbofish());
            sig.ident = body.clone();
            let mut attrs = f.entry_attributes(true);
            let about_code = ["track_caller", "link_section", "target_feature", "inline"];
            attrs.retain(|attr| is_one_of(attr, &about_code));
            let statements = call_again(f, values, &quote!(#body #turbofish), statements);
            code!(w=> #(#attrs)* #sig { #statements } unsafe { #body #turbofish(#(#values),*) })
        }
    }
}

fn call_again(
    f: &FunctionWriter,
    values: &[TokenStream],
    path: &TokenStream,
    statements: &TokenStream,
) -> TokenStream {
    let (w, rt, own, function) = (&f.w, &f.w.rt, &f.w.names.own, f.function);
    let (grower, output) = (grower(f), f.return_type());
    let mut callee = quote!(#own);
    if matches!(function.home, Home::TraitImpl(..)) {
        // An impl's lifetimes may be more general than the trait's, which the path is checked against.
        let abi = &function.sig().abi;
        let pointer = w.pointer_type(code!(w=> unsafe #abi), values.len());
        callee = code!(w=> #rt::relabel::<#pointer, #pointer>(#own));
    }
    let may_be_another =
        f.layout().stack_check == StackCheck::CallAgain { may_find_namesake: true };
    // Another function of the name may be `unsafe`, although this one is not.
    let unsafety = (function.is_unsafe() || !may_be_another).then(|| code!(w=> unsafe));
    let tie = w.dead(&code!(w=> let _: #output = #unsafety { #own(#(#values),*) };));
    let is_this_one =
        if may_be_another { code!(w=> #rt::is_in_this_impl(#own, || ())) } else { code!(w=> true) };
    code! {w=>
        #[allow(unreachable_code)]
        if !#rt::has_room() && #rt::needs_segment() {
            #[allow(deprecated)]
            let #own = #path;
            #tie
            if #is_this_one {
                return #rt::with_room(move || -> #output { #unsafety { #callee(#(#values),*) } }, #grower);
            }
        }
        #statements
    }
}

/// Wraps the async block in the body's last call.
pub fn check_returned_future(f: &FunctionWriter, block: &mut Block) {
    if let Some(Stmt::Expr(Expr::Call(pin), None)) = block.stmts.last_mut() {
        let (rt, grower, future) = (&f.w.rt, grower(f), &mut pin.args[0]);
        *future = Expr::Verbatim(code!(f.w=> #rt::Checked::new(#grower, #future)));
    }
}
