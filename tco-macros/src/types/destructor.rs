//! The `Drop` impl, which takes the children out of a value when the stack runs low.

use proc_macro2::TokenStream;
use syn::{Type, TypePath, Variant};

use super::shape::{Shape, span_of, types_of};
use crate::names::code;
use crate::syntax::{bare_type, is_among, last_name};

/// The standard types that hold a value of their parameter, and are no nodes of a user's tree.
const CONTAINERS: &str = "Option Result Box Rc Arc Cell RefCell Mutex RwLock Vec VecDeque LinkedList \
    BinaryHeap BTreeMap BTreeSet HashMap HashSet PhantomData";

pub fn impls(shape: &Shape) -> TokenStream {
    let Shape { rt, name, generics, .. } = shape;
    let tree = if generics.params.is_empty() { code!(#rt::tree::owned) } else { code!(#rt::tree) };
    let (take_apart, proof) = match &shape.variants[..] {
        _ if shape.field_types().next().is_none() => return TokenStream::new(),
        [fields] if !shape.is_enum => of_struct(shape, fields, &tree),
        _ => (of_enum(shape, &tree), TokenStream::new()),
    };
    let safe = code!(#rt::tree::DropsSafely);
    let constants = code! {
        const POSTPONES: #rt::bool = #tree::POSTPONES;
        const PROOF: () = { #proof };
    };
    let marker = shape.implement(None, safe.clone(), [], constants);
    let method = code! {
        #[inline]
        fn drop(&mut self) {
            let () = <Self as #safe>::PROOF;
            #tree::dismantle(move |__tco_state| { #take_apart });
        }
    };
    let destructor = shape.implement(None, code!(::core::ops::Drop), [], method);
    // Otherwise only a build would evaluate it, and not `cargo check`.
    let is_concrete = generics.params.len() == generics.lifetimes().count();
    let at_once = is_concrete.then(|| code!(const _: () = <#name as #safe>::PROOF;));
    code!(use #rt::tree::OtherField as _; #marker #destructor #at_once)
}

/// The value is swapped with a placeholder, so all of it is dropped in the usual order.
fn of_enum(shape: &Shape, tree: &TokenStream) -> TokenStream {
    let rt = &shape.rt;
    let swap = |value| code!(#tree::discard(::core::mem::replace(self, #value), true));
    if let Some(Variant { ident, .. }) =
        shape.variants.iter().find(|variant| variant.fields.is_empty())
    {
        return swap(code!(Self::#ident {}));
    }
    let whole = code!(<#rt::tree::Field<Self, Self>>);
    let attempt = |value| {
        let swap = swap(code!(__tco_placeholder));
        code!(if let #rt::Some(__tco_placeholder) = #value { return #swap; })
    };
    let counted = |make| attempt(code!(__tco_state.placeholder(#make, true)));
    let (mut blank, mut plain, mut others) =
        (Vec::new(), Vec::new(), vec![counted(code!(#whole::fresh))]);
    let mut probes = vec![whole];
    for variant in &shape.variants {
        let (value, fields) = shape.pattern(variant, "field");
        let (types, pattern) = (as_pairs(&types_of(&variant.fields)), as_pairs(&fields));
        let probe = code!(<#rt::tree::Field<#types, Self>>);
        let fresh = code!(#probe::fresh().map(|#pattern| #value));
        let childless = attempt(fresh.clone());
        blank.push(code!(if #probe::IS_BLANK { #childless }));
        plain.push(code!(if #probe::IS_PLAIN { #childless }));
        others.push(counted(code!(|| #fresh)));
        probes.push(probe);
    }
    code! {at shape.name.span()=>
        let __tco_gate = #rt::Gate::<#rt::Closed>::NEW #(.or(#probes::HAS_DEFAULT))*;
        #rt::tree::needs_placeholder::<Self>(__tco_gate);
        #(#blank)*
        if __tco_state.is_urgent { #(#plain)* #(#others)* }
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
    let probes: Vec<_> = types.iter().map(|ty| code!(<#rt::tree::Field<#ty, Self>>)).collect();
    let members: Vec<_> = variant.fields.members().collect();
    let (last_probes, last_members) = (probes.iter().rev(), members.iter().rev());
    let flow = code!(::core::ops::ControlFlow);
    let take_apart = code! {
        while let #flow::Break(#rt::Some(__tco_child)) = (|| {
            #(#last_probes::last_child(&mut self.#last_members)?;)*
            #flow::Continue(())
        })() {
            #tree::discard(::core::mem::replace(self, __tco_child), true);
        }
        if __tco_state.is_urgent {
            let __tco_taken = (#(__tco_state.take(&mut self.#members, [#probes::fresh, #probes::fresh_array]),)*);
            #tree::discard(__tco_taken, false);
        }
    };
    (take_apart, proof(shape, &types, &probes))
}

/// Asserts that each field which may hold a child can be taken out, or has a safe drop of its own.
fn proof(shape: &Shape, types: &[&Type], probes: &[TokenStream]) -> TokenStream {
    let names_itself = types.iter().any(|ty| shape.is_named_in(ty));
    let problem = format!(
        "`#[tco(grow)]` cannot make the drop of `{}` safe, because this field may hold a child, and has no \
         `Default` to leave in its place; give its type one, by a bound if it is generic; or annotate that type \
         too; or write out an alias that hides the children; or write `#[tco(grow, no_drop)]`, and \
         protect the cycle at an enum or with `tco::Nested`",
        shape.name
    );
    let assertions = types.iter().zip(probes).map(|(&ty, probe)| {
        let is_data = match ty {
            _ if is_passed_on(shape, ty) => code!(true),
            _ if shape.is_named_in(ty) => code!(false),
            _ => code!(__tco_holds_itself),
        };
        code! {at span_of(ty)=>
            ::core::assert!(
                #probe::HAS_DEFAULT.is_open_in_const() | #probe::IS_ARRAY | #probe::DROPS_SAFELY | #is_data,
                #problem
            );
        }
    });
    code!(let __tco_holds_itself = #names_itself #(| #probes::IS_CHILDREN)*; #(#assertions)*)
}

/// Whether `ty` is a parameter that another node is given, as in `{ info: T, body: Vec<Statement<T>> }`.
fn is_passed_on(shape: &Shape, ty: &Type) -> bool {
    let Type::Path(parameter) = bare_type(ty) else { return false };
    let Some(name) = parameter.path.get_ident().filter(|name| shape.has_type_parameter(name))
    else {
        return false;
    };
    let uses_outside = |is_opaque| {
        let all = shape.field_types().flat_map(|ty| shape.parameters_in(ty, is_opaque));
        all.filter(|(_, used)| used.path.is_ident(name)).count()
    };
    uses_outside(may_be_node) < uses_outside(|_| false)
}

fn may_be_node(ty: &TypePath) -> bool {
    ty.path.get_ident().is_none() && !is_among(&last_name(&ty.path), CONTAINERS)
}
