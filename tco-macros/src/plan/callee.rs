//! Which member of the group a call names.

use std::collections::HashMap;

use crate::input::function::{Function, Home};
use crate::scan::{Call, Form, Meaning};
use crate::syntax::{last_name, text_of};

#[derive(Clone, Copy, PartialEq)]
pub enum Callee {
    /// This member, by Rust's rules for names alone.
    Certain(usize),
    /// This member, unless something that the macro cannot see comes first.
    Likely(usize),
    Unknown,
}

impl Callee {
    pub fn member(self) -> Option<usize> {
        match self {
            Callee::Certain(member) | Callee::Likely(member) => Some(member),
            Callee::Unknown => None,
        }
    }
}

pub struct Members<'a> {
    group: &'a [Function],
    by_name: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Members<'a> {
    pub fn new(group: &'a [Function]) -> Self {
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for (at, function) in group.iter().enumerate() {
            by_name.entry(&*function.name).or_default().push(at);
        }
        Members { group, by_name }
    }

    /// The members that have the call's name and number of arguments.
    pub fn like(&self, call: &Call) -> impl Iterator<Item = (usize, &'a Function)> {
        let named =
            self.by_name.get(&*call.name).into_iter().flatten().map(|&at| (at, &self.group[at]));
        named.filter(|(_, function)| {
            (call.is_only_named || function.arity() == call.arity)
                && (!call.is_method() || function.sig.receiver().is_some())
        })
    }

    pub fn resolve(&self, from: usize, call: &Call) -> Callee {
        let caller = &self.group[from];
        let prefix = call.prefix();
        let is_visible =
            matches!(call.meaning, Meaning::Outer | Meaning::Unsure | Meaning::MaybeVariable);
        match (&call.form, prefix.as_deref()) {
            (Form::OnSelf, _) => self.method(from, call, |other| caller.shares_self_with(other)),
            (_, Some([owner])) if owner == "Self" => {
                self.method(from, call, |other| caller.shares_self_with(other))
            }
            (_, Some(prefix)) if is_visible => {
                self.function(caller, call, prefix).unwrap_or_else(|| {
                    let [owner] = prefix else { return Callee::Unknown };
                    self.method(from, call, |other| {
                        let is_own_trait =
                            caller.trait_path().is_some_and(|path| last_name(path) == *owner)
                                && caller.shares_self_with(other)
                                && is_same_trait(caller, other);
                        is_own_trait
                            || other.module == caller.module
                                && other.owner_name().as_ref() == Some(owner)
                    })
                })
            }
            _ => Callee::Unknown,
        }
    }

    fn function(&self, caller: &Function, call: &Call, prefix: &[String]) -> Option<Callee> {
        // A function that is annotated alone may be in a block, where `self::f` is another.
        if caller.module.is_empty() && !prefix.is_empty() {
            return None;
        }
        let mut module = caller.module.clone();
        for name in prefix {
            match &**name {
                "self" => {}
                "super" => _ = module.pop().filter(|_| !module.is_empty())?,
                _ => module.push(name.clone()),
            }
        }
        let (at, _) =
            self.like(call).find(|(_, other)| other.is_free() && other.module == module)?;
        Some(if call.meaning == Meaning::Outer { Callee::Certain(at) } else { Callee::Likely(at) })
    }

    /// An inherent method comes first, unless Rust must adjust `self` for it. Then comes the caller's trait.
    fn method(&self, from: usize, call: &Call, is_on_type: impl Fn(&Function) -> bool) -> Callee {
        let caller = &self.group[from];
        let candidates = self.like(call).filter(|(_, other)| is_on_type(other));
        let rank = |(_, other): &(_, &Function)| {
            (other.trait_path().is_some(), !is_same_trait(caller, other))
        };
        let Some((at, callee)) = candidates.min_by_key(rank) else { return Callee::Unknown };
        let is_inherent = !callee.may_be_in_trait()
            && !matches!(callee.home, Home::TraitImpl(..) | Home::Trait(_));
        let is_exact = match call.form {
            Form::OnSelf => caller.receives() == callee.receives(),
            // The path may name another instance of the type.
            _ => call.is_through_self() || callee.owner().is_some_and(|owner| !owner.is_generic),
        };
        if is_inherent && is_exact { Callee::Certain(at) } else { Callee::Likely(at) }
    }
}

pub fn is_same_trait(a: &Function, b: &Function) -> bool {
    text_of(a.trait_path()) == text_of(b.trait_path())
}
