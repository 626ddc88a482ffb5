//! The annotated function itself, under its own name and signature.

use proc_macro2::{Span, TokenStream};
use quote::quote;

use super::signature::{FunctionWriter, PlainSignature};
use super::writer::{code, Writer};
use super::{body, companion, hidden, stack};
use crate::input::function::{is_attribute, Function};
use crate::names::{Hidden, Names};
use crate::plan::layout::{OwnTest, Place, StackCheck};
use crate::plan::Plan;
use crate::scan::Survey;

pub fn function(
    group: &[Function],
    function: &Function,
    survey: &Survey,
    plan: &Plan,
) -> TokenStream {
    let w = Writer::new(function.options.runtime(), Span::call_site());
    let f = FunctionWriter { w, group, function, survey, plan };
    let entry = entry(&f);
    let hidden = plan.layout.hidden.map(|items| match function.is_free() {
        true => companion::companion(&f, items),
        false => hidden::beside_method(&f, items),
    });
    quote!(#entry #hidden)
}

fn entry(f: &FunctionWriter) -> TokenStream {
    let (source, layout) = (&f.function.source, f.layout());
    let (vis, default, sig) = (&source.vis, &source.default, &source.sig);
    let (body_moves, waiting) = (layout.body_moves(), layout.hidden.filter(|it| it.finder_waits));
    let last_attribute = waiting.map(|_| companion::last_attribute(f));
    let mut attrs = f.entry_attributes(body_moves);
    let Some(written) = &source.body else {
        return quote!(#(#attrs)* #sig;);
    };
    if layout.place == Place::AsWritten && layout.stack_check == StackCheck::None {
        return quote!(#(#attrs)* #last_attribute #vis #default #sig #written);
    }
    if layout.starts_chain() {
        // A twin is found by its entry's address. If a plain function could inline the entry,
        // a linker might fold the two, though their signatures differ.
        attrs.retain(|attr| !is_attribute(attr, "inline"));
        attrs.push(syn::parse_quote!(#[inline(never)]));
    }
    let PlainSignature { sig, values } = f.plain_signature(true, !body_moves);
    let statements = match layout.starts_chain() {
        true => start_chain(f, &values),
        false => stack::checked(f, &values, &body::statements(f, &values)),
    };
    // The user's braces keep the item theirs, for lints such as `dead_code`.
    let mut output = quote!(#(#attrs)* #last_attribute #vis #default #sig);
    written.brace_token.surround(&mut output, |inner| inner.extend(statements));
    output
}

fn start_chain(f: &FunctionWriter, values: &[TokenStream]) -> TokenStream {
    let (w, rt, Names { arguments, own, body, .. }) = (&f.w, &f.w.rt, &f.w.names);
    let (closure, twin) = match (f.layout().place, f.function.receives()) {
        (Place::ClosureTwin, Some(_)) => {
            (body_closure(f, &values[1..]), code!(w=> #body.method_twin(&#arguments)))
        }
        (Place::ClosureTwin, None) => {
            (body_closure(f, values), code!(w=> #body.function_twin(&#arguments)))
        }
        _ => {
            let (safety, twin) = (f.safety(), f.hidden_path(Hidden::Twin));
            (TokenStream::new(), code!(w=> #rt::named_twin::<_, _, #safety>(&#arguments, #twin)))
        }
    };
    let (name_own, arity, grower) =
        (f.name_own(&quote!(#arguments)), w.arity(values.len()), stack::grower(f));
    let if_own = (f.layout().own_test == OwnTest::InThisImpl)
        .then(|| code!(w=> .only_if(#rt::is_inherent(#own, || ()))));
    code! {w=>
        #closure
        let #arguments = (#(#values,)*);
        #name_own
        unsafe { #rt::enter(#twin, #arguments, #rt::address_of(#arity, #own) #if_own, #grower) }
    }
}

/// Binds `body` to the type of a closure that holds the body. It captures `self`, and takes the `rest`.
fn body_closure(f: &FunctionWriter, rest: &[TokenStream]) -> TokenStream {
    let (w, rt, Names { body, inside, .. }) = (&f.w, &f.w.rt, &f.w.names);
    let values = f.plain_signature(false, true).values;
    let (parameters, output) = (&values[values.len() - rest.len()..], f.return_type());
    let (capture, statements) = (f.capture_self(), body::statements(f, &values));
    code! {w=>
        let #body = #rt::BodyClosure::<_, _, #output>::unknown();
        #[allow(unreachable_code)]
        if false {
            return #body.is((#(#rest,)*), move |(#(#parameters,)*), #inside| { #capture #statements });
        }
    }
}
