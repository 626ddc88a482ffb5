//! Writes the jump of an eliminated call, once it has a descriptor: round the loop, or out of the body.

use proc_macro2::TokenStream;
use quote::quote;

use super::hazard::Hazards;
use super::probe;
use super::writer::CallWriter;
use crate::emit::writer::code;
use crate::names::Names;
use crate::plan::layout::Place;
use crate::plan::site::{LinkPlan, Otherwise, Way};

impl CallWriter<'_> {
    /// Asks a link that is `ready` for its route, if the call may be ordinary.
    pub fn route(
        &self,
        plan: &LinkPlan,
        ready: &TokenStream,
        test: Option<TokenStream>,
    ) -> TokenStream {
        let leaves_group =
            (!plan.only_if.is_empty()).then(|| probe::any_continues_chain(&self.w, &plan.only_if));
        let conditions = leaves_group.into_iter().chain(test);
        code!(self.w=> #ready #(.only_if(#conditions))*.__tco_route())
    }

    /// Statements for before the arguments, and those that leave. The latter diverge, and are dead
    /// code if the call has proved to be ordinary.
    pub fn leave(&mut self, plan: &LinkPlan) -> (TokenStream, TokenStream) {
        let (w, rt) = (self.w.clone(), self.w.rt.clone());
        let Names { call, callee, link, verdict, next_round, again, .. } = &w.names;
        let is_eliminated = code!(w=> #call.is_eliminated());
        let Hazards { before, after } =
            self.hazards(&is_eliminated, Some(&code!(w=> #call.peek())));
        let refusal = (plan.otherwise == Otherwise::Refused).then(|| {
            let problem =
                "this function can eliminate only calls to itself, and this call goes to another";
            w.refuse_if(&code!(w=> #is_eliminated.negate()), problem, "remove `tail!`")
        });
        let round = w.with_hint(&code!(w=> #verdict.keep(#call.arguments())));
        let repeat = code!(w=> #next_round = #round; break #again;);
        let jump = match (plan.may_loop(), plan.may_exit()) {
            (true, false) => code!(w=> let #verdict = #rt::Witness::of(&#is_eliminated); #repeat),
            (true, true) => {
                let (own, exit) = (self.own(), self.exit());
                code! {w=>
                    let #verdict = #rt::Witness::of(&#is_eliminated.and(#rt::compare(&#own, #callee).__tco_same()));
                    if #verdict.holds() { #verdict.gate(); #repeat }
                    #exit
                }
            }
            (false, _) => self.exit(),
        };
        let outcome = &w.names.is_eliminated;
        let infer = plan.has_two_forms().then(|| w.dead(&code!(w=> #outcome.is(&#is_eliminated);)));
        // Only now have the arguments settled the generics that the twin is to take.
        let has_twin = plan.ways.iter().any(|way| matches!(way, Way::Twin(_)));
        let match_twin = has_twin.then(|| code!(w=> #link.__tco_match_twin();));
        (before, w.quietly(&code!(w=> #match_twin #infer #refusal #after #call.gate(); #jump)))
    }

    fn exit(&mut self) -> TokenStream {
        let (w, Names { call, frames, .. }) = (&self.w, &self.w.names);
        match (&self.needs.macro_exit, self.caller.map(|caller| caller.layout().place)) {
            (Some(exit), _) => exit.take(w, &code!(w=> #call.without_site())),
            // An enum that holds a callee's frame would stay part of the caller's.
            (_, Some(Place::Heap)) => {
                self.needs.exits.unshared(w).take(w, &code!(w=> #frames.leave(#call)))
            }
            _ => self.needs.exits.leave(w, &quote!(#call)),
        }
    }
}
