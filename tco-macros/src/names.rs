//! The names that generated code defines.

use proc_macro2::{Ident, Span};
use quote::format_ident;
use syn::Lifetime;

use crate::syntax::{is_primitive, name_of};

/// `quote!` with hygienic variables and labels. Errors point to the attribute, or else to `$span`.
macro_rules! code {
    (at $span:expr => $($tokens:tt)*) => {
        quote::quote_spanned!(proc_macro2::Span::mixed_site().located_at($span)=> $($tokens)*)
    };
    ($($tokens:tt)*) => { quote::quote_spanned!(proc_macro2::Span::mixed_site()=> $($tokens)*) };
}
pub(crate) use code;

pub fn variable(role: &str, number: usize) -> Ident {
    format_ident!("__tco_{role}_{number}", span = Span::mixed_site())
}

pub fn variables(role: &str, count: usize) -> Vec<Ident> {
    (0..count).map(|number| variable(role, number)).collect()
}

pub fn label(number: usize) -> Lifetime {
    Lifetime::new(&format!("'__tco_exit_{number}"), Span::mixed_site())
}

/// The same name, which no variable of the user's can hide, and which no lint looks at.
pub fn hygienic(name: &Ident) -> Ident {
    let mut name = name.clone();
    // Its span is what says which crate it is.
    if name != "$crate" {
        name.set_span(Span::mixed_site().located_at(name.span()));
    }
    name
}

/// The *companion* of a free function has its name, so that `use` carries it along. But it must not
/// hide a primitive type.
pub fn companion(function: &Ident) -> Ident {
    match is_primitive(&name_of(function)) {
        true => Hidden::Maker.beside(function),
        false => hygienic(function),
    }
}

/// The items that stand beside a function. Where one is out of place, the compiler shows its name.
#[derive(Clone, Copy)]
pub enum Hidden {
    Maker,
    /// The maker of an `unsafe` or `extern` function, which holds its body. A safe one labels its calls.
    UnsafeMaker,
    /// An open gate, which a call with a turbofish can look up without knowing the generics.
    IsGeneric,
    Marker,
    /// A trait's twin of a method, which is in the vtable and goes on to the impl's.
    Forwarder,
    /// Gives the address of the impl's method.
    Address,
    Heap,
    /// A constant that is in scope only if the function is not in an impl.
    IsFree,
}

impl Hidden {
    pub fn beside(self, function: &Ident) -> Ident {
        let (before, after) = match self {
            Hidden::Maker => ("tco_", ""),
            Hidden::UnsafeMaker => ("tco_unsafe_", "_body"),
            Hidden::IsGeneric => ("tco_", "_is_generic"),
            Hidden::Marker => ("", "_needs_tco_on_its_impl_or_trait"),
            Hidden::Forwarder => ("tco_forward_", "_call"),
            Hidden::Address => ("tco_", "_address_in_impl"),
            Hidden::Heap => ("", "_on_heap_needs_tco_on_its_impl"),
            Hidden::IsFree => ("", "_needs_tco_on_its_impl"),
        };
        let span = Span::mixed_site().located_at(function.span());
        format_ident!("__{before}{}{after}", function, span = span)
    }

    /// A companion has its function's name, so the items in it need none.
    pub fn in_companion(self) -> Ident {
        let name = match self {
            Hidden::UnsafeMaker => "__tco_unsafe",
            Hidden::IsGeneric => "__tco_is_generic",
            _ => "__tco",
        };
        Ident::new(name, Span::mixed_site())
    }
}
