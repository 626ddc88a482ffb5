//! Decides what happens to each call, and so to each function.

mod callee;
mod graph;
mod heap;
mod refuse;
mod route;

use proc_macro2::Span;
use syn::Error;

use self::callee::{Callee, Members};
use self::graph::Graph;
use crate::input::function::{Function, Home};
use crate::input::options::Mode;
use crate::scan::{Call, Dispatch, Survey};

#[derive(Default)]
pub struct Plan {
    /// One for each call of the survey.
    pub sites: Vec<Site>,
    /// Whether the body runs in a twin, which it must to tail-call another function.
    pub has_twin: bool,
    pub accepts_tail_in_macro: bool,
    /// Errors that hold only if no macro in the body expands to a `tail!`.
    pub unless_tail: Vec<(Span, String)>,
    /// Whether it has heap frames because of `deep`.
    pub is_deep: bool,
    /// Whether the future of an `async fn` may hold one of its own type.
    pub is_boxed: bool,
    /// Whether its `impl Trait` may come from a call to itself, which then cannot be in a closure.
    pub returns_own_opaque: bool,
    /// Whether a call with the function's name would mean something else in an impl.
    pub relies_on_being_free: bool,
}

/// The attempts are made in order, each only if the compiler finds that it fits.
#[derive(Default)]
pub struct Site {
    pub attempts: Vec<Attempt>,
    pub route: Route,
    pub refusals: Vec<(Doubt, String)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Attempt {
    /// The callee may be the function itself.
    Loop,
    Maker(Lookup),
    Address(Annotated),
    /// The callee may be this member, which has heap frames.
    Heap(usize),
}

/// Where the hidden items of a callee are, if it has any.
#[derive(Clone, Copy, PartialEq)]
pub enum Lookup {
    /// At the call's own path, for certain.
    Member,
    /// In the companion that an import of the path brings.
    Import,
    /// Among the items of `Self`.
    Sibling,
}

/// How a site knows that a callee without a maker is annotated.
#[derive(Clone, Copy, PartialEq)]
pub enum Annotated {
    Member,
    /// It has a maker, which a site cannot give a turbofish before it knows that.
    Generic(Lookup),
    /// The caller's trait lists it as a provided method.
    Provided,
}

/// What a call does if no attempt fits.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Route {
    #[default]
    Ordinary,
    Loop,
    /// By the maker of this member.
    Member(usize),
    /// `tail!(callee(..))`.
    Pointer,
    /// `tail!(self.m(..))`, by the address of `Self::m`.
    OnSelf,
    /// `tail!(value.m(..))`.
    Method,
    /// In a new heap frame, which takes the caller's place if the call `replaces` it.
    Heap {
        replaces: bool,
    },
    /// Awaited in an `async fn`. It takes the caller's place if the future's type shows that it can.
    Awaited {
        is_own: bool,
    },
}

/// What the compiler must find for a call to be refused.
#[derive(Clone, PartialEq)]
pub enum Doubt {
    /// It goes to this member.
    GoesTo(usize),
    /// It goes to none of these.
    Misses(Vec<usize>),
    /// It goes to a method of an annotated trait, on a `dyn` value.
    GoesToDyn,
    NoAttemptFits,
}

impl Site {
    fn by(route: Route) -> Site {
        Site { route, ..Site::default() }
    }

    fn trying(attempts: impl IntoIterator<Item = Attempt>) -> Site {
        Site { attempts: attempts.into_iter().collect(), ..Site::default() }
    }

    pub fn may_loop(&self) -> bool {
        self.route == Route::Loop || self.attempts.contains(&Attempt::Loop)
    }

    /// Whether it may be an eliminated call to another function.
    pub fn may_leave(&self) -> bool {
        !matches!(self.route, Route::Ordinary | Route::Loop | Route::Heap { replaces: false })
            || self
                .attempts
                .iter()
                .any(|attempt| matches!(attempt, Attempt::Maker(_) | Attempt::Address(_)))
    }
}

impl Plan {
    pub fn loops(&self) -> bool {
        self.sites.iter().any(Site::may_loop)
    }
}

/// One call, with all that is known of it before a route is picked.
#[derive(Clone, Copy)]
struct Edge<'a> {
    group: &'a [Function],
    from: usize,
    caller: &'a Function,
    call: &'a Call,
    callee: Callee,
}

pub fn plan(group: &[Function], surveys: &[Survey], errors: &mut Vec<Error>) -> Vec<Plan> {
    let members = Members::new(group);
    let edges_from = |(from, survey): (usize, &'_ Survey)| -> Vec<Callee> {
        survey.calls.iter().map(|call| members.resolve(from, call)).collect()
    };
    let callees: Vec<_> = surveys.iter().enumerate().map(edges_from).collect();
    let edges: Vec<Vec<Edge>> = (0..group.len())
        .map(|from| {
            let edge = |(call, &callee)| Edge { group, from, caller: &group[from], call, callee };
            surveys[from].calls.iter().zip(&callees[from]).map(edge).collect()
        })
        .collect();

    // First each tail call is taken to be eliminated. That shows where chains can go on.
    let mut plans: Vec<_> = (0..group.len())
        .map(|at| route::wishes(&group[at], &edges[at], &surveys[at], errors))
        .collect();
    let chains = route::Chains::new(group, surveys, &edges, &plans);
    let recursion = Graph::new(&edges, |edge, _| edge.visible_member());
    for (plan, edges) in plans.iter_mut().zip(&edges) {
        for (site, edge) in plan.sites.iter_mut().zip(edges) {
            chains.settle(*edge, site);
        }
        plan.has_twin = plan.accepts_tail_in_macro || plan.sites.iter().any(Site::may_leave);
    }
    let has_twin: Vec<_> = plans.iter().map(|plan| plan.has_twin).collect();
    for ((plan, edges), function) in plans.iter_mut().zip(&edges).zip(group) {
        for (at, edge) in edges.iter().enumerate() {
            route::with_twins(*edge, &has_twin, &mut plan.sites[at]);
            refuse::recursion(*edge, &recursion, plan, at, errors);
            // In an impl, `Type::f(..)` could be a call to itself that nothing would eliminate.
            let is_by_type = edge.call.name == function.name
                && !edge.call.is_method()
                && !edge.call.names_free_function()
                && edge.call.is_tail();
            let is_own = is_by_type || edge.callee.member() == Some(edge.from);
            plan.relies_on_being_free |= is_own && matches!(function.home, Home::Unknown);
            let may_recurse = edge.callee.member().is_some() || edge.call.name == function.name;
            plan.is_boxed |= may_recurse && plan.sites[at].route == Route::Ordinary;
        }
        plan.is_boxed |= function.options.mode != Mode::Refuse;
    }
    if group.iter().any(|function| function.options.wants_heap_frames()) {
        heap::plan(group, &members, &edges, &mut plans, errors);
    }
    plans
}

/// Whether a function lets a macro in its body expand to `tail!`. That takes hidden items, which a
/// trait impl cannot have, and which may clash with a module where a function is re-exported.
fn accepts_tail_in_macro(function: &Function, survey: &Survey, loops: bool) -> bool {
    let needed = match function.vis {
        _ if function.may_be_in_trait() && loops => Dispatch::Certain,
        _ if function.may_be_in_trait() => Dispatch::Likely,
        syn::Visibility::Public(_) if function.is_free() => Dispatch::Likely,
        _ => Dispatch::Possible,
    };
    survey.dispatch >= needed && function.twin_obstacle().is_none()
}
