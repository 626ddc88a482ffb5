//! The calls between the functions of a group.

use std::collections::{HashMap, VecDeque};

use super::callee::{self, names_own_trait, qualifier, IsSelf, Qualifier};
use super::site::Probe;
use crate::input::function::{Function, Home};
use crate::input::syntax::{last_name, name_of, same_tokens};
use crate::scan::{Binding, Call, Callee, MacroUse, Position, Survey, AS_VALUE};

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Certainty {
    /// The method has a member's name, but the receiver may be of any type.
    IfReceiver,
    /// The name is a member's, and is presumably imported.
    Likely,
    Certain,
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub caller: usize,
    /// The number of the call in the caller's survey.
    pub call: usize,
    pub target: usize,
    pub certainty: Certainty,
    pub is_tail: bool,
    /// Whether it is the function's own call, not a closure's, and is not in tail position.
    pub is_stack_call: bool,
}

impl Edge {
    pub fn is_by_name(&self) -> bool {
        self.certainty >= Certainty::Likely
    }

    /// Whether a chain that takes it is still in the group.
    fn stays(&self) -> bool {
        self.is_tail && self.certainty == Certainty::Certain
    }
}

/// Where the tail calls that follow from a function can leave the group.
pub enum Departures {
    /// Through these callees, if they are annotated. With none, the chain stays inside.
    Named(Vec<Probe>),
    Unknown,
}

/// One call, with all that is known about its surroundings.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub graph: &'a Graph<'a>,
    pub caller: usize,
    pub index: usize,
    pub function: &'a Function,
    pub call: &'a Call,
}

impl<'a> Context<'a> {
    /// To each member that the call may go to.
    pub fn edges(&self) -> &'a [Edge] {
        self.graph.edges_at(self.caller, self.index)
    }
}

pub struct Graph<'a> {
    pub functions: &'a [Function],
    pub surveys: &'a [Survey],
    /// For each function, its edges in the order of its calls.
    edges: Vec<Vec<Edge>>,
    /// For each function, the edges that lead to it.
    incoming: Vec<Vec<Edge>>,
    /// Functions have the same number if each can lead to the other through edges by name.
    components: Vec<usize>,
}

impl<'a> Graph<'a> {
    pub fn new(functions: &'a [Function], surveys: &'a [Survey]) -> Self {
        let mut by_name = HashMap::<&str, Vec<usize>>::new();
        let is_destructor = |f: &Function| f.may_be_destructor() && f.trait_path().is_some();
        let is_callee = |(_, f): &(usize, &Function)| !f.only_grows() && !is_destructor(f);
        for (index, function) in functions.iter().enumerate().filter(is_callee) {
            by_name.entry(&function.name).or_default().push(index);
        }
        let edges_of = |caller: usize| {
            let mut edges = Vec::new();
            for (index, call) in surveys[caller].calls.iter().enumerate() {
                let name = call.name().map(name_of).unwrap_or_default();
                let namesakes = by_name.get(name.as_str()).map_or(&[][..], Vec::as_slice);
                for (target, certainty) in resolve(functions, caller, call, namesakes) {
                    let is_tail = call.position.is_tail();
                    let is_stack_call = !is_tail && call.position != Position::InClosure;
                    edges.push(Edge {
                        caller,
                        call: index,
                        target,
                        certainty,
                        is_tail,
                        is_stack_call,
                    });
                }
            }
            edges
        };
        let edges: Vec<_> = (0..functions.len()).map(edges_of).collect();
        let mut incoming = vec![Vec::new(); functions.len()];
        for edge in edges.iter().flatten() {
            incoming[edge.target].push(*edge);
        }
        let mut graph = Graph { functions, surveys, edges, incoming, components: Vec::new() };
        graph.components = graph.components(Edge::is_by_name);
        graph
    }

    pub fn all_edges(&self) -> impl Iterator<Item = &Edge> {
        self.edges.iter().flatten()
    }

    pub fn all_edges_from(&self, caller: usize) -> impl Iterator<Item = &Edge> {
        self.edges[caller].iter()
    }

    fn edges_at(&self, caller: usize, call: usize) -> &[Edge] {
        let edges = &self.edges[caller];
        let start = edges.partition_point(|edge| edge.call < call);
        &edges[start..edges.partition_point(|edge| edge.call <= call)]
    }

    /// Whether an edge by name is on a cycle of such edges.
    pub fn is_on_cycle(&self, edge: &Edge) -> bool {
        self.components[edge.caller] == self.components[edge.target]
    }

