//! The raw pointers that a function plainly makes to its own variables.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Expr, Macro};

use super::{Held, Test, Walker};
use crate::scan::call::{arguments_of, borrowed_in};
use crate::syntax::{bare, holder_of, is_among, last_name, mentions, variable_in};

impl Walker<'_> {
    fn pointed(&self, place: &Expr, test: Test) -> Option<(usize, Held)> {
        let at = self.state.position_of(holder_of(place)?)?;
        let slot = &self.state.slots[at];
        (test == Test::PointedAt || !slot.is_reference)
            .then(|| (at, Held { test, ..slot.whole.clone() }))
    }

    fn raw(&self, place: &Expr) -> Option<(usize, Held)> {
        self.pointed(
            place,
            if variable_in(place).is_some() { Test::PointedAt } else { Test::PointedInto },
        )
    }

    fn remember(&mut self, pointer: Option<(usize, Held)>) {
        pointer.into_iter().for_each(|(at, held)| self.state.slots[at].pointers.push(held));
    }

    /// `&raw const place`.
    pub fn pointer_to(&mut self, place: &Expr) {
        self.remember(self.raw(place));
    }

    /// `value` becomes a raw pointer.
    pub fn coerced_to_pointer(&mut self, value: &Expr) {
        borrowed_in(value).into_iter().for_each(|place| self.pointer_to(place));
    }

    pub fn pointer_in_macro(&mut self, mac: &Macro) {
        let is_pointer = is_among(&last_name(&mac.path), "addr_of addr_of_mut");
        is_pointer
            .then(|| mac.parse_body())
            .into_iter()
            .flatten()
            .for_each(|place| self.pointer_to(&place));
    }

    /// Runs `evaluate`, and forgets the pointers that it makes.
    pub fn using_up_pointers(&mut self, evaluate: impl FnOnce(&mut Self)) {
        let before: Vec<_> = self.state.slots.iter().map(|slot| slot.pointers.len()).collect();
        evaluate(self);
        let slots = self.state.slots.iter_mut().zip(before);
        slots.for_each(|(slot, count)| slot.pointers.truncate(count));
    }

    pub fn pointer_in_call(&mut self, call: &Expr) {
        match call {
            Expr::MethodCall(call) if call.method == "as_ptr" || call.method == "as_mut_ptr" => {
                let storage = fields_in(&call.receiver);
                let pointer = self.pointed(&call.receiver, Test::PointedInto);
                self.remember(pointer.map(|(at, held)| (at, Held { storage, ..held })));
            }
            Expr::Call(call)
                if matches!(&*call.func, Expr::Path(_))
                    && call.args.len() == 1
                    && (mentions(&call.func, "ptr") || mentions(&call.func, "NonNull")) =>
            {
                self.coerced_to_pointer(&call.args[0]);
            }
            _ => {}
        }
    }

    /// The variables that the arguments themselves point to. Where a borrow is coerced to a raw
    /// pointer, the borrow checker would not object.
    pub fn lent_by(&self, call: &Expr) -> Vec<Held> {
        let lent = |argument: &Expr| match bare(argument) {
            Expr::RawAddr(pointer) => self.raw(&pointer.expr),
            Expr::Cast(cast) if matches!(*cast.ty, syn::Type::Ptr(_)) => {
                self.raw(borrowed_in(&cast.expr)?)
            }
            _ => self.pointed(
                borrowed_in(argument).filter(|place| variable_in(place).is_some())?,
                Test::PointedInto,
            ),
        };
        arguments_of(call).into_iter().flatten().filter_map(lent).map(|(_, held)| held).collect()
    }
}

/// Whether it is one of the standard functions that only read or fill what their arguments point to.
pub fn uses_up_pointers(call: &Expr) -> bool {
    const FUNCTIONS: &str =
        "copy copy_nonoverlapping read read_unaligned read_volatile write_bytes";
    let Expr::Call(call) = call else { return false };
    let Expr::Path(callee) = bare(&call.func) else { return false };
    is_among(&last_name(&callee.path), FUNCTIONS) && mentions(callee, "ptr")
}

/// The fields that lead from a variable to `place`. What is indexed is sure to be storage.
fn fields_in(place: &Expr) -> Option<TokenStream> {
    match bare(place) {
        Expr::Field(syn::ExprField { base, member, .. }) => {
            fields_in(base).map(|before| quote!(#before.#member))
        }
        Expr::Index(_) => None,
        _ => Some(TokenStream::new()),
    }
}
