//! Refuses recursion that would use the stack.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{GenericArgument, PathArguments, Type, TypePath};

use super::graph::{Certainty, Edge};
use super::names::{self, IsSelf};
use super::{Check, Context, Guard, Question, Site};
use crate::model::{Function, Home};
use crate::options::NonTail;
use crate::scan::{Callee, Position};
use crate::scope::Binding;
use crate::syntax::replace_self_type;

const ADVICE: &str =
    "write `#[tco(grow)]` to let the stack grow, or `#[tco(deep)]` to eliminate the tail calls as well";

pub(super) fn site(context: Context) -> Result<Site, String> {
    let Context { graph, function, call, .. } = context;
    let mut site = Site::default();
    if function.options.non_tail != NonTail::Refuse || call.position == Position::InClosure {
        return Ok(site);
    }
    let place = match call.position {
        Position::InMacro => "is inside a macro, where `#[tco]` cannot eliminate it",
        _ => "is not in tail position",
    };
    let mut refuse = |problem: String, question: Option<Question>| match question {
        None => Err(format!("{problem}; {ADVICE}")),
        // The tokens of an unknown macro cannot be given a check.
        Some(_) if call.position == Position::InMacro => Ok(()),
        Some(question) => {
            site.checks.push(Check { question, problem, advice: ADVICE.to_owned() });
            Ok(())
        }
    };
    let problem = format!("this recursive call to `{}` {place}", function.name);
    match names::is_self(function, call) {
        IsSelf::ByName if names::guard(function) != Guard::NotShadowed => refuse(problem, None)?,
        IsSelf::No => {}
        _ => self_question(context).map_or(Ok(()), |question| refuse(problem, Some(question)))?,
    }
    let edges = graph.edges_at(context.caller, context.index).iter();
    for edge in edges.filter(|edge| edge.target != context.caller) {
        let target = &graph.functions[edge.target];
        let (cycle, question) = match edge.certainty {
            Certainty::IfReceiver => match reaches(function, target) {
                Some(question) => (graph.cycle(edge, |_| true), Some(question)),
                None => continue,
            },
            _ if !graph.is_on_cycle(edge) => continue,
            _ => (graph.cycle(edge, Edge::is_by_name), may_be_shadowed(context, target)),
        };
        if let Some(cycle) = cycle {
            let cycle = graph.describe(&cycle);
            refuse(
                format!("this call {place}, and can lead back to its caller: {cycle}"),
                question,
            )?;
        }
    }
    Ok(site)
}

/// A tail call on another receiver is ordinary. If it closes a cycle that has a non-tail call, it is
/// the one place where the compiler can confirm that cycle.
pub(super) fn closes_cycle(context: Context) -> Vec<Check> {
    let Context { graph, function, .. } = context;
    let edges = graph.edges_at(context.caller, context.index).iter();
    let edges =
        edges.filter(|edge| edge.certainty == Certainty::IfReceiver && edge.target != edge.caller);
    let check = |edge: &Edge| {
        let cycle = graph.cycle(edge, Edge::is_by_name)?;
        let refuses =
            |step: &&Edge| graph.functions[step.caller].options.non_tail == NonTail::Refuse;
        let culprit = cycle.iter().filter(refuses).find(|step| step.is_stack_call)?;
        Some(Check {
            question: reaches(function, &graph.functions[edge.target])?,
            problem: format!(
                "this call closes the cycle {}, on which the call in `{}` is not in tail position",
                graph.describe(&cycle),
                graph.functions[culprit.caller].name,
            ),
            advice: ADVICE.to_owned(),
        })
    };
    edges.filter_map(check).collect()
}

/// How the compiler can tell whether a call of the function's own name is a self call.
pub(super) fn self_question(context: Context) -> Option<Question> {
    let Context { function, call, .. } = context;
    match &call.callee {
        Callee::Path(_, Binding::Variable | Binding::MaybeVariable) => None,
        Callee::Path(..) => Some(Question::PathIsSelf),
        _ => {
            // A lone method's guard is not a type, so a namesake on `Self` counts as the method.
            let guard = Some(names::guard(function)).filter(|guard| *guard == Guard::NotShadowed);
            Some(Question::Reaches(function.receiver_type()?, guard.unwrap_or(Guard::None)))
        }
    }
}

/// Whether a method call in `caller` resolves to `target`, if the caller can name its type.
pub(super) fn reaches(caller: &Function, target: &Function) -> Option<Question> {
    let receiver = replace_self_type(target.receiver_type()?, &owner_path(caller, target)?);
    Some(Question::Reaches(receiver, Guard::None))
}

/// The type that `target` is a method of, as `caller` can write it with nothing to infer.
pub(super) fn owner_path(caller: &Function, target: &Function) -> Option<TokenStream> {
    if caller.owner() == target.owner() {
        return Some(quote!(Self));
    }
    let Type::Path(TypePath { qself: None, path, .. }) = target.self_type()? else {
        return None;
    };
    let mut path = path.clone();
    for segment in &mut path.segments {
        if let PathArguments::AngleBracketed(generics) = std::mem::take(&mut segment.arguments) {
            generics
                .args
                .iter()
                .all(|argument| matches!(argument, GenericArgument::Lifetime(_)))
                .then_some(())?;
        }
    }
    (caller.module == target.module && !target.is_blanket()).then(|| quote!(#path))
}

fn may_be_shadowed(context: Context, target: &Function) -> Option<Question> {
    let function = context.function;
    let is_in_own_impl = matches!(target.home, Home::TraitImpl(..))
        && target.trait_path() == function.trait_path()
        && target.owner() == function.owner();
    let can_be_compared = is_in_own_impl && !target.is_generic();
    can_be_compared.then(|| Question::NotShadowed(target.sig().ident.clone()))
}
