//! Calls from one heap frame to another.

use std::mem::replace;

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{Expr, PathArguments};

use super::attempt::Packing;
use super::{Carries, SiteWriter};
use crate::emit::{Writer, dead, lookup, refuse_if};
use crate::names::{self, Hidden, code};
use crate::plan::Site;
use crate::scan::call::{awaited_call, awaited_call_with};
use crate::scan::{Call, Form, Key};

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

/// `future`, as a frame on the caller's own stack if it is an annotated function's.
pub fn on_own_stack(rt: &TokenStream, future: &impl ToTokens) -> TokenStream {
    code!(#rt::Awaited(#future).__tco_on(__tco_frames))
}

impl SiteWriter<'_> {
    /// `call.await` or `Box::pin(call).await`, in tail position.
    pub fn awaited(&mut self, is_own: bool, mut written: Expr) -> TokenStream {
        let (rt, span, insists) =
            (self.w.rt, self.call.ident.span(), is_own || self.call.is_marked());
        let other = Expr::Verbatim(code!(at span=> __tco_other));
        // The box is left out, so it must be no other `Box::pin`.
        let boxer = match awaited_call(&mut written, false) {
            Some(outer) if Key::of(outer) != Some(self.call.key) => {
                Call::of(outer).map(|call| call.form)
            }
            _ => None,
        };
        let is_standard = match boxer {
            Some(Form::Path(mut pin)) => {
                pin.path.segments.iter_mut().for_each(|part| part.arguments = PathArguments::None);
                Some(dead(rt, code!(at span=> #rt::Witness::of(&#rt::Box::<()>::pin).is(&#pin);)))
            }
            _ => None,
        };
        let call = awaited_call_with(&mut written, self.call.key).map(|call| replace(call, other));
        if let Expr::Await(awaited) = &mut written {
            *awaited.base = Expr::Verbatim(on_own_stack(rt, &awaited.base));
        }
        let problem = "`tail!` cannot eliminate this call, which does not go to an annotated `async fn` with the caller's return type";
        let refusal = self
            .call
            .is_marked()
            .then(|| dead(rt, refuse_if(rt, code!(__tco_gate.negated()), span, problem)));
        let (tests, leave) = (self.tests(Some(code!(__tco_gate))), self.leave(Carries::Frame));
        code! {at span=>
            match #rt::AwaitedInTail::<_, _, #insists>(#call, __tco_returns).__tco_split() {
                // Moved whole, it leaves no temporary that would outlive the locals.
                __tco_split => match __tco_split {
                    #rt::Ok((__tco_gate, __tco_call)) => { #is_standard #refusal #tests #leave }
                    #rt::Err(__tco_other) => #written,
                }
            }
        }
    }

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
