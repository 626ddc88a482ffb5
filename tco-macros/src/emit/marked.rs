//! The last resort of `tail!`, which has no ordinary form: a callee that is found at run time.

use proc_macro2::TokenStream;
use syn::Expr;

use super::code;
use super::site::SiteWriter;
use crate::plan::{qualifier, Qualifier};
use crate::syntax::name_of;

impl SiteWriter<'_> {
    pub fn required(&mut self, written: &Expr) -> TokenStream {
        let (setup, call) = match (self.call.is_method(), self.call.on_self) {
            (false, _) => self.by_pointer(),
            (true, true) => self.by_method_pointer(written),
            (true, false) => self.by_receiver(written),
        };
        let not_a_shim = self.refuse_dyn_shim();
        let rt = &self.w.rt;
        let call =
            code!(self.w=> match #rt::require(#call) { __tco_call => { #not_a_shim __tco_call } });
        let leave = self.leave_with(&call, false);
        code!(self.w=> #[allow(unreachable_code)] if true { #setup #leave })
    }

    /// Without `std`, compiles only if an earlier attempt applies.
    fn needs_std(&self) -> TokenStream {
        let (rt, verdicts) = (&self.w.rt, &self.verdicts);
        code!(self.w=> #rt::needs_std(#rt::No #(.or(#verdicts.value()))*);)
    }

    /// The call as written, for the compiler's own errors and lints, `unsafe` among them.
    fn as_dead_code(&self, written: &Expr) -> TokenStream {
        let (w, rt) = (&self.w, &self.w.rt);
        w.dead(&code!(w=> #rt::Plain.hold(#rt::Discards(__tco_returns), #written);))
    }

    fn by_pointer(&self) -> (TokenStream, TokenStream) {
        let (w, rt, callee, arguments) = (&self.w, &self.w.rt, &self.head, &self.arguments);
        let (expectation, needs_std) = (self.expectation(), self.needs_std());
        let blanks = arguments.iter().map(|_| code!(w=> #rt::any()));
        let checks_unsafe = w.dead(&code!(w=> let _ = __tco_callee(#(#blanks),*);));
        let link = w.dynamic_link(self.call.arity);
        let setup = code! {w=>
            #needs_std
            let __tco_callee = #rt::Callee(#callee).__tco_value();
            #checks_unsafe
            let __tco_link = #link;
        };
        (
            setup,
            code!(w=> __tco_link.hold(#expectation, __tco_link.pack()(#(#arguments),*)).__tco_confirm()),
        )
    }

    fn by_method_pointer(&mut self, written: &Expr) -> (TokenStream, TokenStream) {
        let reaches = self.reaches(&code!(self.w=> __tco_link.wanted()));
        let (w, rt) = (&self.w, &self.w.rt);
        let (name, turbofish) = (self.call.name(), self.call.turbofish());
        let text = name.map(name_of).unwrap_or_default();
        let refusal = w.dead(&self.refuse_if(
            &code!(w=> #reaches.negate()),
            &format!("`tail!` cannot eliminate this call, which does not go to `Self::{text}`"),
            "name the method by its path, as in `tail!(Trait::method(self, ..))`",
        ));
        let (needs_std, as_written) = (self.needs_std(), self.as_dead_code(written));
        let link = w.dynamic_link(self.call.arity);
        let setup = code! {w=>
            #needs_std
            #as_written
            let __tco_callee = Self::#name #turbofish;
            let __tco_link = #link;
            let __tco_written = #rt::Witness::unknown();
            #refusal
        };
        let joined = self.join();
        (setup, code!(w=> #joined.complete()))
    }

    /// A method that is not annotated may come before the one whose hidden methods were found.
    fn refuse_interception(&mut self) -> TokenStream {
        let (w, rt, receiver) = (self.w.clone(), self.w.rt.clone(), self.written_receiver.clone());
        let marker = self.call.name().map(|name| w.receiver_marker_name(name));
        let start = code!(w=> #rt::everything((#receiver).__tco_shared()).start());
        let reaches = self.sampled(&start, marker.as_ref());
        let name = self.call.name().map(name_of).unwrap_or_default();
        let refusal = self.refuse_if(
            // Through the marker, so that this stays quiet if that was not found.
&code!(w=> __tco_marker.is_static().or(#rt::Yes).and(#reaches.negate())), &format!("`tail!` cannot eliminate this call, which goes to a method `{name}` that is not `#[tco]`"),
            "put `#[tco]` on that method's impl or trait, or remove `tail!`",
        );
        w.dead(&code!(w=> #[allow(unused_allocation)] { #refusal }))
    }

    /// `Trait::method(object)` names a shim, whose address no entry answers to.
    fn refuse_dyn_shim(&self) -> TokenStream {
        let w = &self.w;
        let names_type =
            matches!(&self.head, Expr::Path(path) if matches!(qualifier(path), Qualifier::Type(_)));
        if !names_type || self.call.is_method() {
            return TokenStream::new();
        }
        w.dead(&self.refuse_if(
            &code!(w=> __tco_call.cursor().__tco_pointee().__tco_may_be_dyn()),
            "`tail!` cannot eliminate a call by path on what may be a `dyn` receiver",
            "write it as a method call, `tail!(receiver.method(..))`; if it is no method, bind the path to a variable first",
        ))
    }

    /// Goes through the hidden methods of an annotated impl or trait, which work on `dyn` too.
    fn by_receiver(&mut self, written: &Expr) -> (TokenStream, TokenStream) {
        let not_intercepted = self.refuse_interception();
        let (w, rt, receiver) = (&self.w, &self.w.rt, &self.head);
        let Some(name) = self.call.name() else {
            return Default::default();
        };
        let (marker, twin, turbofish) =
            (w.receiver_marker_name(name), w.hidden("call", name), self.call.turbofish());
        let take = |kind: TokenStream, value: TokenStream| {
            // The forms that are not used may borrow a new `Box` for nothing.
            let keep = code! {w=>
                #[allow(unused_allocation)]
                { __tco_receiver = __tco_marker.kind().#kind().keep(#value); }
            };
            let taken = code!(w=> if __tco_marker.kind().#kind().holds() { __tco_marker.kind().#kind().gate(); #keep });
            (taken, w.dead(&keep))
        };
        let (shared, _) = take(code!(w=> shared), code!(w=> (#receiver).__tco_shared()));
        let (owned, _) = take(code!(w=> owned), code!(w=> (#receiver).__tco_owned()));
        let (unique, unique_type) = take(code!(w=> unique), code!(w=> (#receiver).__tco_unique()));
        let (early, late) = match self.can_borrow_receiver_last() {
            true => (unique_type, unique),
            false => (unique, TokenStream::new()),
        };
        let written_receiver = &self.written_receiver;
        let find = w.dead(&code!(w=> #[allow(unused_allocation)] __tco_marker.is(&(#written_receiver).#marker());));
        let as_written = self.as_dead_code(written);
        let (arity, context) = (w.arity(self.call.arity), w.safety(self.call.in_unsafe));
        let names: Vec<_> =
            (1..self.call.arity).map(|index| w.numbered("argument", index)).collect();
        let setup = code! {w=>
            #as_written
            let (__tco_marker, __tco_written) = (#rt::Witness::unknown(), #rt::Witness::<()>::unknown());
            #find
            #not_intercepted
            #rt::needs_std(__tco_marker.is_static());
            let mut __tco_receiver = #rt::None;
            #shared #owned #early
            let __tco_link = unsafe {
                __tco_marker.link((#arity, #context), &__tco_receiver, |__tco_this, #(#names,)* __tco_cx| {
                    __tco_this.#twin #turbofish(#(#names,)* __tco_cx)
                })
            };
        };
        let (rest, expectation) = (self.rest(), self.expectation());
        let call = code! {w=> (match #rest {
            __tco_rest => {
                #late
                __tco_link.join((#expectation, __tco_link.owned()), __tco_receiver.unwrap(), __tco_rest).complete()
            }
        })};
        (setup, call)
    }
}
