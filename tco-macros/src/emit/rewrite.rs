//! Replaces each call that has a route by its site, innermost first.

use std::collections::{HashMap, HashSet};
use std::mem::replace;

use proc_macro2::TokenStream;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Error, Expr, Item, ItemMod, Macro, Stmt};

use super::exits::Exits;
use super::site::{self, Shared};
use super::{Writer, alive as alive_checks, check, in_macro};
use crate::alive::{self, Demand, Findings, Receiver};
use crate::input::function::Function;
use crate::input::group;
use crate::input::options::{Mode, is_tco};
use crate::names::code;
use crate::plan::{Attempt, Route, Site};
use crate::scan::call::awaited_call;
use crate::scan::{Call, Form, Key, Survey};
use crate::syntax::{MacroArguments, has_punct, mentions};

/// A body with its sites, and what they need around it.
pub struct Body {
    pub block: Block,
    pub is_as_written: bool,
    pub exits: Exits,
    pub declarations: TokenStream,
    pub of_parameters: Vec<Stmt>,
    /// These stand just outside the body, where every label is in scope.
    pub local_macros: TokenStream,
}

pub fn body(w: Writer, survey: Survey, mut block: Block, errors: &mut Vec<Error>) -> Body {
    let Writer { rt, function, plan, .. } = w;
    let is_rewritten = |site: &Site| {
        site.route != Route::Ordinary || !site.attempts.is_empty() || !site.refusals.is_empty()
    };
    let calls = survey
        .calls
        .iter()
        .zip(&plan.sites)
        .filter(|(call, site)| is_rewritten(site) || call.is_marked());
    let calls: HashMap<_, _> = calls.map(|(call, site)| (call.key, (call, site))).collect();
    let is_as_written = calls.is_empty() && !plan.has_twin && !w.is_on_heap();

    let eliminated = calls.iter().filter(|(_, (_, site))| site.may_loop() || site.may_leave());
    let demands: HashMap<_, _> =
        eliminated.map(|(&key, (call, site))| (key, demand(function, call, site))).collect();
    let findings = if demands.is_empty() {
        Findings::default()
    } else {
        alive::find(function, &mut block, &demands)
    };

    // Only an async block can drop `self` before the next call.
    let is_twin = w.body_is_twin();
    let mut exits = Exits::new(is_twin && (survey.hides_return || function.owns_self()));
    let local_macros = in_macro::accept(w, &mut exits);
    let mut rewriter = Rewriter {
        w,
        returns_by_break: is_twin && !exits.is_polled,
        is_apart: false,
        calls,
        macro_arguments: survey.macro_arguments,
        shared: Shared { exits, alive: findings.sites, tested: HashSet::new() },
        errors,
    };
    rewriter.visit_block_mut(&mut block);
    let on_heap = plan.is_deep.then(site::heap::local_macro);
    Body {
        block,
        is_as_written,
        exits: rewriter.shared.exits,
        declarations: alive_checks::declare(rt, &findings.witnesses),
        of_parameters: findings.of_parameters,
        local_macros: code!(#local_macros #on_heap),
    }
}

fn demand(function: &Function, call: &Call, site: &Site) -> Demand {
    // Any attempt takes the receiver as the caller takes `self`.
    let is_exact = matches!(call.form, Form::OnSelf)
        || site.attempts.contains(&Attempt::Loop) && call.is_method();
    let receiver = match site.route {
        Route::Awaited { .. } if call.is_method() => Receiver::KeptBorrowed,
        _ if is_exact && function.owns_self() => Receiver::Moved,
        _ => Receiver::Unknown,
    };
    Demand { may_drop_early: call.is_marked() || function.options.drop_early, receiver }
}

/// An async block runs when it is polled, long after the function's own check. But one that awaits
/// nothing holds no other future, and would only gain a destructor.
fn needs_check(function: &Function, expr: &Expr) -> bool {
    matches!(expr, Expr::Async(_))
        && !function.is_async()
        && check::is_checked(function)
        && (mentions(expr, "await") || has_punct(expr, "!"))
}

struct Rewriter<'a> {
    w: Writer<'a>,
    /// Whether `return` would leave a twin, which has another type.
    returns_by_break: bool,
    /// Whether this is in a closure or the like, whose `return` and `.await` are its own.
    is_apart: bool,
    calls: HashMap<Key, (&'a Call, &'a Site)>,
    macro_arguments: HashMap<Key, MacroArguments>,
    shared: Shared,
    errors: &'a mut Vec<Error>,
}

