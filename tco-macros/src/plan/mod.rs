//! Decides what happens at each call, and refuses what cannot be done.

mod deep;
mod graph;
mod names;
mod non_tail;
mod tail;

use proc_macro2::{Ident, TokenStream};
use syn::{Error, Path};

pub use self::deep::{DeepCall, Member};
use self::graph::Graph;
pub use self::names::{qualifier, Qualifier};
use crate::model::Function;
use crate::scan::{Call, Survey};

/// A way to ask the compiler whether a callee is annotated.
#[derive(Clone, PartialEq)]
pub enum Probe {
    /// Imports the path, which brings the companion of a free function with it.
    Import(Path),
    /// Looks in the module for a name that an import could fail on.
    Lookup(Ident),
    /// Looks for the marker of a method of `Self`.
    Sibling(Ident),
}

/// What must also hold for a call of the function's own name to be a self call.
#[derive(Clone, Copy, PartialEq)]
pub enum Guard {
    None,
    /// In a trait impl: no inherent method has the name. Known at compile time.
    NotShadowed,
    /// The same for a method that is annotated alone. Known to the optimiser.
    IsRunning,
}

/// One way in which a call may be eliminated. If the compiler finds that it does not apply, the
/// next is tried.
pub enum Attempt {
    /// A self call, as its syntax shows.
    Loop(Guard),
    /// A self call, if the path or the receiver turns out to lead to this function.
    LoopIfSelf(Guard),
    /// A descriptor, if the callee is annotated. With `only_if`, one of those probes must also show
    /// that the callee's chain can leave the group.
    Annotated { probe: Probe, only_if: Vec<Probe> },
    /// A descriptor for a member that is a method `of` a trait, if no inherent method has its name.
    TraitMethod { of: Path, only_if: Vec<Probe> },
    /// A descriptor, if the callee is a method of an annotated trait that the caller's impl does not define.
    Provided(Probe),
}

impl Attempt {
    pub fn is_loop(&self) -> bool {
        matches!(self, Attempt::Loop(_) | Attempt::LoopIfSelf(_))
    }
}

/// What the compiler is asked, in order to refuse a call if the answer is yes.
pub enum Question {
    AnyContinuesChain(Vec<Probe>),
    IsTraitMethod(Probe),
    PathIsSelf,
    /// Whether the method call resolves to a method with this receiver type.
    Reaches(TokenStream, Guard),
    /// Whether `Self::name` is the method of the caller's trait.
    NotShadowed(Ident),
}

pub struct Check {
    pub question: Question,
    pub problem: String,
    pub advice: String,
}

#[derive(Default)]
pub struct Site {
    pub checks: Vec<Check>,
    pub attempts: Vec<Attempt>,
    /// For `tail!`: when no attempt applies, the callee is found at run time.
    pub is_required: bool,
    /// Tried after the attempts.
    pub deep: Vec<DeepCall>,
}

impl Site {
    pub fn is_untouched(&self) -> bool {
        self.checks.is_empty()
            && self.attempts.is_empty()
            && !self.is_required
            && self.deep.is_empty()
    }

    fn makes_descriptor(&self) -> bool {
        self.is_required || !self.attempts.iter().all(Attempt::is_loop)
    }
}

/// One site for each call of the function's survey.
pub struct Plan {
    pub sites: Vec<Site>,
    /// Whether the function gets frames on the heap.
    pub is_deep: bool,
}

impl Plan {
    /// Whether the body moves to a twin.
    pub fn has_twin(&self) -> bool {
        self.sites.iter().any(Site::makes_descriptor)
    }

    /// A lone method with hidden methods beside it is not in a trait impl.
    fn drop_needless_guards(&mut self) {
        let has_twin = self.has_twin() || self.is_deep;
        for attempt in self.sites.iter_mut().flat_map(|site| &mut site.attempts) {
            if let Attempt::Loop(guard) | Attempt::LoopIfSelf(guard) = attempt {
                if has_twin && *guard == Guard::IsRunning {
                    *guard = Guard::None;
                }
            }
        }
    }

    pub fn has_loop(&self) -> bool {
        self.sites.iter().flat_map(|site| &site.attempts).any(Attempt::is_loop)
    }

    /// Whether the function may tail-call an annotated function other than itself.
    pub fn continues_chain(&self) -> bool {
        let mut checks = self.sites.iter().flat_map(|site| &site.checks);
        self.has_twin()
            || checks.any(|check| matches!(check.question, Question::AnyContinuesChain(_)))
    }
}

/// One call, with all that is known about its surroundings.
#[derive(Clone, Copy)]
struct Context<'a> {
    graph: &'a Graph<'a>,
    caller: usize,
    index: usize,
    function: &'a Function,
    call: &'a Call,
}

pub fn plan(functions: &[Function], surveys: &[Survey], errors: &mut Vec<Error>) -> Vec<Plan> {
    let graph = Graph::new(functions, surveys);
    let cycles = deep::Cycles::new(&graph, errors);
    let mut plans = Vec::new();
    for (caller, (function, survey)) in functions.iter().zip(surveys).enumerate() {
        errors.extend(survey.errors.iter().cloned());
        let sites = survey.calls.iter().enumerate().map(|(index, call)| {
            let context = Context { graph: &graph, caller, index, function, call };
            let site = match call.position.is_tail() {
                _ if function.only_grows() => Ok(Site::default()),
                true => tail::site(context),
                false => non_tail::site(context),
            };
            let site =
                site.and_then(|mut site| deep::extend(context, &cycles, &mut site).map(|()| site));
            site.unwrap_or_else(|message| {
                errors.push(call.error(message));
                Site::default()
            })
        });
        let mut plan = Plan {
            sites: sites.collect(),
            is_deep: cycles.protects(caller),
        };
        tail::drop_weak_attempts(function, survey, &mut plan);
        plan.drop_needless_guards();
        plans.push(plan);
    }
    plans
}
