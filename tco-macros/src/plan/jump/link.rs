//! What the planners of tail calls share: an empty link, the member that a call goes to, and its form.

use crate::input::function::{Function, Home};
use crate::input::syntax::same_tokens;
use crate::plan::graph::{Certainty, Context, Edge};
use crate::plan::site::{Form, LinkPlan, Otherwise};
use crate::scan::Call;

pub fn ordinary_link(call: &Call) -> LinkPlan {
    LinkPlan {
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
pub fn member<'a>(context: Context<'a>) -> Option<&'a Edge> {
    context.edges().iter().find(|edge| edge.certainty == Certainty::Certain)
}

/// An inherent method that takes `self` as the caller does is the first that resolution tries.
pub fn form(context: Context) -> Form {
    let Context { graph, function, call, .. } = context;
    let is_found_first = |target: &Function| {
        matches!((&function.home, &target.home), (Home::Inherent(a), Home::Inherent(b)) if same_tokens(a, b))
            && function.module == target.module
            && function.receives_like(target)
    };
    match !call.is_method()
        || member(context).is_some_and(|edge| is_found_first(&graph.functions[edge.target]))
    {
        true => Form::Function,
        false => Form::MethodOfReceiver,
    }
}
