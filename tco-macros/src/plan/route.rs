//! The route of a tail call.

use syn::Error;

use super::callee::Callee;
use super::graph::Graph;
use super::{Annotated, Attempt, Doubt, Edge, Lookup, Plan, Route, Site};
use crate::input::function::{Function, Home, MAX_ARGUMENTS, without_lifetimes};
use crate::scan::{Call, Form, Meaning, Survey};
use crate::syntax::{is_among, is_capitalised, last_name, mentions, text_of};

/// An attempt holds a copy of the operands, and copies would multiply.
const MOST_NESTED: usize = 3;

/// The plan that eliminates every call that it can.
pub fn wishes(
    function: &Function,
    edges: &[Edge],
    survey: &Survey,
    errors: &mut Vec<Error>,
) -> Plan {
    let loops = edges.iter().any(|edge| edge.call.is_tail() && edge.may_be_own());
    let mut site_of = |edge: &Edge| {
        edge.wish(loops).unwrap_or_else(|problem| {
            errors.push(edge.call.error(problem));
            Site::default()
        })
    };
    let sites = edges
        .iter()
        .map(|edge| if edge.call.is_tail() { site_of(edge) } else { Site::default() })
        .collect();
    let accepts_tail_in_macro = super::accepts_tail_in_macro(function, survey, loops);
    let returns_own_opaque =
        survey.returns_own_call && function.returns_impl_trait() && function.has_path();
    let relies_on_being_free = returns_own_opaque && matches!(function.home, Home::Unknown);
    Plan {
        sites,
        accepts_tail_in_macro,
        returns_own_opaque,
        relies_on_being_free,
        ..Plan::default()
    }
}

