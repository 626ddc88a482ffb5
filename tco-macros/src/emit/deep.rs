//! The hidden functions of a `deep` function, and its calls to them.
//!
//! The body is emitted twice more: as a plain function that takes a budget of stack, and as an async
//! block that is a frame on the heap. The first moves to the second when the budget is spent.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{format_ident, quote};
use syn::{Expr, PathArguments};

use super::body::{self, Style};
use super::exits::Exit;
use super::site::SiteWriter;
use super::{code, Writer};
use crate::model::Receives;
use crate::plan::{DeepCall, Member, Plan};
use crate::scan::Survey;
use crate::syntax::{any_token, is_punct};

impl Writer<'_> {
    /// The name of one of this function's hidden functions.
    fn deep_name(&self, role: &str) -> Ident {
        match self.function.is_free() {
            true => format_ident!("__tco_{role}", span = self.span),
            false => self.hidden(role, &self.function.sig().ident),
        }
    }

    /// The statements of an entry that has no twin.
    pub(super) fn deep_entry(&self, names: &[TokenStream]) -> TokenStream {
        let (rt, native, turbofish) = (&self.rt, self.deep_name("native"), self.turbofish());
        let name = self.own(&self.function.sig().ident);
        let owner = if self.function.is_free() { quote!(#name) } else { code!(self=> Self) };
        self.as_unsafe_as_the_function(
            code!(self=> #owner::#native #turbofish(#(#names,)* #rt::Budget::full())),
        )
    }

    fn as_unsafe_as_the_function(&self, call: TokenStream) -> TokenStream {
        if self.function.is_unsafe() {
            code!(self=> unsafe { #call })
        } else {
            call
        }
    }

    pub(super) fn deep_functions(&self, survey: &Survey, plan: &Plan) -> TokenStream {
        let (rt, vis, output, turbofish) =
            (&self.rt, self.visibility(), self.return_type(), self.turbofish());
        let unsafety = self.function.is_unsafe().then(|| code!(self=> unsafe));
        let [native, heap, later] = ["native", "heap", "later"].map(|role| self.deep_name(role));

        let budget = code!(self=> __tco_budget: #rt::Budget);
        let (native_signature, names) = self.hidden_signature(&native, &budget, &output);
        let first =
            self.as_unsafe_as_the_function(code!(self=> Self::#heap #turbofish(#(#names,)*)));
        let on_heap = code!(self=> #rt::on_heap(move || #first));
        let native_body = match has_single_copy(self) {
            true => on_heap,
            false => {
                let statements = body::statements(self, survey, plan, &names, Style::Native);
                code! {self=>
                    let #rt::Some(__tco_budget) = __tco_budget.descend() else { return #on_heap; };
                    #statements
                }
            }
        };

        let (heap_signature, _) = self.hidden_signature(
            &heap,
            &TokenStream::new(),
            &code!(self=> #rt::Body<#rt::capturing!(Future, #output)>),
        );
        let heap_body = body::statements(self, survey, plan, &names, Style::Heap);

        let (later_signature, _) = self.hidden_signature(
            &later,
            &TokenStream::new(),
            &code!(self=> #rt::capturing!(Later, #output)),
        );
        let later_body = self.as_unsafe_as_the_function(
            code!(self=> Self::#native #turbofish(#(#names,)* __tco_budget)),
        );

        let (with_body, plain) = (self.hidden_attributes(true), self.hidden_attributes(false));
        code! {self=>

            #with_body #vis #unsafety #native_signature { #native_body }
            #plain #vis #unsafety #heap_signature {
                let __tco_body = async move {
                    let __tco_frames = unsafe { #rt::Frames::current() }.await;
                    #heap_body
                };
                unsafe { #rt::Body::new(__tco_body) }
            }
            #plain #vis #unsafety #later_signature { move |__tco_budget: #rt::Budget| #later_body }
        }
    }
}

/// A `static` or an `impl` in the body must exist once, so such a body runs on the heap from the start.
pub(super) fn has_single_copy(w: &Writer) -> bool {
    let body = &w.function.body;
    let mut after_quote = false;
    any_token(quote!(#body), &mut |rest| {
        let is_lifetime = std::mem::replace(&mut after_quote, is_punct(rest.first(), '\''));
        match rest {
            [TokenTree::Ident(word), ..] if word == "static" => !is_lifetime,
            [before, TokenTree::Ident(word), ..] if word == "impl" => starts_item_after(before),
            [TokenTree::Group(block), ..] => {
                matches!(block.stream().into_iter().next(), Some(TokenTree::Ident(word)) if word == "impl")
            }
            _ => false,
        }
    })
}

fn starts_item_after(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Group(_)) || is_punct(Some(token), ';')
}

impl SiteWriter<'_> {
    /// The role of the hidden function that a deep call goes to, and its last argument.
    fn deep_target(&self, deep: &DeepCall) -> (&'static str, TokenStream) {
        let (w, rt) = (&self.w, &self.w.rt);
        match self.style {
            Style::Heap => ("heap", TokenStream::new()),
            Style::Native if deep.is_tail => ("later", TokenStream::new()),
            Style::Native => ("native", code!(w=> __tco_budget)),
            Style::InPlace | Style::Twin => ("native", code!(w=> #rt::Budget::full())),
        }
    }

    /// The value of the call, given the call to the hidden function.
    fn deep_value(&mut self, deep: &DeepCall, call: &TokenStream) -> TokenStream {
        let w = self.w.clone();
        if deep.is_tail && matches!(self.style, Style::Native | Style::Heap) {
            let pointer_checks = self.pointer_checks_by_syntax();
            let leave = self.needs.exits.leave(&w, Exit::Member, call);
            return code!(w=> ({ if true { #pointer_checks #leave } __tco_returns.any() }));
        }
        match self.style {
            // The label cannot be reached from an async block that a macro puts around the call.
            Style::Heap => code! {w=> ({
                #[allow(unreachable_code)]
                if false { break '__tco_return __tco_returns.any(); }
                __tco_frames.call(#call).await
            })},
            _ => call.clone(),
        }
    }

    /// A call that certainly goes to the member only needs another name.
    pub fn deep_call(&mut self, deep: &DeepCall) -> TokenStream {
        let (role, last) = self.deep_target(deep);
        let (w, arguments, turbofish) = (&self.w, &self.arguments, self.call.turbofish());
        let hidden = self.call.name().map(|name| w.hidden(role, name));
        let callee = match self.head.clone() {
            receiver if self.call.is_method() => code!(w=> #receiver.#hidden),
            Expr::Path(mut path) => {
                let last = path
                    .path
                    .segments
                    .pop()
                    .map(|segment| syn::PathSegment { arguments: PathArguments::None, ..segment });
                let companion = format_ident!("__tco_{role}", span = w.span);
                let separator = (!path.path.segments.is_empty()
                    && !path.path.segments.trailing_punct())
                .then(|| code!(w=> ::));
                match deep.is_free {
                    true => code!(w=> #path #separator #last::#companion),
                    false => code!(w=> #path #separator #hidden),
                }
            }
            other => quote!(#other),
        };
        let call = code!(w=> #callee #turbofish(#(#arguments,)* #last));
        self.deep_value(deep, &call)
    }

    pub fn deep_label(&self) -> syn::Lifetime {
        syn::Lifetime::new(&format!("'__tco_deep_{}", self.index), self.w.span)
    }

    /// Statements that break to the site's label with the call's value, if it resolves to the member.
    pub fn deep_call_if_reached(&mut self, deep: &DeepCall, member: &Member) -> TokenStream {
        self.if_verdict(None, |this, verdict| this.reached_deep_call(deep, member, verdict))
    }

    fn reached_deep_call(
        &mut self,
        deep: &DeepCall,
        member: &Member,
        verdict: &Ident,
    ) -> TokenStream {
        let w = self.w.clone();
        let Member { owner, receives, is_caller } = member;
        let name = self.call.name().map(|name| w.own(name));
        let link = match is_caller {
            true => self.own_link(),
            false => {
                let link = w.dynamic_link(self.call.arity);
                code!(w=> { let __tco_callee = <#owner>::#name; #link })
            }
        };
        let setup = self.resolve(&link, None);
        let is_reference = self.call.on_self && w.function.receives() != Some(Receives::Owned);
        let joined = self.join_as(Some(*receives), is_reference, &code!(w=> __tco_type));
        let (role, last) = self.deep_target(deep);
        let hidden = self.call.name().map(|name| w.hidden(role, name));
        let names: Vec<_> = (0..self.call.arity).map(|index| w.numbered("value", index)).collect();
        // For a plain callee nothing else would infer the generics of this dead call.
        let (turbofish, tie) = match is_caller {
            true => (w.turbofish(), w.dead(&code!(w=> __tco_shape.is(&(#(#names,)*));))),
            false => Default::default(),
        };
        let value =
            self.deep_value(deep, &code!(w=> <#owner>::#hidden #turbofish(#(#names,)* #last)));

        let label = self.deep_label();
        code! {w=>
            #setup
            match #verdict.settle(#joined.__tco_arguments()) {
                (#(#names,)*) => {
                    #tie
                    break #label #verdict.keep(#value).unwrap();
                }
            }
        }
    }
}
