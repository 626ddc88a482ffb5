//! What the spelling of a callee says about it.

use proc_macro2::Ident;
use quote::ToTokens;
use syn::{
    AngleBracketedGenericArguments, Expr, ExprPath, GenericArgument, PathArguments, ReceiverKind,
    Type,
};

use super::site::{Probe, Sampling};
use crate::input::function::{Function, Home};
use crate::input::syntax::{
    bare, bare_type, is_capitalised, last_name, mentions, name_of, PRIMITIVE_TYPES,
};
use crate::scan::{Binding, Call, Callee};

/// Names that the compiler also knows in a way that can make importing them an error.
fn is_built_in(name: &str) -> bool {
    BUILT_IN_NAMES.contains(&name) || PRIMITIVE_TYPES.contains(&name)
}

const BUILT_IN_NAMES: &[&str] = &[
    "align_of",
    "drop",
    "size_of",
    "alloc",
    "core",
    "std",
    "cfg",
    "warn",
    "clippy",
    "diagnostic",
    "miri",
    "rust_analyzer",
    "rustfmt",
];

/// What stands before the last segment of a path.
#[derive(PartialEq)]
pub enum Qualifier {
    None,
    Modules(Vec<String>),
    SelfType,
    /// A type or a trait, by its last name.
    Type(String),
}

pub fn qualifier(path: &ExprPath) -> Qualifier {
    let segments: Vec<_> = path.path.segments.iter().collect();
    let before = &segments[..segments.len() - 1];
    let names: Vec<_> = before.iter().map(|segment| name_of(&segment.ident)).collect();
    // An alias may be in lower case, and these are what is called on one.
    let is_conversion = matches!(last_name(&path.path).as_str(), "from" | "try_from" | "default");
    let type_name = match (&path.qself, names.last()) {
        (Some(qself), None) => match bare_type(&qself.ty) {
            Type::Path(ty) => last_name(&ty.path),
            other => other.to_token_stream().to_string(),
        },
        (None, None) if path.path.leading_colon.is_none() => return Qualifier::None,
        (_, Some(last)) if path.qself.is_some() || is_conversion || is_type(last, &names) => {
            last.clone()
        }
        _ if before.iter().any(|segment| !segment.arguments.is_none()) => names.join("::"),
        _ => return Qualifier::Modules(names),
    };
    match type_name.as_str() {
        "Self" => Qualifier::SelfType,
        _ => Qualifier::Type(type_name),
    }
}

fn is_type(last: &str, names: &[String]) -> bool {
    let is_c_type = last.starts_with("c_") && C_TYPES.contains(&&last[2..]) || last.ends_with("_t");
    is_capitalised(last) || is_c_type || (names.len() == 1 && PRIMITIVE_TYPES.contains(&last))
}

const C_TYPES: &[&str] = &[
    "char",
    "schar",
    "uchar",
    "short",
    "ushort",
    "int",
    "uint",
    "long",
    "ulong",
    "longlong",
    "ulonglong",
    "float",
    "double",
];

#[derive(Clone, Copy, PartialEq)]
pub enum IsSelf {
    No,
    /// The types will tell.
    Maybe,
    /// Yes, unless a macro in the body defines another function of the name.
    UnlessHidden,
    /// Yes, unless this is a trait's method and an inherent one has its name.
    ByName,
}

pub fn is_self(function: &Function, call: &Call) -> IsSelf {
    let has_own_name = call.name().is_some_and(|name| name_of(name) == function.name);
    let is_unnameable =
        function.may_be_destructor() && (!call.on_self || function.trait_path().is_some());
    if !has_own_name || call.arity != function.arity() || is_unnameable {
        return IsSelf::No;
    }
    let Callee::Path(path, binding) = &call.callee else {
        return match function.receives() {
            None => IsSelf::No,
            Some(_) if call.on_self => IsSelf::ByName,
            Some(_) => IsSelf::Maybe,
        };
    };
    match (function.is_free(), qualifier(path)) {
        (true, Qualifier::None) => match binding {
            Binding::Outer if call.may_be_hidden => IsSelf::UnlessHidden,
            Binding::Outer => IsSelf::ByName,
            Binding::InnerItem | Binding::PlainItem => IsSelf::No,
            // Hygiene may keep a variable of the same spelling apart from the function.
            _ => IsSelf::Maybe,
        },
        (true, Qualifier::Modules(modules)) if !is_standard_library(&modules) => IsSelf::Maybe,
        (false, Qualifier::SelfType) => IsSelf::ByName,
        (false, Qualifier::Type(name)) if may_name_own_type(function, &name) => IsSelf::Maybe,
        (false, Qualifier::Type(name)) if names_own_trait(function, &name) => IsSelf::Maybe,
        _ => IsSelf::No,
    }
}

fn may_name_own_type(function: &Function, name: &str) -> bool {
    matches!(function.home, Home::UnseenImpl) || function.owner().as_deref() == Some(name)
}

