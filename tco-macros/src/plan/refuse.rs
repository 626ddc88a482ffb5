//! Refuses recursion that would use the stack, in a function whose options do not allow it.

use super::callee::{self, IsSelf};
use super::graph::{Certainty, Context, Edge};
use super::site::{Question, Refusal, Site};
use crate::input::function::{Function, Home};
use crate::input::options::{Mode, Stack};
use crate::input::syntax::same_tokens;
use crate::scan::{Binding, Callee, Position};

fn advice(function: &Function) -> &'static str {
    match function.options.stack {
        Stack::Grows => {
            "write `#[tco(grow)]` to let the stack grow, or `#[tco(mixed)]` to eliminate the tail \
             calls as well; `#[tco(deep)]` is also safe on wasm and without `std`"
        }
        Stack::FixedWithHeap | Stack::Fixed => {
            "write `#[tco(deep)]` to keep such calls on the heap, or `#[tco(mixed)]` to let them \
             use the stack, which cannot grow on this target"
        }
    }
}

/// Plans a call that is not in tail position.
pub fn site(context: Context) -> Result<Site, String> {
    let Context { graph, function, call, .. } = context;
    let mut site = Site::default();
    if function.options.mode != Mode::Refuse || call.position == Position::InClosure {
        return Ok(site);
    }
    let place = match call.position {
        Position::InMacro => "is inside a macro, where `#[tco]` cannot eliminate it",
        _ => "is not in tail position",
    };
    let mut refuse = |problem: String, question: Option<Question>| match question {
        None => Err(format!("{problem}; {}", advice(context.function))),
        // The tokens of an unknown macro cannot be given a check.
        Some(_) if call.position == Position::InMacro => Ok(()),
        Some(question) => {
            site.refusals
                .push((question, Refusal { problem, advice: advice(context.function).to_owned() }));
            Ok(())
        }
    };
    let problem = format!("this recursive call to `{}` {place}", function.name);
    match callee::is_self(function, call) {
        IsSelf::No => {}
        IsSelf::ByName if !matches!(function.home, Home::TraitImpl(..)) => refuse(problem, None)?,
        IsSelf::UnlessHidden if call.position == Position::InMacro => refuse(problem, None)?,
        _ => self_question(context).map_or(Ok(()), |question| refuse(problem, Some(question)))?,
    }
    for edge in context.edges().iter().filter(|edge| edge.target != context.caller) {
        let (cycle, question) = match edge.certainty {
            Certainty::IfReceiver => match reaches(context, edge.target) {
                Some(question) => (graph.cycle(edge, |_| true), Some(question)),
                None => continue,
            },
            _ if !graph.is_on_cycle(edge) => continue,
            _ => (
                graph.cycle(edge, Edge::is_by_name),
                may_be_shadowed(function, &graph.functions[edge.target]),
            ),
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
pub fn closes_cycle(context: Context) -> Vec<(Question, Refusal)> {
    let graph = context.graph;
    let edges = (context.edges().iter())
        .filter(|edge| edge.certainty == Certainty::IfReceiver && edge.target != edge.caller);
    let check = |edge: &Edge| {
        let cycle = graph.cycle(edge, Edge::is_by_name)?;
        let refuses = |step: &&Edge| graph.functions[step.caller].options.mode == Mode::Refuse;
        let culprit = cycle.iter().filter(refuses).find(|step| step.is_stack_call)?;
        let problem = format!(
            "this call closes the cycle {}, on which the call in `{}` is not in tail position",
            graph.describe(&cycle),
            graph.functions[culprit.caller].name,
        );
        Some((
            reaches(context, edge.target)?,
            Refusal { problem, advice: advice(context.function).to_owned() },
        ))
    };
    edges.filter_map(check).collect()
}

/// How the compiler can tell whether a call of the function's own name is a self call.
pub fn self_question(context: Context) -> Option<Question> {
    match &context.call.callee {
        Callee::Path(_, Binding::Variable | Binding::MaybeVariable) => None,
        Callee::Path(..) => Some(Question::PathIsOwn),
        _ => reaches(context, context.caller),
    }
}

/// Whether a method call resolves to the member `target`, if the caller can name its type.
pub fn reaches(context: Context, target: usize) -> Option<Question> {
    let member = &context.graph.functions[target];
    member
        .receives()
        .and(member.owner_seen_from(context.function))
        .map(|_| Question::Reaches(target))
}

/// For a call that is taken for a self call, although a macro could define another function.
pub fn hidden_by_macro(function: &Function) -> (Question, Refusal) {
    let problem = format!(
        "a macro defines another `{}`, which `#[tco]` would take for this function",
        function.name
    );
    (Question::PathIsNotOwn, Refusal { problem, advice: "rename one of the two".to_owned() })
}

pub fn write_by_path(target: &Function) -> String {
    let prefix = if target.is_free() { "" } else { "Self::" };
    format!("write it as `{prefix}{}(..)`, with every argument in the parentheses", target.name)
}

fn may_be_shadowed(function: &Function, target: &Function) -> Option<Question> {
    let is_in_own_impl = matches!(target.home, Home::TraitImpl(..))
        && same_tokens(target.trait_path(), function.trait_path())
        && target.owner() == function.owner();
    (is_in_own_impl && !target.is_generic())
        .then(|| Question::NotShadowed(target.sig().ident.clone()))
}
