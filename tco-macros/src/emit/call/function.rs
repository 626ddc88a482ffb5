//! The form of a call that names its callee. The arguments stand once, in a call to a stand-in: for
//! a plain callee that is the callee itself, and otherwise it only packs them.

use proc_macro2::TokenStream;
use quote::quote;

use super::probe::trait_hash;
use super::writer::{CallWriter, Operands};
use crate::emit::writer::code;
use crate::names::{Hidden, Names};
use crate::plan::site::{LinkPlan, Otherwise, Owner};
use crate::scan::{Binding, Callee};

impl CallWriter<'_> {
    /// An expression with the call's value, or statements that diverge if there is no ordinary case.
    pub fn function_form(
        &mut self,
        plan: &LinkPlan,
        Operands { head, mut arguments, .. }: Operands,
    ) -> TokenStream {
        let (w, rt) = (self.w.clone(), self.w.rt.clone());
        let Names { callee, link, call, value, verdict, .. } = &w.names;
        let (name, turbofish, mut path) = (self.call.name(), self.call.turbofish(), head);
        if self.call.is_method() {
            arguments.insert(0, std::mem::replace(&mut path, code!(w=> Self::#name #turbofish)));
        }
        let resolve = self.link_named(plan, &path);
        let (before, leave) = self.leave(plan);
        if plan.otherwise == Otherwise::Unreachable {
            let required =
                self.require(&self.ready(&code!(w=> #link.stand_in(())(#(#arguments),*))));
            let redirect = plan.owner.as_ref().map(|owner| self.redirect_dyn(owner));
            return code!(w=> #resolve #before match #required { #call => { #redirect #leave } });
        }
        // A closure in a variable may have to be moved. Anything else is only borrowed, as it may be a `static`.
        let plain = match self.call.callee {
            Callee::Path(_, Binding::Variable | Binding::MaybeVariable) => {
                code!(w=> #rt::Witness::of(#callee).pass(#path))
            }
            _ => quote!(#callee),
        };
        let (test, packed) =
            (self.run_time_test(), self.call_of(&code!(w=> #link.stand_in(#plain)), &arguments));
        let (route, parameters) =
            (self.route(plan, &self.ready(&packed), test), w.parameters(0..arguments.len()));
        let unpacked = self.call_of(&quote!(#callee), &parameters);
        // The outer `match` moves the route out of its temporary, which may outlive the locals.
        self.ordinary(code! {w=> ({
            #resolve
            #before
            #[allow(unreachable_code)]
            match #route {
                #value => match #value {
                    #rt::Route::Eliminated(#call) => { #leave }
                    #rt::Route::Packed(#verdict, #callee, (#(#parameters,)*)) => { #verdict.gate(); #unpacked }
                    #rt::Route::Returned(#verdict, #value) => { #verdict.gate(); #value }
                }
            }
        })})
    }

    /// The descriptor of `tail!` to `callee`. The closure is also where the compiler checks the call.
    pub fn require(&self, ready: &TokenStream) -> TokenStream {
        let (w, rt, Names { callee, value, .. }) = (&self.w, &self.w.rt, &self.w.names);
        let parameters = w.parameters(0..self.call.arity);
        let unpacked = self.call_of(&quote!(#value), &parameters);
        code!(w=> ({ let #value = *#callee; #rt::require(#ready, move |(#(#parameters,)*)| #unpacked) }))
    }

    /// `Trait::method(object)` names a shim, whose address no entry answers to. If the trait is
    /// annotated, the call goes through its hidden method instead.
    fn redirect_dyn(&self, Owner { path, picks_instance, needs_import }: &Owner) -> TokenStream {
        let (w, rt, Names { call, receiver, verdict, fallback, value, written, .. }) =
            (&self.w, &self.w.rt, &self.w.names);
        let (marker, hash) =
            (w.names.hidden(Hidden::ReceiverMarker, self.call.name()), trait_hash(path));
        let (can_redirect, advice) = match picks_instance {
            true => (code!(w=> #rt::No), "leave out the trait's generic arguments; to make an ordinary call, remove `tail!`"),
            false => (code!(w=> #verdict.any()), "put `#[tco]` on the trait; if this is no trait's method, bind the path to a variable first"),
        };
        let (colon, segments) =
            (path.leading_colon, path.segments.iter().map(|segment| w.hygienic(&segment.ident)));
        let import = needs_import.then(|| code!(w=> use #colon #(#segments)::* as _;));
        let refusal = w.refuse_if(
            &code!(w=> #value.and(#can_redirect.negate())),
            "`tail!` cannot eliminate this call by path on what may be a `dyn` receiver",
            advice,
        );
        let infer = w.dead(&code! {w=>
            trait #fallback { fn #marker(&self) -> #rt::NoMarker { #rt::dead() } }
            impl<T> #fallback for T {}
            #written.is(&#call.peek().0);
            let #value = #written.__tco_pointee().__tco_may_be_dyn();
            let mut #receiver = #value.choose(#written.any(), ());
            #verdict.is(&#rt::compare(&#receiver.#marker().trait_name(), &#rt::Name::<#hash>).__tco_same());
            #refusal
        });
        let link = self.link_hidden_method_if(&code!(w=> #verdict.value()), &quote!(#written));
        code! {w=>
            let #call = {
                #import
                let (#written, #verdict) = (#rt::Witness::unknown(), #rt::Witness::unknown());
                #infer
                #link.redirect(#call)
            };
        }
    }
}
