//! Calls that an `async fn` awaits.

use std::mem::replace;

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{Expr, PathArguments};

use super::{Carries, SiteWriter};
use crate::emit::{dead, refuse_if};
use crate::names::code;
use crate::scan::call::{awaited_call, awaited_call_with};
use crate::scan::{Call, Form, Key};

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
}
