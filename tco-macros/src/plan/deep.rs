//! Plans `deep`: which functions get frames on the heap, and which calls go through them.

use std::collections::HashSet;

use proc_macro2::TokenStream;
use quote::{quote, ToTokens};
use syn::spanned::Spanned;
use syn::visit_mut::VisitMut;
use syn::Error;

use super::graph::{Certainty, Edge, Graph};
use super::names::{self, IsSelf};
use super::{non_tail, Attempt, Check, Context, Site};
use crate::model::{Function, Receives};
use crate::options::{NonTail, Stack};
use crate::scan::Position;
use crate::syntax::PRIMITIVE_TYPES;

/// A call that goes to the hidden functions of a member.
pub struct DeepCall {
    /// Whether the callee takes the caller's place.
    pub is_tail: bool,
    pub is_free: bool,
    /// For a method call that the compiler must first find to reach the member.
    pub if_reaches: Option<Member>,
}

pub struct Member {
    /// `Self`, or the member's type.
    pub owner: TokenStream,
    pub receives: Receives,
    pub is_caller: bool,
}

/// The cycles on which a `deep` function uses the stack. All functions on one need frames.
pub struct Cycles {
    components: Vec<usize>,
    deep: HashSet<usize>,
}

impl Cycles {
    pub fn new(graph: &Graph, errors: &mut Vec<Error>) -> Self {
        let components = graph.components(|_| true);
        let functions = graph.functions;
        let is_deep = |at: usize| wants_frames(&functions[at]);
        // A tail call to another function may prove to be ordinary, as when the return types differ.
        let may_use_stack = |edge: &&Edge| !edge.is_tail || edge.caller != edge.target;
        let on_cycle = |edge: &&Edge| components[edge.caller] == components[edge.target];
        let edges = graph.all_edges().filter(on_cycle).filter(may_use_stack);
        let deep = edges.filter(|edge| is_deep(edge.caller)).map(|edge| components[edge.caller]);
        let mut cycles = Cycles { deep: deep.collect(), components };
        for (at, function) in functions.iter().enumerate() {
            let is_alone = functions.len() == 1 && is_deep(at) && function.trait_path().is_none();
            // Where only a method's name suggests a cycle, the calls are checked instead.
            let is_certain =
                graph.all_edges_from(at).any(|edge| edge.is_by_name() && graph.is_on_cycle(edge));
            let problem =
                obstacle(function).filter(|_| is_alone || cycles.protects(at) && is_certain);
            errors.extend(problem.map(|problem| Error::new(function.sig().span(), problem)));
        }
        for (at, function) in functions.iter().enumerate() {
            if obstacle(function).is_some() {
                cycles.components[at] = functions.len() + at;
            }
        }
        cycles
    }

    pub fn protects(&self, function: usize) -> bool {
        self.deep.contains(&self.components[function])
    }
}

fn wants_frames(function: &Function) -> bool {
    function.options.non_tail == NonTail::Deep && function.options.stack != Stack::Grows
}

fn obstacle(function: &Function) -> Option<String> {
    if function.options.stack == Stack::Fixed {
        Some("`deep` keeps frames on the heap; enable the feature `alloc` of `tco`".to_owned())
    } else if let Some(kind) = function.twin_obstacle() {
        Some(format!(
            "`deep` cannot protect {kind}; move the recursion to a plain function, \
             or write `#[tco(mixed)]` to let it use the stack"
        ))
    } else if function.trait_path().is_some() {
        Some(
            "`deep` cannot protect a trait's method; move the recursion to an inherent method"
                .to_owned(),
        )
    } else if function.is_free() && PRIMITIVE_TYPES.contains(&function.name.as_str()) {
        Some(
            "`deep` cannot protect a function with the name of a primitive type; rename it"
                .to_owned(),
        )
    } else if function.options.local {
        Some("`deep` needs items beside the function; remove `local`".to_owned())
    } else {
        None
    }
}

const IN_CLOSURE: &str =
    "`deep` cannot protect a recursive call in a closure, or the function used as a value";
const USE_A_LOOP: &str = "make the call in a `for` loop, a `match` or an `if let` instead";

