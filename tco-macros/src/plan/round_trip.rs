//! Finds chains that pass through the impl of an unannotated trait in another group.
//!
//! A call site cannot reach the twin of such a method, so the call is ordinary. That is refused if
//! the chain can come back. The impl has a marker for each of the type's methods that it leads to,
//! and the site probes for those that lead to its own function.

use proc_macro2::Ident;
use quote::format_ident;

use super::graph::Graph;
use super::names;
use super::{Context, Probe};
use crate::model::Home;
use crate::syntax::name_of;

/// Each caller costs a probe. A site with more asks whether the callee leads to any method.
const MOST_CALLERS: usize = 8;

/// The keyword, which no method has as its name.
const ANY_METHOD: &str = "self";

fn marker(from: &str, to: &str) -> Ident {
    format_ident!("{from}_leads_to_{to}")
}

/// The names of a method's markers. A generic trait gets none: those of its impls would be ambiguous.
pub(super) fn markers(graph: &Graph, method: usize) -> Vec<Ident> {
    let function = &graph.functions[method];
    if !function.is_in_sole_impl() || function.receives().is_none() || function.options.local {
        return Vec::new();
    }
    let calls = graph.leaving_calls(graph.chain(method));
    let exits = calls.filter_map(|(caller, call)| match names::probe(caller, call, false)? {
        Probe::Sibling(name) => Some(name_of(&name)),
        _ => None,
    });
    let mut exits: Vec<_> = exits.collect();
    exits.sort_unstable();
    exits.dedup();
    if !exits.is_empty() {
        exits.push(ANY_METHOD.to_owned());
    }
    exits.iter().map(|exit| marker(&function.name, exit)).collect()
}

/// Probes for the markers which would show that the callee leads back to the caller.
pub(super) fn probes(context: Context) -> Vec<Probe> {
    let Context { graph, function, caller, call, .. } = context;
    let callee = call.name().map(name_of).unwrap_or_default();
    // A method that is annotated alone cannot see what leads to it.
    let is_alone = matches!(function.home, Home::UnseenImpl);
    let names = match graph.tail_callers(caller, MOST_CALLERS).filter(|_| !is_alone) {
        Some(callers) => callers.iter().map(|&at| graph.functions[at].name.as_str()).collect(),
        None => vec![ANY_METHOD],
    };
    names.iter().map(|name| Probe::Sibling(marker(&callee, name))).collect()
}
