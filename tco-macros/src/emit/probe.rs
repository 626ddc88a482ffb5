//! Expressions that find out whether a callee is annotated, and where its twin is.

use proc_macro2::TokenStream;

use super::{code, Writer};
use crate::plan::Probe;
use crate::scan::Call;

impl Writer<'_> {
    /// A block that evaluates `then`, given expressions for the callee's marker and twin.
    pub(super) fn probe(
        &self,
        probe: &Probe,
        then: impl FnOnce(TokenStream, TokenStream) -> TokenStream,
    ) -> TokenStream {
        let rt = &self.rt;
        match probe {
            // If the path is no type, or is a module without these items, `isize` is still the
            // primitive type. So the probe never fails, and a fallback trait answers.
            Probe::Import(path) => {
                let import = self.import(path);
                let value =
                    then(code!(self=> isize::__TCO_MARKER), code!(self=> isize::__tco_twin));
                code!(self=> { #import #value })
            }
            Probe::Lookup(name) => {
                let name = self.own(name);
                let value =
                    then(code!(self=> #name::__TCO_MARKER), code!(self=> #name::__tco_twin));
                code!(self=> { enum #name {} { use self::*; #value } })
            }
            // The fallback takes `&mut self`, so that it comes after a real marker of a trait too.
            Probe::Sibling(name) => {
                let (marker, twin) = (self.marker_name(name), self.hidden("twin", name));
                let like = self.hidden("like", name);
                let value = then(
                    code!(self=> #rt::infer(|| #rt::any::<&Self>().#marker())),
                    code!(self=> Self::#twin),
                );
                code! {self=> {
                    trait __TcoPlain {
                        const #twin: #rt::Plain = #rt::Plain;
                        const #like: #rt::Plain = #rt::Plain;
                        fn #marker(&mut self) -> #rt::Plain { #rt::Plain }
                    }
                    impl<T: ?::core::marker::Sized> __TcoPlain for T {}
                    #value
                }}
            }
        }
    }

    /// Imports `path` as `isize`, by the rules of this crate's edition.
    pub(super) fn import(&self, path: &syn::Path) -> TokenStream {
        let colon = path.leading_colon.map(|_| code!(self=> ::));
        let segments = path.segments.iter().map(|segment| match segment.ident == "self" {
            true => segment.ident.clone(),
            false => self.own(&segment.ident),
        });
        code!(self=> #[allow(deprecated)] use #colon #(#segments)::* as isize;)
    }

    /// The link to an annotated callee, or `Plain`: through its twin, or `by_address` of the callee.
    pub(super) fn link(
        &self,
        probe: &Probe,
        call: &Call,
        by_address: Option<TokenStream>,
    ) -> TokenStream {
        let (rt, arity, context) = (&self.rt, self.arity(call.arity), self.safety(call.in_unsafe));
        self.probe(probe, |marker, twin| match by_address {
            Some(callee) => {
                code!(self=> unsafe { #rt::probe(#marker, #arity, #context).__tco_link_by_address(#callee) })
            }
            None => {
                let link = code!(self=> unsafe { #rt::probe(#marker, #arity, #context).__tco_link(#twin) });
                match call.name().filter(|_| call.is_method()).map(|name| self.hidden("like", name))
                {
                    Some(like) => self.tied(&link, &code!(self=> Self::#like)),
                    None => link,
                }
            }
        })
    }

    /// A link to `__tco_callee` by its address.
    pub(super) fn dynamic_link(&self, arity: usize) -> TokenStream {
        let (rt, arity) = (&self.rt, self.arity(arity));
        self.tied(
            &code!(self=> unsafe { #rt::Link::dynamic(#arity, __tco_callee) }),
            &code!(self=> __tco_callee),
        )
    }

    /// `link`, through which closures infer as they do for `function`.
    pub(super) fn tied(&self, link: &TokenStream, function: &TokenStream) -> TokenStream {
        let rt = &self.rt;
        code!(self=> #rt::Like(#link, #function).__tco_tie())
    }

    pub(super) fn any_continues_chain(&self, probes: &[Probe]) -> TokenStream {
        let rt = &self.rt;
        let answers = probes.iter().map(|probe| {
            self.probe(probe, |marker, _| code!(self=> #marker.__tco_continues_chain()))
        });
        code!(self=> #rt::No #(.or(#answers))*)
    }
}
