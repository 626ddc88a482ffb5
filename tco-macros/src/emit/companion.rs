//! The companion of a free function: a type with its name, so that `use` carries it along.

use proc_macro2::TokenStream;
use quote::quote;

use super::hidden;
use super::signature::FunctionWriter;
use super::writer::code;
use crate::names::{self, Hidden};
use crate::plan::layout::HiddenItems;

pub fn companion(f: &FunctionWriter, items: HiddenItems) -> TokenStream {
    let (w, rt, vis, name) = (&f.w, &f.w.rt, f.visibility(), f.w.hygienic(&f.function.sig().ident));
    let [marker, find] = [Hidden::Marker, Hidden::Find].map(|role| w.names.hidden(role, None));
    let marker_type = hidden::marker_type(f, items);
    let marker = code!(w=> fn #marker() -> #marker_type { #rt::dead() });
    let functions = f.layout().body_moves().then(|| hidden::functions(f, &visibility(f)));
    let naming_entry = (items.has_twin && !items.finder_waits).then(|| naming_entry(f));
    if f.layout().companion_is_module {
        let own_find = f.hidden_name(Hidden::Find);
        let export = items.has_twin.then(|| code!(w=> pub use super::#own_find as #find;));
        return code!(w=> #[doc(hidden)] #vis mod #name { pub #marker #export } #functions #naming_entry);
    }
    code! {w=>
        #rt::in_an_impl_put_tco_on_the_impl_block! {
            #[doc(hidden)]
            #vis enum #name {}
            impl #name { #[inline] #vis #marker #functions #naming_entry }
        }
    }
}

/// The entry's last attribute, which emits a finder that waits.
pub fn last_attribute(f: &FunctionWriter) -> TokenStream {
    let (w, rt, name) = (&f.w, &f.w.rt, f.w.hygienic(&f.function.sig().ident));
    let (mut items, beside) = (naming_entry(f), names::item(names::BESIDE));
    if !f.layout().companion_is_module {
        items = code!(w=> #[allow(non_local_definitions)] impl #name { #items });
    }
    code!(w=> #[#rt::#beside(#name #items)])
}

/// The functions that take the function's name to mean its entry.
fn naming_entry(f: &FunctionWriter) -> TokenStream {
    let vis = visibility(f);
    let twin = (!f.layout().body_moves()).then(|| hidden::functions(f, &vis));
    let finder = hidden::finder(f, &vis);
    quote!(#finder #twin)
}

fn visibility(f: &FunctionWriter) -> TokenStream {
    match f.layout().companion_is_module {
        true => code!(f.w=> pub),
        false => f.visibility(),
    }
}
