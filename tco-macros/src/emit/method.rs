//! The eliminated form of a call in method syntax.

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use syn::{Expr, Index, ReceiverKind, UnOp};

use super::code;
use super::site::{Eliminated, SiteWriter};
use crate::model::Receives;
use crate::plan::{Guard, Probe};
use crate::syntax::{any_token, bare, is_punct, mentions, name_of};

/// Enough samples for the three dereferences that the runtime's walk follows.
const MOST_SAMPLES: usize = 6;

impl SiteWriter<'_> {
    pub fn method_loop(&mut self, guard: Guard) -> Eliminated {
        if guard == Guard::NotShadowed && self.call.on_self {
            return self.trait_method_loop();
        }
        let link = self.own_link();
        let not_shadowed = self.compile_time_guard(guard);
        self.method_form(&link, not_shadowed)
    }

    /// In a trait impl, only the arguments tell which impl of a generic trait `self.method(..)` goes to.
    fn trait_method_loop(&mut self) -> Eliminated {
        self.needs.own = true;
        let (w, rt) = (self.w.clone(), self.w.rt.clone());
        let name = w.own(&w.function.sig().ident);
        let link = w.dynamic_link(self.call.arity);
        let Eliminated { setup, guard, confirmed } =
            self.method_form(&code!(w=> #link.restart()), None);
        Eliminated {
            setup: code!(w=> let __tco_callee = Self::#name; #setup),
            guard,
            confirmed: code! {w=> (match #confirmed {
                __tco_confirmed => #rt::compare(__tco_own, &__tco_callee).__tco_same().filter(__tco_confirmed),
            })},
        }
    }

    /// `self.method(..)` to a method of an annotated trait that this impl does not define.
    pub fn if_provided(&mut self, probe: &Probe) -> Eliminated {
        let (w, rt) = (self.w.clone(), self.w.rt.clone());
        let (arity, context) = (w.arity(self.call.arity), w.safety(self.call.in_unsafe));
        let twin = self.call.name().map(|name| w.hidden("call", name));
        let names: Vec<_> =
            (1..self.call.arity).map(|index| w.numbered("argument", index)).collect();
        let own = w.function.receiver_type().map(super::signature::without_lifetimes);
        let link = w.probe(probe, |marker, _| code! {w=> {
            struct Idle;
            impl Idle {
                fn #twin(self, #(#names: (),)* _: #rt::Cx<#rt::Safe>) -> #rt::Done<()> { #rt::dead() }
            }
            #rt::needs_std(#marker.__tco_is_trait_method().negate());
            unsafe { #rt::probe(#marker, #arity, #context).__tco_link_provided(
                (#rt::Witness::<Self>::unknown(), #rt::Witness::<#own>::unknown(), Idle),
                |__tco_this, #(#names,)* __tco_cx| __tco_this.#twin(#(#names,)* __tco_cx),
            )}
        }});
        self.method_form(&link, None)
    }

    pub fn own_link(&mut self) -> TokenStream {
        self.needs.shape = true;
        let (w, rt) = (&self.w, &self.w.rt);
        // A new witness, so that the lifetimes of this call are not tied to those of the others.
        let tie = w.dead(&code!(w=> __tco_same.is(&__tco_shape.any());));
        code!(w=> { let __tco_same = #rt::Witness::unknown(); #tie #rt::Link::again(__tco_same) })
    }

    pub fn compile_time_guard(&mut self, guard: Guard) -> Option<TokenStream> {
        self.needs.own |= guard == Guard::NotShadowed;
        let (w, rt) = (&self.w, &self.w.rt);
        let name = w.own(&w.function.sig().ident);
        (guard == Guard::NotShadowed)
            .then(|| code!(w=> #rt::compare(__tco_own, &Self::#name).__tco_same()))
    }

    /// The call through `link`, provided that method resolution goes there and `also` is `Yes`.
    pub fn method_form(&mut self, link: &TokenStream, also: Option<TokenStream>) -> Eliminated {
        Eliminated { setup: self.resolve(link, also), guard: None, confirmed: self.join() }
    }

    /// Binds `__tco_link` to `link`, or to `Plain` if the call goes elsewhere.
    pub fn resolve(&mut self, link: &TokenStream, also: Option<TokenStream>) -> TokenStream {
        let reaches = self.reaches(&code!(self.w=> __tco_link.wanted()));
        let (w, rt) = (&self.w, &self.w.rt);
        let also = also.map(|answer| code!(w=> .and(#answer)));
        let resolve = w.dead(&code!(w=> __tco_reaches.is(&#reaches #also);));
        code! {w=>
            let __tco_link = #link;
            let (__tco_written, __tco_reaches) = (#rt::Witness::unknown(), #rt::Witness::unknown());
            #resolve
            let __tco_link = __tco_reaches.value().filter(__tco_link);
        }
    }

    /// The eliminated form names the receiver several times. One that is not a place is evaluated
    /// once, so that there is one type to infer.
    pub fn with_receiver_bound(
        &mut self,
        statements: impl FnOnce(&mut Self) -> TokenStream,
    ) -> TokenStream {
        if !self.has_computed_receiver() {
            return statements(self);
        }
        let variable: Expr = syn::parse_quote_spanned!(self.w.span=> __tco_computed);
        let receiver = std::mem::replace(&mut self.head, variable.clone());
        let written = self.written_receiver.replace(variable);
        let statements = statements(self);
        (self.head, self.written_receiver) = (receiver, written);
        let receiver = &self.head;
        code!(self.w=> match (#receiver) { mut __tco_computed => { #statements } })
    }

    pub fn has_computed_receiver(&self) -> bool {
        self.call.is_method()
            && matches!(
                self.head,
                Expr::Call(_) | Expr::MethodCall(_) | Expr::Try(_) | Expr::Struct(_)
            )
    }

    /// Evaluates the receiver and the arguments for `__tco_link`.
    pub fn join(&self) -> TokenStream {
        let receives = self.w.function.receives();
        let is_reference = self.call.on_self && receives != Some(Receives::Owned);
        self.join_as(receives, is_reference, &self.expectation())
    }

    /// A receiver that `is_reference` coerces to what the method takes. Others are taken as it `receives`.
    pub fn join_as(
        &self,
        receives: Option<Receives>,
        is_reference: bool,
        expectation: &TokenStream,
    ) -> TokenStream {
        let (w, receiver) = (&self.w, &self.head);
        let borrowed = code!(w=> __tco_link.borrowed().__tco_taken());
        let (taken, value) = match receives {
            _ if is_reference => (borrowed, receiver.to_token_stream()),
            Some(Receives::Shared) => (borrowed, code!(w=> (#receiver).__tco_shared())),
            Some(Receives::Unique) => (borrowed, code!(w=> (#receiver).__tco_unique())),
            _ => (code!(w=> __tco_link.owned()), receiver.to_token_stream()),
        };
        let rest = self.rest();
        let is_unique = receives == Some(Receives::Unique) && !is_reference;
        if is_unique && self.can_borrow_receiver_last() {
            return code! {w=> (match #rest {
                __tco_rest => __tco_link.join((#expectation, #taken), #value, __tco_rest),
            })};
        }
        code!(w=> __tco_link.join((#expectation, #taken), #value, #rest))
    }

    /// Borrowing a place after the arguments does what a two-phase borrow does, if none assigns to it.
    pub fn can_borrow_receiver_last(&self) -> bool {
        let arguments = &self.arguments;
        let may_assign = any_token(quote::quote!(#(#arguments)*), &mut |rest| {
            matches!(rest[0], proc_macro2::TokenTree::Ident(_))
                && is_punct(rest.get(1), '=')
                && !is_punct(rest.get(2), '=')
                && !is_punct(rest.get(2), '>')
        });
        is_place(&self.head) && !may_assign
    }

    /// The arguments after the receiver, as a tuple. They pass through a stand-in with the method's
    /// name; for a plain callee the stand-in is the real receiver, so that they infer as usual.
    pub fn rest(&self) -> TokenStream {
        let (w, rt, arguments) = (&self.w, &self.w.rt, &self.arguments);
        let written = self.call.name();
        let name = written.map(|name| w.own(name));
        let names: Vec<_> =
            (0..arguments.len()).map(|index| w.numbered("argument", index)).collect();
        let types: Vec<_> =
            (0..arguments.len()).map(|index| Ident::new(&format!("A{index}"), w.span)).collect();
        code! {w=>
            (*__tco_link.proxy(__tco_written, &{
                #[derive(::core::clone::Clone, ::core::marker::Copy)]
                struct Method<T>(T);
                impl<#(#types),*> Method<#rt::Exactly<(#(#types,)*)>> {
                    #[inline(always)]
                    #[allow(clippy::unused_unit, clippy::too_many_arguments)]
                    fn #name(self, #(#names: #types),*) -> (#(#types,)*) {
                        (#(#names,)*)
                    }
                }
                Method(__tco_link.rest())
            })).#written(#(#arguments),*)
        }
    }

    /// For dead code: `Yes` if the call resolves to a method whose receiver `wanted` stands for.
    /// It also infers `__tco_written`, the receiver's type.
    pub fn reaches(&mut self, wanted: &TokenStream) -> TokenStream {
        let (w, rt, receiver) = (&self.w, &self.w.rt, &self.written_receiver);
        let start = code!(w=> { __tco_written.is(&(#receiver)); #rt::walk(#wanted, __tco_written).start() });
        self.sampled(&start, None)
    }

    /// For dead code: `Yes` if no method of the call's name is found along the walk from `start`,
    /// before the walk ends or the method `goal` is found.
    pub fn sampled(&mut self, start: &TokenStream, goal: Option<&Ident>) -> TokenStream {
        let (parameters, values): (Vec<_>, Vec<_>) =
            (1..self.call.arity).map(|index| self.sample_argument(index)).unzip();
        let (w, rt) = (&self.w, &self.w.rt);
        let name = self.call.name().map(|name| w.own(name));
        let goal = goal.into_iter().collect::<Vec<_>>();
        let step = code! {w=>
            #(let __tco_walk = __tco_walk.unless(__tco_walk.__tco_sample(__TcoIdle).0.#goal()).__tco_search_on();)*
            let (mut __tco_sample, __tco_next) = __tco_walk.__tco_sample(__TcoIdle);
            let __tco_walk = __tco_next.gave(__tco_sample.#name(#(#values),*)).__tco_proceed();
        };
        let steps: TokenStream = std::iter::repeat_n(step, self.sample_count()).collect();
        let methods = |receiver: TokenStream| {
            code! {w=>
                fn #name(#receiver, #(_: #parameters),*) -> #rt::Clear { #rt::Clear }
                #(fn #goal(#receiver) -> #rt::Clear { #rt::Clear })*
            }
        };
        let (last, first) = (methods(code!(w=> &mut self)), methods(code!(w=> self)));
        code! {w=> ({
            let __tco_walk = #start;
            {
                trait __TcoSample { #last }
                impl<T: #rt::Reference> __TcoSample for T {}
                struct __TcoIdle;
                impl __TcoIdle { #first }
                #steps
                __tco_walk.answer()
            }
        })}
    }

    fn sample_count(&self) -> usize {
        match self.w.function.sig().receiver().map(|receiver| &receiver.kind) {
            Some(ReceiverKind::Value) if self.call.on_self => 0,
            Some(ReceiverKind::Reference(..)) if self.call.on_self => 1,
            _ => MOST_SAMPLES,
        }
    }

    /// A parameter type and a value for a sample. A method that intercepts is most often this same
    /// method of a trait, whose generics only the function's own arguments can infer.
    fn sample_argument(&mut self, index: usize) -> (TokenStream, TokenStream) {
        let (w, rt, function) = (&self.w, &self.w.rt, self.w.function);
        let has_own_name = self.call.name().is_some_and(|name| name_of(name) == function.name);
        let ty = function.parameter_types().nth(index).flatten().to_token_stream();
        let mut generics =
            function.generic_names().into_iter().map(Ident::to_string).chain(["impl".to_owned()]);
        if has_own_name && generics.any(|generic| mentions(ty.clone(), &generic)) {
            self.needs.shape = true;
            let index = Index { index: index as u32, span: w.span };
            return (code!(w=> impl ::core::marker::Sized), code!(w=> __tco_shape.any().#index));
        }
        (code!(w=> ()), code!(w=> #rt::any()))
    }
}

fn is_place(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Path(_) => true,
        Expr::Field(field) => is_place(&field.base),
        Expr::Unary(unary) => matches!(unary.op, UnOp::Deref(_)) && is_place(&unary.expr),
        _ => false,
    }
}
