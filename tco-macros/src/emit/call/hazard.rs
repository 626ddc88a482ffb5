//! What an eliminated call would break by dropping the caller's locals first: guards and raw pointers.

use proc_macro2::{Ident, TokenStream};
use syn::spanned::Spanned;
use syn::Index;

use super::writer::CallWriter;
use crate::emit::exits::Exit;
use crate::emit::writer::code;
use crate::plan::site::OnHazard;
use crate::scan::Pointer;

/// Statements for before the arguments are evaluated, and for after.
#[derive(Default)]
pub struct Hazards {
    pub before: TokenStream,
    pub after: TokenStream,
}

impl CallWriter<'_> {
    /// `is_eliminated` is an answer and `arguments` a tuple, both for dead code after the arguments.
    pub fn hazards(
        &mut self,
        is_eliminated: &TokenStream,
        arguments: Option<&TokenStream>,
    ) -> Hazards {
        let (mut hazards, call) = (Hazards::default(), self.call);
        if self.site.on_hazard == OnHazard::Ignore {
            return hazards;
        }
        let warns = self.site.on_hazard == OnHazard::RefuseOrWarn;
        for (number, pointer) in call.pointers.iter().enumerate() {
            let (w, rt, index) =
                (&self.w, &self.w.rt, Index { index: pointer.argument as u32, span: self.w.span });
            let applies = match arguments {
                _ if pointer.origin.is_raw => is_eliminated.clone(),
                Some(arguments) => {
                    code!(w=> #is_eliminated.and(#rt::Witness::of(&#arguments.#index).__tco_is_raw()))
                }
                None => continue,
            };
            if pointer.origin.is_plain_borrow {
                self.refuse_local(pointer, number, &applies, &mut hazards);
            } else if warns {
                hazards.after.extend(self.warn_of_pointer(pointer, &applies));
            }
        }
        for guard in call.guards.iter().filter(|_| warns) {
            hazards.after.extend(self.warn_of_guard(guard, is_eliminated));
        }
        hazards
    }

    /// A branch that never runs carries the same borrow out of the function's scope, and the borrow
    /// checker decides whether it is of a local.
    fn refuse_local(
        &mut self,
        pointer: &Pointer,
        number: usize,
        applies: &TokenStream,
        hazards: &mut Hazards,
    ) {
        self.needs.escape = true;
        let (w, place) = (self.w.at(pointer.origin.of.span()), &pointer.origin.of);
        let (rt, verdict) = (&w.rt, w.names.numbered("is_raw", number));
        let place = if pointer.origin.root.is_some() {
            code!(w=> #place)
        } else {
            code!(w=> #rt::any::<u8>())
        };
        let escape = Exit::for_borrows(&self.w).take(&w, &code!(w=> #rt::Borrowed::of(&#place)));
        hazards.before.extend(code! {w=>
            let #verdict = #rt::Witness::unknown();
            #[allow(unreachable_code)]
            if false { #verdict.gate(); #escape }
        });
        hazards.after.extend(w.dead(&code!(w=> #verdict.is(&#applies);)));
    }

    fn warn_of_pointer(&self, pointer: &Pointer, applies: &TokenStream) -> TokenStream {
        let (w, rt, origin) = (&self.w, &self.w.rt, &pointer.origin);
        let (owners, buffer) =
            (origin.owners(), origin.is_inside.then_some(&origin.of).into_iter());
        let warning = Ident::new("leaves_pointer_dangling", pointer.span);
        w.dead(&code! {w=>
            #rt::EliminatedCall(unsafe {
                #applies
                    #(.and(#rt::Witness::of(&#owners).__tco_owns_contents()))*
                    #(.and(#rt::Witness::of(&#buffer).__tco_is_buffer().or(#rt::Witness::of(&#buffer).__tco_has_destructor())))*
            }).#warning();
        })
    }

    fn warn_of_guard(&mut self, guard: &Ident, is_eliminated: &TokenStream) -> TokenStream {
        let (witness, verdict) = (self.late_witness(), self.late_witness());
        let (w, rt, warning) = (&self.w, &self.w.rt, Ident::new("drops_guard_early", guard.span()));
        self.needs.late_checks.extend(w.dead(&code! {w=>
            #rt::EliminatedCall(#verdict.any().and(#witness.__tco_inner().__tco_inner().__tco_has_destructor())).#warning();
        }));
        w.dead(&code!(w=> #witness.is(&#guard); #verdict.is(&#is_eliminated);))
    }
}
