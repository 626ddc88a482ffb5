//! Runs the stages in order.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Error, Item};

use crate::input::options::{Options, Stack, is_inert};
use crate::input::{cfg, group, precedence, recover};
use crate::syntax::is_punct;
use crate::{emit, plan, scan, types};

/// An error never stops the expansion: the call at fault stays ordinary, and the error stands
/// beside the item.
pub fn attribute(stack: Stack, arguments: TokenStream, input: TokenStream) -> TokenStream {
    if is_in_editor() {
        return input;
    }
    let mut errors = Vec::new();
    let options = Options::new(stack).with(arguments, &mut errors);
    let split = |input: ParseStream| {
        Ok((Attribute::parse_outer(input)?, types::is_type(input), input.parse::<TokenStream>()?))
    };
    let mut output = match split.parse2(input.clone()) {
        Ok((attrs, true, rest)) => types::attribute(attrs, rest, &options, &mut errors),
        // The attribute moves behind any other macro. That one then applies to every call, and cannot
        // move or remove a function that hidden items name.
        Ok((attrs, _, rest)) if !options.is_last && !attrs.iter().all(is_inert) => {
            let own = options.attribute();
            quote!(#(#attrs)* #own #rest)
        }
        _ => parsed(input, &options, &mut errors),
    };
    output.extend(errors.into_iter().map(Error::into_compile_error));
    output
}

fn parsed(input: TokenStream, options: &Options, errors: &mut Vec<Error>) -> TokenStream {
    match syn::parse2(precedence::open_blocks(input.clone())) {
        Err(error) => recover::unparsed(input, &error),
        Ok(mut item) => {
            precedence::make_visible(&mut item);
            let question = cfg::settle(&mut item, &options.attribute().into_token_stream(), errors);
            question.unwrap_or_else(|| self::item(item, options, false, errors))
        }
    }
}

/// Expands the annotated item, or one that `is_nested` in the body of an annotated function.
pub fn item(
    item: Item,
    options: &Options,
    is_nested: bool,
    errors: &mut Vec<Error>,
) -> TokenStream {
    let mut items = vec![item];
    let group::Group { mut members, holes, traits } =
        group::take_apart(&mut items, options, is_nested, errors);
    let surveys: Vec<_> =
        members.iter_mut().map(|(function, body)| scan::survey(function, body, errors)).collect();
    let (functions, bodies): (Vec<_>, Vec<_>) = members.into_iter().unzip();
    let plans = plan::plan(&functions, &surveys, errors);
    for (owner, hole) in traits {
        *hole = emit::traits::listing(&owner, &functions, &plans);
    }
    for (at, (body, (survey, hole))) in
        bodies.into_iter().zip(surveys.into_iter().zip(holes)).enumerate()
    {
        *hole = emit::function(&functions, at, &plans[at], survey, body, errors);
    }
    quote!(#(#items)*)
}

/// rust-analyzer only reads code. No macro here changes a name or a type that a user can write, so
/// it is given the code as written, in which it finds what it would find without them.
pub fn is_in_editor() -> bool {
    let name = std::env::current_exe().ok().and_then(|host| Some(host.file_name()?.to_owned()));
    name.is_some_and(|name| name.to_string_lossy().starts_with("rust-analyzer"))
}

/// A `tail!` that the attribute did not replace.
pub fn tail(input: TokenStream) -> TokenStream {
    let tokens: Vec<TokenTree> = input.clone().into_iter().collect();
    match &tokens[..] {
        // The attribute leaves `@ordinary` where it has dealt with the call, or reported an error.
        [at, _ordinary, call @ ..] if is_punct(Some(at), '@') => quote!(#(#call)*),
        _ if is_in_editor() => input,
        _ => emit::in_macro::request(&input),
    }
}