impl Edge<'_> {
    pub fn member(&self) -> Option<&Function> {
        Some(&self.group[self.callee.member()?])
    }

    /// Whether the call has the caller's own name, in a form that can reach it.
    pub fn may_be_own(&self) -> bool {
        let Edge { caller, call, .. } = *self;
        let is_reachable = match (&call.form, self.callee.member()) {
            (_, Some(member)) => member == self.from,
            (Form::Method, _) => caller.sig.receiver().is_some(),
            // With a twin, it is found as any other function is.
            _ if call.names_free_function() => {
                caller.is_free()
                    && caller.twin_obstacle().is_some()
                    && call.meaning != Meaning::Item
            }
            (Form::Path(_), _) => {
                !caller.is_free()
                    && !call.lends
                    && call.prefix().is_none_or(|prefix| !prefix.is_empty())
            }
            _ => false,
        };
        let has_own_generics =
            call.generics.as_ref().is_none_or(|written| *written == text_of(caller.turbofish()));
        is_reachable && call.name == caller.name && call.arity == caller.arity() && has_own_generics
    }

    fn is_certainly_own(&self) -> bool {
        let Edge { caller, call, .. } = *self;
        let is_same_instance =
            !caller.takes_impl_trait() && (!caller.is_generic() || call.generics.is_some());
        self.may_be_own() && self.callee == Callee::Certain(self.from) && is_same_instance
    }

    /// The member that the call goes to, if its tokens give reason to think that it does. By a trait's
    /// path, they do only for `self`.
    pub fn visible_member(&self) -> Option<usize> {
        let by_trait = self
            .call
            .prefix()
            .zip(self.caller.trait_path())
            .is_some_and(|(prefix, path)| prefix == [last_name(path)]);
        let is_one_of_many = |member: &Function| {
            member.trait_path().is_some_and(has_arguments)
                && matches!(member.home, Home::TraitImpl(..))
        };
        self.callee.member().filter(|&member| {
            (!by_trait || self.call.starts_with_self) && !is_one_of_many(&self.group[member])
        })
    }

    /// Whether `self.m(..)` may have to adjust `self`, so that another method can come first.
    pub fn adjusts_self(&self) -> bool {
        matches!(self.call.form, Form::OnSelf)
            && self.member().is_some_and(|member| member.receives() != self.caller.receives())
    }

    fn wish(&self, loops: bool) -> Result<Site, String> {
        let Edge { caller, call, .. } = *self;
        if caller.has_async_frames() {
            // A wrapper often has its callee's name, and lends it a local.
            let is_own = match self.callee.member() {
                Some(to) => to == self.from,
                None => call.name == caller.name && !call.lends,
            };
            return Ok(Site::by(Route::Awaited { is_own }));
        }
        let obstacle = caller.twin_obstacle();
        let is_alone = caller.may_be_in_trait() && !matches!(call.form, Form::Method);
        let site = match obstacle {
            _ if self.is_certainly_own() => return Ok(Site::by(Route::Loop)),
            _ if self.may_be_own() && (!call.is_marked() || obstacle.is_some() || is_alone) => {
                self.own()
            }
            Some(kind) if call.is_marked() => {
                return Err(format!(
                    "this call cannot be eliminated, because `{}` is {kind}, which eliminates only its calls to itself; remove `tail!`",
                    caller.name
                ));
            }
            _ if call.arity > MAX_ARGUMENTS && call.is_marked() => {
                return Err(format!(
                    "`tail!` takes at most {MAX_ARGUMENTS} arguments; put some in a tuple"
                ));
            }
            _ if obstacle.is_some() || call.arity > MAX_ARGUMENTS => Site::default(),
            _ if call.is_marked() => self.marked()?,
            _ => self.unmarked(loops),
        };
        if call.depth > MOST_NESTED && (!site.attempts.is_empty() || site.route == Route::Method) {
            return Err("`#[tco]` cannot eliminate a call that is nested in the arguments of so many others; bind an argument with `let` first".to_owned());
        }
        Ok(site)
    }

    fn own(&self) -> Site {
        let Edge { caller, call, .. } = *self;
        // A copy of the closure would lack its signature, and a `const fn` cannot borrow through a trait.
        let can_attempt = caller.has_path()
            && call.arity <= MAX_ARGUMENTS
            && match call.form {
                Form::Method => !call.has_closure && !caller.is_const(),
                Form::OnSelf => !(call.has_closure && caller.is_generic()),
                _ => true,
            };
        let mut site = Site::trying(can_attempt.then_some(Attempt::Loop));
        let problem = format!(
            "`tail!` cannot eliminate this call, which does not go to this instance of `{}`; remove `tail!`",
            caller.name
        );
        site.refusals.extend(call.is_marked().then_some((Doubt::NoAttemptFits, problem)));
        site
    }

    pub fn marked_route(&self) -> Route {
        let is_on_dyn = self.caller.owner().is_some_and(|owner| owner.text.starts_with("dyn "));
        match self.call.form {
            Form::OnSelf if !is_on_dyn => Route::OnSelf,
            Form::OnSelf | Form::Method => Route::Method,
            _ => Route::Pointer,
        }
    }

    fn marked(&self) -> Result<Site, String> {
        let call = self.call;
        if matches!(call.form, Form::Method) && call.generics.is_some() {
            return Err(format!(
                "`tail!` cannot take a turbofish in method syntax; write `tail!(Type::{}::<..>(value, ..))`",
                call.name
            ));
        }
        let by_maker = self.by_member().filter(|site| site.route != Route::Ordinary);
        let lookup = lookup(call).filter(|_| {
            call.generics.is_none() && self.member().is_none_or(Function::has_place_for_maker)
        });
        Ok(by_maker.unwrap_or(Site {
            route: self.marked_route(),
            ..Site::trying(lookup.map(Attempt::Maker))
        }))
    }

    fn unmarked(&self, loops: bool) -> Site {
        let Edge { caller, call, .. } = *self;
        if self.member().is_some() {
            return self.by_member().unwrap_or_default();
        }
        let is_standard =
            call.prefix().is_some_and(|prefix| match prefix.iter().find(|name| !name.is_empty()) {
                Some(root) => is_among(root, "std core alloc"),
                None => call.name == "drop",
            });
        // The owner may be `Self` by its name. A method that calls itself may be in a trait impl.
        let may_name_self = matches!(caller.home, Home::UnseenImpl)
            && !is_capitalised(&call.name)
            && !call.names_free_function()
            && call.prefix().is_some_and(|prefix| !prefix.is_empty())
            && (call.passes_self || !(loops && caller.may_be_in_trait()));
        let lookup = lookup(call).or(may_name_self.then_some(Lookup::Sibling));
        let lookup = lookup.filter(|_| {
            !(is_standard || matches!(caller.home, Home::Trait(_)) && call.is_through_self())
        });
        let by_name = lookup.and_then(|lookup| match call.generics {
            None => Some(Attempt::Maker(lookup)),
            Some(_) => (!call.is_method()).then_some(Attempt::Address(Annotated::Generic(lookup))),
        });
        let is_provided = matches!(caller.home, Home::TraitImpl(..))
            && lookup == Some(Lookup::Sibling)
            && call.generics.is_none();
        let attempts =
            by_name.into_iter().chain(is_provided.then_some(Attempt::Address(Annotated::Provided)));
        // A copy of the closure would lack its signature.
        Site::trying(attempts.filter(|_| !(call.has_closure && call.is_method())))
    }

    fn by_member(&self) -> Option<Site> {
        let (callee, call) = (self.member()?, self.call);
        if callee.twin_obstacle().is_some() || self.adjusts_self() {
            return None;
        }
        let output = |function: &Function| text_of(without_lifetimes(function.output()));
        let has_same_output = output(callee) == output(self.caller)
            && callee.module == self.caller.module
            && (callee.shares_self_with(self.caller) || !mentions(&callee.sig.output, "Self"));
        Some(match self.callee {
            _ if !callee.has_place_for_maker() => {
                Site::trying([Attempt::Address(Annotated::Member)])
            }
            Callee::Certain(member) if has_same_output || call.is_marked() => {
                Site::by(Route::Member(member))
            }
            Callee::Likely(_) if callee.is_free() && call.generics.is_none() => {
                Site::trying(lookup(call).map(Attempt::Maker))
            }
            _ => Site::trying([Attempt::Maker(Lookup::Member)]),
        })
    }
}

