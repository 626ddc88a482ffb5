//! Expressions that reach a callee's hidden items, and something harmless if it has none.

use std::hash::{DefaultHasher, Hash, Hasher};

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::{ExprPath, Path};

use crate::emit::writer::{code, Writer};
use crate::input::syntax::last_name;
use crate::names::Hidden;
use crate::plan::site::Probe;

/// The hidden function `item` of a free function.
pub fn in_companion(w: &Writer, probe: &Probe, item: &TokenStream) -> TokenStream {
    match probe {
        // If the path is no type, or is a module without the item, `isize` is still the primitive
        // type. So the probe never fails, and a fallback trait answers.
        Probe::Import(path) => {
            let (colon, segments) = (
                path.leading_colon,
                path.segments.iter().map(|segment| w.hygienic(&segment.ident)),
            );
            // Importing a name that two macros have would be an error.
            let only_macro = path.get_ident().map(|name| w.hygienic(name)).into_iter();
            code! {w=> {
                #(#[allow(unused_macros)] macro_rules! #only_macro { () => {}; })*
                #[allow(deprecated)]
                use #colon #(#segments)::* as isize;
                isize::#item
            }}
        }
        Probe::Lookup(name) | Probe::Sibling(name) => {
            let name = w.hygienic(name);
            code!(w=> { enum #name {} { use self::*; #name::#item } })
        }
    }
}

/// The fallback is in scope only here, because a `handler!` in the body brings one of its own.
fn in_companion_or_unmarked(w: &Writer, probe: &Probe, item: &Ident) -> TokenStream {
    let (rt, function) = (&w.rt, in_companion(w, probe, &quote!(#item)));
    code!(w=> { #[allow(unused_imports)] use #rt::Unmarked as _; #function })
}

/// The path with `item` in place of its last segment.
pub fn sibling_path(path: &ExprPath, item: &TokenStream) -> TokenStream {
    let mut owner = path.clone();
    owner.path.segments.pop();
    quote!(#owner #item)
}

/// A block with `value`, in which any type seems to have the hidden items of the method `name`.
pub fn with_fallback(w: &Writer, name: &Ident, value: &TokenStream) -> TokenStream {
    let (rt, fallback) = (&w.rt, &w.names.fallback);
    let [marker, find, twin] =
        [Hidden::Marker, Hidden::Find, Hidden::Twin].map(|role| w.names.hidden(role, Some(name)));
    // With `&mut self`, it comes after the real marker of a trait too.
    code! {w=> ({
        trait #fallback {
            const #twin: () = ();
            #[inline(always)]
            fn #find(_: &mut #rt::Plain) {}
            fn #marker(&mut self) -> #rt::NoMarker { #rt::dead() }
        }
        impl<T: ?#rt::Sized> #fallback for T {}
        #value
    })}
}

/// The marker of `Self::name`. It needs [`with_fallback`].
pub fn sibling_marker(w: &Writer, name: Option<&Ident>) -> TokenStream {
    let (rt, marker) = (&w.rt, w.names.hidden(Hidden::Marker, name));
    code!(w=> #rt::infer(|| #rt::any::<&Self>().#marker()))
}

pub fn marker(w: &Writer, probe: &Probe) -> TokenStream {
    let rt = &w.rt;
    if let Probe::Sibling(name) = probe {
        return with_fallback(w, name, &sibling_marker(w, Some(name)));
    }
    let marker = w.names.hidden(Hidden::Marker, None);
    let marker = in_companion_or_unmarked(w, probe, &marker);
    code!(w=> #rt::infer(#marker))
}

pub fn finder(w: &Writer, probe: &Probe) -> TokenStream {
    if let Probe::Sibling(name) = probe {
        let find = w.names.hidden(Hidden::Find, Some(name));
        return with_fallback(w, name, &code!(w=> Self::#find));
    }
    let find = w.names.hidden(Hidden::Find, None);
    in_companion_or_unmarked(w, probe, &find)
}

/// The way by the twin that `finder` finds, or `Plain`.
pub fn by_twin(w: &Writer, finder: &TokenStream) -> TokenStream {
    let (rt, found) = (&w.rt, &w.names.found);
    code!(w=> ({ let mut #found = #rt::nothing_found(); (#finder)(&mut #found); #found }))
}

pub fn any_continues_chain(w: &Writer, probes: &[Probe]) -> TokenStream {
    let (rt, markers) = (&w.rt, probes.iter().map(|probe| marker(w, probe)));
    code!(w=> #rt::No #(.or(#markers.continues_chain()))*)
}

/// A trait's name as a marker holds it.
pub fn trait_hash(path: &Path) -> u64 {
    let mut hasher = DefaultHasher::new();
    last_name(path).hash(&mut hasher);
    hasher.finish()
}
