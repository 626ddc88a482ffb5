//! Writes one call site: its attempts, in order, and then its route.

mod attempt;
pub mod awaited;
pub mod heap;
pub mod marked;
mod refusal;
mod walk;

use std::collections::HashMap;

use proc_macro2::{Delimiter, Group, TokenStream};
use quote::ToTokens;
use syn::{Expr, PathArguments};

use super::alive::{self, Tested, Tester};
use super::exits::{Carries, Exits};
use super::{Writer, arity, dead, lookup, refuse_if};
use crate::alive::AtSite;
use crate::input::function::MAX_ARGUMENTS;
use crate::names::{Hidden, code};
use crate::plan::{Route, Site};
use crate::scan::call::awaited_call_with;
use crate::scan::{Call, Form, Key};
use crate::syntax::{bare, text_of};

/// What the sites of a body share.
pub struct Shared {
    pub exits: Exits,
    pub alive: HashMap<Key, AtSite>,
    pub tested: Tested,
}

/// A call in parts.
pub struct Operands<'a> {
    rt: &'a TokenStream,
    call: &'a Call,
    /// The callee, or the receiver of a method.
    head: Expr,
    turbofish: Option<TokenStream>,
    arguments: Vec<TokenStream>,
}

impl<'a> Operands<'a> {
    pub fn new(rt: &'a TokenStream, call: &'a Call, expr: &Expr) -> Option<Self> {
        let (head, turbofish, arguments) = match expr {
            Expr::MethodCall(call) => {
                (&call.receiver, call.turbofish.as_ref().map(ToTokens::to_token_stream), &call.args)
            }
            Expr::Call(written) => {
                let last = if let Form::Path(path) = &call.form {
                    path.path.segments.last()
                } else {
                    None
                };
                let generics = last
                    .map(|last| &last.arguments)
                    .filter(|generics| !matches!(generics, PathArguments::None));
                (&written.func, generics.map(ToTokens::to_token_stream), &written.args)
            }
            _ => return None,
        };
        let arguments = arguments.iter().map(ToTokens::to_token_stream).collect();
        Some(Operands { rt, call, head: bare(head).clone(), turbofish, arguments })
    }

