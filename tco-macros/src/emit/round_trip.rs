//! The markers of a method in a trait impl, where no hidden method can stand.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::{code, Writer};
use crate::model::Home;
use crate::syntax::mentions;

impl Writer<'_> {
    /// A trait that gives the markers to the type, as seen from this module.
    pub(super) fn round_trip_markers(&self, names: &[Ident]) -> Option<TokenStream> {
        let Home::TraitImpl(ty, path, generics) = &self.function.home else {
            return None;
        };
        let (parameters, _, bounds) = generics.split_for_impl();
        // A bound on `Self::Item` would mean nothing in another trait's impl.
        if names.is_empty() || mentions(quote!(#parameters #bounds), "Self") {
            return None;
        }
        let key = (quote!(#path for #ty).to_string(), &self.function.name);
        let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(key);
        let name = format_ident!("__Tco{hash:X}", span = self.span);
        let (rt, markers) = (&self.rt, names.iter().map(|name| self.marker_name(name)));
        Some(code! {self=>
            trait #name { #(fn #markers(&self) -> #rt::Isolated { #rt::Isolated })* }
            #[allow(deprecated)]
            impl #parameters #name for #ty #bounds {}
        })
    }
}
