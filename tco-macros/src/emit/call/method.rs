//! The form of a call that goes through its receiver.

use proc_macro2::TokenStream;
use quote::quote;

use super::probe;
use super::writer::{CallWriter, Operands};
use crate::emit::writer::code;
use crate::input::function::Receives;
use crate::input::syntax::name_of;
use crate::names::Names;
use crate::plan::layout::OwnTest;
use crate::plan::site::{Form, LinkPlan};

impl CallWriter<'_> {
    /// Statements that make the eliminated call, for a call that has two forms.
    pub fn method_form(&mut self, plan: &LinkPlan, operands: Operands) -> TokenStream {
        self.with_receiver_bound(operands, |this, operands| {
            let resolve = this.resolve(plan, &operands.dead_head);
            let is_own = plan.form == Form::MethodOfReceiver && plan.may_loop();
            let not_shadowed = is_own.then(|| this.compile_time_test()).flatten();
            let confirm = this.keep_link_if_reached(&operands.dead_head, not_shadowed);
            let route = this.route(plan, &this.ready(&this.packed(plan.receives, operands)), None);
            let ((before, leave), call) = (this.leave(plan), &this.w.names.call);
            code!(this.w=> #resolve #confirm #before match #route.eliminated() { #call => { #leave } })
        })
    }

    /// Statements for `tail!`, which diverge.
    pub fn required_method_form(&mut self, plan: &LinkPlan, operands: Operands) -> TokenStream {
        let (w, rt) = (self.w.clone(), self.w.rt.clone());
        let Names { call, link, written, .. } = &w.names;
        let (name, turbofish, parameters) =
            (self.call.name(), self.call.turbofish(), w.parameters(1..self.call.arity));
        self.with_receiver_bound(operands, |this, operands| {
            let (receiver, resolve) = (&operands.dead_head, this.resolve(plan, &operands.dead_head));
            let ready = this.ready(&this.packed(None, operands));
            let (confirm, required, check) = if plan.form == Form::MethodOfSelf {
                let is_method = name.map(|name| probe::with_fallback(&w, name, &this.is_method_of_self()));
                let reaches = this.reaches(receiver, &code!(w=> #link.wanted()));
                let reaches = code!(w=> #reaches.and(#is_method));
                let problem = format!("`tail!` cannot eliminate this call, which does not go to `Self::{}`", name.map(name_of).unwrap_or_default());
                let advice = "name the method by its path, as in `tail!(Trait::method(self, ..))`";
                (w.refuse_if(&code!(w=> #reaches.negate()), &problem, advice), this.require(&ready), None)
            } else {
                // The link always has a twin, so `require` never runs its closure, and nothing reads
                // the witness `written`. The dead call is there for the compiler's own checks.
                let check = code!(w=> let (_, #(#parameters,)*) = #call.peek(); let _ = (#receiver).#name #turbofish(#(#parameters),*););
                (code!(w=> #written.is(&());), code!(w=> #rt::require(#ready, |_| #rt::dead())), Some(w.dead(&check)))
            };
            let (before, leave) = this.leave(plan);
            code! {w=>
                #resolve
                let #written = #rt::Witness::unknown();
                #confirm
                #before
                match #required { #call => { #check #leave } }
            }
        })
    }

    fn resolve(&mut self, plan: &LinkPlan, receiver: &TokenStream) -> TokenStream {
        let (name, turbofish) = (self.call.name(), self.call.turbofish());
        match plan.form {
            Form::MethodOfSelf => self.link_named(plan, &code!(self.w=> Self::#name #turbofish)),
            _ => self.link_unnamed(plan, receiver),
        }
    }

    /// Makes `link` `Plain` unless the call resolves to its method, and `also` is `Yes`.
    pub fn keep_link_if_reached(
        &mut self,
        receiver: &TokenStream,
        also: Option<TokenStream>,
    ) -> TokenStream {
        let (w, rt) = (self.w.clone(), self.w.rt.clone());
        let (Names { link, written, .. }, also) = (&w.names, also.into_iter());
        let reaches = self.reaches(receiver, &code!(w=> #link.wanted()));
        let reaches = w.witness_of(&code!(w=> #reaches #(.and(#also))*));
        code! {w=>
            let #written = #rt::Witness::unknown();
            let #link = #reaches.value().choose(#link, #rt::Plain);
        }
    }

    /// In a trait impl: `Yes` if no inherent method has the caller's name.
    pub fn compile_time_test(&mut self) -> Option<TokenStream> {
        (self.own_test() == OwnTest::NotShadowed).then(|| {
            let (own, rt, name) =
                (self.own(), &self.w.rt, self.call.name().map(|name| self.w.hygienic(name)));
            code!(self.w=> #rt::compare(&#own, &Self::#name).__tco_same())
        })
    }

    /// The form names the receiver several times. One that is not a place is evaluated once.
    fn with_receiver_bound(
        &mut self,
        operands: Operands,
        form: impl FnOnce(&mut Self, &Operands) -> TokenStream,
    ) -> TokenStream {
        if !self.call.receiver().is_some_and(|receiver| receiver.is_computed) {
            return form(self, &operands);
        }
        let (variable, receiver) = (self.w.names.numbered("computed", 0), operands.head);
        let form = form(
            self,
            &Operands {
                head: quote!(#variable),
                dead_head: quote!(#variable),
                arguments: operands.arguments,
            },
        );
        code!(self.w=> match (#receiver) { mut #variable => { #form } })
    }

    /// Evaluates the receiver and the arguments for `link`. Unless it is known how the method
    /// `receives`, the receiver is written in all three ways, of which one is live.
    pub fn packed(
        &self,
        receives: Option<Receives>,
        Operands { head, arguments, .. }: &Operands,
    ) -> TokenStream {
        let (w, rt, Names { link, receiver, rest, .. }) = (&self.w, &self.w.rt, &self.w.names);
        let forms = code!(w=> #link.wanted().__tco_forms());
        let take = |kind: Receives| {
            let (form, taken) = match kind {
                Receives::Shared => (code!(w=> #forms.0), code!(w=> (#head).__tco_shared())),
                Receives::Unique => (code!(w=> #forms.1), code!(w=> (#head).__tco_unique())),
                Receives::Owned => (code!(w=> #forms.2), code!(w=> (#head).__tco_owned())),
            };
            let value = code!(w=> (#form).1.take(#taken));
            (
                code!(w=> #[allow(unreachable_code)] if (#form).0.holds() { (#form).0.gate(); #receiver = #value; }),
                value,
            )
        };
        let (others, borrows_last) = (
            self.rest(arguments),
            self.call.receiver().is_some_and(|receiver| receiver.can_be_borrowed_last),
        );
        // What is spelt as an owned receiver may be a reference: `Self`, or an alias.
        match receives.filter(|kind| *kind != Receives::Owned).map(|kind| (kind, take(kind).1)) {
            Some((Receives::Unique, taken)) if borrows_last => {
                code!(w=> match #others { #rest => #link.join(#taken, #rest) })
            }
            Some((_, taken)) => code!(w=> #link.join(#taken, #others)),
            None => {
                let [shared, unique, owned] =
                    [Receives::Shared, Receives::Unique, Receives::Owned].map(|kind| take(kind).0);
                let (early, late) =
                    if borrows_last { (None, Some(unique)) } else { (Some(unique), None) };
                code! {w=> ({
                    #[allow(clippy::useless_let_if_seq)]
                    let mut #receiver = #rt::None;
                    #shared #owned #early
                    match #others { #rest => { #late #link.join(#receiver, #rest) } }
                })}
            }
        }
    }

    /// The arguments after the receiver, as a tuple. They pass through a stand-in with the method's
    /// name; for a plain callee the stand-in is the real receiver, so that they infer as usual.
    fn rest(&self, arguments: &[TokenStream]) -> TokenStream {
        let (w, rt, Names { link, written, stand_in, .. }) = (&self.w, &self.w.rt, &self.w.names);
        let (method, name, parameters) = (
            self.call.name(),
            self.call.name().map(|name| w.hygienic(name)),
            w.parameters(0..arguments.len()),
        );
        let types = w.type_parameters(arguments.len());
        code! {w=>
            (*#link.receiver_stand_in(#written, &{
                #[derive(::core::clone::Clone, ::core::marker::Copy)]
                struct #stand_in<T>(T);
                impl<#(#types),*> #stand_in<#rt::Exactly<(#(#types,)*)>> {
                    #[inline(always)]
                    #[allow(clippy::unused_unit, clippy::too_many_arguments)]
                    fn #name(self, #(#parameters: #types),*) -> (#(#types,)*) {
                        (#(#parameters,)*)
                    }
                }
                #stand_in(#link.rest())
            })).#method(#(#arguments),*)
        }
    }
}
