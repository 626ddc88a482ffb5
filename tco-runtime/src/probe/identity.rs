//! Whether two names mean the same function. Each function has a type of its own.

use core::any::{type_name, type_name_of_val};
use core::marker::PhantomData;

use super::answer::{No, Yes};
use crate::chain::arguments::Arguments;

pub struct Comparison<Known, Written>(PhantomData<(Known, Written)>);

#[inline(always)]
pub fn compare<Known, Written>(_: &Known, _: &Written) -> Comparison<Known, Written> {
    Comparison(PhantomData)
}

impl<F> Comparison<F, F> {
    /// `Yes` if the two can be the same function, whose generics are then inferred to be equal.
    #[inline(always)]
    pub fn __tco_same(self) -> Yes {
        Yes
    }
}

pub trait Different: Sized {
    #[inline(always)]
    fn __tco_same(self) -> No {
        No
    }
}

impl<Known, Written> Different for Comparison<Known, Written> {}

/// Infers the generics of a function, `impl Trait` included, from its arguments.
pub const fn tie<A: Arguments, R>(_: &A, _: A::Entry<R>) {}

/// Whether `method`, which is `Self::name`, is the method in which `closure` is written.
///
/// An attribute on a lone method cannot see that it is in a trait impl, where the path may find an
/// inherent namesake, or one from a bound. The two can have the same tokens and the same scope, so
/// no type tells them apart; only the compiler's names show which impl each is in.
#[inline(always)]
pub fn is_in_this_impl<Method, Closure>(_method: &Method, closure: Closure) -> bool {
    let (method, closure) = (type_name::<Method>(), type_name_of_val(&closure));
    closure.starts_with(method) || method.starts_with('<') && is_in_distant_impl(method, closure)
}

/// An impl in the module of neither its type nor its trait names the method `<Type as Trait>::name`,
/// and a closure in it `module::<impl Trait for Type>::name::{{closure}}`.
fn is_in_distant_impl(method: &str, closure: &str) -> bool {
    let closure = closure.trim_end_matches("::{{closure}}");
    // Generic arguments may hold these separators too, so each is tried.
    let fits = |(ty, rest): (&str, &str)| {
        splits(rest, ">::").any(|(in_trait, name)| {
            let parts = ["::<impl ", in_trait, " for ", ty, ">::", name];
            parts.iter().rev().try_fold(closure, |text, part| text.strip_suffix(part)).is_some()
        })
    };
    splits(&method[1..], " as ").any(fits)
}

fn splits<'a>(text: &'a str, separator: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    text.match_indices(separator).map(|(at, _)| (&text[..at], &text[at + separator.len()..]))
}