pub fn has_arguments(path: &syn::Path) -> bool {
    path.segments.iter().any(|segment| !segment.arguments.is_none())
}

fn lookup(call: &Call) -> Option<Lookup> {
    match call.is_through_self() {
        true => (!is_capitalised(&call.name)).then_some(Lookup::Sibling),
        false => call.names_free_function().then_some(Lookup::Import),
    }
}

/// Where a chain of tail calls can go on.
pub struct Chains {
    graph: Graph,
    /// Whether a member leads to a tail call whose callee the group cannot see.
    escapes: Vec<bool>,
}

impl Chains {
    pub fn new(
        group: &[Function],
        surveys: &[Survey],
        edges: &[Vec<Edge>],
        plans: &[Plan],
    ) -> Self {
        let leaves = |edge: Edge, at: usize| plans[edge.from].sites[at].may_leave();
        let graph = Graph::new(edges, |edge, at| edge.callee.member().filter(|_| leaves(edge, at)));
        let is_kept = |edge: Edge, to| {
            !edge.call.lends || edge.call.is_marked() || graph.closes_cycle(edge.from, to)
        };
        let onward = Graph::new(edges, |edge, at| {
            edge.callee.member().filter(|&to| leaves(edge, at) && is_kept(edge, to))
        });
        let is_open = |from: &usize| {
            let leaves_group =
                |(at, edge): (usize, &Edge)| leaves(*edge, at) && edge.callee == Callee::Unknown;
            let is_required = surveys[*from].lacks_body && group[*from].twin_obstacle().is_none();
            is_required
                || plans[*from].accepts_tail_in_macro
                || edges[*from].iter().enumerate().any(leaves_group)
        };
        let mut escapes = vec![false; group.len()];
        onward.visit_callers((0..group.len()).filter(is_open).collect(), &mut escapes);
        Chains { graph, escapes }
    }

    /// An unmarked call to a member is eliminated if it can lead back. If it only may, through a
    /// function outside the group, it is eliminated unless it plainly lends a local.
    pub fn settle(&self, edge: Edge, site: &mut Site) {
        let Some(to) = edge.callee.member().filter(|_| site.may_leave() && !edge.call.is_marked())
        else {
            return;
        };
        if !self.graph.closes_cycle(edge.from, to) && (!self.escapes[to] || edge.call.lends) {
            *site = Site::default();
        }
    }
}

/// Corrects a site, once it is known which members have twins.
pub fn with_twins(edge: Edge, has_twin: &[bool], site: &mut Site) {
    // With no maker, `tail!` reaches a member as it does a plain function.
    if matches!(site.route, Route::Member(member) if !has_twin[member]) {
        site.route = edge.marked_route();
    }
    // Hidden items show that a lone method is inherent.
    let is_lone = has_twin[edge.from] && edge.caller.may_be_in_trait() && !edge.caller.is_generic();
    if is_lone && site.attempts == [Attempt::Loop] && edge.call.is_through_self() {
        *site = Site::by(Route::Loop);
    }
}
