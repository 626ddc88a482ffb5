//! Rewrites one call: first its checks, then each attempt to eliminate it, then the call as written.

use std::collections::HashMap;

use proc_macro2::{Ident, TokenStream};
use quote::{quote, ToTokens};
use syn::visit_mut::{self, VisitMut};
use syn::{parse_quote, Expr, Item, Path};

use super::body::{argument, keeps_arguments_apart, Style};
use super::exits::{Exit, Exits};
use super::{code, Writer};
use crate::model::Function;
use crate::plan::{Attempt, Guard, Plan, Probe, Site};
use crate::scan::{unawaited, Call, Position, Rewriter, Survey};
use crate::syntax::{bare, name_of};

/// What the rewritten calls need from the frame around the body.
#[derive(Default)]
pub struct Needs {
    pub exits: Exits,
    pub pointer_exit: bool,
    /// `__tco_own`, a reference to the function itself.
    pub own: bool,
    /// `__tco_shape`, a witness of the argument types.
    pub shape: bool,
    pub pack: bool,
    pub witnesses: Vec<Ident>,
    /// Checks that need types which are known only after the whole body.
    pub late_checks: TokenStream,
}

pub struct Sites<'a> {
    function: &'a Function,
    survey: &'a Survey,
    plan: &'a Plan,
    style: Style,
    breaks_to_return: bool,
    /// Receivers before their own rewriting. A check copies these, or a chain would grow exponentially.
    written_receivers: HashMap<usize, Expr>,
    pub needs: Needs,
}

impl<'a> Sites<'a> {
    pub fn new(
        function: &'a Function,
        survey: &'a Survey,
        plan: &'a Plan,
        style: Style,
        breaks_to_return: bool,
    ) -> Self {
        let (written_receivers, needs) = Default::default();
        Sites { function, survey, plan, style, breaks_to_return, written_receivers, needs }
    }
}

