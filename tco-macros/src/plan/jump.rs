//! Plans a call in tail position.

use syn::Path;

use super::callee::{self, qualifier, IsSelf, Qualifier};
use super::graph::{can_name_impl, Certainty, Context, Edge, Exits};
use super::refuse;
use super::site::{Form, Jump, Link, Otherwise, Probe, Question, Refusal, Site, Way};
use crate::input::function::{Function, Home, Receives, MAX_ARGUMENTS};
use crate::input::syntax::{is_capitalised, name_of, same_tokens};
use crate::scan::{Call, Callee};

const AS_ORDINARY: &str =
    "to make an ordinary call, bind its result first: `let result = ..; result`";
const WRITE_TAIL: &str = "write `tail!(..)` around it";

/// With `probes_types`, `Type::f(..)` is asked whether it is an annotated method of `Self`.
pub fn site(context: Context, probes_types: bool) -> Result<Site, String> {
    let Context { function, call, .. } = context;
    let mut site = Site::default();
    if function.only_grows() {
        return match call.is_marked() {
            true => {
                Err("`grow` eliminates no call; write `#[tco(mixed)]`, or remove `tail!`"
                    .to_owned())
            }
            false => Ok(site),
        };
    }
    site.jump = match (self_call(context, &mut site), call.is_marked()) {
        (SelfCall::Certain(jump), _) => jump,
        (own, true) => Jump::Link(marked(context, own != SelfCall::No)?),
        (own, false) => {
            let may_be_other =
                own != SelfCall::MaybeHidden && (probes_types || !names_a_type(call));
            let mut link = Link { form: form(context), ..ordinary_link(call) };
            if may_be_other && !function.options.local && !function.returns_impl_trait() {
                other_call(context, &mut link, &mut site)?;
            }
            if own != SelfCall::No {
                add_own_way(context, &mut link);
            }
            if link.ways.is_empty() {
                Jump::None
            } else {
                Jump::Link(link)
            }
        }
    };
    if !call.is_marked() {
        site.checks.extend(refuse::closes_cycle(context));
    }
    Ok(site)
}

/// A lone method cannot tell whether `Type::f(..)` names its own type. That is worth a probe, but
/// a self-recursive method does not get a twin for it, which would keep it out of a trait impl.
pub fn probes_other_types<'a>(calls: impl Iterator<Item = Context<'a>> + Clone) -> bool {
    let mut tail_calls = calls.filter(|context| context.call.position.is_tail());
    let is_lone_loop = |context: Context| {
        matches!(context.function.home, Home::UnseenImpl)
            && callee::is_self(context.function, context.call) != IsSelf::No
    };
    !tail_calls.clone().any(is_lone_loop)
        || tail_calls.any(|context| site(context, false).is_ok_and(|site| site.may_exit()))
}

fn names_a_type(call: &Call) -> bool {
    matches!(&call.callee, Callee::Path(path, _) if matches!(qualifier(path), Qualifier::Type(_)))
        && !call.on_self
}

fn makes_descriptors(function: &Function) -> bool {
    !function.options.local && function.twin_obstacle().is_none()
}

fn ordinary_link(call: &Call) -> Link {
    Link {
        form: Form::Function,
        ways: Vec::new(),
        otherwise: Otherwise::Ordinary,
        moves_temporaries: call.has_late_temporaries,
        only_if: Vec::new(),
        receives: None,
        owner: None,
    }
}

enum SelfCall {
    No,
    /// The types will tell.
    Maybe,
    /// The same, and any other callee is a function that a macro defines.
    MaybeHidden,
    Certain(Jump),
}

impl PartialEq for SelfCall {
    fn eq(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other)
    }
}

