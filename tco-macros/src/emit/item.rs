//! A function's items: its entry, and the hidden ones through which other functions reach it.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};

use super::body::{self, Style};
use super::{code, Writer};
use crate::model::{Function, Home, Receives};
use crate::plan::Plan;
use crate::scan::Survey;
use crate::syntax::PRIMITIVE_TYPES;

pub fn function(function: &Function, survey: &Survey, plan: &Plan) -> TokenStream {
    let writer = Writer::new(function, Span::call_site());
    // The one copy of such a body is its frame on the heap.
    let has_twin = plan.has_twin() && !(plan.is_deep && super::deep::has_single_copy(&writer));
    let items = Items { writer, survey, plan, has_twin };
    let (entry, hidden) = (items.entry(), items.hidden());
    quote!(#entry #hidden)
}

struct Items<'a> {
    writer: Writer<'a>,
    survey: &'a Survey,
    plan: &'a Plan,
    has_twin: bool,
}

impl Items<'_> {
    fn entry(&self) -> TokenStream {
        let (w, function) = (&self.writer, self.writer.function);
        let (source, rt) = (&function.source, &w.rt);
        let vis = &source.vis;
        let body_moves = self.plan.is_deep || self.has_twin && function.trait_path().is_none();
        let mut attrs = w.entry_attributes(body_moves);
        if self.has_twin {
            // A twin is found by its entry's address. If a plain function could inline the entry,
            // a linker might fold the two, though their signatures differ.
            attrs.retain(|attr| !attr.path().is_ident("inline"));
            attrs.push(syn::parse_quote!(#[inline(never)]));
        }
        let has_markers = self.survey.calls.iter().any(|call| call.marker.is_some());
        let is_untouched = self.plan.sites.iter().all(|site| site.is_untouched())
            && self.survey.errors.is_empty()
            && !has_markers;
        let sig = &source.sig;
        let Some(written) = &source.body else {
            return quote!(#(#attrs)* #sig;);
        };
        if (is_untouched || function.only_grows()) && !self.plan.is_deep {
            return w.checked_function(self.survey);
        }
        let (sig, names) = w.plain_signature(true);
        let statements = if self.has_twin {
            let grower = w.grower();
            let (output, own) = (w.return_type(), w.own_path());
            let (safety, twin) = (w.safety(function.is_unsafe()), self.twin_of_entry());
            code! {w=>
                let __tco_arguments = (#(#names,)*);
                let __tco_twin = #rt::Static::new(&__tco_arguments, #rt::Returns::<#output>::unknown(), #safety, #twin);
                unsafe { #rt::enter(__tco_arguments, #own, __tco_twin, #grower) }
            }
        } else if self.plan.is_deep {
            w.deep_entry(&names)
        } else {
            let statements = body::statements(w, self.survey, self.plan, &names, Style::InPlace);
            w.checked(self.survey, &names, statements)
        };
        // The user's braces keep the item theirs, for lints such as `dead_code`.
        let mut output = quote!(#(#attrs)* #vis #sig);
        written.brace_token.surround(&mut output, |inner| inner.extend(statements));
        output
    }

    fn twin_of_entry(&self) -> TokenStream {
        let (w, function) = (&self.writer, self.writer.function);
        let (name, turbofish) = (w.own(&function.sig().ident), w.turbofish());
        if function.trait_path().is_some() {
            // Nothing can stand beside a trait's method, so its twin is a closure.
            let names: Vec<_> = (0..function.arity())
                .map(|at| w.numbered("argument", at))
                .map(|name| quote!(#name))
                .collect();
            let body = body::statements(w, self.survey, self.plan, &names, Style::Twin);
            code!(w=> |#(#names,)* __tco_cx| { let __tco_inside = unsafe { __tco_cx.inside() }; #body })
        } else if function.is_free() {
            code!(w=> #name::__tco_twin #turbofish)
        } else {
            let twin = w.hidden("twin", &name);
            code!(w=> Self::#twin #turbofish)
        }
    }

    fn hidden(&self) -> TokenStream {
        let function = self.writer.function;
        let is_needed =
            self.plan.continues_chain() || self.plan.is_deep || !function.may_be_in_trait_impl();
        match function.home {
            _ if function.options.local || function.only_grows() => TokenStream::new(),
            Home::Module => self.companion(),
            Home::UnseenImpl | Home::Inherent(_) if is_needed => self.hidden_methods(),
            Home::Trait(_) => self.hidden_trait_methods(),
            _ => TokenStream::new(),
        }
    }

    /// Whether other functions can eliminate their calls to this one.
    fn is_linked(&self) -> bool {
        let function = self.writer.function;
        match self.plan.continues_chain() {
            true => function.twin_obstacle().is_none(),
            false => function.forwarding_obstacle().is_none(),
        }
    }

    fn marker_type(&self, owner: &TokenStream) -> Option<TokenStream> {
        let (w, rt) = (&self.writer, &self.writer.rt);
        let (arity, safety) = (w.arity(w.function.arity()), w.safety(w.function.is_unsafe()));
        let kind = self.kind();
        match (self.is_linked(), self.plan.continues_chain()) {
            (true, true) => {
                Some(code!(w=> #rt::Linked<#owner, #arity, #safety, #kind, #rt::Chained>))
            }
            (true, false) => {
                Some(code!(w=> #rt::Linked<#owner, #arity, #safety, #kind, #rt::Leaf>))
            }
            (false, true) => Some(code!(w=> #rt::Isolated)),
            (false, false) => None,
        }
    }

    fn kind(&self) -> TokenStream {
        let (w, rt) = (&self.writer, &self.writer.rt);
        match w.function.receives() {
            Some(Receives::Shared) => code!(w=> #rt::Shared),
            Some(Receives::Unique) => code!(w=> #rt::Unique),
            _ => code!(w=> #rt::Owned),
        }
    }

    /// An `unsafe fn` with a twin's signature, which runs `body` on its parameters' names.
    fn twin(
        &self,
        vis: &TokenStream,
        name: &Ident,
        body: impl FnOnce(&[TokenStream]) -> TokenStream,
    ) -> TokenStream {
        let (w, rt) = (&self.writer, &self.writer.rt);
        let (safety, output) = (w.safety(w.function.is_unsafe()), w.return_type());
        let cx = code!(w=> __tco_cx: #rt::Cx<#safety>);
        let (signature, names) = w.hidden_signature(name, &cx, &code!(w=> #rt::Done<#output>));
        let (attrs, body) = (w.hidden_attributes(false), body(&names));
        code!(w=> #attrs #vis unsafe #signature { unsafe { #body } })
    }

    /// The twin `name`, and the function `body_name` that holds the body, which `prefix` leads to.
    /// They are two, so that the body of a safe function is not in an `unsafe fn`.
    fn twin_and_body(
        &self,
        vis: &TokenStream,
        name: &Ident,
        prefix: &TokenStream,
        body_name: &Ident,
    ) -> TokenStream {
        let (w, rt) = (&self.writer, &self.writer.rt);
        if !self.is_linked() {
            return TokenStream::new();
        }
        if !self.has_twin {
            let entry = w.own_path();
            return self.twin(
                vis,
                name,
                |names| code!(w=> #rt::conclude((#(#names,)*), #entry, __tco_cx.inside())),
            );
        }
        let (turbofish, output) = (w.turbofish(), w.return_type());
        let twin = self.twin(
            vis,
            name,
            |names| code!(w=> #prefix #body_name #turbofish(#(#names,)* __tco_cx.inside())),
        );
        let inside = code!(w=> __tco_inside: #rt::Inside);
        let (signature, names) =
            w.hidden_signature(body_name, &inside, &code!(w=> #rt::Done<#output>));
        let body = body::statements(w, self.survey, self.plan, &names, Style::Twin);
        let attrs = w.hidden_attributes(true);
        let unsafety = w.function.is_unsafe().then(|| code!(w=> unsafe));
        code!(w=> #twin #attrs #unsafety #signature { #body })
    }

    /// An enum with the function's name, so that `use` carries it along.
    fn companion(&self) -> TokenStream {
        let (w, rt) = (&self.writer, &self.writer.rt);
        let (vis, name) = (w.visibility(), w.own(&w.function.sig().ident));
        if PRIMITIVE_TYPES.contains(&w.function.name.as_str()) {
            return self.companion_module(&vis, &name);
        }
        // A re-export would carry the companion into a module of its name, as in `use parse::parse`.
        // That is not worth it for a function that cannot make a chain any longer.
        let is_public = matches!(w.function.source.vis, syn::Visibility::Public(_));
        if is_public && !(self.plan.continues_chain() || self.plan.has_loop() || self.plan.is_deep)
        {
            return TokenStream::new();
        }
        let marker = self.marker_type(&code!(w=> Self));
        // Where it has nothing to say, it still fails in an impl, whose bare names are not methods.
        if marker.is_none() && !self.plan.has_loop() {
            return TokenStream::new();
        }
        let marker = marker.map(|ty| code!(w=> #vis const __TCO_MARKER: #ty = <#ty>::MARKER;));
        let deep = self.deep_functions();
        let [twin, body] =
            ["twin", "body"].map(|role| format_ident!("__tco_{role}", span = w.span));
        let functions = self.twin_and_body(&vis, &twin, &code!(w=> Self::), &body);
        code! {w=>
            #rt::in_an_impl_put_tco_on_the_impl_block! {
                #[doc(hidden)]
                #vis enum #name {}
                impl #name { #marker #functions #deep }
            }
        }
    }

    /// An enum named `char` would hide the primitive type. A module does not.
    fn companion_module(&self, vis: &TokenStream, name: &Ident) -> TokenStream {
        let (w, rt) = (&self.writer, &self.writer.rt);
        let Some(ty) = self.marker_type(&code!(w=> __Tco)) else {
            return TokenStream::new();
        };
        let twin = w.hidden("twin", name);
        let functions = self.twin_and_body(
            &code!(w=> pub),
            &twin,
            &TokenStream::new(),
            &w.hidden("body", name),
        );
        let export = match self.is_linked() {
            true => code!(w=> pub use super::#twin as __tco_twin;),
            false => code!(w=> pub const __tco_twin: #rt::Plain = #rt::Plain;),
        };
        code! {w=>
            #[doc(hidden)]
            #vis mod #name {
                pub enum __Tco {}
                pub const __TCO_MARKER: #ty = <#ty>::MARKER;
                #export
            }
            #functions
        }
    }

    fn deep_functions(&self) -> Option<TokenStream> {
        self.plan.is_deep.then(|| self.writer.deep_functions(self.survey, self.plan))
    }

    fn marker_method(&self, vis: &TokenStream, ty: &TokenStream) -> TokenStream {
        let w = &self.writer;
        let name = w.marker_name(&w.function.sig().ident);
        let for_tail = w.function.receiver_type().map(|receiver| {
            let name = w.receiver_marker_name(&w.function.sig().ident);
            let is_by_value =
                receiver.to_string() == "Self" && matches!(w.function.home, Home::Trait(_));
            let bound = is_by_value.then(|| code!(w=> where Self: ::core::marker::Sized));
            let receiver = super::signature::without_lifetimes(receiver);
            code!(w=> #[doc(hidden)] #[allow(clippy::boxed_local)] #vis fn #name(self: #receiver) -> #ty #bound { <#ty>::MARKER })
        });
        code!(w=> #[doc(hidden)] #vis fn #name(&self) -> #ty { <#ty>::MARKER } #for_tail)
    }

    fn hidden_methods(&self) -> TokenStream {
        let (w, function) = (&self.writer, self.writer.function);
        let Some(ty) = self.marker_type(&code!(w=> Self)) else {
            return TokenStream::new();
        };
        let (vis, name) = (w.visibility(), &function.sig().ident);
        // A visibility fails in a trait, where an impl could override the method but not its twin.
        let marker_vis =
            if function.may_be_in_trait_impl() { code!(w=> pub(self)) } else { vis.clone() };
        let marker = self.marker_method(&marker_vis, &ty);
        let (twin, turbofish) = (w.hidden("twin", name), w.turbofish());
        let functions =
            self.twin_and_body(&vis, &twin, &code!(w=> Self::), &w.hidden("body", name));
        // `tail!` calls this name, which traits have too. A path to the twin must not find theirs.
        let call = (self.is_linked() && function.receives().is_some()).then(|| {
            self.twin(
                &vis,
                &w.hidden("call", name),
                |names| code!(w=> Self::#twin #turbofish(#(#names,)* __tco_cx)),
            )
        });
        // A call site cannot name the method itself, which a plain callee may not have on `Self`.
        let like = (call.is_some() && function.is_generic()).then(|| {
            let (signature, _) =
                w.hidden_signature(&w.hidden("like", name), &TokenStream::new(), &w.return_type());
            let (rt, attrs) = (&w.rt, w.hidden_attributes(false));
            code!(w=> #attrs #vis #signature { #rt::dead() })
        });
        let deep = self.deep_functions();
        quote!(#marker #functions #call #like #deep)
    }

    /// Provided methods that go to the impl's method by its address, so that no impl needs to know.
    fn hidden_trait_methods(&self) -> TokenStream {
        let (w, rt, function) = (&self.writer, &self.writer.rt, self.writer.function);
        if function.forwarding_obstacle().is_some() {
            return TokenStream::new();
        }
        let (safety, kind) = (w.safety(function.is_unsafe()), self.kind());
        let marker =
            self.marker_method(&TokenStream::new(), &code!(w=> #rt::TraitMethod<#safety, #kind>));
        let call = function.receives().map(|_| {
            let entry = w.own_path();
            self.twin(
                &TokenStream::new(),
                &w.hidden("call", &function.sig().ident),
                |names| code!(w=> #rt::forward((#(#names,)*), #entry, __tco_cx.inside())),
            )
        });
        quote!(#marker #call)
    }
}
