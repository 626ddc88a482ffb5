//! `deep` where the stack cannot grow: which functions get frames on the heap, and which calls go to them.

use std::collections::HashSet;

use syn::Error;

use super::callee::{Callee, Members};
use super::graph::Graph;
use super::{Attempt, Doubt, Edge, Plan, Route, Site};
use crate::input::function::{Function, Home};
use crate::input::options::Stack;
use crate::scan::{Form, Meaning, Within};

const IN_CLOSURE: &str = "`deep` cannot protect a recursive call in a closure, or the function used \
    as a value; under `#[tco(deep)]`, make the call in a `for` loop, a `match` or an `if let`";

pub fn plan(
    group: &[Function],
    members: &Members,
    edges: &[Vec<Edge>],
    plans: &mut [Plan],
    errors: &mut Vec<Error>,
) {
    // Any method of the name may be the callee, if the caller can name its type.
    let targets = |edge: Edge| -> Vec<usize> {
        let is_nameable = |other: &Function| {
            other.shares_self_with(edge.caller)
                || other.module == edge.caller.module
                    && other.owner().is_some_and(|owner| !owner.is_generic)
        };
        match (&edge.call.form, edge.callee.member()) {
            (Form::Method, _) => members
                .like(edge.call)
                .filter(|(_, other)| is_nameable(other))
                .filter(|(_, other)| edge.call.generics.is_none() || other.is_generic())
                .map(|(at, _)| at)
                .collect(),
            (_, member) => member.or(edge.may_be_own().then_some(edge.from)).into_iter().collect(),
        }
    };
    let graph = Graph::new(edges, |edge, _| targets(edge));
    let recursive = |edge: Edge| {
        targets(edge)
            .into_iter()
            .filter(|&to| graph.closes_cycle(edge.from, to))
            .collect::<Vec<_>>()
    };
    let uses_stack = |edge: Edge, site: &Site| {
        let is_eliminated =
            |&to: &usize| to == edge.from && site.may_loop() || site.route == Route::Member(to);
        !recursive(edge).iter().all(is_eliminated)
    };
    let is_deep = |&at: &usize| {
        group[at].options.wants_heap_frames()
            && !group[at].has_async_frames()
            && edges[at].iter().zip(&plans[at].sites).any(|(edge, site)| uses_stack(*edge, site))
    };
    let deep: HashSet<_> = (0..group.len()).filter(is_deep).map(|at| graph.component(at)).collect();

    for (at, (function, plan)) in group.iter().zip(plans).enumerate() {
        if function.has_async_frames() {
            continue;
        }
        let is_on_cycle = deep.contains(&graph.component(at));
        let Some(problem) = obstacle(function) else {
            // Alone, it cannot see a trait impl around it. Its hidden function does not compile in one.
            plan.is_deep =
                is_on_cycle || function.may_be_in_trait() && function.options.wants_heap_frames();
            for (edge, site) in edges[at].iter().zip(&mut plan.sites).filter(|_| is_on_cycle) {
                let mut targets = recursive(*edge);
                targets
                    .retain(|&to| obstacle(&group[to]).is_none() && !(to == at && site.may_loop()));
                errors.extend(
                    extend(*edge, targets, site).err().map(|problem| edge.call.error(problem)),
                );
            }
            continue;
        };
        // A trait's methods recurse through the impls for `Box` and `Vec`, where no call can be seen.
        let is_in_trait_impl =
            matches!(function.home, Home::TraitImpl(..)) || function.may_be_in_trait();
        let is_certain =
            |edge: &Edge| edge.callee != Callee::Unknown && !recursive(*edge).is_empty();
        if is_on_cycle && edges[at].iter().any(is_certain)
            || is_in_trait_impl && function.options.wants_heap_frames()
        {
            errors.push(Error::new(function.sig.ident.span(), problem));
        } else if is_on_cycle {
            for (edge, site) in edges[at].iter().zip(&mut plan.sites) {
                let can_ask = edge.may_be_own() && !site.may_loop() && !function.takes_impl_trait();
                site.refusals.extend(can_ask.then(|| (Doubt::GoesTo(at), problem.clone())));
            }
        }
    }
}

fn obstacle(function: &Function) -> Option<String> {
    let kind = match function.twin_obstacle() {
        _ if function.options.stack == Stack::Fixed => {
            return Some(
                "`deep` keeps frames on the heap; enable the feature `alloc` of `tco`".to_owned(),
            );
        }
        _ if function.trait_path().is_some() || function.may_be_destructor() => {
            "a trait's method".to_owned()
        }
        kind => kind?,
    };
    Some(format!(
        "`deep` cannot protect `{}` on this target, because it is {kind}; move the recursion to a \
         plain function or an inherent method, or write `#[tco(mixed)]` to let it use the stack",
        function.name
    ))
}

/// Sends a call to the heap frames of the `targets` that it may go to.
fn extend(edge: Edge, targets: Vec<usize>, site: &mut Site) -> Result<(), String> {
    let Edge { call, .. } = edge;
    let Some(&first) = targets.first() else { return Ok(()) };
    let is_certain = match call.form {
        Form::Method => false,
        _ => edge.callee != Callee::Unknown && !edge.adjusts_self(),
    };
    let name = &call.name;
    match call.within {
        Within::Closure if is_certain => return Err(IN_CLOSURE.to_owned()),
        Within::Closure => site
            .refusals
            .extend(targets.iter().map(|&to| (Doubt::GoesTo(to), IN_CLOSURE.to_owned()))),
        _ if is_certain && (!call.is_marked() || site.route == Route::Member(first)) => {
            *site = Site::by(Route::Heap { replaces: site.route == Route::Member(first) });
            let may_be_hidden = call.meaning != Meaning::Outer
                && call.prefix().is_some_and(|prefix| prefix.is_empty());
            let problem = format!(
                "`#[tco(deep)]` cannot tell this call from a recursive one; rename the `{name}` that hides the function"
            );
            site.refusals.extend(may_be_hidden.then_some((Doubt::Misses(targets), problem)));
        }
        _ if call.is_marked() => {}
        _ if !call.is_method() => {
            let problem = format!(
                "`#[tco(deep)]` cannot protect this call as it is written; write it with the path of `{name}`"
            );
            site.refusals.push((Doubt::GoesTo(first), problem));
        }
        // A branch would end these temporaries too soon, so the call must go to a member.
        _ if call.has_temporaries && !call.is_tail()
            || call.has_closure
            || call.generics.is_some()
            || call.depth > 2 =>
        {
            let problem = format!(
                "`#[tco(deep)]` cannot tell this call from a recursive one; write it with the path of its \
                 type, as in `Type::{name}(value, ..)`"
            );
            site.route = Route::Heap { replaces: false };
            site.refusals.push((Doubt::Misses(targets), problem));
        }
        _ => site.attempts.extend(targets.into_iter().map(Attempt::Heap)),
    }
    Ok(())
}