impl Rewriter for Sites<'_> {
    fn enter(&mut self, index: usize, call: &Expr) {
        if let (Expr::MethodCall(call), false) = (call, self.plan.sites[index].is_untouched()) {
            let mut receiver = bare(&call.receiver).clone();
            RewriteReturns(self).visit_expr_mut(&mut receiver);
            self.written_receivers.insert(index, receiver);
        }
    }

    fn leave(&mut self, index: usize, expr: &mut Expr) {
        let (call, site) = (&self.survey.calls[index], &self.plan.sites[index]);
        if site.is_untouched() && call.marker.is_none() {
            return;
        }
        let (attrs, head, arguments) = match unawaited(expr) {
            Expr::Call(call) => (std::mem::take(&mut call.attrs), &call.func, &call.args),
            Expr::MethodCall(call) => (std::mem::take(&mut call.attrs), &call.receiver, &call.args),
            _ => return,
        };
        let (head, arguments) = (bare(head).clone(), arguments.iter().cloned().collect());
        let mut writer = SiteWriter {
            w: Writer::new(self.function, call.ends.0),
            written_receiver: self.written_receivers.remove(&index),
            needs: &mut self.needs,
            verdicts: Vec::new(),
            style: self.style,
            is_deep: self.plan.is_deep,
            index,
            call,
            head,
            arguments,
        };
        let site = writer.site(site, expr);
        *expr = Expr::Verbatim(quote!(#(#attrs)* #site));
    }

    fn leave_return(&mut self, expr: &mut Expr) {
        if self.function.is_const() {
            // Here an eliminated call does diverge, before its `return`.
            let w = Writer::new(self.function, proc_macro2::Span::call_site());
            *expr = Expr::Verbatim(code!(w=> ({ #[allow(unreachable_code)] #expr; })));
        }
        if let (Expr::Return(returned), true) = (&*expr, self.breaks_to_return) {
            let label = syn::Lifetime::new(
                "'__tco_return",
                Writer::new(self.function, returned.return_token.span).span,
            );
            let mut jump: syn::ExprBreak = parse_quote!(break #label);
            jump.break_token.span = returned.return_token.span;
            (jump.attrs, jump.expr) = (returned.attrs.clone(), returned.expr.clone());
            *expr = Expr::Break(jump);
        }
    }
}

struct RewriteReturns<'a, 'b>(&'a mut Sites<'b>);

impl VisitMut for RewriteReturns<'_, '_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        if !matches!(expr, Expr::Closure(_) | Expr::Async(_)) {
            visit_mut::visit_expr_mut(self, expr);
            self.0.leave_return(expr);
        }
    }

    fn visit_item_mut(&mut self, _: &mut Item) {}
}

pub struct SiteWriter<'a> {
    pub(super) w: Writer<'a>,
    pub call: &'a Call,
    pub index: usize,
    pub style: Style,
    is_deep: bool,
    /// The callee, or the receiver of a method.
    pub head: Expr,
    pub written_receiver: Option<Expr>,
    pub arguments: Vec<Expr>,
    pub needs: &'a mut Needs,
    /// One for each attempt so far.
    pub verdicts: Vec<Ident>,
}

/// The eliminated form of a call.
pub struct Eliminated {
    pub setup: TokenStream,
    /// A condition that only the optimiser can settle.
    pub guard: Option<TokenStream>,
    /// Evaluates the arguments, up to the check of the return type.
    pub confirmed: TokenStream,
}

impl SiteWriter<'_> {
    fn site(&mut self, site: &Site, written: &mut Expr) -> TokenStream {
        let w = self.w.clone();
        let markers = self.call.marker.iter();
        let mut block: TokenStream = markers.map(|path| code!(w=> #path!(@eliminated);)).collect();
        // Of the copies of a `deep` body, one is enough to report a mistake.
        let is_checked = !self.is_deep || self.style == Style::Heap;
        for check in site.checks.iter().filter(|_| is_checked) {
            block.extend(self.check(check, unawaited(written)));
        }
        let certain_member = site.deep.iter().find(|deep| deep.if_reaches.is_none());
        // Below its first call, a `deep` function reaches members without their twins.
        let is_below = matches!(self.style, Style::Native | Style::Heap) && !site.deep.is_empty();
        for attempt in site.attempts.iter().filter(|attempt| !is_below || attempt.is_loop()) {
            block.extend(self.attempt(attempt));
        }
        let is_required = site.is_required && !(is_below && certain_member.is_some());
        let deep = site.deep.iter().filter(|_| is_below || !is_required);
        let members = deep.filter_map(|deep| Some((deep, deep.if_reaches.as_ref()?)));
        let if_reached: TokenStream =
            members.map(|(deep, member)| self.deep_call_if_reached(deep, member)).collect();

        // The block still has the call's type and does not diverge, so that no lint changes.
        let value = if is_required {
            let required = self.with_receiver_bound(|this| this.required(written));
            code!(w=> { #required __tco_returns.any() })
        } else if let Some(deep) = certain_member {
            self.deep_call(deep)
        } else if !matches!(site.attempts[..], [Attempt::Loop(Guard::None)]) {
            written.to_token_stream()
        } else if w.function.is_const() {
            TokenStream::new()
        } else {
            code!(w=> __tco_returns.any())
        };
        if if_reached.is_empty() {
            return code!(w=> ({ #block #value }));
        }
        let (rt, label) = (&w.rt, self.deep_label());
        code! {w=> (#label: {
            let __tco_type = #rt::Witness::unknown();
            #block #if_reached
            __tco_type.pass(#value)
        })}
    }

    fn attempt(&mut self, attempt: &Attempt) -> TokenStream {
        let guard = match attempt {
            Attempt::Loop(guard) => return self.direct_loop(*guard),
            Attempt::LoopIfSelf(guard) => self.run_time_guard(*guard),
            _ => None,
        };
        self.if_verdict(guard, |this, verdict| this.eliminated(attempt, verdict))
    }

    /// Runs `statements` if `guard` holds, and the verdict that they infer.
    pub fn if_verdict(
        &mut self,
        guard: Option<TokenStream>,
        statements: impl FnOnce(&mut Self, &Ident) -> TokenStream,
    ) -> TokenStream {
        let verdict = self.w.numbered("verdict", self.verdicts.len());
        self.verdicts.push(verdict.clone());
        let statements = self.with_receiver_bound(|this| statements(this, &verdict));
        let (rt, guard) = (&self.w.rt, guard.into_iter());
        code! {self.w=>
            let #verdict = #rt::Verdict::unknown();
            #[allow(unreachable_code, clippy::diverging_sub_expression)]
            if #verdict.holds() #(&& #guard)* {
                #verdict.gate();
                #statements
            }
        }
    }

    fn eliminated(&mut self, attempt: &Attempt, verdict: &Ident) -> TokenStream {
        let (form, only_if) = match attempt {
            Attempt::Loop(guard) | Attempt::LoopIfSelf(guard) => {
                (self.loop_if_self(*guard), &[][..])
            }
            Attempt::Annotated { probe, only_if } => (self.if_annotated(probe), &only_if[..]),
            Attempt::Provided(probe) if self.call.is_method() => (self.if_provided(probe), &[][..]),
            Attempt::Provided(probe) => (self.if_provided_path(probe), &[][..]),
            Attempt::TraitMethod { of, only_if } => (self.if_trait_method(of), &only_if[..]),
        };
        let Eliminated { setup, guard, mut confirmed } = form;
        if !only_if.is_empty() {
            let leaves_group = self.w.any_continues_chain(only_if);
            confirmed = code!(self.w=> #leaves_group.filter(#confirmed));
        }
        let mut leave = self.leave_with(
            &code!(self.w=> #verdict.settle(#confirmed.__tco_route())),
            attempt.is_loop(),
        );
        if let Some(guard) = guard {
            leave = code!(self.w=> if #guard { #leave });
        }
        quote!(#setup #leave)
    }

    /// Statements that evaluate `call` and break out of the body with it.
    pub fn leave_with(&mut self, call: &TokenStream, is_loop: bool) -> TokenStream {
        let (before, after) = self.pointer_checks();
        let jump = match is_loop {
            true => {
                code!(self.w=> __tco_arguments = __tco_call.arguments(); continue '__tco_again;)
            }
            false => self.needs.exits.leave(&self.w, Exit::Descriptor, &code!(self.w=> __tco_call)),
        };
        code!(self.w=> #before let __tco_call = #call; #after #jump)
    }

    fn direct_loop(&mut self, guard: Guard) -> TokenStream {
        let pointer_checks = self.pointer_checks_by_signature();
        let condition = self.run_time_guard(guard).unwrap_or(quote!(true));
        let w = &self.w;
        let receiver = self.call.is_method().then_some(&self.head);
        let values: Vec<_> = receiver.into_iter().chain(&self.arguments).collect();
        let name = self.call.name().map(|name| w.own(name));
        let jump = if keeps_arguments_apart(w) {
            let arguments = (0..values.len()).map(|index| argument(w, index));
            let unsafe_call = w.function.is_unsafe().then(|| {
                let blanks = values.iter().map(|_| quote!(()));
                code!(w=> __tco_self::#name(#(#blanks),*);)
            });
            code!(w=> #(#arguments = #values;)* #unsafe_call continue '__tco_again;)
        } else {
            code!(w=> __tco_arguments = __tco_self::#name(#(#values),*); continue '__tco_again;)
        };
        self.needs.pack = true;
        match w.function.is_const() {
            // A path that skips the jump would have to drop the arguments, which a `const fn` cannot.
            true => code!(w=> #pointer_checks #jump),
            false => code!(w=> if #condition { #pointer_checks #jump }),
        }
    }

    fn run_time_guard(&mut self, guard: Guard) -> Option<TokenStream> {
        let rt = &self.w.rt;
        self.needs.own |= guard == Guard::IsRunning;
        (guard == Guard::IsRunning).then(|| code!(self.w=> #rt::is_running(__tco_own, || ())))
    }

    /// The caller's return type, as this call's value meets it.
    pub fn expectation(&self) -> TokenStream {
        let rt = &self.w.rt;
        match self.call.position == Position::LastStatement || self.w.function.is_async() {
            true => code!(self.w=> #rt::Discards(__tco_returns)),
            false => code!(self.w=> __tco_returns),
        }
    }

    fn loop_if_self(&mut self, guard: Guard) -> Eliminated {
        if self.call.is_method() {
            return self.method_loop(guard);
        }
        self.needs.own = true;
        let (rt, path) = (&self.w.rt, &self.head);
        let link = code!(self.w=> #rt::compare(__tco_own, &#path).__tco_again(__tco_callee));
        self.path_form(&link, None)
    }

    fn if_annotated(&mut self, probe: &Probe) -> Eliminated {
        let by_address = self.call.turbofish().map(|_| code!(self.w=> *__tco_callee));
        let link = self.w.link(probe, self.call, by_address);
        if self.call.is_method() {
            return self.method_form(&link, None);
        }
        let suffix = match probe {
            Probe::Sibling(_) if self.is_on_self_type() => return self.path_form(&link, None),
            Probe::Sibling(name) => format!("::{}", name_of(name)),
            _ => String::new(),
        };
        // By address, the callee is the right one whichever marker was found.
        let guard = code!(self.w=> __tco_link.is_for(__tco_callee, #suffix));
        let mut form = self.path_form(&link, self.call.turbofish().is_none().then_some(guard));
        if let Probe::Import(path) = probe {
            // Through the import, so that a misspelt name is not reported once more.
            let (import, turbofish) = (self.w.import(path), self.call.turbofish());
            form.setup = code!(self.w=> let __tco_callee = { #import &isize #turbofish }; let __tco_link = #link;);
        }
        form
    }

    fn if_provided_path(&self, probe: &Probe) -> Eliminated {
        let (w, rt) = (&self.w, &self.w.rt);
        let (arity, context) = (w.arity(self.call.arity), w.safety(self.call.in_unsafe));
        let link = w.probe(probe, |marker, _| {
            code! {w=>
                unsafe {
                    #rt::probe(#marker.__tco_is_trait_method().filter(#marker), #arity, #context)
                        .__tco_link_by_address(*__tco_callee)
                }
            }
        });
        self.path_form(&link, None)
    }

    fn is_on_self_type(&self) -> bool {
        matches!(&self.head, Expr::Path(path) if path.path.segments[0].ident == "Self")
    }

    fn if_trait_method(&mut self, of: &Path) -> Eliminated {
        let (w, rt) = (&self.w, &self.w.rt);
        let (arity, name) = (w.arity(self.call.arity), self.call.name());
        let in_trait = name.map(|name| w.path_in(Some(of), name));
        let link = code!(w=> unsafe { #rt::compare(&#in_trait, __tco_callee).__tco_dynamic(#arity, *__tco_callee) });
        if self.call.is_method() {
            let link = w.tied(&link, &code!(w=> *__tco_callee));
            let link = code!(w=> { let __tco_callee = &Self::#name; #link });
            return self.method_form(&link, None);
        }
        self.path_form(&link, None)
    }

    fn path_form(&self, link: &TokenStream, guard: Option<TokenStream>) -> Eliminated {
        let (w, path, arguments) = (&self.w, &self.head, &self.arguments);
        let (arity, expectation) = (w.arity(self.call.arity), self.expectation());
        let picked = w.tied(
            &code!(w=> unsafe { __tco_link.pick(#arity, *__tco_callee) }),
            &code!(w=> *__tco_callee),
        );
        let stand_in = code!(w=> #picked.pack());
        Eliminated {
            setup: code!(w=> let __tco_callee = &#path; let __tco_link = #link;),
            guard,
            confirmed: code! {w=>
                __tco_link
                    .hold(#expectation, #stand_in(#(#arguments),*))
                    .__tco_confirm()
            },
        }
    }
}