    /// Kosaraju's algorithm, without recursion, since a group may be a chain of any length.
    pub fn components(&self, follows: fn(&Edge) -> bool) -> Vec<usize> {
        let count = self.functions.len();
        let (mut finished, mut seen) = (Vec::new(), vec![false; count]);
        let mut work: Vec<_> = (0..count).map(|node| (node, false)).collect();
        while let Some((node, is_done)) = work.pop() {
            if is_done {
                finished.push(node);
            } else if !std::mem::replace(&mut seen[node], true) {
                work.push((node, true));
                let edges = self.edges[node].iter().filter(|edge| follows(edge));
                work.extend(edges.map(|edge| (edge.target, false)));
            }
        }
        let mut components = vec![None; count];
        for root in finished.into_iter().rev() {
            let mut work = vec![root];
            while let Some(node) = work.pop() {
                if components[node].is_none() {
                    components[node] = Some(root);
                    let edges = self.incoming[node].iter().filter(|edge| follows(edge));
                    work.extend(edges.map(|edge| edge.caller));
                }
            }
        }
        components.into_iter().flatten().collect()
    }

    /// For each function that `start` leads to, the edge on a shortest way there.
    fn search(&self, start: usize, follows: fn(&Edge) -> bool) -> HashMap<usize, Option<Edge>> {
        let mut arrivals = HashMap::from([(start, None)]);
        let mut queue = VecDeque::from([start]);
        while let Some(node) = queue.pop_front() {
            for edge in self.edges[node].iter().filter(|edge| follows(edge)) {
                arrivals.entry(edge.target).or_insert_with(|| {
                    queue.push_back(edge.target);
                    Some(*edge)
                });
            }
        }
        arrivals
    }

    /// A shortest cycle that starts with `edge`.
    pub fn cycle(&self, edge: &Edge, follows: fn(&Edge) -> bool) -> Option<Vec<Edge>> {
        let arrivals = self.search(edge.target, follows);
        let mut cycle = Vec::new();
        let mut arrival = *arrivals.get(&edge.caller)?;
        while let Some(step) = arrival {
            cycle.push(step);
            arrival = arrivals[&step.caller];
        }
        cycle.push(*edge);
        cycle.reverse();
        Some(cycle)
    }

    pub fn describe(&self, cycle: &[Edge]) -> String {
        let nodes =
            cycle.iter().map(|edge| edge.caller).chain(cycle.last().map(|edge| edge.target));
        let names: Vec<_> = nodes.map(|node| format!("`{}`", self.functions[node].name)).collect();
        names.join(" -> ")
    }

    /// The members that the chain from `start` certainly can reach, in order.
    fn chain(&self, start: usize) -> Vec<usize> {
        let mut reached: Vec<_> = self.search(start, Edge::stays).into_keys().collect();
        reached.sort_unstable();
        reached
    }

    /// The tail calls by which a [`chain`](Self::chain) can leave the group, each with its caller.
    fn leaving_calls(&self, chain: Vec<usize>) -> impl Iterator<Item = (&Function, &Call)> {
        chain.into_iter().flat_map(move |node| {
            let leaves = move |(index, call): &(usize, &Call)| {
                call.position.is_tail() && !self.edges_at(node, *index).iter().any(Edge::stays)
            };
            let calls = self.surveys[node].calls.iter().enumerate().filter(leaves);
            calls.map(move |(_, call)| (&self.functions[node], call))
        })
    }

    /// The members on the chain from `start` that seem to end in a `tail!` in a macro.
    pub fn dispatchers(&self, start: usize) -> impl Iterator<Item = &Function> {
        let is_dispatcher = |node: &usize| self.surveys[*node].macro_use == MacroUse::Dispatch;
        self.chain(start).into_iter().filter(is_dispatcher).map(|node| &self.functions[node])
    }

    /// The departures of the chain that starts at `start`, as probes that `observer` can write.
    pub fn departures(&self, start: usize, observer: &Function) -> Departures {
        let chain = self.chain(start);
        if chain.iter().any(|&node| matches!(self.functions[node].home, Home::Trait(_))) {
            return Departures::Unknown;
        }
        let mut probes = Vec::new();
        for (function, call) in self.leaving_calls(chain) {
            if call.is_marked() {
                return Departures::Unknown;
            }
            match callee::probe(Some(function), call, false) {
                Some(probe) if !means_the_same(&probe, call, function, observer) => {
                    return Departures::Unknown
                }
                Some(probe) if !probes.contains(&probe) => probes.push(probe),
                _ => {}
            }
        }
        Departures::Named(probes)
    }
}

