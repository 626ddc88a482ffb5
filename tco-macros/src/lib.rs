//! The macros of the `tco` crate. Depend on `tco`, which re-exports and documents them.
//!
//! An item passes through five stages: `input` models its functions, `scan` finds their calls,
//! `plan` picks a route for each, `alive` finds what an eliminated call would drop, and `emit` writes
//! the code. A struct or an enum goes to `types`. `docs/how-it-works.md` has the glossary.

mod alive;
mod emit;
mod expand;
mod input;
mod names;
mod plan;
#[cfg(test)]
mod proportion;
mod scan;
#[cfg(test)]
mod snapshot;
mod syntax;
mod types;

use proc_macro::TokenStream;

use crate::input::options::Stack;

// `tco` re-exports the one of these three that suits its target and features.

#[proc_macro_attribute]
pub fn tco(options: TokenStream, item: TokenStream) -> TokenStream {
    expand::attribute(Stack::Grows, options.into(), item.into()).into()
}

#[proc_macro_attribute]
pub fn tco_with_heap_frames(options: TokenStream, item: TokenStream) -> TokenStream {
    expand::attribute(Stack::FixedWithHeap, options.into(), item.into()).into()
}

#[proc_macro_attribute]
pub fn tco_without_alloc(options: TokenStream, item: TokenStream) -> TokenStream {
    expand::attribute(Stack::Fixed, options.into(), item.into()).into()
}

#[proc_macro_derive(Checks, attributes(__tco_checks))]
pub fn checks(item: TokenStream) -> TokenStream {
    types::checks(item.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}

#[proc_macro]
pub fn tail(call: TokenStream) -> TokenStream {
    expand::tail(call.into()).into()
}

#[proc_macro]
pub fn tail_in_macro(input: TokenStream) -> TokenStream {
    emit::in_macro::expand(input.into()).into()
}

#[proc_macro]
pub fn handler(input: TokenStream) -> TokenStream {
    emit::handler::expand(input.into()).into()
}
