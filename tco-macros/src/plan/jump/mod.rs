//! Plans a call in tail position: one to the function's `own` body, one that is `marked` with `tail!`,
//! or one to some `other` function.

mod link;
mod marked;
mod other;
mod own;

use crate::input::function::Home;
use crate::plan::callee::{self, qualifier, IsSelf, Qualifier};
use crate::plan::graph::Context;
use crate::plan::refuse;
use crate::plan::site::{Jump, LinkPlan, Site};
use crate::scan::{Call, Callee};

use self::link::{form, ordinary_link};
use self::marked::marked;
pub use self::marked::tail_in_macro;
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
            let mut link = LinkPlan { form: form(context), ..ordinary_link(call) };
            if may_be_other && !function.options.local && !function.returns_impl_trait {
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
        site.refusals.extend(refuse::closes_cycle(context));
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
