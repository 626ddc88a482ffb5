//! Calls from one heap frame of `deep` to another.

use proc_macro2::TokenStream;

use super::SiteWriter;
use super::attempt::Packing;
use crate::emit::{Writer, lookup};
use crate::names::{self, Hidden, code};
use crate::plan::Site;

/// A call must be awaited at once, by the frame that makes it. A user's macro sees only this one's
/// name, and the `break` does not compile in an async block of its own.
pub fn local_macro() -> TokenStream {
    code! {
        macro_rules! __tco_call_on_heap {
            ($body:expr) => {
                (#[allow(unreachable_code)] if false { break '__tco_return __tco_returns.any() }, __tco_frames.call($body).await).1
            };
        }
    }
}

impl SiteWriter<'_> {
    /// The body of the member that the call is sure to go to.
    pub fn heap_body(&self) -> TokenStream {
        let path = lookup::of_member(
            self.call,
            &self.operands.turbofish,
            self.call.names_free_function(),
            Hidden::Heap,
        );
        let passed = self.operands.passed();
        code!(at self.call.ident.span()=> #path(#passed))
    }

    pub fn heap_call(&self, site: &Site) -> TokenStream {
        let (head, name) = (self.operands.head(), Hidden::Heap.beside(&self.call.ident));
        let (turbofish, arguments) = (&self.operands.turbofish, &self.operands.arguments);
        let body = if site.refusals.is_empty() || !self.call.is_method() {
            self.heap_body()
        } else {
            code!(#head.#name #turbofish(#(#arguments),*))
        };
        code!(__tco_call_on_heap!(#body))
    }

    /// The call on the heap if it goes to `member`, and else `otherwise`.
    pub fn heap_attempt(&self, member: usize, otherwise: TokenStream) -> TokenStream {
        let (member, span) = (&self.w.group[member], self.call.ident.span());
        let (owner, name) = (self.owner_of(member), Hidden::Heap.beside(&self.call.ident));
        let (Packing { infer, evaluate, .. }, witnesses) =
            (self.packing(member, &owner), self.witnesses());
        let values = names::variables("parameter", self.call.arity);
        let turbofish = member.turbofish().filter(|_| std::ptr::eq(member, self.w.function));
        let body = code!(<#owner>::#name #turbofish(#(#values),*));
        let body = Writer { function: member, ..self.w }.forwarding(body);
        code! {at span=> ({
            #infer
            #[allow(unreachable_code)]
            let __tco_value = if __tco_reaches.is_open() {
                __tco_reaches.pass();
                let __tco_body = { #witnesses #evaluate let (#(#values,)*) = __tco_reaches.cast(__tco_call); #body };
                __tco_reaches.cast(__tco_call_on_heap!(__tco_body))
            } else {
                #otherwise
            };
            #[allow(unreachable_code)]
            if false { __tco_result.is(&__tco_value); }
            __tco_value
        })}
    }
}
