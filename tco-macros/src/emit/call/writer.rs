//! What the code for one call is made from, and what it needs from the code around the body.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::{Attribute, Expr};

use crate::emit::exits::{Exit, Exits};
use crate::emit::signature::FunctionWriter;
use crate::emit::writer::{code, Writer};
use crate::input::syntax::bare;
use crate::plan::layout::OwnTest;
use crate::plan::site::Site;
use crate::scan::{Awaited, Call, Position};

#[derive(Default)]
pub struct Needs {
    pub exits: Exits,
    /// The one exit of every `tail!` in a macro.
    pub macro_exit: Option<Exit>,
    /// Whether these [`Names`](crate::names::Names) are used.
    pub escape: bool,
    pub own: bool,
    pub shape: bool,
    pub pack: bool,
    /// Witnesses for `late_checks`, which need types that are known only after the whole body.
    pub witnesses: Vec<Ident>,
    pub late_checks: TokenStream,
    /// What goes just before the body, with every label in scope.
    pub local_macros: TokenStream,
    pub numbers_taken: usize,
}

impl Needs {
    /// For a name that must differ from those of the calls around it.
    pub fn fresh_number(&mut self) -> usize {
        self.numbers_taken += 1;
        self.numbers_taken
    }
}

/// One copy of the user's expressions in a call.
#[derive(Clone)]
pub struct Operands {
    /// The callee, or the receiver of a method.
    pub head: TokenStream,
    /// The receiver once more, for dead code.
    pub dead_head: TokenStream,
    pub arguments: Vec<TokenStream>,
}

/// The attributes, the head and the arguments of a call.
pub fn take_apart(expr: &mut Expr) -> Option<(Vec<Attribute>, Expr, Vec<Expr>)> {
    let (attrs, head, arguments) = match expr {
        Expr::Call(call) => (&mut call.attrs, &call.func, &mut call.args),
        Expr::MethodCall(call) => (&mut call.attrs, &call.receiver, &mut call.args),
        _ => return None,
    };
    Some((
        std::mem::take(attrs),
        bare(head).clone(),
        std::mem::take(arguments).into_iter().collect(),
    ))
}

/// `value` with the `.await` that the scan took off its call.
pub fn awaited(call: &Call, value: TokenStream) -> TokenStream {
    match &call.awaited {
        Some(Awaited { keyword, boxed: Some(pin) }) => {
            quote_spanned!(*keyword=> #pin(#value).await)
        }
        Some(Awaited { keyword, boxed: None }) => quote_spanned!(*keyword=> #value.await),
        None => value,
    }
}

pub struct CallWriter<'a> {
    pub w: Writer,
    pub call: &'a Call,
    pub site: &'a Site,
    /// `None` for a `tail!` in a macro.
    pub caller: Option<&'a FunctionWriter<'a>>,
    pub needs: &'a mut Needs,
}

impl CallWriter<'_> {
    /// The call as it is written.
    pub fn written(&self, Operands { head, arguments, .. }: &Operands) -> TokenStream {
        let (w, name, turbofish) = (&self.w, self.call.name(), self.call.turbofish());
        match self.call.is_method() {
            true => {
                let receiver = code!(w=> (#head));
                quote_spanned!(self.call.ends.1=> #receiver.#name #turbofish(#(#arguments),*))
            }
            false => self.call_of(head, arguments),
        }
    }

    /// A call at the user's own place, which `#[track_caller]` reports.
    pub fn call_of(&self, callee: &TokenStream, arguments: &[impl quote::ToTokens]) -> TokenStream {
        let start = self
            .call
            .name()
            .filter(|_| self.call.is_method())
            .map_or(self.call.ends.0, Ident::span);
        let callee = quote_spanned!(start=> (#callee));
        quote_spanned!(self.call.ends.1=> #callee(#(#arguments),*))
    }

    /// The value of an ordinary call. A future that may be the function's own needs a box.
    pub fn ordinary(&self, value: TokenStream) -> TokenStream {
        let is_bare = self.call.awaited.as_ref().is_some_and(|awaited| awaited.boxed.is_none());
        let (rt, needs_box) = (&self.w.rt, is_bare && self.is_tested_at_run_time());
        awaited(self.call, if needs_box { code!(self.w=> #rt::boxed(#value)) } else { value })
    }

    pub fn own_test(&self) -> OwnTest {
        self.caller.map_or(OwnTest::None, |caller| caller.layout().own_test)
    }

    fn is_tested_at_run_time(&self) -> bool {
        self.site.may_loop() && self.own_test() == OwnTest::InThisImpl
    }

    /// The condition under which a self call is one, if only the optimiser can settle it.
    pub fn run_time_test(&mut self) -> Option<TokenStream> {
        self.is_tested_at_run_time().then(|| {
            let (own, rt) = (self.own(), &self.w.rt);
            code!(self.w=> #rt::is_in_this_impl(#own, || ()))
        })
    }

    pub fn own(&mut self) -> Ident {
        self.needs.own = true;
        self.w.names.own.clone()
    }

    /// For dead code: a tuple of the caller's own arguments.
    pub fn own_arguments(&mut self) -> TokenStream {
        self.needs.shape = true;
        let shape = &self.w.names.shape;
        code!(self.w=> #shape.any())
    }

    /// A witness that is in scope for the late checks too.
    pub fn late_witness(&mut self) -> Ident {
        let witness = self.w.names.numbered("witness", self.needs.witnesses.len());
        self.needs.witnesses.push(witness.clone());
        witness
    }

    /// Whether the call's value is something other than the caller's result.
    pub fn discards_value(&self) -> bool {
        self.call.position == Position::LastStatement || self.call.awaited.is_some()
    }

    /// Takes the `packed` arguments to the link, which is then ready for its route.
    pub fn ready(&self, packed: &TokenStream) -> TokenStream {
        let (w, rt, link, returns) =
            (&self.w, &self.w.rt, &self.w.names.link, &self.w.names.returns);
        let (arity, expects) = (
            w.arity(self.call.arity),
            if self.discards_value() {
                code!(w=> #rt::Discards(#returns))
            } else {
                quote!(#returns)
            },
        );
        code!(w=> #link.with((#arity, #expects), #packed))
    }
}
