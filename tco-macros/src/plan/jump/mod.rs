//! Plans a call in tail position: one to the function's `own` body, one that is `marked` with `tail!`,
//! or one to some `other` function.

mod marked;
mod other;
mod own;

use crate::input::function::{Function, Home, Receives};
use crate::input::syntax::same_tokens;
use crate::plan::callee::{self, qualifier, IsSelf, Qualifier};
use crate::plan::graph::{Certainty, Context, Edge};
use crate::plan::refuse;
use crate::plan::site::{Form, Jump, Link, Otherwise, Site};
use crate::scan::{Call, Callee};

use self::marked::marked;
pub use self::marked::marked_call;
use self::other::other_call;
use self::own::{add_own_way, self_call, SelfCall};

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
        (own, true) => Jump::Link(marked(context, !matches!(own, SelfCall::No))?),
        (own, false) => {
            let may_be_other =
                !matches!(own, SelfCall::MaybeHidden) && (probes_types || !names_a_type(call));
            let mut link = Link { form: form(context), ..ordinary_link(call) };
            if may_be_other && !function.options.local && !function.returns_impl_trait() {
                other_call(context, &mut link, &mut site)?;
            }
            if !matches!(own, SelfCall::No) {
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
