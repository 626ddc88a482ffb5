//! Plans a call in tail position.

use super::graph::{can_name_impl, Certainty, Edge, Exits};
use super::names::{self, qualifier, IsSelf, Qualifier};
use super::{non_tail, Attempt, Check, Context, Guard, Plan, Probe, Question, Site};
use crate::model::{Function, Home, MAX_ARGUMENTS};
use crate::scan::{Callee, Survey};
use crate::syntax::{is_capitalised, name_of};

const AS_ORDINARY: &str =
    "to make an ordinary call, bind its result first: `let result = ..; result`";
const WRITE_TAIL: &str = "write `tail!(..)` around it";

pub(super) fn site(context: Context) -> Result<Site, String> {
    let Context { function, call, .. } = context;
    let mut site = Site::default();
    let is_marked = call.marker.is_some();
    // The hidden methods that `tail!` uses cover another `Self` too.
    let goes_by_receiver = is_marked && call.is_method() && !call.on_self;
    if !(goes_by_receiver && makes_descriptors(function)) {
        self_call(context, &mut site);
    }
    let is_loop = matches!(site.attempts[..], [Attempt::Loop(_)]);
    if is_marked && !is_loop {
        require(context, &mut site)?;
    } else if !is_loop && !function.options.local && !function.returns_impl_trait() {
        other_call(context, &mut site)?;
    }
    if !is_marked {
        site.checks.extend(non_tail::closes_cycle(context));
    }
    Ok(site)
}

fn makes_descriptors(function: &Function) -> bool {
    !function.options.local && function.twin_obstacle().is_none()
}

fn self_call(context: Context, site: &mut Site) {
    let Context { function, call, .. } = context;
    let guard = names::guard(function);
    let is_self = names::is_self(function, call);
    let keeps_generics = match call.turbofish() {
        Some(turbofish) => names::repeats_generics(function, turbofish),
        // Inference may pick other types. A loop would then be a type error, so avoid it if we can.
        None => !(function.is_generic() && function.is_free() && makes_descriptors(function)),
    };
    let has_method_turbofish = call.is_method() && call.turbofish().is_some();
    match is_self {
        IsSelf::No => {}
        IsSelf::ByName if keeps_generics && guard != Guard::NotShadowed => {
            site.attempts.push(Attempt::Loop(guard));
        }
        _ if function.is_const() || has_method_turbofish || call.arity > MAX_ARGUMENTS => {
            let prefix = if function.is_free() { "" } else { "Self::" };
            let name = &function.name;
            if call.marker.is_none() {
                site.checks.extend(non_tail::self_question(context).map(|question| Check {
                    question,
                    problem: format!("this call to `{name}` cannot be eliminated as it is written"),
                    advice: format!(
                        "write it as `{prefix}{name}(..)`, with every argument in the parentheses"
                    ),
                }));
            }
        }
        _ if guard == Guard::NotShadowed && !call.is_method() => {
            // The path is compared with the trait's method itself.
            site.attempts.push(Attempt::LoopIfSelf(Guard::None));
        }
        _ => site.attempts.push(Attempt::LoopIfSelf(guard)),
    }
}

/// Plans `tail!`.
fn require(context: Context, site: &mut Site) -> Result<(), String> {
    let Context { function, call, .. } = context;
    if let Some(kind) = function.twin_obstacle() {
        return Err(format!("{kind} can eliminate only calls to itself by name; remove `tail!`"));
    }
    if function.options.local {
        return Err("`local` eliminates only self calls; remove `local` or `tail!`".to_owned());
    }
    if call.arity > MAX_ARGUMENTS {
        return Err(format!(
            "`tail!` takes at most {MAX_ARGUMENTS} arguments; gather some in a struct"
        ));
    }
    site.is_required = true;
    let probe = names::probe(function, call, member(context).is_some());
    if let Some(probe) = probe.filter(|_| call.turbofish().is_none()) {
        site.attempts.push(Attempt::Annotated { probe, only_if: Vec::new() });
    }
    Ok(())
}

/// The member of the group that the call certainly goes to.
fn member<'a>(context: Context<'a>) -> Option<&'a Edge> {
    let edges = context.graph.edges_at(context.caller, context.index);
    edges.iter().find(|edge| edge.certainty == Certainty::Certain)
}

