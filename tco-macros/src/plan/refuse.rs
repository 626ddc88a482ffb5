//! Under plain `#[tco]`, recursion that the attribute can see is eliminated or refused.

use syn::Error;

use super::callee::Callee;
use super::graph::Graph;
use super::route::has_arguments;
use super::{Attempt, Doubt, Edge, Lookup, Plan, Route};
use crate::input::function::Home;
use crate::input::options::Mode;
use crate::scan::{Form, Meaning, Within};

const ALLOW: &str = "write `#[tco(mixed)]` to let it use the stack, which grows";

/// Refuses call number `at` of `plan` if it recurses and is ordinary.
pub fn recursion(edge: Edge, graph: &Graph, plan: &mut Plan, at: usize, errors: &mut Vec<Error>) {
    let Edge { caller, call, from, .. } = edge;
    let site = &mut plan.sites[at];
    let on_cycle = edge.visible_member().filter(|&to| graph.closes_cycle(from, to));
    let is_on_another = matches!(call.form, Form::Method) && edge.may_be_own();
    let Some(to) = on_cycle.or(is_on_another.then_some(from)) else { return };
    if caller.options.mode != Mode::Refuse || call.is_marked() || site.route != Route::Ordinary {
        return;
    }
    // What a macro is given may be turned into text, so no question can be asked there.
    let can_ask = !matches!(call.within, Within::Macro { .. }) && call.depth < 3;
    let may_be_in_trait = caller.trait_path().is_some() || caller.may_be_in_trait();
    if matches!(call.form, Form::Method) && may_be_in_trait && can_ask {
        let fix = if call.is_tail() { "put it in `tail!(..)`, or " } else { "" };
        let problem = format!(
            "this call to `{}` on a `dyn` value may recurse, and is not eliminated; {fix}{ALLOW}",
            call.name
        );
        site.refusals.push((Doubt::GoesToDyn, problem));
    }
    let is_certain = match edge.callee {
        // A lone method cannot ask about its own trait.
        Callee::Likely(_) if matches!(caller.home, Home::UnseenImpl) => true,
        Callee::Likely(_) if call.meaning == Meaning::Unsure && !can_ask => true,
        Callee::Likely(_) if to == from && call.is_tail() => false,
        Callee::Likely(_) => {
            to != from && edge.group[to].trait_path().is_none() && !edge.adjusts_self()
        }
        callee => callee != Callee::Unknown,
    };
    if !site.attempts.is_empty() {
        let is_sure_to_recurse = matches!(edge.callee, Callee::Certain(_))
            || is_certain && site.attempts == [Attempt::Maker(Lookup::Member)];
        let problem = match site.attempts[0] {
            Attempt::Loop => {
                "goes to another instance of this generic function; put it in `tail!(..)`"
            }
            _ => "returns another type; give both functions one return type",
        };
        let problem =
            format!("this recursive call cannot be eliminated, because it {problem}, or {ALLOW}");
        return site.refusals.extend(is_sure_to_recurse.then_some((Doubt::NoAttemptFits, problem)));
    }
    let Some(problem) = problem(edge, graph, to) else { return };
    let callee = &edge.group[to];
    let can_name = callee.has_path()
        && !callee.takes_impl_trait()
        && (to == from || !callee.is_generic())
        && (matches!(callee.home, Home::Trait(_))
            || !callee.trait_path().is_some_and(has_arguments))
        && !(callee.is_free() && call.within == Within::Closure);
    match call.within {
        Within::Macro { is_standard: false } if is_certain && plan.accepts_tail_in_macro => {
            plan.unless_tail.push((call.ident.span(), problem));
        }
        _ if is_certain => errors.push(call.error(problem)),
        _ if can_ask && (can_name || caller.trait_path().is_none() && call.is_method()) => {
            site.refusals.push((Doubt::GoesTo(to), problem))
        }
        _ => {}
    }
}

fn problem(edge: Edge, graph: &Graph, to: usize) -> Option<String> {
    let Edge { caller, call, from, group, .. } = edge;
    let name = &call.name;
    let reason = match (call.within, caller.twin_obstacle()) {
        (Within::Closure, _) => {
            "is in a closure or an async block, so it cannot be eliminated;".to_owned()
        }
        (Within::Macro { .. }, _) => {
            "is inside a macro, so it cannot be eliminated; move it out, or".to_owned()
        }
        _ if !call.is_tail() => {
            "is not in tail position; pass the remaining work as an argument, or".to_owned()
        }
        _ if to == from || edge.adjusts_self() => {
            format!("cannot be eliminated as it is written; write `Self::{name}(..)`, or")
        }
        (_, Some(kind)) => format!("cannot be eliminated, because `{}` is {kind};", caller.name),
        // It is the way back that uses the stack.
        _ => return None,
    };
    let cycle = (to != from).then(|| {
        let names = [from]
            .into_iter()
            .chain(graph.path(to, from))
            .map(|at| format!("`{}`", group[at].name));
        format!(" ({})", names.collect::<Vec<_>>().join(" -> "))
    });
    Some(format!("this recursive call to `{name}`{} {reason} {ALLOW}", cycle.unwrap_or_default()))
}