    /// The head, as the operand of a prefix or a method.
    fn head(&self) -> TokenStream {
        let head = &self.head;
        if let Expr::Path(_) = head { code!(#head) } else { code!((#head)) }
    }

    /// The arguments, after `self` if that is the receiver.
    fn passed(&self) -> TokenStream {
        let (receiver, arguments) = (
            matches!(self.call.form, Form::OnSelf).then_some(&self.head).into_iter(),
            &self.arguments,
        );
        code!(#(#receiver,)* #(#arguments),*)
    }
}

struct SiteWriter<'a> {
    w: Writer<'a>,
    call: &'a Call,
    operands: Operands<'a>,
    alive: AtSite,
    shared: &'a mut Shared,
}

pub fn write(
    w: Writer,
    call: &Call,
    site: &Site,
    mut expr: Expr,
    shared: &mut Shared,
) -> TokenStream {
    let (rt, alive) = (w.rt, shared.alive.remove(&call.key).unwrap_or_default());
    let operands = match awaited_call_with(&mut expr, call.key) {
        Some(awaited) => Operands::new(rt, call, awaited),
        None => Operands::new(rt, call, &expr),
    };
    let Some(operands) = operands else { return expr.into_token_stream() };
    let mut writer = SiteWriter { w, call, operands, alive, shared };
    let refusals = writer.refusals(site, &mut expr);
    let witnesses = writer.witnesses();
    let mark = call.mark.iter();
    let mut statements = code!(#(#mark!(@ordinary);)* #refusals);

    let mut rest = match site.route {
        Route::Awaited { is_own } => writer.awaited(is_own, expr),
        Route::Ordinary => expr.into_token_stream(),
        Route::Heap { replaces: false } => writer.heap_call(site),
        route => {
            // This has the type of the call, so that the code around it is not unreachable.
            let leave = writer.route(route);
            code!(#[allow(unreachable_code)] if true { #leave } __tco_returns.any())
        }
    };
    for &attempt in &site.attempts {
        match attempt {
            crate::plan::Attempt::Heap(member) => rest = writer.heap_attempt(member, rest),
            attempt => statements.extend(writer.attempt(attempt, site)),
        }
    }
    if !call.is_tail() {
        // A block would end the call's temporaries sooner.
        return if statements.is_empty() {
            code!((#rest))
        } else {
            code!(({ #statements }, #rest).1)
        };
    }
    // The block takes the edition of the call, so that its temporaries end when they did.
    let mut block = Group::new(Delimiter::Brace, code!(#statements #witnesses #rest));
    block.set_span(call.parentheses);
    code!((#block))
}

impl SiteWriter<'_> {
    /// Declares the witnesses of one copy of the operands.
    fn witnesses(&self) -> TokenStream {
        alive::declare(self.w.rt, &[&self.alive.in_receiver[..], &self.alive.in_arguments].concat())
    }

    /// Refuses the call if it leaves something to drop, and `gate` is open.
    fn tests(&mut self, gate: Option<TokenStream>) -> TokenStream {
        let rt = self.w.rt;
        let tester = Tester { rt, call: self.call, is_concrete: self.w.function.is_concrete() };
        // Calls by one path have the same gate, unless the callee is generic.
        let callee = match (&gate, &self.call.form) {
            (None, _) => String::new(),
            (_, Form::Path(path))
                if self.call.meaning == crate::scan::Meaning::Outer
                    && !self.w.function.is_generic() =>
            {
                text_of(path)
            }
            _ => format!("{:?}", self.shared.tested.len()),
        };
        let gate = gate.unwrap_or_else(|| code!(#rt::Gate::<#rt::Open>::NEW));
        let tested = &mut self.shared.tested;
        let is_new = |held: &&crate::alive::Held| {
            !tested.contains(&(held.witness, held.test, String::new()))
                && tested.insert((held.witness, held.test, callee.clone()))
        };
        self.alive.held.iter().filter(is_new).map(|held| tester.test(held, &gate)).collect()
    }

    fn leave(&mut self, carries: Carries) -> TokenStream {
        self.shared.exits.leave(carries, code!(at self.call.ident.span()=> __tco_call), self.w.rt)
    }

    /// The statements of a call that is sure to be eliminated.
    fn route(&mut self, route: Route) -> TokenStream {
        let (Writer { rt, function, group, .. }, span) = (self.w, self.call.ident.span());
        let (passed, tests) = (self.operands.passed(), self.tests(None));
        let (call, carries) = match route {
            Route::Loop => {
                let n = arity(rt, function.arity());
                let next = match function.arity() {
                    ..=MAX_ARGUMENTS => code!(at span=> #n::arguments(__tco_parameters, #passed)),
                    _ => code!(at span=> __tco_parameters.coerce((#passed))),
                };
                let requirement =
                    function.is_unsafe().then(|| code!(at span=> #rt::call_to_an_unsafe_fn();));
                let again = super::body::again(self.w, code!(at span=> __tco_call));
                return code!(at span=> let __tco_call = #next; #requirement #tests #again);
            }
            Route::Member(member) => {
                let maker = lookup::of_member(
                    self.call,
                    &self.operands.turbofish,
                    group[member].is_free(),
                    Hidden::Maker,
                );
                let permit = group[member].labels_its_calls().then(|| code!(at span=> .permit()));
                (code!(at span=> #maker(#passed) #permit), Carries::Made)
            }
            Route::Heap { .. } => (self.heap_body(), Carries::Frame),
            Route::OnSelf => {
                let problem = "`tail!` cannot tell this callee, since `Self` is a pointer; write its path, as in `tail!(Self::m(self))`";
                let is_unsure = self.is_sure_of_self().map(|is_sure| {
                    dead(
                        rt,
                        refuse_if(
                            rt,
                            code!(#rt::Gate::<#rt::Open>::NEW #is_sure.negated()),
                            span,
                            problem,
                        ),
                    )
                });
                let call = self.operands.on_self(&code!(__tco_returns));
                (code!({ #is_unsure #call }), Carries::Call)
            }
            Route::Method => (self.operands.method(&code!(__tco_returns)), Carries::Call),
            _ => (self.operands.pointer(&code!(__tco_returns), false), Carries::Call),
        };
        let leave = self.leave(carries);
        code!(at span=> let __tco_call = #call; #tests #leave)
    }
}
