//! Refusals that only the compiler can decide, because they depend on types.

use proc_macro2::TokenStream;
use syn::Expr;

use super::code;
use super::site::SiteWriter;
use crate::plan::{Check, Question};
use crate::syntax::bare;

impl SiteWriter<'_> {
    /// A statement that fails to compile if the check's answer is yes. It may also change `call`.
    pub fn check(&mut self, check: &Check, call: &mut Expr) -> TokenStream {
        let rt = self.w.rt.clone();
        let answer = match &check.question {
            Question::AnyContinuesChain(probes) => self.w.any_continues_chain(probes),
            Question::IsTraitMethod(probe) => {
                self.w.probe(probe, |marker, _| code!(self.w=> #marker.__tco_is_trait_method()))
            }
            Question::NotShadowed(name) => {
                let (in_trait, name) = (self.w.sibling_path(name), self.w.own(name));
                code!(self.w=> #rt::compare(&#in_trait, &Self::#name).__tco_same())
            }
            Question::Reaches(wanted, guard) => {
                let observed = self.observe_computed_receiver(call);
                let written = observed.map(|observed| self.written_receiver.replace(observed));
                let reaches = self.reaches(&code!(self.w=> #rt::Witness::<#wanted>::unknown()));
                let also =
                    self.compile_time_guard(*guard).map(|answer| code!(self.w=> .and(#answer)));
                let answer =
                    code!(self.w=> { let __tco_written = #rt::Witness::unknown(); #reaches #also });
                if let Some(written) = written {
                    self.written_receiver = written;
                    self.refuse_after_body(&answer, check);
                    return TokenStream::new();
                }
                answer
            }
            Question::PathIsSelf => {
                self.check_path(check, call);
                return TokenStream::new();
            }
        };
        self.w.dead(&self.refuse_if(&answer, &check.problem, &check.advice))
    }

    /// The arguments and the context may be needed to infer which function a path names. So the path
    /// stays in place, and is compared with the function after the body.
    fn check_path(&mut self, check: &Check, call: &mut Expr) {
        let Expr::Call(call) = call else {
            return;
        };
        let (rt, observed) = (self.w.rt.clone(), self.observe(&mut call.func));
        self.refuse_after_body(
            &code!(self.w=> #rt::compare(__tco_own, &#observed).__tco_same()),
            check,
        );
        self.needs.own = true;
    }

    /// The call may be needed to infer the type of a computed receiver too.
    fn observe_computed_receiver(&mut self, call: &mut Expr) -> Option<Expr> {
        match call {
            Expr::MethodCall(call) if self.has_computed_receiver() => {
                Some(self.observe(&mut call.receiver))
            }
            _ => None,
        }
    }

    /// Passes `value` through a witness, and returns an expression of its type for dead code.
    fn observe(&mut self, value: &mut Expr) -> Expr {
        let (w, written) = (&self.w, bare(value));
        let witness = w.numbered("observed", self.needs.witnesses.len());
        let (passed, observed) = (code!(w=> #witness.pass(#written)), code!(w=> #witness.any()));
        // The user's span, so that `#[track_caller]` reports the same place.
        *value = Expr::Verbatim(quote::quote_spanned!(self.call.ends.0=> (#passed)));
        self.needs.witnesses.push(witness);
        Expr::Verbatim(observed)
    }

    fn refuse_after_body(&mut self, answer: &TokenStream, check: &Check) {
        let refusal = self.w.dead(&self.refuse_if(answer, &check.problem, &check.advice));
        self.needs.late_checks.extend(refusal);
    }

    pub fn refuse_if(&self, answer: &TokenStream, problem: &str, advice: &str) -> TokenStream {
        let rt = &self.w.rt;
        code! {self.w=>
            let __tco_answer = #answer;
            {
                #[diagnostic::on_unimplemented(message = #problem, label = #advice)]
                trait Allowed {}
                impl Allowed for #rt::No {}
                let _: &dyn Allowed = &__tco_answer;
            }
        }
    }
}
