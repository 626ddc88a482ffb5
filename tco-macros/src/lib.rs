//! The macros of the `tco` crate. Depend on `tco`, which re-exports and documents them.
//!
//! An item passes through four stages, once each: `input` models its functions, `scan` finds their
//! calls, `plan` decides what happens to each, and `emit` writes the code. `docs/how-it-works.md`
//! has the glossary.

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

#[proc_macro_attribute]
pub fn __tco_beside(name_and_items: TokenStream, item: TokenStream) -> TokenStream {
    expand::beside(name_and_items.into(), item.into()).into()
}

#[proc_macro]
pub fn tail(call: TokenStream) -> TokenStream {
    expand::tail(call.into()).into()
}

#[proc_macro]
pub fn tail_in_macro(input: TokenStream) -> TokenStream {
    expand::tail_in_macro(input.into()).into()
}

#[proc_macro]
pub fn handler(input: TokenStream) -> TokenStream {
    expand::handler(input.into(), true).into()
}

#[proc_macro]
pub fn handler_without_std(input: TokenStream) -> TokenStream {
    expand::handler(input.into(), false).into()
}
