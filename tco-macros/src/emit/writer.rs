//! What every piece of generated code needs: a place in the source, the runtime's path, and names.

use proc_macro2::{Ident, Literal, Span, TokenStream, TokenTree};
use quote::ToTokens;

use crate::names::Names;

/// `quote!` with the span of a [`Writer`]. The compiler does not lint it as the user's code.
macro_rules! code {
    ($writer:expr=> $($tokens:tt)*) => {{
        let span = $writer.span;
        quote::quote_spanned!(span=> $($tokens)*)
    }};
}
pub(super) use code;

#[derive(Clone)]
pub struct Writer {
    /// Hygienic, so no token that has it may pass through a user's macro, which could use it again.
    pub span: Span,
    /// The path to `tco::__private`.
    pub rt: TokenStream,
    pub names: Names,
}

impl Writer {
    pub fn new(runtime: TokenStream, location: Span) -> Self {
        let span = Span::mixed_site().located_at(location);
        Writer { span, rt: respan(runtime, span), names: Names::at(span) }
    }

    pub fn at(&self, location: Span) -> Self {
        Writer::new(self.rt.clone(), location)
    }

    /// The user's name as generated code writes it: no variable of theirs can shadow it.
    pub fn hygienic(&self, name: &Ident) -> Ident {
        let mut name = name.clone();
        if name != "$crate" && name != "self" {
            name.set_span(self.span);
        }
        name
    }

    pub fn arity(&self, count: usize) -> TokenStream {
        let (rt, count) = (&self.rt, Literal::usize_unsuffixed(count));
        code!(self=> #rt::Arity::<#count>)
    }

    /// A fn pointer type with `qualifiers` such as `unsafe`, whose signature is left to inference.
    pub fn pointer_type(&self, qualifiers: impl ToTokens, arity: usize) -> TokenStream {
        let blanks = std::iter::repeat_n(code!(self=> _), arity);
        code!(self=> #qualifiers fn(#(#blanks),*) -> _)
    }

    /// `function` as a callee. A call alone would also accept an enum's variant that dereferences to one.
    pub fn as_pointer(
        &self,
        function: &TokenStream,
        abi: Option<&syn::Abi>,
        arity: usize,
    ) -> TokenStream {
        let pointer = self.pointer_type(code!(self=> unsafe #abi), arity);
        code!(self=> (#function as #pointer))
    }

    pub fn answer(&self, holds: bool) -> TokenStream {
        let rt = &self.rt;
        if holds {
            code!(self=> #rt::Yes)
        } else {
            code!(self=> #rt::No)
        }
    }

    /// Names for the parameters in `range`.
    pub fn parameters(&self, range: std::ops::Range<usize>) -> Vec<Ident> {
        range.map(|index| self.names.numbered("argument", index)).collect()
    }

    pub fn type_parameters(&self, count: usize) -> Vec<Ident> {
        (0..count).map(|index| self.names.numbered_type("A", index)).collect()
    }

    /// Dead code: statements that are type-checked, but neither borrow-checked nor run.
    pub fn dead(&self, statements: &TokenStream) -> TokenStream {
        let rt = &self.rt;
        code! {self=>
            #[allow(unreachable_code)]
            if false {
                #rt::dead();
                #statements
            }
        }
    }

    /// Statements that may diverge, with no warning that what follows them is unreachable. The
    /// compiler gives that warning once, so it is spent here.
    pub fn quietly(&self, statements: &TokenStream) -> TokenStream {
        code!(self=> #[allow(unreachable_code)] { #statements (); };)
    }

    /// `value` beside the hint for borrow errors, as a variable holds it between two calls.
    pub fn with_hint(&self, value: &TokenStream) -> TokenStream {
        let rt = &self.rt;
        code!(self=> #rt::BindTheResultToLendALocal { 0: #value, 1: #rt::Hint::NEW })
    }

    /// A witness of the type of `value`, with lifetimes of its own. `value` is dead code.
    pub fn witness_of(&self, value: &TokenStream) -> TokenStream {
        let (rt, witness) = (&self.rt, self.names.numbered("witness_of", 0));
        let infer = self.dead(&code!(self=> #witness.is(&#value);));
        code!(self=> ({ let #witness = #rt::Witness::unknown(); #infer #witness }))
    }

    /// Dead code that does not compile if `answer` is `Yes`.
    pub fn refuse_if(&self, answer: &TokenStream, problem: &str, advice: &str) -> TokenStream {
        let (rt, value) = (&self.rt, &self.names.value);
        self.dead(&code! {self=>
            let #value = #answer;
            {
                #[diagnostic::on_unimplemented(message = #problem, label = #advice)]
                trait Allowed {}
                impl Allowed for #rt::No {}
                let _: &dyn Allowed = &#value;
            }
        })
    }
}

pub fn respan(tokens: TokenStream, span: Span) -> TokenStream {
    let respan = |mut token: TokenTree| {
        if !matches!(&token, TokenTree::Ident(name) if name == "$crate") {
            token.set_span(span);
        }
        token
    };
    tokens.into_iter().map(respan).collect()
}