pub fn names_own_trait(function: &Function, name: &str) -> bool {
    function.trait_path().is_some_and(|path| last_name(path) == name)
}

/// Whether the call's turbofish repeats the function's own generics.
pub fn repeats_generics(function: &Function, turbofish: &AngleBracketedGenericArguments) -> bool {
    let written = turbofish.args.iter().filter(|arg| !matches!(arg, GenericArgument::Lifetime(_)));
    let own = function.generic_names().into_iter().map(Ident::to_string);
    written.map(|argument| argument.to_token_stream().to_string()).eq(own)
}

fn is_standard_library(modules: &[String]) -> bool {
    modules.first().is_some_and(|first| matches!(first.as_str(), "std" | "core" | "alloc"))
}

/// How to find out whether the callee is annotated, if the contract covers such a call.
///
/// A capitalised name is a constructor or a constant, and importing it would go wrong, unless it
/// `is_member` of the group. The `function` is unknown for a `tail!` in a macro.
pub fn probe(function: Option<&Function>, call: &Call, is_member: bool) -> Option<Probe> {
    let name = call.name()?;
    if is_capitalised(&name_of(name)) && !is_member {
        return None;
    }
    let sibling =
        || (!function.is_some_and(Function::is_free)).then(|| Probe::Sibling(name.clone()));
    let Callee::Path(path, binding) = &call.callee else {
        return sibling().filter(|_| call.on_self);
    };
    match qualifier(path) {
        Qualifier::None | Qualifier::Modules(_) => free_probe(path, *binding),
        Qualifier::SelfType => sibling(),
        Qualifier::Type(owner) => {
            let is_own_type = path.qself.is_none() && may_name_own_type(function?, &owner);
            let is_own_trait = call.on_self && names_own_trait(function?, &owner);
            sibling().filter(|_| is_own_type || is_own_trait)
        }
    }
}

/// The probe for a path with no type in it.
fn free_probe(path: &ExprPath, binding: Binding) -> Option<Probe> {
    let name = &path.path.segments.last()?.ident;
    match (qualifier(path), binding) {
        (_, Binding::Variable | Binding::PlainItem) => None,
        (Qualifier::Modules(modules), _) if is_standard_library(&modules) => None,
        (Qualifier::None, _)
            if binding == Binding::MaybeVariable || is_built_in(&name_of(name)) =>
        {
            Some(Probe::Lookup(name.clone()))
        }
        _ => {
            let mut path = path.path.clone();
            path.segments.iter_mut().for_each(|segment| segment.arguments = PathArguments::None);
            Some(Probe::Import(path))
        }
    }
}

/// Where `handler!` looks for a twin.
pub enum Finder<'a> {
    Companion(Probe, &'a ExprPath),
    /// Beside the method that the path names.
    Method(&'a ExprPath),
}

/// Without `std` there is no other way to the twin, so a name is taken for a function's in any scope.
pub fn handler(function: &Expr, has_std: bool) -> Option<Finder<'_>> {
    let Expr::Path(path) = bare(function) else {
        return None;
    };
    let names_a_trait = path.qself.as_ref().is_some_and(|qself| qself.position > 0);
    match qualifier(path) {
        _ if names_a_trait || is_capitalised(&last_name(&path.path)) => None,
        Qualifier::SelfType | Qualifier::Type(_) => Some(Finder::Method(path)),
        // To import one name is an error if a glob or a macro has given it a second meaning.
        Qualifier::None if has_std && path.path.get_ident().is_some() => {
            Some(Finder::Companion(free_probe(path, Binding::MaybeVariable)?, path))
        }
        _ => Some(Finder::Companion(free_probe(path, Binding::Outer)?, path)),
    }
}

/// Enough samples for the three dereferences that the runtime's walk follows.
const MOST_STEPS: usize = 6;

pub fn sampling(function: Option<&Function>, call: &Call) -> Sampling {
    let Some(function) = function.filter(|_| call.is_method()) else {
        return Sampling { steps: MOST_STEPS, generic_arguments: Vec::new() };
    };
    let steps = match function.sig().receiver().map(|receiver| &receiver.kind) {
        Some(ReceiverKind::Value) if call.on_self => 0,
        Some(ReceiverKind::Reference(..)) if call.on_self => 1,
        _ => MOST_STEPS,
    };
    // A method that intercepts is most often this same method of a trait, with the same generics.
    let has_own_name = call.name().is_some_and(|name| name_of(name) == function.name);
    let generics: Vec<_> = function
        .generic_names()
        .into_iter()
        .map(Ident::to_string)
        .chain(["impl".to_owned()])
        .collect();
    let is_generic =
        |ty: &Option<&Type>| has_own_name && generics.iter().any(|generic| mentions(ty, generic));
    let numbered = function.parameter_types().enumerate().filter(|(_, ty)| is_generic(ty));
    Sampling { steps, generic_arguments: numbered.map(|(index, _)| index).collect() }
}
