//! Expressions for a callee's hidden items, which give something harmless if it has none.

use proc_macro2::TokenStream;
use syn::{ExprPath, PathArguments};

use crate::names::{Hidden, code, companion, hygienic};
use crate::plan::Lookup;
use crate::scan::{Call, Form, Meaning};
use crate::syntax::{is_among, is_primitive, last_name, name_of};

/// An import of one of these names would be ambiguous with the compiler's own item.
const NOT_IMPORTABLE: &str = "alloc cfg clippy core diagnostic miri rust_analyzer rustfmt std warn";

/// The maker of the call's callee, or with `Hidden::IsGeneric` its gate.
pub fn hidden(rt: &TokenStream, call: &Call, lookup: Lookup, role: Hidden) -> TokenStream {
    let (item, name) = (role.in_companion(), hygienic(&call.ident));
    match (lookup, &call.form) {
        (Lookup::Import, Form::Path(path)) => {
            let found = imported(path, call.meaning == Meaning::Outer, code!(#item));
            code!({ #[allow(unused_imports)] use #rt::NoCompanion as _; #found })
        }
        _ => {
            let item = role.beside(&name);
            let fallback = match role {
                Hidden::IsGeneric => code!(#rt::Gate<#rt::Closed> = #rt::Gate::NEW),
                _ => code!(() = ()),
            };
            code! {{
                trait __TcoPlain {
                    const #item: #fallback;
                }
                impl<T: ?#rt::Sized> __TcoPlain for T {}
                Self::#item
            }}
        }
    }
}

/// If the path is no type, or is a module without the item, `isize` is still the primitive type. So
/// this never fails, and a trait answers.
pub fn imported(path: &ExprPath, is_clear: bool, item: TokenStream) -> TokenStream {
    let only_name = path.path.get_ident().map(companion);
    // Such a companion has a name of its own, which a longer path might fail to import.
    if only_name.is_none() && is_primitive(&last_name(&path.path)) {
        return code!(isize::#item);
    }
    if let Some(name) = only_name.as_ref().filter(|name| is_among(&name_of(name), NOT_IMPORTABLE)) {
        return code!({ enum #name {} { #[allow(unused_imports)] use self::*; #name::#item } });
    }
    let (colon, segments) = (
        path.path.leading_colon,
        path.path
            .segments
            .iter()
            .map(|segment| only_name.clone().unwrap_or_else(|| hygienic(&segment.ident))),
    );
    // To import a name that two macros have would be an error.
    let only_macro = only_name.iter();
    // So would one that a glob or a macro in a block has given to a second function.
    let only_function = only_name.iter().filter(|_| !is_clear);
    code! {{
        #(fn #only_function() {})*
        #(#[allow(unused_macros)] macro_rules! #only_macro { () => {}; })*
        #[allow(deprecated)]
        use #colon #(#segments)::* as isize;
        isize::#item
    }}
}

/// A hidden function of a member, by the path of a call to it.
pub fn of_member(
    call: &Call,
    turbofish: &Option<TokenStream>,
    is_free: bool,
    role: Hidden,
) -> TokenStream {
    let name = role.beside(&call.ident);
    let Form::Path(mut path) = call.form.clone() else { return code!(Self::#name #turbofish) };
    let Some(last) = path.path.segments.last_mut() else { return TokenStream::new() };
    last.arguments = PathArguments::None;
    if is_free && !matches!(role, Hidden::Heap) {
        last.ident = companion(&last.ident);
        let item = role.in_companion();
        return code!(#path::#item #turbofish);
    }
    last.ident = name;
    code!(#path #turbofish)
}
