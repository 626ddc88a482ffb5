//! Plans a tail call, not in `tail!`, that may go to another annotated function.

use crate::input::function::{Function, MAX_ARGUMENTS};
use crate::input::syntax::{is_capitalised, name_of, same_tokens};
use crate::plan::callee::{self, qualifier, IsSelf, Qualifier};
use crate::plan::graph::{can_name_impl, Context, Departures, Edge};
use crate::plan::site::{Form, LinkPlan, Probe, Question, Refusal, Site, Way};
use crate::scan::{Call, Callee};

use super::link::member;

const AS_ORDINARY: &str =
    "to make an ordinary call, bind its result first: `let result = ..; result`";
const WRITE_TAIL: &str = "write `tail!(..)` around it";

pub fn other_call(context: Context, link: &mut LinkPlan, site: &mut Site) -> Result<(), String> {
    let Context { graph, function, call, .. } = context;
    let member = member(context);
    let Some(probe) = callee::probe(Some(function), call, member.is_some()) else {
        return refuse_capitalised(context);
    };
    let has_own_name = callee::is_self(function, call) != IsSelf::No;
    let is_other_instance = function.is_free() || call.turbofish().is_some() && !call.is_method();
    if has_own_name && !(is_other_instance && function.makes_descriptors()) {
        return Ok(());
    }
    if let Some(kind) = function.twin_obstacle() {
        return refuse_chain(context, kind, probe, site);
    }
    let only_if = match member
        .filter(|edge| !graph.is_on_cycle(edge) && !may_be_dispatched_to(context, edge))
    {
        Some(edge) => match graph.departures(edge.target, function) {
            Departures::Named(departures) if departures.is_empty() => return Ok(()),
            Departures::Named(departures) => departures,
            Departures::Unknown => Vec::new(),
        },
        None => Vec::new(),
    };
    if call.arity > MAX_ARGUMENTS {
        return Ok(());
    }
    let in_trait = member
        .map(|edge| edge.target)
        .filter(|&target| graph.functions[target].trait_path().is_some());
    let has_method_turbofish = call.is_method() && call.turbofish().is_some();
    let is_out_of_reach =
        cannot_name_callee(context, &probe) || in_trait.is_some() && has_method_turbofish;
    if is_out_of_reach && only_if.is_empty() {
        return Err(format!("{}; {WRITE_TAIL}", only_with_tail(call)));
    } else if is_out_of_reach || has_method_turbofish {
        let probes = if only_if.is_empty() { vec![probe] } else { only_if };
        site.refusals.push((Question::AnyContinuesChain(probes), needs_tail(call, WRITE_TAIL)));
        return Ok(());
    }
    link.only_if = only_if;
    if let Some(target) = in_trait {
        link.ways.push(Way::TraitMember(target));
        link.form = if call.is_method() { Form::MethodOfSelf } else { Form::Function };
    } else if call.turbofish().is_some() {
        link.ways.push(Way::AnnotatedAddress(probe));
    } else {
        link.ways.push(Way::Twin(probe.clone()));
        if is_on_self_type(call) && member.is_none() {
            unseen_trait_method(context, probe, link, site);
        }
    }
    Ok(())
}

/// Whether the chain may come back through a `tail!` in a macro. That is a guess, so it must not
/// cost a wrapper the right to lend its locals.
fn may_be_dispatched_to(context: Context, edge: &Edge) -> bool {
    let Context { graph, function, call, .. } = context;
    let has_same_state = |other: &Function| {
        same_tokens(
            function.parameter_types().next().flatten(),
            other.parameter_types().next().flatten(),
        )
    };
    !call.lends && graph.dispatchers(edge.target).any(has_same_state)
}

/// Whether the callee is a trait's method in the group, and the caller cannot write a path to it.
fn cannot_name_callee(context: Context, probe: &Probe) -> bool {
    let Context { graph, function, .. } = context;
    let Some(edge) = member(context) else {
        let edges = context.edges();
        return matches!(probe, Probe::Sibling(_))
            && !edges.is_empty()
            && edges.iter().all(|edge| graph.is_on_cycle(edge));
    };
    let target = &graph.functions[edge.target];
    target.trait_path().is_some()
        && !same_tokens(target.trait_path(), function.trait_path())
        && !can_name_impl(function, target)
}

/// Plans for the case that a method of `Self` from outside the group is a trait's.
fn unseen_trait_method(context: Context, probe: Probe, link: &mut LinkPlan, site: &mut Site) {
    let Context { function, call, .. } = context;
    // Outside the trait's impl, `self.method(..)` is too likely to be an inherent namesake.
    if call.is_method() && function.trait_path().is_none() {
        let advice = format!("it is a trait's method, so {WRITE_TAIL}");
        site.refusals.push((Question::IsTraitMethod(probe), needs_tail(call, &advice)));
    } else {
        link.ways.push(Way::Provided(probe));
    }
}

fn only_with_tail(call: &Call) -> String {
    let name = call.name().map(name_of).unwrap_or_default();
    format!("this call to `{name}` can be eliminated only with `tail!`")
}

fn needs_tail(call: &Call, advice: &str) -> Refusal {
    Refusal { problem: only_with_tail(call), advice: format!("{advice}; or, {AS_ORDINARY}") }
}

fn is_on_self_type(call: &Call) -> bool {
    match &call.callee {
        Callee::Path(path, _) => qualifier(path) == Qualifier::SelfType,
        _ => call.on_self,
    }
}

/// In a function that can have no twin, a tail call is ordinary. That is safe if the chain ends there.
fn refuse_chain(context: Context, kind: &str, probe: Probe, site: &mut Site) -> Result<(), String> {
    let Context { graph, function, .. } = context;
    let problem =
        format!("this tail call cannot be eliminated, because `{}` is {kind}", function.name);
    let advice = format!("such a function can eliminate only calls to itself; {AS_ORDINARY}");
    let probes = match member(context) {
        None => vec![probe],
        Some(edge) => {
            let is_recursive =
                graph.cycle(edge, |edge| edge.is_tail && edge.is_by_name()).is_some();
            match graph.departures(edge.target, function) {
                Departures::Named(departures) if !is_recursive => departures,
                _ => return Err(format!("{problem}; {advice}")),
            }
        }
    };
    if !probes.is_empty() {
        site.refusals.push((Question::AnyContinuesChain(probes), Refusal { problem, advice }));
    }
    Ok(())
}

/// Functions that are named like types, as grammars often name them, cannot find each other.
fn refuse_capitalised(context: Context) -> Result<(), String> {
    let Context { function, call, .. } = context;
    let name = call.name().map(name_of).unwrap_or_default();
    let is_unqualified = match &call.callee {
        Callee::Path(path, _) => qualifier(path) == Qualifier::None,
        _ => call.on_self,
    };
    let is_known = matches!(name.as_str(), "Some" | "Ok" | "Err" | "Self") || name == function.name;
    if is_capitalised(&function.name) && is_capitalised(&name) && is_unqualified && !is_known {
        return Err(format!(
            "`#[tco]` cannot tell whether `{name}` is a function or a constructor; for a function, \
             write `tail!(..)` around the call or give it a lower-case name; {AS_ORDINARY}"
        ));
    }
    Ok(())
}
