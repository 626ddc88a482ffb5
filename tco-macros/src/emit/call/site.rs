//! Puts a call together: its refusals, its calls to heap frames, and its jump.

use proc_macro2::TokenStream;
use quote::quote;

use super::writer::{CallWriter, Operands};
use crate::emit::writer::code;
use crate::names::Names;
use crate::plan::site::{Form, Jump, LinkPlan, Otherwise};

impl CallWriter<'_> {
    /// An expression for the call, from as many `copies` of its operands as the plan asks for.
    pub fn site(mut self, mut copies: Vec<Operands>) -> TokenStream {
        let (w, site, mut operands) = (self.w.clone(), self.site, copies.remove(0));
        // The user's import of `tail!` still counts as used.
        let mut before: TokenStream =
            self.call.tail_macro.iter().map(|path| quote!(#path!(@ordinary);)).collect();
        let Some(caller) = self.caller else {
            // With the fallbacks in scope, no trait of the user's can answer a probe in their place.
            let (rt, jump) = (&w.rt, self.jump(operands, &mut copies));
            return code!(w=> ({ use #rt::fallback::*; #jump; }));
        };
        for refusal in &site.refusals {
            before.extend(self.refusal(caller, refusal, &mut operands));
        }
        let returns = &w.names.returns;
        let mut value = match (site.heap.first().filter(|call| call.is_certain), &site.jump) {
            (Some(member), _) => self.heap_call(caller, member, operands),
            (_, Jump::Loop) => self.self_loop(caller, operands),
            (_, Jump::ConstLoop) => self.const_loop(caller, copies.remove(0), &operands),
            // The block still has the call's type and does not diverge, so that no lint changes.
            (_, Jump::Link(link)) if link.otherwise == Otherwise::Unreachable => {
                let jump = self.jump(operands, &mut copies);
                code!(w=> ({ if true { #jump } #returns.any() }))
            }
            _ => self.jump(operands, &mut copies),
        };
        for (member, operands) in site.heap.iter().zip(&copies) {
            value = self.heap_call_if_reached(caller, member, operands, &value);
        }
        if before.is_empty() {
            value
        } else {
            code!(w=> ({ #before #value }))
        }
    }

    fn jump(&mut self, operands: Operands, copies: &mut Vec<Operands>) -> TokenStream {
        match &self.site.jump {
            Jump::Link(link) if link.has_two_forms() => {
                self.two_forms(link, copies.remove(0), &operands)
            }
            Jump::Link(link) if link.form == Form::Function => self.function_form(link, operands),
            Jump::Link(link) => self.required_method_form(link, operands),
            _ => self.ordinary(self.written(&operands)),
        }
    }

    /// The eliminated form stands before the `written` call, behind a verdict that is tested first
    /// and inferred last.
    fn two_forms(
        &mut self,
        link: &LinkPlan,
        operands: Operands,
        written: &Operands,
    ) -> TokenStream {
        let (w, rt) = (self.w.clone(), self.w.rt.clone());
        let Names { is_eliminated, returning, .. } = &w.names;
        let (eliminated, test) = if link.form == Form::Function {
            // It has a value only if the callee proves at run time to be another function.
            let value = self.function_form(link, operands);
            (code!(w=> break #returning #value;), None)
        } else {
            (self.method_form(link, operands), self.run_time_test())
        };
        // An `async fn` must not hold a future of its own, even on a path that never runs.
        let is_dead = test.is_none() && self.call.awaited.is_some();
        let gate = is_dead.then(|| {
            w.quietly(&code!(w=> #rt::Witness::of(&#is_eliminated.value().negate()).gate();))
        });
        let (test, ordinary) = (test.into_iter(), self.ordinary(self.written(written)));
        code! {w=> ({
            let #is_eliminated = #rt::Witness::unknown();
            #[allow(unreachable_code, clippy::diverging_sub_expression)]
            if #is_eliminated.holds() #(&& #test)* {
                #is_eliminated.gate();
                #eliminated
            }
            #gate
            #ordinary
        })}
    }
}
