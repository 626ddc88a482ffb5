//! Runs the stages in order, for each of the macros.

use proc_macro2::{TokenStream, TokenTree};
use quote::{quote, ToTokens};
use syn::parse::{ParseStream, Parser};
use syn::{Error, Expr, Item, Path, Token};

use crate::input::options::{Options, Stack};
use crate::input::syntax::{is_punct, mentions, same_tokens};
use crate::input::{cfg, group, precedence, recover};
use crate::{emit, names, plan, scan};

/// An error never stops the expansion: the call at fault stays ordinary, and the error stands
/// beside the item.
pub fn attribute(stack: Stack, arguments: TokenStream, input: TokenStream) -> TokenStream {
    if is_in_editor() {
        return input;
    }
    let mut errors = Vec::new();
    let options = Options::new(stack).with(arguments.clone(), &mut errors);
    let mut output = match recover::parse_item(&precedence::open_blocks(input.clone())) {
        Err(error) => recover::unparsed(input, &error),
        Ok(mut item) => {
            precedence::make_visible(&mut item);
            match cfg::settle(&mut item, &options.attribute(&arguments), &mut errors) {
                Some(question) => return question,
                None => expand_item(item, &options, &mut errors),
            }
        }
    };
    output.extend(errors.into_iter().map(Error::into_compile_error));
    output
}

fn expand_item(item: Item, options: &Options, errors: &mut Vec<Error>) -> TokenStream {
    let functions = group::functions(&item, options, errors);
    let surveys: Vec<_> = functions.iter().map(|function| scan::survey(function, errors)).collect();
    let plans = plan::plan(&functions, &surveys, errors);
    let expansions = (functions.iter().zip(&surveys).zip(&plans))
        .map(|((function, survey), plan)| emit::function(&functions, function, survey, plan));
    group::replace_functions(item, options, expansions)
}

/// rust-analyzer only reads code. No macro here changes a name or a type that a user can write, so
/// it is given the code as written, in which it finds what it would find without them.
fn is_in_editor() -> bool {
    let name = std::env::current_exe().ok().and_then(|host| Some(host.file_name()?.to_owned()));
    name.is_some_and(|name| name.to_string_lossy().starts_with("rust-analyzer"))
}

/// Emits the items beside the function of that name. An attribute macro may have copied this attribute
/// to other functions, or to one inside.
pub fn beside(name_and_items: TokenStream, item: TokenStream) -> TokenStream {
    let mut items = name_and_items.into_iter();
    let (name, tokens) = (items.next(), item.clone().into_iter().collect::<Vec<_>>());
    let has_name = tokens
        .windows(2)
        .any(|pair| same_tokens(&pair[0], quote!(fn)) && same_tokens(&pair[1], &name));
    let has_copy_inside = mentions(tokens.last(), names::BESIDE);
    let items = items.filter(|_| has_name && !has_copy_inside);
    quote!(#item #(#items)*)
}

/// A `tail!` that the attribute did not replace.
pub fn tail(input: TokenStream) -> TokenStream {
    let tokens: Vec<TokenTree> = input.clone().into_iter().collect();
    match &tokens[..] {
        // The attribute leaves `@ordinary` where it has dealt with the call, or reported an error.
        [at, _ordinary, call @ ..] if is_punct(Some(at), '@') => quote!(#(#call)*),
        _ if is_in_editor() => input,
        _ => emit::macros::tail_request(&input),
    }
}

/// A `tail!` in a macro, after the function's own `compile_error!` has passed it on.
pub fn tail_in_macro(input: TokenStream) -> TokenStream {
    let expand = |input: ParseStream| {
        let context = input.parse()?;
        let mut written: Expr = input.parse()?;
        input.parse::<Option<Token![,]>>()?;
        precedence::make_visible_in(&mut written);
        let (call, expr) = scan::tail_in_macro(&written)?;
        let site = plan::tail_in_macro(&call).map_err(|message| call.error(message))?;
        Ok(emit::macros::tail_in_macro(&context, &call, &site, &expr))
    };
    expand.parse2(input).unwrap_or_else(Error::into_compile_error)
}

pub fn handler(input: TokenStream, has_std: bool) -> TokenStream {
    let expand = |input: ParseStream| {
        let runtime = input.call(Path::parse_mod_style)?;
        input.parse::<Token![,]>()?;
        let function: Expr = input.parse()?;
        let finder = plan::handler(&function, has_std);
        if finder.is_none() && !has_std {
            let problem = "this handler would find its function at run time, which needs the feature `std` of `tco`; \
                enable the feature, or name a free function or an inherent method in lower case";
            return Err(Error::new_spanned(function, problem));
        }
        let finder = finder.filter(|_| !is_in_editor());
        Ok(emit::macros::handler(runtime.into_token_stream(), &function, finder.as_ref()))
    };
    expand.parse2(input).unwrap_or_else(Error::into_compile_error)
}
