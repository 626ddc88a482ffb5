//! Stage three: decides what happens at each call and to each body, and refuses what cannot be done.
//!
//! `jump` plans tail calls, `refuse` the others, and `heap` what `deep` adds where the stack cannot
//! grow. `layout` then places the body. The result is final: `emit` only writes it out.

mod callee;
mod graph;
mod heap;
mod jump;
pub mod layout;
mod nesting;
mod refuse;
pub mod site;

use syn::Error;

pub use self::callee::{handler, Finder};
use self::graph::{Context, Graph};
pub use self::jump::tail_in_macro;
use self::layout::Layout;
use self::site::{OnHazard, Site};
use crate::input::function::Function;
use crate::scan::{MacroUse, Position, Survey};

pub struct Plan {
    /// One for each call of the function's survey.
    pub sites: Vec<Site>,
    pub layout: Layout,
    /// Errors at calls in macros, by number, that stand unless some macro expands to `tail!`.
    pub unless_tail: Vec<(usize, String)>,
}

pub fn plan(functions: &[Function], surveys: &[Survey], errors: &mut Vec<Error>) -> Vec<Plan> {
    let graph = Graph::new(functions, surveys);
    let cycles = heap::Cycles::new(&graph, errors);
    (0..functions.len()).map(|caller| plan_function(&graph, &cycles, caller, errors)).collect()
}

fn plan_function(
    graph: &Graph,
    cycles: &heap::Cycles,
    caller: usize,
    errors: &mut Vec<Error>,
) -> Plan {
    let (function, survey) = (&graph.functions[caller], &graph.surveys[caller]);
    let contexts = (survey.calls.iter().enumerate()).map(|(index, call)| Context {
        graph,
        caller,
        index,
        function,
        call,
    });
    let probes_types = jump::probes_other_types(contexts.clone());
    let mut unless_tail = Vec::new();
    let plan_site = |context: Context| {
        let call = context.call;
        let site = match call.position.is_tail() {
            true => jump::site(context, probes_types),
            false => refuse::site(context).or_else(|message| {
                if call.position != Position::InMacro || survey.macro_use < MacroUse::Possible {
                    return Err(message);
                }
                unless_tail.push((context.index, message));
                Ok(Site::default())
            }),
        };
        match site.and_then(|site| heap::extend(context, cycles, site)) {
            Ok(site) => Site {
                sampling: callee::sampling(Some(function), call),
                on_hazard: match call.is_marked() {
                    _ if call.is_in_macro => OnHazard::Ignore,
                    true => OnHazard::Refuse,
                    false => OnHazard::RefuseOrWarn,
                },
                ..site
            },
            Err(message) => {
                errors.push(call.error(message));
                Site::default()
            }
        }
    };
    let mut sites: Vec<_> = contexts.map(plan_site).collect();
    nesting::bind_operands(&survey.calls, &mut sites);
    let layout =
        Layout::new(function, survey, &sites, cycles.protects(caller), !unless_tail.is_empty());
    Plan { sites, layout, unless_tail }
}
