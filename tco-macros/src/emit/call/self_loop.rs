//! A self call as an assignment to the arguments of the next round, with no link.

use proc_macro2::TokenStream;
use quote::{quote, ToTokens};
use syn::Index;

use super::hazard::Hazards;
use super::writer::{CallWriter, Operands};
use crate::emit::signature::FunctionWriter;
use crate::emit::writer::code;
use crate::input::function::Receives;
use crate::names::Names;

/// The places that hold the arguments between rounds.
pub fn next_arguments(f: &FunctionWriter) -> Vec<TokenStream> {
    let (w, arguments) = (&f.w, &f.w.names.next_round);
    let place = |index: usize| match f.layout().keeps_arguments_apart {
        true => w.names.numbered("next", index).into_token_stream(),
        false => {
            let index = Index { index: index as u32, span: w.span };
            code!(w=> (#arguments.0).#index)
        }
    };
    (0..f.function.arity()).map(place).collect()
}

/// What the variable `next_round` holds for these `arguments`. A `const fn` cannot drop the hint.
pub fn round_of(f: &FunctionWriter, arguments: &TokenStream) -> TokenStream {
    if f.function.is_const() {
        code!(f.w=> (#arguments,))
    } else {
        f.w.with_hint(arguments)
    }
}

impl CallWriter<'_> {
    pub fn self_loop(
        &mut self,
        caller: &FunctionWriter,
        Operands { head, mut arguments, .. }: Operands,
    ) -> TokenStream {
        let is_method = self.call.is_method();
        arguments.splice(..0, is_method.then(|| head.clone()));
        let (assign, test) = (self.assign(caller, &arguments, None), self.run_time_test());
        let (w, Names { again, returns, .. }) = (&self.w, &self.w.names);
        if let Some(test) = test {
            let (mut arguments, dead_head) = (next_arguments(caller), TokenStream::new());
            let head = if is_method { arguments.remove(0) } else { head };
            let ordinary = self.ordinary(self.written(&Operands { head, dead_head, arguments }));
            return code!(w=> ({ #assign if #test { break #again; } #ordinary }));
        }
        match caller.function.is_const() {
            // A path that skips the jump would have to drop the arguments, which a `const fn` cannot.
            true => {
                let jump = w.quietly(&code!(w=> #assign break #again;));
                code!(w=> ({ #jump }))
            }
            // The block still has the call's type and does not diverge, so that no lint changes.
            false => code!(w=> ({ if true { #assign break #again; } #returns.any() })),
        }
    }

    /// A `const fn` can call no trait's method, so its receiver is borrowed by syntax and coerced.
    pub fn const_loop(
        &mut self,
        caller: &FunctionWriter,
        operands: Operands,
        written: &Operands,
    ) -> TokenStream {
        let (w, rt, own) = (self.w.clone(), self.w.rt.clone(), self.own_arguments());
        let (
            Names { verdict, again, written: as_written, .. },
            Operands { head, dead_head, arguments },
        ) = (&w.names, operands);
        let is_reference = self
            .call
            .receiver()
            .is_some_and(|receiver| receiver.is_variable || receiver.is_computed);
        let (receiver, is_exact) = match caller.function.receives() {
            Some(Receives::Shared) => (code!(w=> &(#head)), None),
            Some(Receives::Unique) => {
                (if is_reference { head } else { code!(w=> &mut (#head)) }, None)
            }
            _ => (head, Some(code!(w=> .and(#rt::compare(&#own.0, &(#dead_head)).__tco_same())))),
        };
        let reaches = self.reaches(&dead_head, &code!(w=> #rt::Witness::of(&#own.0)));
        let answer = w.witness_of(
            &code!(w=> { let #as_written = #rt::Witness::unknown(); #reaches #is_exact }),
        );
        let values: Vec<_> = std::iter::once(receiver)
            .chain(arguments)
            .map(|value| code!(w=> #verdict.keep(#value)))
            .collect();
        let (assign, ordinary) =
            (self.assign(caller, &values, Some(code!(w=> #verdict.any()))), self.written(written));
        code! {w=> ({
            let #verdict = #answer;
            #[allow(unreachable_code)]
            if #verdict.holds() { #verdict.gate(); #assign break #again; }
            #ordinary
        })}
    }

    fn assign(
        &mut self,
        caller: &FunctionWriter,
        values: &[TokenStream],
        is_eliminated: Option<TokenStream>,
    ) -> TokenStream {
        self.needs.pack = true;
        let (w, rt, next) = (self.w.clone(), self.w.rt.clone(), next_arguments(caller));
        let (Names { next_round, pack, .. }, name) =
            (&w.names, self.call.name().map(|name| w.hygienic(name)));
        let is_eliminated = is_eliminated.unwrap_or_else(|| code!(w=> #rt::Yes));
        let Hazards { before, after } =
            self.hazards(&is_eliminated, Some(&code!(w=> (#(#next,)*))));
        if !caller.layout().keeps_arguments_apart {
            let round = round_of(caller, &code!(w=> #pack::#name(#(#values),*)));
            return code!(w=> #before #next_round = #round; #after);
        }
        let blanks = values.iter().map(|_| quote!(()));
        let unsafe_call =
            caller.function.is_unsafe().then(|| code!(w=> #pack::#name(#(#blanks),*);));
        code!(w=> #before #(#next = #values;)* #unsafe_call #after)
    }
}