/// Adds the deep calls to a site that is planned in all other respects.
pub(super) fn extend(context: Context, cycles: &Cycles, site: &mut Site) -> Result<(), String> {
    let Context { graph, caller, function, call, .. } = context;
    if !wants_frames(function) && !cycles.protects(caller)
        || obstacle(function).is_some()
    {
        refuse_unprotected(context, site);
        return Ok(());
    }
    let edges = graph.edges_at(caller, context.index).iter();
    let is_protected = |edge: &&Edge| {
        cycles.protects(caller) && cycles.components[edge.target] == cycles.components[caller]
    };
    let edges: Vec<_> = edges.filter(is_protected).collect();
    if edges.is_empty() && !call.position.is_tail() {
        refuse_other_spelling(context, site);
    }
    if matches!(site.attempts[..], [Attempt::Loop(_)]) {
        return Ok(());
    }
    for edge in edges {
        let target = &graph.functions[edge.target];
        let is_exact = !call.is_method()
            || call.on_self && same_tokens(function.receiver_type(), target.receiver_type());
        let by_name = edge.certainty != Certainty::IfReceiver;
        match call.position {
            Position::InClosure if by_name => return Err(format!("{IN_CLOSURE}; {USE_A_LOOP}")),
            _ if call.is_in_tokens && by_name => {
                return Err("`deep` cannot protect a call in this macro; bind its result with `let` before the macro".to_owned());
            }
            _ if call.is_in_tokens => {}
            Position::InClosure => {
                site.checks.extend(non_tail::reaches(function, target).map(|question| Check {
                    question,
                    problem: IN_CLOSURE.to_owned(),
                    advice: USE_A_LOOP.to_owned(),
                }))
            }
            _ if !is_exact && call.turbofish().is_some() => {
                site.checks.extend(
                    non_tail::reaches(function, target).map(|question| by_path(target, question)),
                );
            }
            _ => {
                let is_eliminated = site.is_required
                    || site
                        .attempts
                        .iter()
                        .any(|attempt| matches!(attempt, Attempt::Annotated { .. }));
                let is_tail = is_eliminated && return_type(function) == return_type(target);
                let member = non_tail::owner_path(function, target).zip(target.receives());
                let member = member.map(|(owner, receives)| Member {
                    owner,
                    receives,
                    is_caller: edge.target == caller,
                });
                if is_exact || member.is_some() {
                    site.deep.push(DeepCall {
                        is_tail,
                        is_free: target.is_free(),
                        if_reaches: member.filter(|_| !is_exact),
                    });
                }
            }
        }
    }
    Ok(())
}

/// A `deep` function that can have no frames must not recurse through another receiver either.
fn refuse_unprotected(context: Context, site: &mut Site) {
    let Context { function, call, .. } = context;
    let uses_stack =
        call.position == Position::Inner && names::is_self(function, call) == IsSelf::Maybe;
    if let (true, true, Some(problem)) =
        (uses_stack, wants_frames(function), obstacle(function))
    {
        let advice = "this call uses the stack".to_owned();
        site.checks.extend(non_tail::self_question(context).map(|question| Check {
            question,
            problem,
            advice,
        }));
    }
}

/// A path such as `crate::f` may name the function, but the graph cannot tell.
fn refuse_other_spelling(context: Context, site: &mut Site) {
    let Context { function, call, .. } = context;
    if names::is_self(function, call) != IsSelf::No && call.position == Position::Inner {
        site.checks
            .extend(non_tail::self_question(context).map(|question| by_path(function, question)));
    }
}

fn by_path(target: &Function, question: super::Question) -> Check {
    let (prefix, name) = (if target.is_free() { "" } else { "Self::" }, &target.name);
    Check {
        question,
        problem: format!("`deep` cannot protect this call to `{name}` as it is written"),
        advice: format!("write it as `{prefix}{name}(..)`, with every argument in the parentheses"),
    }
}

fn same_tokens(a: Option<TokenStream>, b: Option<TokenStream>) -> bool {
    quote!(#a).to_string() == quote!(#b).to_string()
}

/// The return type as text, without lifetimes. Types that are spelt differently count as different,
/// which costs a frame for each call and nothing else.
fn return_type(function: &Function) -> String {
    struct EraseLifetimes;
    impl VisitMut for EraseLifetimes {
        fn visit_lifetime_mut(&mut self, lifetime: &mut syn::Lifetime) {
            *lifetime = syn::parse_quote!('_);
        }
    }
    let mut output = function.sig().output.clone();
    EraseLifetimes.visit_return_type_mut(&mut output);
    let text = output.to_token_stream().to_string().replace("'_", "").replace(' ', "");
    let owner = function.owner().filter(|_| text.contains("Self")).unwrap_or_default();
    text.replace("->()", "").replace("<>", "") + &owner
}
