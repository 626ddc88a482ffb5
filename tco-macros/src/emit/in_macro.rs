//! `tail!` in a macro, where the attribute cannot see it.
//!
//! Such a `tail!` expands to a `compile_error!`, which is right in any other function. An annotated
//! function defines its own macro of that name, which has the function's exit in scope and passes
//! the call to `tail_in_macro!`. User code can name both, and gets a checked tail call from them.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::{Error, Expr, Lifetime, Path, Token};

use super::exits::Exits;
use super::site::Operands;
use super::{Writer, dead};
use crate::input::function::MAX_ARGUMENTS;
use crate::input::precedence;
use crate::names::code;
use crate::scan::{Call, Form, Meaning};
use crate::syntax::bare;

const MISPLACED: &str = "`tail!` works only in the body of a `#[tco]` function that can eliminate the call, and so not \
    under `grow`. Add `#[tco]` to this function. If it has that, make the macro that holds `tail!` the last thing it does \
    and give it a parameter, as in `return next!(vm)`, or write `tail!` in the function itself. The call is: ";

pub fn request(call: &TokenStream) -> TokenStream {
    quote!(compile_error!(concat!(#MISPLACED, stringify!(#call))))
}

/// What goes before a body whose macros may expand to `tail!`.
pub(super) fn accept(w: Writer, exits: &mut Exits) -> TokenStream {
    let rt = w.rt;
    if !w.plan.accepts_tail_in_macro {
        return TokenStream::new();
    }
    let (exit, label) = exits.for_macros();
    let infer =
        dead(rt, code!(*#exit = #rt::Some(#rt::call_in_macro(__tco_has_tail, __tco_returns));));
    let refusals = w.plan.unless_tail.iter().map(|(span, problem)| {
        dead(rt, code! {at *span=>
            #[diagnostic::on_unimplemented(message = #problem, label = "no macro in this function expands to `tail!`")]
            trait Allowed {}
            impl Allowed for #rt::u8 {}
            impl Allowed for #rt::u16 {}
            let _: &dyn Allowed = &__tco_has_tail;
        })
    });
    code! {
        // An integer that nothing makes a `u8` is an `i32`.
        let __tco_has_tail = 0;
        #infer
        #(#refusals)*
        #[allow(unused_macros)]
        macro_rules! compile_error {
            (concat!(#MISPLACED, stringify!($($call:tt)*))) => {{
                let _: #rt::u8 = __tco_has_tail;
                #rt::tail_in_macro!(#rt, __tco_returns #exit #label $($call)*)
            }};
            ($($other:tt)*) => { #rt::compile_error! { $($other)* } };
        }
    }
}

pub fn expand(input: TokenStream) -> TokenStream {
    let expand = |input: ParseStream| {
        let rt = input.call(Path::parse_mod_style)?;
        input.parse::<Token![,]>()?;
        let (returns, exit, label): (Ident, Ident, Lifetime) =
            (input.parse()?, input.parse()?, input.parse()?);
        let mut written: Expr = input.parse()?;
        input.parse::<Option<Token![,]>>()?;
        precedence::make_visible_in(&mut written);

        if let Expr::Unsafe(block) = bare(&written) {
            return Err(Error::new_spanned(
                block,
                "`tail!` takes a call; write `unsafe { tail!(..) }`",
            ));
        }
        let problem = format!(
            "`tail!` takes one call; in a macro, with at most {MAX_ARGUMENTS} arguments and no turbofish in method syntax"
        );
        let call = Call::of(bare(&written)).filter(|call| {
            call.arity <= MAX_ARGUMENTS
                && !(matches!(call.form, Form::Method) && call.generics.is_some())
        });
        let mut call = call.ok_or_else(|| Error::new_spanned(&written, &problem))?;
        if call.prefix().is_some_and(|prefix| prefix.is_empty()) {
            call.meaning = Meaning::MaybeVariable;
        }
        let (rt, returns) = (quote!(#rt), quote!(#returns));
        let operands = Operands::new(&rt, &call, bare(&written))
            .ok_or_else(|| Error::new_spanned(&written, &problem))?;
        let descriptor = match call.form {
            Form::OnSelf => operands.on_self(&returns),
            Form::Method => {
                operands.method(&returns).into_iter().chain(code!(.indirect())).collect()
            }
            _ => operands.pointer(&returns, true),
        };
        Ok(code!(at call.ident.span()=> ({
            let __tco_call = #descriptor;
            *#exit = #rt::Some(__tco_call);
            // The lint fires here, and so not on a `return` around this.
            #[allow(unreachable_code)]
            { break #label; (); };
        })))
    };
    expand.parse2(input).unwrap_or_else(Error::into_compile_error)
}
