//! For an item that does not parse: code of edition 2015, or code that is still being typed.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::{quote, quote_spanned, ToTokens};
use syn::parse::{ParseStream, Parser};
use syn::{Error, FnArg, ImplItemFn, Item, ItemFn, Token, Type};

use super::precedence::make_group_visible;
use super::syntax::{is_punct, regroup};

pub fn parse_item(tokens: &TokenStream) -> syn::Result<Item> {
    let parse = |tokens: TokenStream| {
        syn::parse2(tokens.clone()).or_else(|error| {
            // Only a method can be a `default fn`.
            let ImplItemFn { attrs, vis, modifiers, sig, block } =
                syn::parse2(tokens).map_err(|_| error)?;
            Ok(Item::Fn(ItemFn { attrs, vis, modifiers, sig, block: Box::new(block) }))
        })
    };
    parse(tokens.clone())
        .or_else(|error: Error| parse(from_edition_2015(tokens.clone())).map_err(|_| error))
}

/// The item as later editions would write it: with `r#` before a name that has become a keyword,
/// `dyn` before a closure trait that is a type, and a pattern for each parameter.
fn from_edition_2015(tokens: TokenStream) -> TokenStream {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let mut is_in_signature = false;
    let convert = |(at, token): (usize, &TokenTree)| match token {
        TokenTree::Ident(word) => {
            let is_before_name = matches!(tokens.get(at + 1), Some(TokenTree::Ident(next)) if next != "as" && next != "in");
            is_in_signature |= word == "fn" && is_before_name;
            match word.to_string().as_str() {
                "dyn" if is_before_name => quote!(#token),
                "Fn" | "FnMut" | "FnOnce" if starts_type(&tokens[..at]) => quote!(dyn #token),
                name @ ("async" | "await" | "dyn" | "try") => {
                    Ident::new_raw(name, word.span()).into_token_stream()
                }
                _ => quote!(#token),
            }
        }
        TokenTree::Group(group) => {
            let mut inner = from_edition_2015(group.stream());
            if group.delimiter() == Delimiter::Parenthesis && std::mem::take(&mut is_in_signature) {
                inner = name_parameters.parse2(inner.clone()).unwrap_or(inner);
            }
            make_group_visible(&regroup(group, inner)).into_token_stream()
        }
        _ => quote!(#token),
    };
    tokens.iter().enumerate().map(convert).collect()
}

/// Whether a type, and not a bound, comes after these tokens.
fn starts_type(before: &[TokenTree]) -> bool {
    match before {
        [.., quote, TokenTree::Ident(_)] if is_punct(Some(quote), '\'') => true,
        [.., TokenTree::Ident(word)] => word == "mut" || word == "const",
        [.., last] => is_punct(Some(last), '&') || is_punct(Some(last), '<'),
        [] => true,
    }
}

fn name_parameters(input: ParseStream) -> syn::Result<TokenStream> {
    let parameter = |input: ParseStream| match input.fork().parse::<FnArg>() {
        Ok(_) => input.parse::<FnArg>().map(|named| quote!(#named)),
        Err(_) => input.parse::<Type>().map(|ty| quote!(_: #ty)),
    };
    let parameters = input.parse_terminated(parameter, Token![,])?;
    Ok(quote!(#parameters))
}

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
