//! The route of `tail!`, which has no ordinary form: where no twin is known, it goes by address.

use super::answer::{Answer, Plain, Witness, Yes, dead};
use super::marker::StdOr;
use super::route::Ready;
use super::unnamed::MethodLink;
use super::way::{ByAddress, ByLoop, ByTwin};
use crate::address::call::Address;
use crate::chain::call::Call;

#[diagnostic::on_unimplemented(
    message = "`tail!` needs a callee that returns `{R}`, as its caller does, not `{Self}`",
    label = "a result that must be converted or dropped makes this an ordinary call",
    note = "give both functions the same return type, or remove `tail!`"
)]
pub trait SameAs<R> {
    /// `C`. Where the bound fails this is unknown, which silences the errors that would follow.
    type Then<C>;
    fn then<C>(call: C) -> Self::Then<C>;
}

impl<R> SameAs<R> for R {
    type Then<C> = C;

    #[inline]
    fn then<C>(call: C) -> C {
        call
    }
}

/// A way that `tail!` can take.
pub trait Required {
    /// Whether it works without `std`.
    type IsStatic;
}

impl<A, O, const MAY_RELAY: bool> Required for ByTwin<A, O, MAY_RELAY> {
    type IsStatic = Yes;
}

impl<IsKnown> Required for ByAddress<IsKnown> {
    type IsStatic = IsKnown;
}

impl<Own> Required for ByLoop<Own> {
    type IsStatic = Yes;
}

/// The descriptor of a `tail!`. `_site` calls the callee; see `Address`.
#[inline]
pub fn require<
    Way: Required<IsStatic: StdOr + Answer>,
    A,
    O: SameAs<R>,
    F,
    R,
    AtSite: FnOnce(A) -> O,
>(
    Ready(link, arguments, _): Ready<Way, A, O, F, R>,
    _site: AtSite,
) -> O::Then<Call<Address<A, O, AtSite>, A>> {
    // SAFETY: the callee's address and twin; see `Found::link` for its requirements.
    let mut target = unsafe { Address::new(link.entry, link.twin) };
    target.expects_twin = Witness::<Way::IsStatic>::unknown().holds();
    O::then(Call { target, arguments })
}

impl<A, O> MethodLink<A, O> {
    /// Sends a call on a `dyn` receiver through the trait's hidden method. Its own address is that
    /// of a shim, which no entry answers to.
    #[inline]
    pub fn redirect<AtSite>(
        self,
        mut call: Call<Address<A, O, AtSite>, A>,
    ) -> Call<Address<A, O, AtSite>, A> {
        call.target.twin = self.twin;
        call
    }
}

impl Plain {
    #[inline]
    pub fn redirect<C>(self, call: C) -> C {
        call
    }
}

/// Settles the arguments `A` of a `tail!` in a macro, in a function that takes `Own`. `Self` is the
/// type of an integer that each such `tail!` makes a `u8`.
pub trait Settles<A, Own> {}
impl<A, Own> Settles<A, Own> for u8 {}
/// No macro has expanded to `tail!`, so nothing else would infer `A`.
impl<Own> Settles<Own, Own> for i32 {}

/// The type of every `tail!` in a macro, in a function that returns `R`.
pub fn call_in_macro<A, Own, R>(
    _: impl Settles<A, Own>,
    _: Witness<Own>,
    _: Witness<R>,
) -> Call<Address<A, R>, A> {
    dead()
}
