//! The check of the stack, in a function whose body stays in it. Any other entry checks in `enter`.

use proc_macro2::{Ident, TokenStream};

use super::item::async_move;
use super::rewrite::Body;
use super::{Writer, body};
use crate::input::function::{Function, Home};
use crate::input::options::{Mode, Stack};
use crate::names::{self, code};

pub fn is_checked(function: &Function) -> bool {
    !function.is_const() && !function.options.local && !function.has_attribute("naked")
}

/// What the slow path is told about the function.
pub fn grower(w: Writer) -> TokenStream {
    let (rt, name) = (w.rt, &w.function.name);
    let limit = match w.function.options.mode {
        Mode::Deep => code!(Explicit),
        _ => code!(Any),
    };
    code!(&#rt::Grower { name: #name, limit: #rt::Limit::#limit })
}

/// The statement that lets a destructor finish, with all that it calls.
pub fn lift_limit(Writer { rt, function, .. }: Writer) -> Option<TokenStream> {
    let applies = function.may_be_destructor() && is_checked(function) && !function.is_async();
    applies.then(|| code!(let __tco_unlimited = #rt::Unlimited::enter();))
}

/// The statements of a function that checks the stack, and then runs `body`.
pub fn checked(w: Writer, body: Body) -> TokenStream {
    let (Writer { rt, function, plan, .. }, values, grower) = (w, w.values(), grower(w));
    let capture_self = w.capture_self().unwrap_or_default();
    if !is_checked(function) {
        return body::block(w, body, &values, TokenStream::new());
    }
    if function.is_async() {
        let start = async_move(body.block.brace_token);
        let block = body::block(w, body, &values, capture_self);
        let future =
            if plan.is_boxed { code!(#rt::boxed(#start #block)) } else { code!(#start #block) };
        return code!(#rt::Checked::new(#grower, #future).await);
    }
    let level = (function.options.stack != Stack::Grows)
        .then(|| code!(let __tco_level = #rt::Level::enter();));
    if function.needs_own_frame() || plan.returns_own_opaque {
        let statements = in_place(w, body::block(w, body, &values, TokenStream::new()));
        return code!(#level #statements);
    }
    let output = w.output();
    let block = body::block(w, body, &values, code!(let __tco_once = __tco_once; #capture_self));
    // The `if` stands here and not in the runtime, where it would be one function on every cycle.
    code! {
        #level
        let __tco_once = #rt::Once {};
        let __tco_body = move || -> #output #block;
        if #rt::has_room() { __tco_body() } else { #rt::with_room(__tco_body, #grower) }
    }
}

/// Where the body cannot be a closure's, the function calls itself again on the new segment.
fn in_place(w: Writer, block: TokenStream) -> TokenStream {
    let (Writer { rt, function, .. }, values, grower) = (w, w.values(), grower(w));
    let again = call_to_own(w, &values);
    let call_again = |name_own: TokenStream, is_own: TokenStream| {
        code! {
            #[allow(unreachable_code)]
            if !#rt::has_room() && #rt::needs_segment() {
                #name_own
                if #is_own {
                    return #rt::with_room(#again, #grower);
                }
            }
            match () { () => #block }
        }
    };
    match function.home {
        // Its name may be another function's, so the body goes into one whose name is sure.
        Home::Unknown if !w.plan.relies_on_being_free => {
            let sig = syn::Signature { ident: syn::parse_quote!(__tco_inner), ..w.signature(true) };
            let attrs =
                w.attributes_among(&["track_caller", "link_section", "target_feature", "inline"]);
            let turbofish = function.turbofish();
            let statements =
                call_again(code!(let __tco_own = __tco_inner #turbofish;), code!(true));
            code!(#attrs #sig { #statements } unsafe { __tco_inner #turbofish(#(#values),*) })
        }
        _ if function.may_be_in_trait() => call_again(
            w.name_own(&values),
            code!(#rt::is_this_method(#rt::Witness::of(&__tco_own), || ())),
        ),
        _ => call_again(w.name_own(&values), code!(true)),
    }
}

/// A closure that calls `__tco_own` with `values`.
fn call_to_own(w: Writer, values: &[Ident]) -> TokenStream {
    if !w.function.provides_opaque() {
        let (output, call) = (w.output(), w.forwarding(code!(__tco_own(#(#values),*))));
        return code!(move || -> #output { #call });
    }
    // Each name stands for a parameter and for its type.
    let (rt, names) = (w.rt, names::variables("parameter", values.len()));
    code!({
        fn __tco_later<R, #(#names),*>(
            __tco_own: impl #rt::FnOnce(#(#names),*) -> R,
            #(#names: #names),*
        ) -> impl #rt::FnOnce() -> R {
            move || __tco_own(#(#names),*)
        }
        __tco_later(__tco_own, #(#values),*)
    })
}
