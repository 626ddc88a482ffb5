//! Dead code that retraces the resolution of a method call; the runtime's `resolution` explains how.

use proc_macro2::{Ident, TokenStream};
use syn::Index;

use super::writer::CallWriter;
use crate::emit::writer::code;
use crate::names::Names;

impl CallWriter<'_> {
    /// `Yes` if a call on `receiver` resolves to a method whose receiver `wanted` stands for. It also
    /// infers the witness `written`.
    pub fn reaches(&mut self, receiver: &TokenStream, wanted: &TokenStream) -> TokenStream {
        let (w, rt, written) = (&self.w, &self.w.rt, &self.w.names.written);
        let start =
            code!(w=> { #written.is(&(#receiver)); #rt::walk_to(#wanted, #written).__tco_start() });
        self.sampled(&start, None)
    }

    /// `Yes` if no method of the call's name is found along the walk from `start`, before the walk
    /// ends or the method `goal` is found.
    pub fn sampled(&mut self, start: &TokenStream, goal: Option<&Ident>) -> TokenStream {
        let (parameters, values): (Vec<_>, Vec<_>) =
            (1..self.call.arity).map(|index| self.sample_argument(index)).unzip();
        let (w, rt, Names { walk, value, fallback, stand_in, .. }) =
            (&self.w, &self.w.rt, &self.w.names);
        let (name, goal) =
            (self.call.name().map(|name| w.hygienic(name)), goal.into_iter().collect::<Vec<_>>());
        let step = code! {w=>
            #(let #walk = #walk.unless(#walk.__tco_sample(#stand_in).0.#goal()).__tco_search_on();)*
            let (mut #value, #walk) = #walk.__tco_sample(#stand_in);
            let #walk = #walk.gave(#value.#name(#(#values),*)).__tco_proceed();
        };
        // A walk to a goal has one more step, for a receiver that is a `&mut`.
        let steps = std::iter::repeat_n(step, self.site.sampling.steps + goal.len());
        let [last, first] = [code!(w=> &mut self), code!(w=> self)].map(|receiver| {
            code! {w=>
                fn #name(#receiver, #(_: #parameters),*) -> #rt::Clear { #rt::Clear }
                #(fn #goal(#receiver) -> #rt::Clear { #rt::Clear })*
            }
        });
        code! {w=> ({
            let #walk = #start;
            {
                trait #fallback { #last }
                impl<T: #rt::Reference> #fallback for T {}
                struct #stand_in;
                impl #stand_in { #first }
                #(#steps)*
                #walk.answer()
            }
        })}
    }

    /// A parameter type and a value for a sample.
    fn sample_argument(&mut self, index: usize) -> (TokenStream, TokenStream) {
        let own =
            self.site.sampling.generic_arguments.contains(&index).then(|| self.own_arguments());
        let (w, rt, index) =
            (&self.w, &self.w.rt, Index { index: index as u32, span: self.w.span });
        match own {
            Some(own) => (code!(w=> impl #rt::Sized), code!(w=> #own.#index)),
            None => (code!(w=> ()), code!(w=> #rt::any())),
        }
    }
}
