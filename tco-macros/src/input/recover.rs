//! For an item that does not parse, such as one that is still being typed.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::Error;

use crate::syntax::regroup;

/// The item as it is, so that the compiler reports the mistake. If the compiler finds none, the
/// syntax is newer than this macro, and a lint stops the build: lints run only after all else passed.
pub fn unparsed(item: TokenStream, error: &Error) -> TokenStream {
    let reason = format!("`#[tco]` cannot parse this item, so it eliminated no call: {error}");
    let objection = quote_spanned! {error.span()=>
        #[deny(unused_must_use)]
        {
            #[must_use = #reason]
            struct TailCalls;
            TailCalls {};
        }
    };
    let mut tokens: Vec<_> = with_ordinary_calls(item).into_iter().collect();
    let is_function =
        (tokens.iter()).any(|token| matches!(token, TokenTree::Ident(i) if i == "fn"));
    match tokens.last_mut() {
        // A function may be in an impl, where nothing can stand beside it.
        Some(TokenTree::Group(body)) if is_function && body.delimiter() == Delimiter::Brace => {
            *body = regroup(body, quote!(#objection #body));
            quote!(#(#tokens)*)
        }
        _ => quote!(#(#tokens)* const _: () = { #objection };),
    }
}

/// Makes each `tail!` an ordinary call, since it is an error where no `#[tco]` has replaced it.
fn with_ordinary_calls(tokens: TokenStream) -> TokenStream {
    let mut output = Vec::new();
    for token in tokens {
        let TokenTree::Group(group) = token else {
            output.push(token);
            continue;
        };
        let mut inner = with_ordinary_calls(group.stream());
        if let [.., TokenTree::Ident(name), TokenTree::Punct(bang)] = &output[..] {
            if name == "tail" && bang.as_char() == '!' {
                inner = quote!(@ordinary #inner);
            }
        }
        output.push(regroup(&group, inner).into());
    }
    output.into_iter().collect()
}