/// Whether a probe for a call in `function` finds the same thing when it stands in `observer`.
fn means_the_same(probe: &Probe, call: &Call, function: &Function, observer: &Function) -> bool {
    match (probe, &call.callee) {
        (Probe::Sibling(_), _) => function.owner() == observer.owner(),
        (_, Callee::Path(_, Binding::InnerItem | Binding::MaybeImported)) => false,
        _ => function.module == observer.module,
    }
}

/// The members that a call may go to, among those of its name.
fn resolve(
    functions: &[Function],
    caller: usize,
    call: &Call,
    namesakes: &[usize],
) -> Vec<(usize, Certainty)> {
    let function = &functions[caller];
    let select = |test: &dyn Fn(&Function) -> bool, certainty| -> Vec<_> {
        let fits = |target: &Function| {
            [target.arity(), AS_VALUE].contains(&call.arity)
                && (!call.is_method() || target.receives().is_some())
        };
        let found = namesakes.iter().filter(|&&at| fits(&functions[at]) && test(&functions[at]));
        found.map(|&at| (at, certainty)).collect()
    };
    let trait_name = |function: &Function| function.trait_path().map(last_name);
    let methods_of = |owner: Option<String>| {
        let is_own = |target: &Function| !target.is_free() && target.owner() == owner;
        let in_trait = |name: Option<String>| {
            select(&|target| is_own(target) && trait_name(target) == name, Certainty::Certain)
        };
        let mut in_other_traits = select(&is_own, Certainty::Likely);
        if let [(only, certainty)] = &mut in_other_traits[..] {
            if can_name_impl(function, &functions[*only]) {
                *certainty = Certainty::Certain;
            }
        }
        first_of([in_trait(None), in_trait(trait_name(function)), in_other_traits])
    };
    let Callee::Path(path, binding) = &call.callee else {
        return match call.on_self {
            true => methods_of(function.owner()),
            false => select(&|_| true, Certainty::IfReceiver),
        };
    };
    let free_in = |module: &[String], certainty| {
        select(&|target| target.is_free() && target.module == module, certainty)
    };
    let imported = || {
        select(&|target| target.is_free() && target.module != function.module, Certainty::Likely)
    };
    match qualifier(path) {
        Qualifier::None => match binding {
            Binding::Outer => first_of([free_in(&function.module, Certainty::Certain), imported()]),
            Binding::Variable | Binding::InnerItem | Binding::PlainItem => Vec::new(),
            _ => free_in(&function.module, Certainty::Likely),
        },
        Qualifier::Modules(modules) => {
            let relative = follow(&function.module, &modules).filter(|module| !module.is_empty());
            let ends_alike = |target: &Function| {
                target.is_free()
                    && target.module.last().is_some_and(|last| Some(last) == modules.last())
            };
            let exact = relative.map(|module| free_in(&module, Certainty::Certain));
            first_of(exact.into_iter().chain([select(&ends_alike, Certainty::Likely)]))
        }
        Qualifier::SelfType => methods_of(function.owner()),
        Qualifier::Type(name) if names_own_trait(function, &name) => {
            let is_in_block = |target: &Function| {
                target.owner() == function.owner() && trait_name(target) == trait_name(function)
            };
            let is_other = callee::is_self(function, call) == IsSelf::No;
            select(&|target| call.on_self && is_other && is_in_block(target), Certainty::Certain)
        }
        Qualifier::Type(name) => methods_of(Some(name)),
    }
}

/// Whether `<Self as Trait>`, written in `caller`, is the impl that holds `target`.
pub fn can_name_impl(caller: &Function, target: &Function) -> bool {
    target.is_in_sole_impl()
        && caller.module == target.module
        && same_tokens(caller.self_type(), target.self_type())
}

fn first_of<T>(choices: impl IntoIterator<Item = Vec<T>>) -> Vec<T> {
    choices.into_iter().find(|found| !found.is_empty()).unwrap_or_default()
}

/// The module that a relative path leads to, unless it leaves the group.
fn follow(from: &[String], path: &[String]) -> Option<Vec<String>> {
    let mut module = from.to_vec();
    for segment in path {
        match segment.as_str() {
            "self" => {}
            "super" => drop(module.pop()?),
            _ => module.push(segment.clone()),
        }
    }
    Some(module)
}