fn self_call(context: Context, site: &mut Site) -> SelfCall {
    let Context { function, call, .. } = context;
    let keeps_generics = match call.turbofish() {
        Some(turbofish) => callee::repeats_generics(function, turbofish),
        // Inference may pick other types. A loop would then be a type error, so avoid it if we can.
        None => !(function.is_generic() && function.is_free() && makes_descriptors(function)),
    };
    let cannot_be_compared = call.arity > MAX_ARGUMENTS
        || match call.is_method() {
            true => call.turbofish().is_some(),
            false => function.is_const() || function.sig().abi.is_some(),
        };
    match callee::is_self(function, call) {
        IsSelf::No => SelfCall::No,
        // The hidden methods that `tail!` uses cover another `Self` too.
        _ if call.is_marked()
            && call.is_method()
            && !call.on_self
            && makes_descriptors(function) =>
        {
            SelfCall::No
        }
        IsSelf::ByName if keeps_generics && !matches!(function.home, Home::TraitImpl(..)) => {
            SelfCall::Certain(Jump::Loop)
        }
        IsSelf::UnlessHidden if keeps_generics && function.twin_obstacle().is_some() => {
            site.checks.push(refuse::hidden_by_macro(function));
            SelfCall::Certain(Jump::Loop)
        }
        IsSelf::UnlessHidden if keeps_generics => SelfCall::MaybeHidden,
        _ if cannot_be_compared => {
            let problem =
                format!("this call to `{}` cannot be eliminated as it is written", function.name);
            let refusal = Refusal { problem, advice: refuse::write_by_path(function) };
            site.checks.extend(
                refuse::self_question(context)
                    .filter(|_| !call.is_marked())
                    .map(|question| (question, refusal)),
            );
            SelfCall::No
        }
        _ if function.is_const() => SelfCall::Certain(Jump::ConstLoop),
        _ => SelfCall::Maybe,
    }
}

fn add_own_way(context: Context, link: &mut Link) {
    let Context { function, call, .. } = context;
    link.ways.push(Way::Own);
    if call.is_method() {
        // Only the arguments tell which impl of a generic trait `self.m(..)` goes to.
        let is_named = call.on_self
            && matches!(function.home, Home::TraitImpl(..))
            && function.sig().abi.is_none();
        link.form = if is_named { Form::NamedMethod } else { Form::UnnamedMethod };
        link.receives = function.receives();
    }
}

/// The member of the group that the call certainly goes to.
fn member<'a>(context: Context<'a>) -> Option<&'a Edge> {
    context.edges().iter().find(|edge| edge.certainty == Certainty::Certain)
}

/// An inherent method that takes `self` as the caller does is the first that resolution tries.
fn form(context: Context) -> Form {
    let Context { graph, function, call, .. } = context;
    let is_found_first = |target: &Function| {
        matches!((&function.home, &target.home), (Home::Inherent(a), Home::Inherent(b)) if same_tokens(a, b))
            && function.module == target.module
            && function.receives() == target.receives()
            && (function.receives() != Some(Receives::Owned)
                || same_tokens(function.receiver_type(), target.receiver_type()))
    };
    match !call.is_method()
        || member(context).is_some_and(|edge| is_found_first(&graph.functions[edge.target]))
    {
        true => Form::Function,
        false => Form::UnnamedMethod,
    }
}

fn marked(context: Context, may_be_own: bool) -> Result<Link, String> {
    let Context { function, call, .. } = context;
    let mut link = ordinary_link(call);
    if !makes_descriptors(function) && may_be_own {
        link.otherwise = Otherwise::Refused;
        add_own_way(context, &mut link);
        return Ok(link);
    }
    if let Some(kind) = function.twin_obstacle() {
        return Err(format!("{kind} can eliminate only calls to itself by name; remove `tail!`"));
    }
    if function.options.local {
        return Err("`local` eliminates only self calls; remove `local` or `tail!`".to_owned());
    }
    let probe = callee::probe(Some(function), call, member(context).is_some());
    marked_link(call, probe, may_be_own, form(context))
}

/// Plans a `tail!` in a macro.
pub fn marked_call(call: &Call) -> Result<Site, String> {
    let form = if call.is_method() { Form::UnnamedMethod } else { Form::Function };
    let link = marked_link(call, callee::probe(None, call, false), false, form)?;
    Ok(Site { jump: Jump::Link(link), sampling: callee::sampling(None, call), ..Site::default() })
}

