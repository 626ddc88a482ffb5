//! The `Drop` impl, which takes the children out of a value when the stack runs low.

use proc_macro2::TokenStream;
use syn::{Type, Variant};

use super::shape::{Shape, span_of, types_of};
use crate::emit::{dead, refuse_if};
use crate::names::code;
use crate::syntax::{bare_type, mentions};

const OR_ELSE: &str = "wrap the field through which it holds itself in `tco::Nested`, and write `#[tco(grow, no_drop)]`";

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
    // If `Self` has no default, one that names it is an empty collection, which no program notices.
    let mut variants: Vec<_> = shape.variants.iter().collect();
    variants.sort_by_key(|variant| !shape.is_named_in(&variant.fields));
    let mut offers: Vec<_> = variants
        .into_iter()
        .map(|variant| {
            let (value, fields) = shape.pattern(variant, "field");
            let types = as_pairs(&types_of(&variant.fields));
            (
                code!(<#rt::tree::Field<#types, Self>>),
                code!(__tco_must_be_plain),
                as_pairs(&fields),
                value,
            )
        })
        .collect();
    // A default that holds a child gets it from this one, so this comes before any with a destructor.
    offers.push((
        code!(<#rt::tree::Field<Self, Self>>),
        code!(!__tco_is_urgent),
        code!(__tco_default),
        code!(__tco_default),
    ));

    let problem = format!(
        "`#[tco(grow)]` cannot make the drop of `{}` safe, because it can make no value to leave in \
         its place; add a variant with no fields, or give those of one a `Default`; or {OR_ELSE}",
        shape.name
    );
    let probes = offers.iter().map(|(probe, ..)| probe);
    let lacks_all = code!(#rt::Gate::<#rt::Closed>::NEW #(.or(#probes::HAS_DEFAULT))* .negated());
    let refusal = dead(rt, refuse_if(rt, lacks_all, shape.name.span(), &problem));
    let attempts = offers.iter().map(|(probe, must_be_plain, pattern, value)| {
        let swap = swap(value.clone());
        code!(if let #rt::Some(#pattern) = #probe::fresh(#must_be_plain) { return #swap; })
    });
    code!(#refusal for __tco_must_be_plain in [true, !__tco_is_urgent] { #(#attempts)* })
}

/// `(a, (b, ()))`, since long tuples have no `Default`.
fn as_pairs(parts: &[impl quote::ToTokens]) -> TokenStream {
    parts.iter().rfold(code!(()), |rest, part| code!((#part, #rest)))
}

/// While the last thing that a struct would drop is a child, the two change places, which keeps the usual
/// order with no new value. What may still hold a child is taken out as a last resort. Gives the `PROOF` too.
fn of_struct(shape: &Shape, variant: &Variant, tree: &TokenStream) -> (TokenStream, TokenStream) {
    let (rt, types) = (&shape.rt, types_of(&variant.fields));
    let names_itself = shape.is_named_in(&variant.fields);
    let may_hold_child = |ty: &Type| match bare_type(ty) {
        _ if names_itself => shape.is_named_in(ty),
        // A parameter that is passed on, as in `{ info: T, body: Vec<Statement<T>> }`, is no child.
        Type::Path(path) => !path.path.get_ident().is_some_and(|name| {
            let is_passed_on =
                |other: &&Type| *other as *const Type != ty && mentions(other, &name.to_string());
            shape.has_type_parameter(name) && types.iter().any(is_passed_on)
        }),
        _ => true,
    };
    let (mut last_children, mut taken, mut proof) = (Vec::new(), Vec::new(), TokenStream::new());
    for (member, &ty) in variant.fields.members().zip(&types) {
        let probe = code!(<#rt::tree::Field<#ty, Self>>);
        last_children.insert(0, code!(#probe::last_child(&mut self.#member)?;));
        if !may_hold_child(ty) {
            taken.push(code!(#probe::take_collection(&mut self.#member)));
            continue;
        }
        taken.push(code!(#probe::take(&mut self.#member)));
        let problem = format!(
            "`#[tco(grow)]` cannot make the drop of `{}` safe, because this field may hold a child, and has \
             no `Default` to leave in its place; give its type one, or annotate that type too; or {OR_ELSE}",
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