/// Plans a call that may go to another annotated function.
fn other_call(context: Context, site: &mut Site) -> Result<(), String> {
    let Context { graph, function, call, .. } = context;
    let member = member(context);
    let Some(probe) = names::probe(function, call, member.is_some()) else {
        return refuse_capitalised(context);
    };
    let has_own_name = names::is_self(function, call) != IsSelf::No;
    let is_other_instance = function.is_free() || call.turbofish().is_some() && !call.is_method();
    if has_own_name && !(is_other_instance && makes_descriptors(function)) {
        return Ok(());
    }
    if let Some(kind) = function.twin_obstacle() {
        return refuse_chain(context, kind, probe, site);
    }
    let only_if = match member.filter(|edge| !graph.is_on_cycle(edge)) {
        Some(edge) => match graph.exits(edge.target, function) {
            Exits::Named(exits) if exits.is_empty() => return Ok(()),
            Exits::Named(exits) => exits,
            Exits::Unknown => Vec::new(),
        },
        None => Vec::new(),
    };
    if call.arity > MAX_ARGUMENTS {
        return Ok(());
    }
    let in_trait = member.and_then(|edge| graph.functions[edge.target].trait_path());
    let has_method_turbofish = call.is_method() && call.turbofish().is_some();
    let is_out_of_reach =
        cannot_name_callee(context, &probe) || in_trait.is_some() && has_method_turbofish;
    if is_out_of_reach && only_if.is_empty() {
        return Err(format!("{}; {WRITE_TAIL}", only_with_tail(context)));
    } else if is_out_of_reach || has_method_turbofish {
        let probes = if only_if.is_empty() { vec![probe] } else { only_if };
        site.checks.push(needs_tail(context, Question::AnyContinuesChain(probes), WRITE_TAIL));
    } else if let Some(of) = in_trait.cloned() {
        site.attempts.push(Attempt::TraitMethod { of, only_if });
    } else {
        site.attempts.push(Attempt::Annotated { probe: probe.clone(), only_if });
        if is_on_self_type(context) && member.is_none() && call.turbofish().is_none() {
            unseen_trait_method(context, probe, site);
        }
    }
    Ok(())
}

/// Whether the callee is a trait's method in the group, and the caller cannot write a path to it.
fn cannot_name_callee(context: Context, probe: &Probe) -> bool {
    let Context { graph, function, .. } = context;
    let Some(edge) = member(context) else {
        let edges = graph.edges_at(context.caller, context.index);
        return matches!(probe, Probe::Sibling(_))
            && !edges.is_empty()
            && edges.iter().all(|edge| graph.is_on_cycle(edge));
    };
    let target = &graph.functions[edge.target];
    target.trait_path().is_some()
        && target.trait_path() != function.trait_path()
        && !can_name_impl(function, target)
}

/// Plans for the case that a method of `Self` from outside the group is a trait's.
fn unseen_trait_method(context: Context, probe: Probe, site: &mut Site) {
    let Context { function, call, .. } = context;
    let advice = format!("it is a trait's method, so {WRITE_TAIL}");
    // Outside the trait's impl, `self.method(..)` is too likely to be an inherent namesake.
    if call.is_method() && function.trait_path().is_none() {
        site.checks.push(needs_tail(context, Question::IsTraitMethod(probe), &advice));
    } else {
        site.attempts.push(Attempt::Provided(probe));
    }
}

fn only_with_tail(context: Context) -> String {
    let name = context.call.name().map(name_of).unwrap_or_default();
    format!("this call to `{name}` can be eliminated only with `tail!`")
}

fn needs_tail(context: Context, question: Question, advice: &str) -> Check {
    let advice = format!("{advice}; or, {AS_ORDINARY}");
    Check { question, problem: only_with_tail(context), advice }
}

fn is_on_self_type(context: Context) -> bool {
    match &context.call.callee {
        Callee::Path(path, _) => qualifier(path) == Qualifier::SelfType,
        _ => context.call.on_self,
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
            match graph.exits(edge.target, function) {
                Exits::Named(exits) if !is_recursive => exits,
                _ => return Err(format!("{problem}; {advice}")),
            }
        }
    };
    if !probes.is_empty() {
        site.checks.push(Check { question: Question::AnyContinuesChain(probes), problem, advice });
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

/// A lone method cannot tell whether `Type::f(..)` names its own type. That is worth a probe, but
/// a self-recursive method does not get a twin for it, which would keep it out of a trait impl.
pub(super) fn drop_weak_attempts(function: &Function, survey: &Survey, plan: &mut Plan) {
    if !matches!(function.home, Home::UnseenImpl) || !plan.has_loop() {
        return;
    }
    let is_weak = |call: &crate::scan::Call| match &call.callee {
        Callee::Path(path, _) => {
            matches!(qualifier(path), Qualifier::Type(_)) && !call.on_self && call.marker.is_none()
        }
        _ => false,
    };
    let sites = || survey.calls.iter().zip(&plan.sites);
    if sites().all(|(call, site)| is_weak(call) || !site.makes_descriptor()) {
        for site in &mut plan.sites {
            site.attempts.retain(|attempt| !matches!(attempt, Attempt::Annotated { .. }));
        }
    }
}