fn marked_link(
    call: &Call,
    probe: Option<Probe>,
    may_be_own: bool,
    form: Form,
) -> Result<Link, String> {
    if call.arity > MAX_ARGUMENTS {
        return Err(format!(
            "`tail!` takes at most {MAX_ARGUMENTS} arguments; gather some in a struct"
        ));
    }
    let link = Link {
        form,
        otherwise: Otherwise::Impossible,
        owner: owner_in_path(call),
        ..ordinary_link(call)
    };
    if call.is_method() && !call.on_self {
        return Ok(Link { ways: vec![Way::Receiver], ..link });
    }
    let ways = [
        (!call.is_method()).then_some(Way::Handler),
        probe.filter(|_| call.turbofish().is_none()).map(Way::Twin),
        may_be_own.then_some(Way::Own),
        Some(Way::Address),
    ];
    let form = if form == Form::UnnamedMethod { Form::NamedMethod } else { form };
    Ok(Link { form, ways: ways.into_iter().flatten().collect(), ..link })
}

fn owner_in_path(call: &Call) -> Option<Path> {
    let Callee::Path(path, _) = &call.callee else {
        return None;
    };
    let mut owner = path.path.clone();
    owner.segments.pop();
    owner.segments.pop_punct();
    (matches!(qualifier(path), Qualifier::Type(_)) && call.arity > 0 && !owner.segments.is_empty())
        .then_some(owner)
}

/// Plans a call that may go to another annotated function.
fn other_call(context: Context, link: &mut Link, site: &mut Site) -> Result<(), String> {
    let Context { graph, function, call, .. } = context;
    let member = member(context);
    let Some(probe) = callee::probe(Some(function), call, member.is_some()) else {
        return refuse_capitalised(context);
    };
    let has_own_name = callee::is_self(function, call) != IsSelf::No;
    let is_other_instance = function.is_free() || call.turbofish().is_some() && !call.is_method();
    if has_own_name && !(is_other_instance && makes_descriptors(function)) {
        return Ok(());
    }
    if let Some(kind) = function.twin_obstacle() {
        return refuse_chain(context, kind, probe, site);
    }
    let only_if = match member
        .filter(|edge| !graph.is_on_cycle(edge) && !may_be_dispatched_to(context, edge))
    {
        Some(edge) => match graph.exits(edge.target, function) {
            Exits::Named(exits) if exits.is_empty() => return Ok(()),
            Exits::Named(exits) => exits,
            Exits::Unknown => Vec::new(),
        },
        None => Vec::new(),
    };
    if call.arity > MAX_ARGUMENTS {
        return Ok(());
    }
    let in_trait = member
        .map(|edge| edge.target)
        .filter(|&target| graph.functions[target].trait_path().is_some());
    let has_method_turbofish = call.is_method() && call.turbofish().is_some();
    let is_out_of_reach =
        cannot_name_callee(context, &probe) || in_trait.is_some() && has_method_turbofish;
    if is_out_of_reach && only_if.is_empty() {
        return Err(format!("{}; {WRITE_TAIL}", only_with_tail(call)));
    } else if is_out_of_reach || has_method_turbofish {
        let probes = if only_if.is_empty() { vec![probe] } else { only_if };
        site.checks.push((Question::AnyContinuesChain(probes), needs_tail(call, WRITE_TAIL)));
        return Ok(());
    }
    link.only_if = only_if;
    if let Some(target) = in_trait {
        link.ways.push(Way::TraitMember(target));
        link.form = if call.is_method() { Form::NamedMethod } else { Form::Function };
    } else if call.turbofish().is_some() {
        link.ways.push(Way::AnnotatedAddress(probe));
    } else {
        link.ways.push(Way::Twin(probe.clone()));
        if is_on_self_type(call) && member.is_none() {
            unseen_trait_method(context, probe, link, site);
        }
    }
    Ok(())
}

