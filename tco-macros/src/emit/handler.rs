//! `handler!`.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Error, Expr, ExprPath, GenericArgument, Lit, Path, PathArguments, Token};

use super::lookup;
use crate::expand::is_in_editor;
use crate::names::{Hidden, code};
use crate::scan::Call;
use crate::syntax::{bare, is_capitalised};

pub fn expand(input: TokenStream) -> TokenStream {
    let expand = |input: ParseStream| {
        let rt = input.call(Path::parse_mod_style)?;
        input.parse::<Token![,]>()?;
        let (rt, function): (_, Expr) = (quote!(#rt), input.parse()?);
        let twin = match maker(&rt, &function).filter(|_| !is_in_editor()) {
            Some(maker) => {
                code!(#rt::find_twin(move || {
                    let __tco_candidate = #rt::candidate(#maker, #rt::Witness::NEW);
                    unsafe { __tco_candidate.of_any(__tco_function, __tco_function) }
                }))
            }
            None => code!(#rt::twin_by_address(&__tco_function)),
        };
        Ok(code! {
            #rt::new_handler(unsafe { #rt::IsConstant::new() }, const {
                let __tco_function = #function;
                &#rt::record(__tco_function, #twin)
            })
        })
    };
    expand.parse2(input).unwrap_or_else(Error::into_compile_error)
}

/// The maker of the function, or a stand-in that takes the same turbofish.
fn maker(rt: &TokenStream, function: &Expr) -> Option<TokenStream> {
    let (Expr::Path(path), call) = (bare(function), Call::named_in(function)?) else { return None };
    let arguments = generic_arguments(path);
    let parameters =
        arguments.iter().enumerate().map(|(index, argument)| parameter_for(rt, index, argument));
    let (is_free, turbofish) = (call.names_free_function(), code!(::<#(#arguments),*>));
    let name =
        if is_free { Hidden::Maker.in_companion() } else { Hidden::Maker.beside(&call.ident) };
    let found = match call.prefix() {
        _ if is_free => lookup::imported(path, false, code!(#name #turbofish)),
        Some(prefix) if prefix.is_empty() => return None,
        None if path.qself.as_ref()?.position > 0 => return None,
        _ if is_capitalised(&call.name) => return None,
        _ => lookup::of_member(&call, &Some(turbofish), false, Hidden::Maker),
    };
    Some(code! {{
        trait __TcoPlain {
            fn #name<#(#parameters),*>() {}
        }
        impl<T: ?#rt::Sized> __TcoPlain for T {}
        #found
    }})
}

/// Those of the path's last segment. Lifetimes are inferred.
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
fn parameter_for(rt: &TokenStream, index: usize, argument: &GenericArgument) -> TokenStream {
    let name = format_ident!("A{index}");
    let GenericArgument::Const(value) = argument else {
        return code!(#name: ?#rt::Sized);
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
    let ty = format_ident!("{ty}");
    code!(const #name: #ty)
}
