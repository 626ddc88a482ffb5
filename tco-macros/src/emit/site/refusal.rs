//! Refusals that hold only if the compiler finds where a call goes.

use std::mem::replace;

use proc_macro2::TokenStream;
use syn::{Expr, FnArg};

use super::SiteWriter;
use crate::emit::signature::path_of;
use crate::emit::{alive, dead, passing, refuse_if};
use crate::input::function::{Function, Home, without_lifetimes};
use crate::names::{code, hygienic};
use crate::plan::{Doubt, Site};
use crate::scan::Form;
use crate::syntax::{is_place, mentions};

impl SiteWriter<'_> {
    /// The statement that goes before the call. A receiver that is made on the spot is looked at in `expr`.
    pub fn refusals(&mut self, site: &Site, expr: &mut Expr) -> TokenStream {
        let (rt, span) = (self.w.rt, self.call.ident.span());
        let refuse = |(doubt, problem): &(Doubt, String)| {
            Some(refuse_if(rt, self.gate(doubt, site)?, span, problem))
        };
        let refusals: TokenStream = site.refusals.iter().filter_map(refuse).collect();
        let on = |receiver: TokenStream| {
            dead(rt, code!(let __tco_receiver = #rt::Witness::of(&#receiver); #refusals))
        };
        match expr {
            _ if refusals.is_empty() => TokenStream::new(),
            _ if !self.call.is_method() => dead(rt, refusals.clone()),
            Expr::MethodCall(call)
                if !self.call.is_tail()
                    && is_made_on_the_spot(&call.receiver)
                    && site.attempts.is_empty() =>
            {
                *call.receiver =
                    passing(replace(&mut call.receiver, Expr::PLACEHOLDER), on(code!(__tco_value)));
                self.operands.head = (*call.receiver).clone();
                TokenStream::new()
            }
            _ => {
                let (witnesses, refusals) =
                    (alive::declare(rt, &self.alive.in_receiver), on(self.operands.head()));
                code!({ #witnesses #refusals };)
            }
        }
    }

    fn gate(&self, doubt: &Doubt, site: &Site) -> Option<TokenStream> {
        let (rt, group) = (self.w.rt, self.w.group);
        Some(match doubt {
            Doubt::NoAttemptFits if site.attempts.is_empty() => code!(#rt::Gate::<#rt::Open>::NEW),
            Doubt::NoAttemptFits => return None,
            Doubt::GoesTo(member) => self.goes_to(&group[*member]),
            Doubt::Misses(members) => {
                let gates = members.iter().map(|&member| self.goes_to(&group[member]));
                code!(#rt::Gate::<#rt::Open>::NEW #(.and(#gates.negated()))*)
            }
            // `Self` may be unsized too.
            Doubt::GoesToDyn => {
                let (is_dyn, is_own) =
                    (self.operands.goes_to_dyn(), self.leads_to(self.w.function));
                code!(#is_dyn.and(#is_own.negated()))
            }
        })
    }

    fn goes_to(&self, member: &Function) -> TokenStream {
        let (rt, name, turbofish) = (self.w.rt, hygienic(&self.call.ident), member.turbofish());
        let path = match member.is_free() {
            true if std::ptr::eq(member, self.w.function) => code!(__tco_own),
            true => code!(self::#name),
            false => path_of(member),
        };
        if !self.call.is_method() {
            let head = self.operands.head();
            return code!(#rt::compare(&#head, &#path).same());
        }
        let is_in_trait = matches!(member.home, Home::TraitImpl(..) | Home::Trait(_))
            && member.shares_self_with(self.w.function);
        let is_unhidden =
            is_in_trait.then(|| code!(.and(#rt::compare(&Self::#name #turbofish, &#path).same())));
        if matches!(self.call.form, Form::OnSelf) && member.receives() == self.w.function.receives()
        {
            return code!(#rt::Gate::<#rt::Open>::NEW #is_unhidden);
        }
        let leads = self.leads_to(member);
        code!(#leads #is_unhidden)
    }

    /// A gate that is open if `__tco_receiver` leads to a method that takes `self` as `member` does.
    fn leads_to(&self, member: &Function) -> TokenStream {
        let (rt, owner) = (self.w.rt, self.owner_of(member));
        // A method that comes first most often forwards to this one, and has its generics.
        let is_own = std::ptr::eq(member, self.w.function);
        let argument = |input: &FnArg| match input {
            FnArg::Typed(typed) if is_own && !mentions(&typed.ty, "impl") => {
                let ty = &typed.ty;
                code!(#rt::any::<#ty>())
            }
            _ => code!(#rt::Absent),
        };
        let arguments: Vec<_> = member.sig.inputs.iter().skip(1).map(argument).collect();
        let (receiver, walk) = (
            super::walk::receiver_type(member, &owner),
            self.operands.walk(&arguments, member.owns_self()),
        );
        code!(({ let __tco_goal = #rt::Witness::<#receiver>::NEW; #walk }))
    }

    /// A member's `Self`, as this function can write it.
    pub fn owner_of(&self, member: &Function) -> TokenStream {
        match member.owner().filter(|_| !member.shares_self_with(self.w.function)) {
            Some(owner) => quote::ToTokens::into_token_stream(without_lifetimes(owner.ty.clone())),
            None => code!(Self),
        }
    }
}

/// A macro may give a place, and a borrow of a constant must go on lasting for ever.
fn is_made_on_the_spot(receiver: &Expr) -> bool {
    !is_place(receiver)
        && matches!(
            crate::syntax::bare(receiver),
            Expr::MethodCall(_) | Expr::Try(_) | Expr::Verbatim(_)
        )
}
