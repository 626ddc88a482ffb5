//! The `Drop` impl, which takes the children out of a value when the stack runs low.

use proc_macro2::TokenStream;
use syn::{Type, Variant};

use super::shape::{Shape, is_phantom, span_of, types_of};
use crate::names::code;
use crate::syntax::bare_type;

pub fn impls(shape: &Shape) -> TokenStream {
    let Shape { rt, name, generics, .. } = shape;
    let tree = if generics.params.is_empty() { code!(#rt::tree::owned) } else { code!(#rt::tree) };
    let (take_apart, proof) = match &shape.variants[..] {
        _ if shape.field_types().next().is_none() => return TokenStream::new(),
        [fields] if !shape.is_enum => of_struct(shape, fields, &tree),
        _ => (of_enum(shape, &tree), TokenStream::new()),
    };
    let safe = code!(#rt::tree::DropsSafely);
    let marker = shape.implement(None, safe.clone(), [], code!(const PROOF: () = { #proof };));
    let method = code! {
        #[inline]
        fn drop(&mut self) {
            let () = <Self as #safe>::PROOF;
            #tree::dismantle(move |__tco_is_urgent| { #take_apart });
        }
    };
    let destructor = shape.implement(None, code!(::core::ops::Drop), [], method);
    // Otherwise only a build would evaluate it, and not `cargo check`.
    let is_concrete = generics.params.len() == generics.lifetimes().count();
    let at_once = is_concrete.then(|| code!(const _: () = <#name as #safe>::PROOF;));
    code!(use #rt::tree::OtherField as _; #marker #destructor #at_once)
}

/// The value is swapped with a variant that holds no child, so all of it is dropped in the usual order.
fn of_enum(shape: &Shape, tree: &TokenStream) -> TokenStream {
    let rt = &shape.rt;
    let swap = |value| code!(#tree::discard(::core::mem::replace(self, #value), true));
    if let Some(Variant { ident, .. }) =
        shape.variants.iter().find(|variant| variant.fields.is_empty())
    {
        return swap(code!(Self::#ident {}));
    }
    let whole = code!(<#rt::tree::Field<Self, Self>>);
    let (mut probes, mut unnoticed, mut others) = (vec![whole.clone()], Vec::new(), Vec::new());
    // A derived default that holds a child gets it from this one, so this comes before those.
    let swap_default = swap(code!(__tco_default));
    others.push(code!(if let #rt::Some(__tco_default) = #whole::fresh() { return #swap_default; }));
    for variant in &shape.variants {
        let (types, (value, fields)) = (types_of(&variant.fields), shape.pattern(variant, "field"));
        let (all, pattern, swap) = (as_pairs(&types), as_pairs(&fields), swap(value));
        let probe = code!(<#rt::tree::Field<#all, Self>>);
        let attempt = code!(if let #rt::Some(#pattern) = #probe::fresh() { return #swap; });
        let each = types.iter().map(|ty| code!(<#rt::tree::Field<#ty, Self>>));
        let is_empty = each.map(|field| code!((#field::IS_PLAIN | #field::IS_OPTION | #field::IS_COLLECTION | #field::IS_TEXT)));
        unnoticed.push(code!(if #(#is_empty)&* { #attempt }));
        others.push(attempt);
        probes.push(probe);
    }
    code! {at shape.name.span()=>
        let __tco_gate = #rt::Gate::<#rt::Closed>::NEW #(.or(#probes::HAS_DEFAULT))*;
        #rt::tree::needs_placeholder::<Self>(__tco_gate);
        #(#unnoticed)*
        if __tco_is_urgent { #(#others)* }
    }
}

/// `(a, (b, ()))`, since long tuples have no `Default`.
fn as_pairs(parts: &[impl quote::ToTokens]) -> TokenStream {
    parts.iter().rfold(code!(()), |rest, part| code!((#part, #rest)))
}

/// While the last thing that a struct would drop is a child, the two change places, which keeps the usual
/// order with no new value. As a last resort, each field with a default is taken out. Gives the `PROOF` too.
fn of_struct(shape: &Shape, variant: &Variant, tree: &TokenStream) -> (TokenStream, TokenStream) {
    let (rt, types) = (&shape.rt, types_of(&variant.fields));
    let names_itself = types.iter().any(|ty| shape.is_named_in(ty));
    // A parameter that is passed on, as in `{ info: T, body: Vec<Statement<T>> }`, is no child.
    let arguments = types.iter().filter(|ty| as_name(ty).is_none());
    let passed_on: Vec<_> = arguments.flat_map(|ty| shape.parameters_in(ty, is_phantom)).collect();
    let must_be_taken = |ty: &Type| match as_name(ty) {
        _ if names_itself => shape.is_named_in(ty),
        Some(name) => !passed_on.iter().any(|(_, passed)| passed.path.is_ident(name)),
        None => true,
    };
    let (mut last_children, mut taken, mut proof) = (Vec::new(), Vec::new(), TokenStream::new());
    for (member, &ty) in variant.fields.members().zip(&types) {
        let probe = code!(<#rt::tree::Field<#ty, Self>>);
        last_children.insert(0, code!(#probe::last_child(&mut self.#member)?;));
        taken.push(code!(#probe::take(&mut self.#member)));
        if !must_be_taken(ty) {
            continue;
        }
        let problem = format!(
            "`#[tco(grow)]` cannot make the drop of `{}` safe, because this field may hold a child, and has \
             no `Default` to leave in its place; give its type one, or annotate that type too; or wrap it in \
             `tco::Nested`; or write `#[tco(grow, no_drop)]`",
            shape.name
        );
        proof.extend(code! {at span_of(ty)=>
            ::core::assert!(#probe::HAS_DEFAULT.is_open_in_const() || #probe::DROPS_SAFELY, #problem);
        });
    }
    let flow = code!(::core::ops::ControlFlow);
    let swaps = names_itself.then(|| {
        code! {
            while let #flow::Break(#rt::Some(__tco_child)) = (|| { #(#last_children)* #flow::Continue(()) })() {
                #tree::discard(::core::mem::replace(self, __tco_child), true);
            }
        }
    });
    (code!(#swaps if __tco_is_urgent { #tree::discard((#(#taken,)*), false); }), proof)
}

fn as_name(ty: &Type) -> Option<&syn::Ident> {
    if let Type::Path(ty) = bare_type(ty) { ty.path.get_ident() } else { None }
}
