//! Refusals that only the compiler can decide, because they depend on types.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::Type;

use super::probe;
use super::writer::{CallWriter, Operands};
use crate::emit::signature::{without_lifetimes, FunctionWriter};
use crate::emit::writer::code;
use crate::input::syntax::replace_self_type;
use crate::plan::site::{Question, Refusal};

impl CallWriter<'_> {
    /// A statement that fails to compile if the answer is yes. It may also change the head of `operands`.
    pub fn refusal(
        &mut self,
        caller: &FunctionWriter,
        (question, refusal): &(Question, Refusal),
        operands: &mut Operands,
    ) -> TokenStream {
        let (w, rt, witnesses) = (self.w.clone(), self.w.rt.clone(), self.needs.witnesses.len());
        let answer = match question {
            Question::AnyContinuesChain(probes) => probe::any_continues_chain(&w, probes),
            Question::IsTraitMethod(probe) => {
                let marker = probe::marker(&w, probe);
                code!(w=> #marker.is_in_trait())
            }
            Question::NotShadowed(name) => {
                let (in_trait, name) =
                    (caller.path_in(caller.function.trait_path(), name), w.hygienic(name));
                code!(w=> #rt::compare(&#in_trait, &Self::#name).__tco_same())
            }
            Question::PathIsOwn => {
                let (own, callee) = (self.own(), self.observe(operands));
                code!(w=> #rt::compare(&#own, &#callee).__tco_same())
            }
            Question::PathIsNotOwn => {
                let (own, callee) = (self.own(), &operands.head);
                code!(w=> #rt::compare(&#own, &#callee).__tco_same().negate())
            }
            Question::Reaches(member) => self.reaches_member(caller, *member, operands),
        };
        let statement = w.refuse_if(&answer, &refusal.problem, &refusal.advice);
        if self.needs.witnesses.len() == witnesses {
            return statement;
        }
        self.needs.late_checks.extend(statement);
        TokenStream::new()
    }

    fn reaches_member(
        &mut self,
        caller: &FunctionWriter,
        member: usize,
        operands: &mut Operands,
    ) -> TokenStream {
        let (w, rt, target) = (self.w.clone(), self.w.rt.clone(), &caller.group[member]);
        let owner = target.owner_seen_from(caller.function).to_token_stream();
        let wanted = Type::Verbatim(replace_self_type(
            target
                .receiver_type()
                .map(|ty| without_lifetimes(ty, &target.sig().generics))
                .to_token_stream(),
            &owner,
        ));
        let is_computed = self.call.receiver().is_some_and(|receiver| receiver.is_computed);
        let receiver =
            if is_computed { self.observe(operands) } else { operands.dead_head.clone() };
        let (reaches, written) = (
            self.reaches(&receiver, &code!(w=> #rt::Witness::<#wanted>::unknown())),
            &w.names.written,
        );
        let also = std::ptr::eq(target, caller.function)
            .then(|| self.compile_time_test())
            .flatten()
            .into_iter();
        code!(w=> { let #written = #rt::Witness::unknown(); #reaches #(.and(#also))* })
    }

    /// The call may be needed to infer the type of its head. So that passes through a witness, and is
    /// asked about after the body. Returns an expression of its type.
    fn observe(&mut self, operands: &mut Operands) -> TokenStream {
        let (witness, w, head) = (self.late_witness(), &self.w, &operands.head);
        operands.head = code!(w=> #witness.pass(#head));
        code!(w=> #witness.any())
    }
}
