//! Plans `deep` where the stack cannot grow: which functions get frames on the heap, and which calls
//! go to them.

use std::collections::HashSet;

use quote::ToTokens;
use syn::spanned::Spanned;
use syn::visit_mut::VisitMut;
use syn::Error;

use super::callee::{self, IsSelf};
use super::graph::{Certainty, Context, Edge, Graph};
use super::refuse;
use super::site::{HeapCall, Jump, Refusal, Site};
use crate::input::function::Function;
use crate::input::options::{Mode, Stack};
use crate::input::syntax::PRIMITIVE_TYPES;
use crate::scan::Position;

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
    function.options.mode == Mode::Deep && function.options.stack != Stack::Grows
}

fn obstacle(function: &Function) -> Option<String> {
    if function.options.stack == Stack::Fixed {
        Some("`deep` keeps frames on the heap; enable the feature `alloc` of `tco`".to_owned())
    } else if let Some(kind) = function.twin_obstacle() {
        Some(format!(
            "`deep` cannot protect {kind}; move the recursion to a plain function, \
             or write `#[tco(mixed)]` to let it use the stack"
        ))
    } else if function.trait_path().is_some() || function.may_be_destructor() {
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

/// Adds the calls to heap frames to a site that is planned in all other respects.
pub fn extend(context: Context, cycles: &Cycles, mut site: Site) -> Result<Site, String> {
    let Context { graph, caller, function, call, .. } = context;
    let is_self = callee::is_self(function, call);
    if !wants_frames(function) && !cycles.protects(caller) || obstacle(function).is_some() {
        // A `deep` function that can have no frames must not recurse through another receiver either.
        let uses_stack =
            wants_frames(function) && call.position == Position::Inner && is_self == IsSelf::Maybe;
        let refusal = obstacle(function)
            .filter(|_| uses_stack)
            .map(|problem| Refusal { problem, advice: "this call uses the stack".to_owned() });
        site.refusals.extend(refuse::self_question(context).zip(refusal));
        return Ok(site);
    }
    let is_protected = |edge: &&Edge| {
        cycles.protects(caller) && cycles.components[edge.target] == cycles.components[caller]
    };
    let edges: Vec<_> = context.edges().iter().filter(is_protected).collect();
    // A path such as `crate::f` may name the function, but the graph cannot tell.
    if edges.is_empty() && is_self != IsSelf::No && call.position == Position::Inner {
        site.refusals.extend(
            refuse::self_question(context).map(|question| (question, as_written(function))),
        );
    }
    let only_loops = site.may_loop() && !site.may_exit();
    for edge in edges.into_iter().filter(|edge| !(only_loops && edge.target == caller)) {
        let target = &graph.functions[edge.target];
        let is_certain = !call.is_method() || call.on_self && function.receives_like(target);
        let (by_name, reaches) =
            (edge.certainty != Certainty::IfReceiver, refuse::reaches(context, edge.target));
        match call.position {
            Position::InClosure if by_name => return Err(format!("{IN_CLOSURE}; {USE_A_LOOP}")),
            _ if call.is_in_tokens && by_name => {
                return Err("`deep` cannot protect a call in this macro; bind its result with `let` before the macro".to_owned());
            }
            Position::InClosure => {
                let refusal =
                    Refusal { problem: IN_CLOSURE.to_owned(), advice: USE_A_LOOP.to_owned() };
                site.refusals.extend(reaches.map(|question| (question, refusal)));
            }
            _ if !is_certain && call.turbofish().is_some() => {
                site.refusals.extend(reaches.map(|question| (question, as_written(target))))
            }
            _ if is_certain || reaches.is_some() => {
                let is_tail = site.may_exit() && return_type(function) == return_type(target);
                site.heap.push(HeapCall { target: edge.target, is_tail, is_certain });
            }
            _ => {}
        }
    }
    if let Some(at) = site.heap.iter().position(|call| call.is_certain) {
        (site.heap, site.jump) = (vec![site.heap.swap_remove(at)], Jump::None);
        site.refusals
            .extend((is_self == IsSelf::UnlessHidden).then(|| refuse::hidden_by_macro(function)));
    }
    Ok(site)
}

fn as_written(target: &Function) -> Refusal {
    let problem = format!("`deep` cannot protect this call to `{}` as it is written", target.name);
    Refusal { problem, advice: refuse::write_by_path(target) }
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
