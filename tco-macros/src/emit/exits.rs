//! The labelled blocks through which eliminated calls leave a body.
//!
//! Each descriptor has its own type, so it is best off with its own block. But the blocks nest, and
//! the compiler's parser overflows on a thousand, so later descriptors share a block through an enum.

use proc_macro2::{Ident, TokenStream};
use quote::format_ident;
use syn::Lifetime;

use super::{code, Writer};

const SHARING: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Exit {
    Descriptor,
    /// To the hidden function of a member of a `deep` cycle. It never shares, because an enum that
    /// holds a callee's frame would stay part of the caller's.
    Member,
}

struct Block {
    exit: Exit,
    /// The number of calls, if the block is shared.
    variants: Option<usize>,
}

#[derive(Default)]
pub struct Exits(Vec<Block>);

impl Exits {
    /// Statements that leave the body with `call`. It goes into a variable outside the block, since
    /// a value given to `break` would leak if a local's destructor panicked.
    pub(super) fn leave(&mut self, w: &Writer, exit: Exit, call: &TokenStream) -> TokenStream {
        let shares = exit == Exit::Descriptor && self.0.len() >= SHARING;
        let has_room = |block: &Block| block.variants.is_some_and(|count| count < SHARING);
        if !(shares && self.0.last().is_some_and(has_room)) {
            self.0.push(Block { exit, variants: shares.then_some(0) });
        }
        let number = self.0.len() - 1;
        let (label, variable, choice) = names(w, number);
        let Some(count) = &mut self.0[number].variants else {
            return code!(w=> #variable = #call; break #label;);
        };
        let variant = variant(w, *count);
        *count += 1;
        code!(w=> #variable = #choice::#variant(#call); break #label;)
    }

    /// Puts the blocks around `inner`. After each, `continue_with` is given the call that left it.
    pub(super) fn surround(
        &self,
        w: &Writer,
        mut inner: TokenStream,
        continue_with: impl Fn(Exit, &Ident) -> TokenStream,
    ) -> TokenStream {
        for (number, block) in self.0.iter().enumerate() {
            let (label, variable, choice) = names(w, number);
            let mut after = continue_with(block.exit, &variable);
            if let Some(count) = block.variants {
                let variants: Vec<_> = (0..count).map(|index| variant(w, index)).collect();
                after = code! {w=>
                    enum #choice<#(#variants),*> { #(#variants(#variants)),* }
                    match #variable { #(#choice::#variants(#variable) => #after,)* }
                };
            }
            inner = code!(w=> let #variable; #label: { #inner } #after;);
        }
        inner
    }
}

fn names(w: &Writer, number: usize) -> (Lifetime, Ident, Ident) {
    let label = Lifetime::new(&format!("'__tco_exit_{number}"), w.span);
    (label, w.numbered("next_call", number), format_ident!("__TcoExit{number}", span = w.span))
}

fn variant(w: &Writer, index: usize) -> Ident {
    format_ident!("Call{index}", span = w.span)
}