impl VisitMut for Rewriter<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let is_direct = !self.is_apart
            && awaited_call(expr, false).is_some()
            && self.w.function.has_async_frames();
        let awaited =
            [false, true].into_iter().filter_map(|is_boxed| Key::of(awaited_call(expr, is_boxed)?));
        let awaited =
            { awaited }.find(|key| self.calls.get(key).is_some_and(|(call, _)| call.is_tail()));
        let found = awaited.or(Key::of(expr)).and_then(|key| self.calls.remove(&key));

        let needs_check = needs_check(self.w.function, expr);

        let was_apart = self.is_apart;
        self.is_apart |= matches!(expr, Expr::Closure(_) | Expr::Async(_) | Expr::Const(_));
        visit_mut::visit_expr_mut(self, expr);
        self.is_apart = was_apart;

        if let Some((call, site)) = found {
            *expr = Expr::Verbatim(site::write(
                self.w,
                call,
                site,
                replace(expr, Expr::PLACEHOLDER),
                &mut self.shared,
            ));
        } else if let (Expr::Await(awaited), true) = (&mut *expr, is_direct) {
            *awaited.base = Expr::Verbatim(site::awaited::on_own_stack(self.w.rt, &awaited.base));
        } else if needs_check {
            let (rt, grower) = (self.w.rt, check::grower(self.w));
            *expr = Expr::Verbatim(code!(#rt::Checked::new(#grower, #expr)));
        } else if let (Expr::Return(exit), true) = (&mut *expr, self.returns_by_break && !was_apart)
        {
            let (attrs, value) =
                (&exit.attrs, exit.expr.as_ref().map_or(code!(()), |value| code!(#value)));
            *expr = Expr::Verbatim(
                code!(at exit.return_token.span=> (#(#attrs)* break '__tco_return #value)),
            );
        }
    }

    /// An `.await` in a type would be in another body.
    fn visit_type_mut(&mut self, _: &mut syn::Type) {}

    /// Only a call to a heap frame is rewritten among a macro's arguments.
    fn visit_macro_mut(&mut self, mac: &mut Macro) {
        let arguments =
            self.w.plan.is_deep.then(|| self.macro_arguments.remove(&Key::of_macro(mac)));
        let (Some(Some(mut arguments)), before) = (arguments, self.calls.len()) else { return };
        arguments.iter_mut().for_each(|(argument, _)| self.visit_expr_mut(argument));
        if self.calls.len() < before {
            mac.tokens = arguments
                .iter()
                .map(|(argument, separator)| quote::quote!(#argument #separator))
                .collect();
        }
    }

    /// The attribute covers a function that is nested in the body. `grow` also covers a group there.
    fn visit_item_mut(&mut self, item: &mut Item) {
        let options = &self.w.function.options;
        let is_covered = matches!(item, Item::Fn(_))
            || options.mode == Mode::Grow
                && !matches!(item, Item::Mod(ItemMod { content: None, .. }));
        if !is_covered || group::attributes(item).is_none_or(|attrs| attrs.iter().any(is_tco)) {
            return;
        }
        *item = Item::Verbatim(crate::expand::item(
            replace(item, Item::Verbatim(TokenStream::new())),
            options,
            true,
            self.errors,
        ));
    }
}
