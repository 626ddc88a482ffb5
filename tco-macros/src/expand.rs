//! Runs the stages in order.

use proc_macro2::{Span, TokenStream};
use quote::{quote, ToTokens};
use syn::{Error, Item};

use crate::model::Function;
use crate::options::{NonTail, Options};
use crate::plan::Plan;
use crate::{cfg, emit, group, plan, precedence, recover, scan};

/// An error never stops the expansion: the call at fault stays ordinary, and the error stands
/// beside the item.
pub fn expand(arguments: TokenStream, input: TokenStream) -> TokenStream {
    let mut errors = Vec::new();
    let options = Options::default().with(arguments.clone(), &mut errors);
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
    let mut functions = group::functions(&item, options, errors);
    let surveys: Vec<_> = functions.iter().map(scan::survey).collect();
    let rewritten = |functions: &[Function], plans: &[Plan]| {
        let expansions = (functions.iter().zip(&surveys).zip(plans))
            .map(|((function, survey), plan)| emit::function(function, survey, plan));
        group::replace_functions(item.clone(), options, expansions)
    };
    let plans = plan::plan(&functions, &surveys, errors);
    let output = rewritten(&functions, &plans);
    if !plans.iter().any(|plan| plan.is_deep) {
        return output;
    }
    // Only the runtime knows its features. Without `alloc`, its error stands beside this copy.
    functions.iter_mut().for_each(|function| function.options.non_tail = NonTail::Mixed);
    let as_mixed = rewritten(&functions, &plan::plan(&functions, &surveys, &mut Vec::new()));
    let rt = options.runtime(Span::mixed_site());
    quote!(#rt::if_alloc! { { #output } else { #as_mixed } })
}
