//! A function whose body is a frame on the heap.

use proc_macro2::TokenStream;
use syn::Signature;

use super::item::{async_move, in_braces};
use super::rewrite::Body;
use super::{Writer, body, check, dead};
use crate::names::{Hidden, code};
use crate::plan::Route;

/// What stands beside a `deep` function where the stack cannot grow.
pub fn hidden_function(w: Writer, body: Body) -> TokenStream {
    let (rt, attrs, vis, output) = (w.rt, w.hidden_attributes(), w.visibility(), w.output());
    let sig = w.hidden_signature(
        w.hidden_name(Hidden::Heap),
        code!(impl #rt::Body<Output = #output>),
        true,
    );
    // Calls to a heap frame pass by the entry, which must still count as used.
    let (is_used, bind_body) =
        (dead(rt, w.name_own(&w.values())), bind_body(w, body, TokenStream::new()));
    code!(#attrs #vis #sig { #is_used #bind_body __tco_body })
}

/// An `async fn`, as a function that returns its future. The documentation shows it as it was written.
pub fn async_entry(w: Writer, body: Body) -> TokenStream {
    let Writer { rt, function, plan, .. } = w;
    let (attrs, vis, output, grower) =
        (w.entry_attributes(false), &function.vis, w.output(), check::grower(w));
    let chains = plan.sites.iter().any(|site| site.route == Route::Awaited { is_own: false });
    let send = function.options.send.then(|| code!(+ #rt::Send));
    let output = code!(#rt::Recursive<impl #rt::Body<Output = #output> #send, #chains>);
    let sig = Signature {
        asyncness: None,
        ..w.hidden_signature(function.sig.ident.clone(), output, true)
    };
    let (written, braces) = (&function.sig, body.block.brace_token);
    let imports = code!(#[allow(unused_imports)] use #rt::{Foreign as _, ForeignInTail as _};);
    let bind_body = bind_body(w, body, imports);
    let block = in_braces(braces, code!(#bind_body #rt::Recursive::new(__tco_body, #grower)));
    code! {
        #[cfg(doc)]
        #(#attrs)*
        #vis #written { #rt::dead() }

        #[cfg(not(doc))]
        #[allow(refining_impl_trait)]
        #(#attrs)*
        #vis #sig #block
    }
}

fn bind_body(w: Writer, body: Body, imports: TokenStream) -> TokenStream {
    let (rt, capture_self, start) = (w.rt, w.capture_self(), async_move(body.block.brace_token));
    let block = body::block(w, body, &w.values(), code!(#capture_self #imports));
    code! {
        let __tco_start = move |__tco_frames: #rt::Frames| #start #block;
        let __tco_body = {
            fn __tco_resume<F: #rt::Future>(__tco_body: #rt::Pin<&mut F>, __tco_context: &mut #rt::Context<'_>) -> #rt::Poll<F::Output> {
                #rt::Future::poll(__tco_body, __tco_context)
            }
            unsafe { #rt::Lazy::new(__tco_start, __tco_resume) }
        };
    }
}
