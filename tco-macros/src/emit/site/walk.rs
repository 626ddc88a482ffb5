//! Dead code that follows a receiver as Rust does; see the runtime's `site/walk.rs`.

use proc_macro2::TokenStream;
use quote::ToTokens;

use super::Operands;
use crate::emit::traits::replace_self_type;
use crate::input::function::{Function, without_lifetimes};
use crate::names::{self, Hidden, code, hygienic};

/// How many pointers a receiver may be behind.
const STEPS: usize = 3;

/// The type of a method's `self`, where its `Self` is written `owner`.
pub fn receiver_type(method: &Function, owner: &TokenStream) -> TokenStream {
    replace_self_type(method.receiver_type().map(without_lifetimes).into_token_stream(), owner)
}

impl Operands<'_> {
    /// A gate that is open if the call on `__tco_receiver` finds no method before one that takes
    /// `__tco_goal`. If that is no reference, the receiver must also be one that it can be moved out of.
    pub fn walk(&self, arguments: &[impl ToTokens], is_moved: bool) -> TokenStream {
        let (rt, name) = (self.rt, hygienic(&self.call.ident));
        let types: Vec<_> = (0..arguments.len()).map(|at| quote::format_ident!("A{at}")).collect();
        let fallback = |receiver: TokenStream| {
            code! {
                trait __TcoFallback: #rt::Sized {
                    fn #name<#(#types),*>(#receiver, #(_: #types),*) -> #rt::Unanswered { #rt::Unanswered }
                }
                impl<T> __TcoFallback for T {}
            }
        };
        let sample = |form: TokenStream| code!(let __tco_walk = #rt::Sample(__tco_walk.#form(__TcoAbsent {}).#name(#(#arguments),*)).__tco_lets_pass(__tco_walk););
        let [unique, value, earlier_value, earlier_shared] = [
            code!(__tco_as_unique),
            code!(__tco_as_value),
            code!(__tco_earlier_value),
            code!(__tco_earlier_shared),
        ]
        .map(sample);
        let (steps, samples) = (
            vec![code!(.__tco_look().__tco_next()); STEPS],
            vec![
                code!(let __tco_walk = __tco_walk.__tco_look(); #unique #value let __tco_walk = __tco_walk.__tco_next(););
                STEPS
            ],
        );
        let (last, first) = (fallback(code!(&mut self)), fallback(code!(self)));
        let is_movable =
            is_moved.then(|| code!(.and(#rt::movable(__tco_receiver, __tco_goal).__tco_gate())));
        code! {({
            // What is not sampled is replaced by this, whose own method comes before any trait's.
            struct __TcoAbsent {}
            impl __TcoAbsent {
                fn #name<#(#types),*>(self, #(_: #types),*) -> #rt::Unanswered { #rt::Unanswered }
            }
            // Only on a way that leads there are the real types sampled.
            let __tco_leads = #rt::walk(__tco_receiver, __tco_goal) #(#steps)* .__tco_look().__tco_gate() #is_movable;
            let __tco_walk = #rt::walk(__tco_leads.keep(__tco_receiver), __tco_goal);
            let __tco_walk = { #last #(#samples)* __tco_walk.__tco_look() };
            // A trait's method on an earlier form of the last step is ambiguous with this one.
            { #first #earlier_value #earlier_shared __tco_leads.and(__tco_walk.__tco_gate()) }
        })}
    }

    /// A gate that is open if `__tco_receiver` leads to an annotated method of a type that may be `dyn`.
    pub fn goes_to_dyn(&self) -> TokenStream {
        let (rt, method) = (self.rt, self.find_marker());
        code! {({
            let __tco_method = #method;
            let __tco_is_slice = #rt::Witness::of(&__tco_method).owner().shape().is_storage();
            __tco_method.is_unsized().and(__tco_is_slice.negated())
        })}
    }

    /// The first annotated method of the call's name that `__tco_receiver` leads to.
    pub fn find_marker(&self) -> TokenStream {
        let (rt, marker) = (self.rt, Hidden::Marker.beside(&self.call.ident));
        let (steps, methods) =
            (names::variables("step", STEPS + 1), names::variables("method", STEPS + 1));
        let (before, after, later) = (&steps[..STEPS], &steps[1..], &methods[1..]);
        let (first, earlier, last) = (&steps[0], &methods[..STEPS], &methods[STEPS]);
        code! {({
            trait __TcoFallback {
                fn #marker(&mut self) -> #rt::Absent { #rt::Absent }
            }
            impl<T: ?#rt::Sized> __TcoFallback for T {}
            let #first = __tco_receiver;
            #(let #after = #before.shape().target();)*
            #(let #methods = (&*#steps.place()).#marker().of(#steps);)*
            #rt::Absent.of(#first) #(.or(#later.taking(#before).or(#earlier)))* .or(#last)
        })}
    }
}
