//! Plans a `tail!`, which is eliminated or refused, and never ordinary.

use syn::{Path, PathArguments, Type, TypeParamBound};

use crate::input::function::MAX_ARGUMENTS;
use crate::input::syntax::{bare_type, is_capitalised, name_of};
use crate::plan::callee::{self, qualifier, Qualifier};
use crate::plan::graph::Context;
use crate::plan::site::{Form, Jump, LinkPlan, Otherwise, Owner, Probe, Site, Way};
use crate::scan::{Call, Callee};

use super::link::{form, member, ordinary_link};
use super::own::add_own_way;

pub fn marked(context: Context, may_be_own: bool) -> Result<LinkPlan, String> {
    let Context { function, call, .. } = context;
    let mut link = ordinary_link(call);
    if !function.makes_descriptors() && may_be_own {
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
pub fn tail_in_macro(call: &Call) -> Result<Site, String> {
    let form = if call.is_method() { Form::MethodOfReceiver } else { Form::Function };
    let link = marked_link(call, callee::probe(None, call, false), false, form)?;
    Ok(Site { jump: Jump::Link(link), sampling: callee::sampling(None, call), ..Site::default() })
}

fn marked_link(
    call: &Call,
    probe: Option<Probe>,
    may_be_own: bool,
    form: Form,
) -> Result<LinkPlan, String> {
    if call.arity > MAX_ARGUMENTS {
        return Err(format!(
            "`tail!` takes at most {MAX_ARGUMENTS} arguments; gather some in a struct"
        ));
    }
    let link = LinkPlan {
        form,
        otherwise: Otherwise::Unreachable,
        owner: owner_in_path(call).map(owner),
        ..ordinary_link(call)
    };
    if call.is_method() && !call.on_self {
        return Ok(LinkPlan { ways: vec![Way::Receiver], ..link });
    }
    let ways = [
        (!call.is_method()).then_some(Way::Handler),
        probe.filter(|_| call.turbofish().is_none()).map(Way::Twin),
        may_be_own.then_some(Way::Own),
        Some(Way::Address),
    ];
    let form = if form == Form::MethodOfReceiver { Form::MethodOfSelf } else { form };
    Ok(LinkPlan { form, ways: ways.into_iter().flatten().collect(), ..link })
}

fn owner(path: Path) -> Owner {
    let segments = &path.segments;
    Owner {
        picks_instance: segments.iter().any(|segment| !segment.arguments.is_none()),
        needs_import: segments.len() > 1 && !is_capitalised(&name_of(&segments[0].ident)),
        path,
    }
}

fn owner_in_path(call: &Call) -> Option<Path> {
    let Callee::Path(path, _) = &call.callee else {
        return None;
    };
    // `<dyn Trait>::m` names the trait in its type.
    if let (Some(qself), 1..) =
        (path.qself.as_ref().filter(|qself| qself.position == 0), call.arity)
    {
        let Type::TraitObject(object) = bare_type(&qself.ty) else {
            return None;
        };
        let mut owner = object.bounds.iter().find_map(|bound| match bound {
            TypeParamBound::Trait(bound) => Some(bound.path.clone()),
            _ => None,
        })?;
        // They belong to the type here, and choose no other impl than a method call would.
        owner.segments.last_mut()?.arguments = PathArguments::None;
        return Some(owner);
    }
    let mut owner = path.path.clone();
    owner.segments.pop();
    owner.segments.pop_punct();
    (matches!(qualifier(path), Qualifier::Type(_)) && call.arity > 0 && !owner.segments.is_empty())
        .then_some(owner)
}