/// Whether the chain may come back through a `tail!` in a macro. That is a guess, so it must not
/// cost a wrapper the right to lend its locals.
fn may_be_dispatched_to(context: Context, edge: &Edge) -> bool {
    let Context { graph, function, call, .. } = context;
    let has_same_state = |other: &Function| {
        same_tokens(
            function.parameter_types().next().flatten(),
            other.parameter_types().next().flatten(),
        )
    };
    !call.lends && graph.dispatchers(edge.target).any(has_same_state)
}

/// Whether the callee is a trait's method in the group, and the caller cannot write a path to it.
fn cannot_name_callee(context: Context, probe: &Probe) -> bool {
    let Context { graph, function, .. } = context;
    let Some(edge) = member(context) else {
        let edges = context.edges();
        return matches!(probe, Probe::Sibling(_))
            && !edges.is_empty()
            && edges.iter().all(|edge| graph.is_on_cycle(edge));
    };
    let target = &graph.functions[edge.target];
    target.trait_path().is_some()
        && !same_tokens(target.trait_path(), function.trait_path())
        && !can_name_impl(function, target)
}

/// Plans for the case that a method of `Self` from outside the group is a trait's.
fn unseen_trait_method(context: Context, probe: Probe, link: &mut Link, site: &mut Site) {
    let Context { function, call, .. } = context;
    // Outside the trait's impl, `self.method(..)` is too likely to be an inherent namesake.
    if call.is_method() && function.trait_path().is_none() {
        let advice = format!("it is a trait's method, so {WRITE_TAIL}");
        site.checks.push((Question::IsTraitMethod(probe), needs_tail(call, &advice)));
    } else {
        link.ways.push(Way::Provided(probe));
    }
}

fn only_with_tail(call: &Call) -> String {
    let name = call.name().map(name_of).unwrap_or_default();
    format!("this call to `{name}` can be eliminated only with `tail!`")
}

fn needs_tail(call: &Call, advice: &str) -> Refusal {
    Refusal { problem: only_with_tail(call), advice: format!("{advice}; or, {AS_ORDINARY}") }
}

fn is_on_self_type(call: &Call) -> bool {
    match &call.callee {
        Callee::Path(path, _) => qualifier(path) == Qualifier::SelfType,
        _ => call.on_self,
    }
}

/// In a function that can have no twin, a tail call is ordinary. That is safe if the chain ends there.
fn refuse_chain(context: Context, kind: &str, probe: Probe, site: &mut Site) -> Result<(), String> {
    let Context { graph, function, .. } = context;
    let problem =
        format!("this tail call cannot be eliminated, because `{}` is {kind}", function.name);
    let advice = format!("such a function can eliminate only calls to itself; {AS_ORDINARY}");
    let probes = match member(context) {
        None => vec![probe],
        Some(edge) => {
            let is_recursive =
                graph.cycle(edge, |edge| edge.is_tail && edge.is_by_name()).is_some();
            match graph.exits(edge.target, function) {
                Exits::Named(exits) if !is_recursive => exits,
                _ => return Err(format!("{problem}; {advice}")),
            }
        }
    };
    if !probes.is_empty() {
        site.checks.push((Question::AnyContinuesChain(probes), Refusal { problem, advice }));
    }
    Ok(())
}

/// Functions that are named like types, as grammars often name them, cannot find each other.
fn refuse_capitalised(context: Context) -> Result<(), String> {
    let Context { function, call, .. } = context;
    let name = call.name().map(name_of).unwrap_or_default();
    let is_unqualified = match &call.callee {
        Callee::Path(path, _) => qualifier(path) == Qualifier::None,
        _ => call.on_self,
    };
    let is_known = matches!(name.as_str(), "Some" | "Ok" | "Err" | "Self") || name == function.name;
    if is_capitalised(&function.name) && is_capitalised(&name) && is_unqualified && !is_known {
        return Err(format!(
            "`#[tco]` cannot tell whether `{name}` is a function or a constructor; for a function, \
             write `tail!(..)` around the call or give it a lower-case name; {AS_ORDINARY}"
        ));
    }
    Ok(())
}
