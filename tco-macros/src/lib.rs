//! The attribute of the `tco` crate. Depend on `tco`, which re-exports and documents it.
//!
//! An item passes through these stages, each in its own module: `options`, `cfg`, `group` (which
//! builds the `model` of each function), `scan`, `plan` (which decides and validates) and `emit`.

mod cfg;
mod emit;
mod expand;
mod group;
mod model;
mod options;
mod plan;
mod precedence;
mod recover;
mod rename_self;
mod scan;
mod scope;
#[cfg(test)]
mod snapshot;
mod syntax;

use proc_macro::TokenStream;

use crate::options::Stack;

#[proc_macro_attribute]
pub fn tco(options: TokenStream, item: TokenStream) -> TokenStream {
    expand::expand(Stack::Grows, options.into(), item.into()).into()
}

#[proc_macro_attribute]
pub fn tco_with_heap_frames(options: TokenStream, item: TokenStream) -> TokenStream {
    expand::expand(Stack::FixedWithHeap, options.into(), item.into()).into()
}

#[proc_macro_attribute]
pub fn tco_without_alloc(options: TokenStream, item: TokenStream) -> TokenStream {
    expand::expand(Stack::Fixed, options.into(), item.into()).into()
}
