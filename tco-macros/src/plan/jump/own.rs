//! Plans a tail call that may go to the function itself.

use crate::input::function::{Home, MAX_ARGUMENTS};
use crate::plan::callee::{self, IsSelf};
use crate::plan::graph::Context;
use crate::plan::refuse;
use crate::plan::site::{Form, Jump, LinkPlan, Refusal, Site, Way};

pub enum SelfCall {
    No,
    /// The types will tell.
    Maybe,
    /// The same, and any other callee is a function that a macro defines.
    MaybeHidden,
    Certain(Jump),
}

pub fn self_call(context: Context, site: &mut Site) -> SelfCall {
    let Context { function, call, .. } = context;
    let keeps_generics = match call.turbofish() {
        Some(turbofish) => {
            !call.has_hidden_generics && callee::repeats_generics(function, turbofish)
        }
        // Inference may pick other types. A loop would then be a type error, so avoid it if we can.
        None => !(function.is_generic() && function.is_free() && function.makes_descriptors()),
    };
    let cannot_be_compared = call.arity > MAX_ARGUMENTS
        || match call.is_method() {
            true => call.turbofish().is_some(),
            false => function.is_const() || function.sig().abi.is_some(),
        };
    let may_be_for_pointer =
        matches!(function.home, Home::TraitImpl(..)) || function.may_be_in_trait_impl();
    match callee::is_self(function, call) {
        IsSelf::No => SelfCall::No,
        // As a self call it would never end, so it is for a method of the type that `Self` points to.
        _ if may_be_for_pointer && function.only_forwards() => SelfCall::No,
        IsSelf::ByName if keeps_generics && !matches!(function.home, Home::TraitImpl(..)) => {
            SelfCall::Certain(Jump::Loop)
        }
        IsSelf::UnlessHidden if keeps_generics && function.twin_obstacle().is_some() => {
            site.refusals.push(refuse::hidden_by_macro(function));
            SelfCall::Certain(Jump::Loop)
        }
        IsSelf::UnlessHidden if keeps_generics => SelfCall::MaybeHidden,
        _ if cannot_be_compared => {
            let problem =
                format!("this call to `{}` cannot be eliminated as it is written", function.name);
            let refusal = Refusal { problem, advice: refuse::write_by_path(function) };
            site.refusals.extend(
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

pub fn add_own_way(context: Context, link: &mut LinkPlan) {
    let Context { function, call, .. } = context;
    link.ways.push(Way::Own);
    if call.is_method() {
        // Only the arguments tell which impl of a generic trait `self.m(..)` goes to.
        let is_named = call.on_self
            && matches!(function.home, Home::TraitImpl(..))
            && function.sig().abi.is_none();
        link.form = if is_named { Form::MethodOfSelf } else { Form::MethodOfReceiver };
        link.receives = function.receives();
    }
}
