//! Whether two names mean the same function, where no type can show it. The optimiser folds these.

use core::any::{TypeId, type_name, type_name_of_val};
use core::marker::PhantomData;

use super::witness::Witness;

/// `TypeId::of`, for types with lifetimes too.
#[inline]
fn type_id<T>() -> TypeId {
    trait Identified {
        fn id(&self) -> TypeId
        where
            Self: 'static;
    }
    impl<T> Identified for PhantomData<T> {
        #[inline(always)]
        fn id(&self) -> TypeId
        where
            Self: 'static,
        {
            TypeId::of::<T>()
        }
    }
    let marker: &dyn Identified = &PhantomData::<T>;
    // SAFETY: only a lifetime changes, the marker holds no data, and `id` does not depend on lifetimes.
    unsafe { core::mem::transmute::<&dyn Identified, &(dyn Identified + 'static)>(marker) }.id()
}

#[inline(always)]
pub fn is_same_type<A, B>() -> bool {
    // A debug build most often has one copy of the function, and so can spare the calls.
    let [a, b]: [fn() -> TypeId; 2] = [type_id::<A>, type_id::<B>];
    cfg!(debug_assertions) && core::ptr::fn_addr_eq(a, b) || a() == b()
}

/// Whether `method`, which is `Self::name`, is the method in which `closure` is written.
///
/// An attribute on a lone method cannot see that it is in a trait impl, where the path may find an
/// inherent namesake, or one from a bound. The two can have the same tokens and the same scope, so
/// no type tells them apart; only the compiler's names show which impl each is in. Nothing `unsafe`
/// may rest on the answer.
#[inline(always)]
pub fn is_this_method<Method, Closure>(_: Witness<Method>, closure: Closure) -> bool {
    const CLOSURE: &str = "::{{closure}}";
    let (method, closure) = (type_name::<Method>(), type_name_of_val(&closure));
    // Anything else after the method's name is another item, nested in its body.
    let is_closure = |rest: &str| {
        rest.as_bytes().chunks(CLOSURE.len()).all(|segment| segment == CLOSURE.as_bytes())
    };
    closure.strip_prefix(method).is_some_and(is_closure)
        || method.starts_with('<') && is_in_distant_impl(method, closure.trim_end_matches(CLOSURE))
}

/// An impl in the module of neither its type nor its trait names the method `<Type as Trait>::name`,
/// and what is in it `module::<impl Trait for Type>::name`.
fn is_in_distant_impl(method: &str, parent: &str) -> bool {
    // Generic arguments may hold these separators too, so each is tried.
    let fits = |(ty, rest): (&str, &str)| {
        splits(rest, ">::").any(|(in_trait, name)| {
            let parts = ["::<impl ", in_trait, " for ", ty, ">::", name];
            parts.iter().rev().try_fold(parent, |text, part| text.strip_suffix(part)).is_some()
        })
    };
    splits(&method[1..], " as ").any(fits)
}

fn splits<'a>(text: &'a str, separator: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    text.match_indices(separator).map(|(at, _)| (&text[..at], &text[at + separator.len()..]))
}
