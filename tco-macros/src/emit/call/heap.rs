//! A call from one heap frame to another.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{ExprPath, PathArguments};

use super::hazard::Hazards;
use super::probe::sibling_path;
use super::writer::{CallWriter, Operands};
use crate::emit::signature::FunctionWriter;
use crate::emit::writer::code;
use crate::names::{Hidden, Names};
use crate::plan::site::HeapCall;
use crate::scan::Callee;

impl CallWriter<'_> {
    /// A call that certainly goes to the member only needs another name.
    pub fn heap_call(
        &mut self,
        caller: &FunctionWriter,
        plan: &HeapCall,
        Operands { head, arguments, .. }: Operands,
    ) -> TokenStream {
        let (w, is_free, turbofish) =
            (&self.w, caller.group[plan.target].is_free(), self.call.turbofish());
        let name = w.names.hidden(Hidden::Heap, self.call.name().filter(|_| !is_free));
        let callee = match &self.call.callee {
            Callee::Path(path, _) if is_free => {
                let mut companion: ExprPath = path.clone();
                companion
                    .path
                    .segments
                    .iter_mut()
                    .for_each(|segment| segment.arguments = PathArguments::None);
                code!(w=> #companion::#name)
            }
            Callee::Path(path, _) => sibling_path(path, &quote!(#name)),
            _ => code!(w=> (#head).#name),
        };
        self.push_frame(plan, &code!(w=> #callee #turbofish(#(#arguments),*)))
    }

    /// The call to the member if the method resolves to it, and else `otherwise`. Unlike an `if`, the
    /// labelled blocks let temporaries live to the end of the user's statement.
    pub fn heap_call_if_reached(
        &mut self,
        caller: &FunctionWriter,
        plan: &HeapCall,
        operands: &Operands,
        otherwise: &TokenStream,
    ) -> TokenStream {
        let (w, rt, target) = (self.w.clone(), self.w.rt.clone(), &caller.group[plan.target]);
        let (Names { link, callee, .. }, parameters) = (&w.names, w.parameters(0..self.call.arity));
        let (owner, name, arity) = (
            target.owner_seen_from(caller.function),
            self.call.name().map(|name| w.hygienic(name)),
            w.arity(self.call.arity),
        );
        let (verdict, expected) =
            (w.names.numbered("is_member", plan.target), w.names.numbered("expected", plan.target));
        let number = self.needs.fresh_number();
        let (done, other) = (w.names.label("called", number), w.names.label("other", number));
        let is_own = std::ptr::eq(target, caller.function);
        let member = match is_own {
            true => self.link_own(),
            false => {
                code!(w=> { let #callee = <#owner>::#name; let #link = #rt::link_for_types(#arity, #callee, #callee); #link.__tco_match_bounds(); #link })
            }
        };
        let confirm = self.keep_link_if_reached(&operands.dead_head, None);
        let (packed, frame) = (
            self.packed(target.receives(), operands),
            w.names.hidden(Hidden::Heap, self.call.name()),
        );
        // For a plain callee nothing else would infer the generics of this dead call.
        let (turbofish, own) = is_own.then(|| (caller.turbofish(), self.own_arguments())).unzip();
        let tie =
            own.map(|own| w.dead(&code!(w=> #rt::Witness::of(&#own).is(&(#(#parameters,)*));)));
        let value =
            self.push_frame(plan, &code!(w=> <#owner>::#frame #turbofish(#(#parameters),*)));
        let gate = w.quietly(&code!(w=> #verdict.gate();));
        code! {w=> (#done: {
            let #expected = #rt::Witness::unknown();
            #expected.pass(#rt::second(
                #other: {
                    let #link = #member;
                    #confirm
                    let #verdict = #link.found();
                    if !#verdict.holds() { break #other; }
                    #gate
                    break #done match #link.unpack(#expected, #packed) {
                        (#(#parameters,)*) => { #tie #verdict.keep(#value) }
                    }
                },
                #otherwise,
            ))
        })}
    }

    /// The value of the call, given the callee's `frame`.
    fn push_frame(&mut self, plan: &HeapCall, frame: &TokenStream) -> TokenStream {
        let (w, rt) = (self.w.clone(), self.w.rt.clone());
        let Names { frames, returns, returning, .. } = &w.names;
        if plan.is_tail {
            let Hazards { before, after } = if plan.is_certain {
                self.hazards(&code!(w=> #rt::Yes), None)
            } else {
                Hazards::default()
            };
            let leave = self.needs.exits.unshared(&w).take(&w, frame);
            return code!(w=> ({ #[allow(unreachable_code)] if true { #before #after #leave } #returns.any() }));
        }
        // The label cannot be reached from an async block that a macro puts around the call.
        code! {w=> ({
            #[allow(unreachable_code)]
            if false { break #returning #returns.any(); }
            #frames.call(#frame).await
        })}
    }
}
