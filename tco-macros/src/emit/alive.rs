//! The tests that an eliminated call leaves nothing to drop. `cargo check` makes both kinds.

use std::collections::HashSet;

use proc_macro2::{Ident, TokenStream};

use super::dead;
use crate::alive::{Held, Test};
use crate::names::{self, code};
use crate::scan::Call;

pub fn declare(rt: &TokenStream, witnesses: &[usize]) -> TokenStream {
    let variables = witnesses.iter().map(|&witness| names::variable("type", witness));
    code!(#(let #variables = #rt::Witness::NEW;)*)
}

/// What has been tested, and behind which callee's gate.
pub type Tested = HashSet<(usize, Test, String)>;

pub struct Tester<'a> {
    pub rt: &'a TokenStream,
    pub call: &'a Call,
    /// Whether no generic parameter is in scope.
    pub is_concrete: bool,
}

impl Tester<'_> {
    /// Refuses the call if `gate` is open and `held` has a destructor.
    pub fn test(&self, held: &Held, gate: &TokenStream) -> TokenStream {
        let (rt, span, at_call) = (self.rt, held.span, self.call.ident.span());
        let ty = self.type_of(held, gate);
        if self.is_concrete {
            // A constant in a pattern is evaluated at once, and can say what it likes.
            let problem = self.problem(held);
            // The message cannot name a temporary, so the error points to it.
            let place = if held.name.is_some() { at_call } else { span };
            let refuse = code!(at place=> ::core::panic!(#problem));
            let constant = code!(at span=> TailCall::LEAVES_NOTHING);
            return dead(
                rt,
                code! {
                    struct TailCall<T: ?#rt::Sized>(T);
                    impl<T: ?#rt::Sized> TailCall<T> {
                        const LEAVES_NOTHING: #rt::PhantomData<fn(&T) -> &T> = if #rt::needs_drop::<T>() { #refuse } else { #rt::PhantomData };
                    }
                    match #ty.0 { #constant => {} }
                },
            );
        }
        // The borrow checker judges generic code where it is written. It names the variable only if
        // that is the user's own token.
        let name = held.name.as_deref().filter(|name| syn::parse_str::<Ident>(name).is_ok());
        let name = Ident::new(
            name.unwrap_or(if held.name.is_some() { "self_" } else { "temporary" }),
            span,
        );
        let infer = dead(rt, code!(__tco_type.equals(#ty);));
        let (call, borrow) =
            (code!(at at_call=> _the_tail_call_of_tco), quote::quote_spanned!(span=> &#name));
        code! {at at_call=>
            if false {
                let __tco_type = #rt::Witness::NEW;
                #infer
                let #call;
                let #name = ();
                #call = #rt::hold(__tco_type, #borrow);
            }
        }
    }

    /// A witness of a type that has a destructor only if the call must be refused.
    fn type_of(&self, held: &Held, gate: &TokenStream) -> TokenStream {
        let rt = self.rt;
        let witness = names::variable("type", held.witness);
        let own =
            held.copy.as_ref().map_or(code!(#witness), |copy| code!(#rt::Witness::of(&#copy)));
        let boxed = held
            .part_of
            .filter(|_| held.is_in_box)
            .map(|outer| names::variable("type", outer))
            .into_iter();
        let gate = code!(#gate #(.and(#boxed.shape().is_box()))*);
        let (kept, lent) =
            (code!(#gate.keep(#own)), code!(#rt::Witness::<#rt::LentToTheCallee>::NEW));
        match held.test {
            Test::NeedsDrop => kept,
            Test::NeedsDropUnlessEmptied => code! {
                #kept.shape().is_box().and(#kept.shape().target().shape().is_copy().negated()).negated().keep(#kept)
            },
            Test::NeedsDropIfDereferenced => code! {
                #kept.shape().is_deref()
                    .and(#kept.shape().target().shape().is_copy().or(#kept.shape().target().shape().is_deref()))
                    .keep(#kept)
            },
            Test::ImplementsDrop => code!(#kept.shape().has_own_drop().keep(#kept)),
            Test::Unknown => code!(#gate.keep(#rt::Witness::<#rt::DeclaredByAMacro>::NEW)),
            Test::PointedAt => code!(#gate.keep(#lent)),
            Test::PointedInto => {
                let fields = held.storage.iter();
                code! {
                    #gate
                        .and(#kept.shape().is_reference().negated())
                        #(.and(#rt::Witness::of(&(*#own.place()) #fields).shape().is_storage()))*
                        .keep(#lent)
                }
            }
        }
    }

    fn problem(&self, held: &Held) -> String {
        let callee = &self.call.name;
        let keep =
            "or keep it, and the call ordinary, with `let result = ..; result` or `#[tco(grow)]`";
        let early = "drop it early with `tail!(..)` or `#[tco(drop_early)]`";
        let problem = match (held.test, held.name.as_deref()) {
            (Test::PointedAt | Test::PointedInto, name) => format!(
                "the tail call to `{callee}` may be given a pointer to `{}`, which ends before the callee starts; pass the value itself, {keep}",
                name.unwrap_or_default()
            ),
            (Test::Unknown, Some(name)) => format!(
                "`{name}!` may declare a variable that is still alive at the tail call to `{callee}`; put braces around the macro, {early}, {keep}"
            ),
            (_, Some(name)) => format!(
                "`{name}` may still be alive at the tail call to `{callee}`, and has a destructor; end it first with `drop({name})` or a block, {early}, {keep}"
            ),
            (_, None) => format!(
                "this value may still be alive at the tail call to `{callee}`, and has a destructor; end it first in a statement of its own, {early}, {keep}"
            ),
        };
        problem.replace('{', "{{").replace('}', "}}")
    }
}
