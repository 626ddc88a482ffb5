//! Runs the stages in order.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{Error, Item};

use crate::options::{Options, Stack};
use crate::{cfg, emit, group, plan, precedence, recover, scan};

/// An error never stops the expansion: the call at fault stays ordinary, and the error stands
/// beside the item.
pub fn expand(stack: Stack, arguments: TokenStream, input: TokenStream) -> TokenStream {
    let mut errors = Vec::new();
    let options = Options::new(stack).with(arguments.clone(), &mut errors);
    let mut parsed = syn::parse2::<Item>(input.clone());
    parsed.iter_mut().for_each(precedence::make_visible);
    let mut output = match parsed {
        Err(error) => recover::unparsed(input, &error),
        Ok(item) if options.skip => item.into_token_stream(),
        Ok(item) => match cfg::split(&item, &options.attribute(&arguments)) {
            Some(copies) => return copies,
            None => expand_item(item, &options, &mut errors),
        },
    };
    output.extend(errors.into_iter().map(Error::into_compile_error));
    output
}

fn expand_item(mut item: Item, options: &Options, errors: &mut Vec<Error>) -> TokenStream {
    cfg::remove_disabled(&mut item);
    let functions = group::functions(&item, options, errors);
    let surveys: Vec<_> = functions.iter().map(scan::survey).collect();
    let plans = plan::plan(&functions, &surveys, errors);
    let expansions = (functions.iter().zip(&surveys).zip(&plans))
        .map(|((function, survey), plan)| emit::function(function, survey, plan));
    group::replace_functions(item, options, expansions)
}
