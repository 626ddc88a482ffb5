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

/// Panics if `method`, which is `Self::name`, is a variant of an enum. That takes the path from a
/// method of its name, and only the compiler's name for it, which ends in a brace, tells them apart.
#[inline(always)]
pub fn not_a_variant<Method>(method: Method) -> Method {
    let name = type_name::<Method>();
    if let [.., b'}'] = name.as_bytes() {
        panic!(
            "the variant `{name}` hides the `#[tco]` method of the same name; rename one of them"
        )
    }
    method
}

/// Whether `method`, which is `Self::name`, is the method in which `closure` is written.
///
/// An attribute on a lone method cannot see that it is in a trait impl, where the path may find an
/// inherent namesake, or one from a bound. The two can have the same tokens and the same scope, so
/// no type tells them apart; only the compiler's names show which impl each is in. Those can be equal
/// too, so nothing `unsafe` may rest on the answer.
#[inline(always)]
pub fn is_in_this_impl<Method, Closure>(_method: Method, closure: Closure) -> bool {
    let (method, closure) = (type_name::<Method>(), type_name_of_val(&closure));
    // Anything else after the method's name is another item, nested in its body.
    let is_closure = |rest: &str| {
        rest.as_bytes().chunks(CLOSURE.len()).all(|segment| segment == CLOSURE.as_bytes())
    };
    closure.strip_prefix(method).is_some_and(is_closure)
        || method.starts_with('<') && is_in_distant_impl(method, closure)
}

/// The same, and that impl is inherent. Only then is the answer certain, because two traits can have
/// the same path.
#[inline(always)]
pub fn is_inherent<Method, Closure>(method: Method, closure: Closure) -> bool {
    let name = type_name::<Method>();
    !(name.starts_with('<') && name.contains(" as ")) && is_in_this_impl(method, closure)
}

/// For a `tail!` in a macro, in a method that is annotated alone. No chain can go on through such a
/// method of a trait, and no sooner can that be told.
#[inline(always)]
#[track_caller]
pub fn require_inherent<Method, Closure>(method: Method, closure: Closure) {
    assert!(
        is_inherent(method, closure),
        "`tail!` is in a trait's method that has `#[tco]` by itself; put `#[tco]` on its impl block or trait"
    );
}

const CLOSURE: &str = "::{{closure}}";

/// An impl in the module of neither its type nor its trait names the method `<Type as Trait>::name`,
/// and a closure in it `module::<impl Trait for Type>::name::{{closure}}`.
fn is_in_distant_impl(method: &str, closure: &str) -> bool {
    let closure = closure.trim_end_matches(CLOSURE);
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
