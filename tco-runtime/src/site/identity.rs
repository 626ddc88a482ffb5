//! Whether two names mean the same function.

use core::any::{type_name, type_name_of_val};
use core::marker::PhantomData;

use super::link::{Again, Link, Plain};
use super::verdict::{No, Yes};
use crate::arguments::{Arguments, Arity, Counts};
use crate::call::Dynamic;

/// Two functions, which are the same if their types are.
pub struct Comparison<Known, Written>(PhantomData<(Known, Written)>);

#[inline(always)]
pub fn compare<Known, Written>(_: &Known, _: &Written) -> Comparison<Known, Written> {
    Comparison(PhantomData)
}

impl<F> Comparison<F, F> {
    #[inline(always)]
    pub fn __tco_same(self) -> Yes {
        Yes
    }

    /// `callee` may be the running function. It is a second use of the written path, whose generics
    /// this comparison has not fixed, so that its arguments can still show otherwise.
    #[inline(always)]
    pub fn __tco_again<C>(self, _callee: &C) -> Link<Again<F, C>, ()> {
        Link::new(Again(PhantomData))
    }

    /// The function is a trait's method, and no inherent method hides it.
    ///
    /// # Safety
    /// See [`Link`].
    #[inline(always)]
    pub unsafe fn __tco_dynamic<const N: usize, A: Arguments, R>(
        self,
        _: Arity<N>,
        callee: A::Entry<R>,
    ) -> Link<Dynamic<A, R>, A>
    where
        Arity<N>: Counts<A>,
    {
        Link::new(Dynamic(callee))
    }
}

pub trait Different<Written>: Sized {
    #[inline(always)]
    fn __tco_same(self) -> No {
        No
    }

    #[inline(always)]
    fn __tco_again(self, _callee: &Written) -> Plain {
        Plain
    }

    #[inline(always)]
    fn __tco_dynamic<Count>(self, _: Count, _callee: Written) -> Plain {
        Plain
    }
}

impl<Known, Written> Different<Written> for Comparison<Known, Written> {}

/// Infers the `impl Trait` parameters of a function from its own arguments.
pub const fn tie<A: Arguments, R>(_: &A, _: A::Entry<R>) {}

/// Whether `Self::method` is the function in which `closure` is written. A lone attribute cannot see
/// that it is in a trait impl, where an inherent method of the same name would be found instead.
///
/// Like `belongs_to`, this compares constant strings, which the optimiser does at compile time.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn is_running<Method, Closure>(_: &Method, closure: Closure) -> bool {
    let method = type_name::<Method>();
    let is_trait_method = matches!(method.as_bytes(), [b'<', ..]);
    is_trait_method || type_name_of_val(&closure).starts_with(method)
}

/// Whether `Function` is the one that `Owner` marked, where `suffix` follows the owner's name in
/// the function's. A probe can find another's marker, as when a plain function shadows a glob import.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn belongs_to<Owner: ?Sized, Function>(suffix: &str) -> bool {
    let (owner, function) = (type_name::<Owner>(), type_name::<Function>());
    // The common case comes first, for the sake of debug builds.
    if function == owner {
        return true;
    }
    // A companion with the name of a primitive type is a module that holds the type.
    let owner = owner.strip_suffix("::__Tco").unwrap_or(owner);

    let rest = match function.strip_prefix(owner) {
        Some(rest) => Some(rest),
        None if suffix.is_empty() => None,
        None => after_distant_impl(function, owner),
    };
    match rest {
        Some(rest) => matches!(rest.strip_prefix(suffix).map(str::as_bytes), Some([] | [b'<', ..])),
        None => false,
    }
}

/// A method that is defined outside its type's module is named `module::<impl Type>::method`.
fn after_distant_impl<'a>(function: &'a str, owner: &str) -> Option<&'a str> {
    let (_, rest) = function.split_once("<impl ")?;
    rest.strip_prefix(owner)?.strip_prefix('>')
}
