//! What `handler!` makes of a finder's answer.

use core::convert::identity;

use super::answer::{Plain, Yes};
use super::way::{ByTwin, Finding, Found, TwinOf};
use crate::address::call::Address;
use crate::chain::arguments::Arguments;

/// A call site checks its own arguments against the twin, but a handler may be called with any that
/// its function takes. So it gets only a twin that is certain, and else goes by address.
#[diagnostic::on_unimplemented(
    message = "a handler of a function with an attribute below `#[tco]` needs the feature `std` of `tco`",
    note = "enable the feature, or put that attribute above `#[tco]`"
)]
pub trait ForHandler {
    type Kept: Finding;
    fn keep(self) -> Self::Kept;
}

macro_rules! for_handler {
    ($($(#[$cfg:meta])? $Finding:ty => $Kept:ty = $keep:expr;)*) => {$(
        $(#[$cfg])?
        impl ForHandler for $Finding {
            type Kept = $Kept;

            #[inline(always)]
            fn keep(self) -> $Kept {
                $keep(self)
            }
        }
    )*};
}

for_handler! {
    TwinOf<Yes> => Self = identity;
    Plain => Self = identity;
    #[cfg(feature = "std")]
    TwinOf<super::answer::No> => Plain = |_| Plain;
}

#[inline]
pub fn for_handler<T: ForHandler>(finding: T) -> T::Kept {
    finding.keep()
}

impl<A: Arguments, O> Found<ByTwin<A, O>> {
    /// What the closure in `handler!` returns.
    ///
    /// # Safety
    /// `entry` must be `F`.
    #[inline]
    pub unsafe fn address<F>(self, _: F, entry: A::Entry<O>) -> Address<A, O> {
        // SAFETY: the caller's promise, and the twin is that of `F`.
        unsafe { Address::new(A::entry_code(entry), self.twin_of::<F>()) }
    }
}

impl Plain {
    /// # Safety
    /// None is needed; this has the signature of the other case.
    #[inline]
    pub unsafe fn address<F>(self, _: F, _: F) {}
}
