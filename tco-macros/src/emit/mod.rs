//! Turns a function and its plan into tokens.

mod body;
mod check;
mod deep;
mod exits;
mod grow;
mod item;
mod marked;
mod method;
mod pointer;
mod probe;
mod signature;
mod site;

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::format_ident;

pub use self::item::function;
use crate::model::Function;
use crate::syntax::name_of;

/// `quote!` with the span of a [`Writer`]. Locals and labels written with it are hygienic, and the
/// compiler does not lint it as the user's code.
macro_rules! code {
    ($writer:expr=> $($tokens:tt)*) => {{
        let span = $writer.span;
        quote::quote_spanned!(span=> $($tokens)*)
    }};
}
use code;

/// Writes generated code for one function, located at one place in the source.
#[derive(Clone)]
struct Writer<'a> {
    function: &'a Function,
    span: Span,
    /// The path to `tco::__private`.
    rt: TokenStream,
}

impl<'a> Writer<'a> {
    fn new(function: &'a Function, location: Span) -> Self {
        let span = Span::mixed_site().located_at(location);
        let rt = function.options.runtime(span);
        Writer { function, span, rt }
    }

    /// The user's name as generated code writes it: no variable of theirs can shadow it.
    fn own(&self, name: &Ident) -> Ident {
        let mut name = name.clone();
        if name != "$crate" {
            name.set_span(self.span);
        }
        name
    }

    fn numbered(&self, stem: &str, number: usize) -> Ident {
        format_ident!("__tco_{stem}_{number}", span = self.span)
    }

    /// The name of a hidden method that stands beside `method`.
    fn hidden(&self, role: &str, method: &Ident) -> Ident {
        format_ident!("__tco_{role}_{}", name_of(method), span = self.span)
    }

    /// The compiler shows this name when the marker is in a trait impl.
    fn marker_name(&self, method: &Ident) -> Ident {
        format_ident!("__{}_needs_tco_on_the_impl_block", name_of(method), span = self.span)
    }

    /// The marker that `tail!` looks for. It has the method's receiver, so it resolves as the method does.
    fn receiver_marker_name(&self, method: &Ident) -> Ident {
        format_ident!("__{}_needs_tco_on_its_impl_or_trait", name_of(method), span = self.span)
    }

    fn arity(&self, count: usize) -> TokenStream {
        let (rt, count) = (&self.rt, Literal::usize_unsuffixed(count));
        code!(self=> #rt::Arity::<#count>)
    }

    fn safety(&self, is_unsafe: bool) -> TokenStream {
        let rt = &self.rt;
        match is_unsafe {
            true => code!(self=> #rt::Unsafe),
            false => code!(self=> #rt::Safe),
        }
    }

    /// Statements that are type-checked, but neither borrow-checked nor run.
    fn dead(&self, statements: &TokenStream) -> TokenStream {
        let rt = &self.rt;
        code! {self=>
            #[allow(unreachable_code)]
            if false {
                #rt::dead();
                #statements
            }
        }
    }
}
