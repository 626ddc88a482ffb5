//! The labelled blocks through which descriptors leave a body.
//!
//! Each descriptor has its own type, so it is best off with its own block. But the blocks nest, and
//! the compiler's parser overflows on a thousand, so later descriptors share a block through an enum.

use proc_macro2::{Ident, TokenStream};
use syn::Lifetime;

use super::writer::{code, Writer};

/// How many descriptors the block `number` takes. To check an enum takes time in the square of its
/// variants, so it has few until the blocks are many.
fn capacity(number: usize) -> usize {
    match number {
        ..16 => 1,
        _ => (number / 16).max(8),
    }
}

/// For each block, the number of descriptors if it is shared.
#[derive(Default)]
pub struct Exits(Vec<Option<usize>>);

/// A block's label, and the variable outside it that takes the descriptor. A value given to `break`
/// would leak if a local's destructor panicked.
#[derive(Clone)]
pub struct Exit {
    pub variable: Ident,
    pub label: Lifetime,
}

impl Exit {
    fn numbered(w: &Writer, number: usize) -> Self {
        Exit { variable: w.names.next_call(number), label: w.names.label("exit", number) }
    }

    /// The exit that only a borrow takes, to show that it is not of a local.
    pub fn for_borrows(w: &Writer) -> Self {
        Exit { variable: w.names.escaped.clone(), label: w.names.escaping.clone() }
    }

    pub fn take(&self, w: &Writer, call: &TokenStream) -> TokenStream {
        let Exit { variable, label } = self;
        let call = w.with_hint(call);
        code!(w=> #variable = #call; break #label;)
    }
}

impl Exits {
    pub fn unshared(&mut self, w: &Writer) -> Exit {
        self.0.push(None);
        Exit::numbered(w, self.0.len() - 1)
    }

    /// Statements that leave the body with `call`.
    pub fn leave(&mut self, w: &Writer, call: &TokenStream) -> TokenStream {
        let blocks = self.0.len();
        let (number, index) = match self.0.last_mut() {
            _ if capacity(blocks) == 1 => return self.unshared(w).take(w, call),
            Some(Some(count)) if *count < capacity(blocks) => {
                (blocks - 1, std::mem::replace(count, *count + 1))
            }
            _ => {
                self.0.push(Some(1));
                (blocks, 0)
            }
        };
        let (choice, variant) =
            (w.names.numbered_type("Exit", number), w.names.numbered_type("Call", index));
        Exit::numbered(w, number).take(w, &code!(w=> #choice::#variant(#call)))
    }

    pub fn variables(&self, w: &Writer) -> Vec<Ident> {
        (0..self.0.len()).map(|number| Exit::numbered(w, number).variable).collect()
    }

    /// Puts the blocks around `inner`, each followed by what `after` gives for its number.
    pub fn surround(
        &self,
        w: &Writer,
        inner: TokenStream,
        after: impl Fn(usize) -> TokenStream,
    ) -> TokenStream {
        (0..self.0.len()).fold(inner, |inner, number| {
            let (Exit { variable, label }, after) = (Exit::numbered(w, number), after(number));
            code!(w=> let mut #variable; #label: { #inner } #[allow(unreachable_code)] { #after })
        })
    }

    /// The enums of the shared blocks.
    pub fn declarations(&self, w: &Writer) -> TokenStream {
        let shared = (0..self.0.len()).filter_map(|number| self.choice(w, number));
        shared.map(|(choice, variants)| code!(w=> enum #choice<#(#variants),*> { #(#variants(#variants)),* })).collect()
    }

    /// Evaluates `then` with the descriptor that left the block `number`.
    pub fn with_descriptor(
        &self,
        w: &Writer,
        number: usize,
        then: impl Fn(&Ident) -> TokenStream,
    ) -> TokenStream {
        let variable = Exit::numbered(w, number).variable;
        let then = then(&variable);
        match self.choice(w, number) {
            Some((choice, variants)) => {
                code!(w=> match #variable { #(#choice::#variants(#variable) => #then,)* })
            }
            None => then,
        }
    }

    fn choice(&self, w: &Writer, number: usize) -> Option<(Ident, Vec<Ident>)> {
        let variants = (0..self.0[number]?).map(|index| w.names.numbered_type("Call", index));
        Some((w.names.numbered_type("Exit", number), variants.collect()))
    }
}

#[test]
fn ten_thousand_descriptors_need_fewer_blocks_than_the_parser_can_nest() {
    assert!((0..600).map(capacity).sum::<usize>() > 10_000);
}
