//! The descriptor of a `tail!`, or of a call by address. It tries the twin that it carries, then the
//! table, and at last calls the entry with the flag raised.

use core::marker::PhantomData;

#[cfg(feature = "std")]
use super::{flag, table};
use crate::chain::arguments::Arguments;
use crate::chain::call::{Call, Twin};
use crate::chain::frame::{Descriptor, Done, Inside};
use crate::chain::word::{Code, Word};
use crate::types::Invariant;

/// A function from `A` to `R`, and its twin if that is known without a look-up.
///
/// A function with no twin is called through `AtSite`, if that is a zero-sized closure, so that a
/// `#[track_caller]` function sees the call site. Otherwise it is called by its address.
pub struct Address<A, R, AtSite = fn(A) -> R> {
    entry: Code,
    pub(crate) twin: Option<Code>,
    /// Whether there is almost always a twin, so that a look-up need not be inline.
    pub(crate) expects_twin: bool,
    types: Invariant<(A, R, AtSite)>,
    /// It is made anew on the thread that runs the call, so its auto traits count.
    site: PhantomData<AtSite>,
}

impl<A, R, AtSite> Address<A, R, AtSite> {
    /// # Safety
    /// `entry` must be such a function, whose requirements hold when it is called, and `twin` its
    /// twin. An `AtSite` that calls it must exist. With a twin, `entry` is not used.
    #[inline(always)]
    pub(crate) unsafe fn new(entry: Code, twin: Option<Code>) -> Self {
        Address { entry, twin, expects_twin: false, types: PhantomData, site: PhantomData }
    }
}

impl<A, R, AtSite> Call<Address<A, R, AtSite>, A> {
    /// The same call as the one type that any `tail!` in a macro can store.
    #[inline(always)]
    pub fn without_site(self) -> Call<Address<A, R>, A> {
        let Address { entry, twin, expects_twin, .. } = self.target;
        Call {
            target: Address { entry, twin, expects_twin, types: PhantomData, site: PhantomData },
            arguments: self.arguments,
        }
    }
}

impl<A: Arguments, R, AtSite: FnOnce(A) -> R + Copy> Descriptor<R>
    for Call<Address<A, R, AtSite>, A>
{
    #[inline(always)]
    fn run(self, inside: Inside) -> Done<R> {
        #[cfg(feature = "std")]
        flag::raise(self.target.entry);
        inside.finish(match size_of::<AtSite>() {
            // SAFETY: see `Address::new`.
            0 => (unsafe { conjure::<AtSite>() })(self.arguments),
            // SAFETY: as above.
            _ => unsafe { self.arguments.call_entry(self.target.entry) },
        })
    }

    #[inline(always)]
    fn run_or_defer(self, inside: Inside) -> Done<R> {
        let Call { target, arguments } = self;
        let known = target.twin;
        #[cfg(feature = "std")]
        let known = match known {
            None if !target.expects_twin => table::twin_in_first_place(target.entry),
            known => known,
        };
        if let Some(twin) = known {
            // SAFETY: it is the target's twin.
            return Call { target: unsafe { Twin::<A, R>::new(twin) }, arguments }
                .run_or_defer(inside);
        }
        // The quick look-up was left out above, so it is made here, out of line.
        if target.expects_twin {
            return arguments.cold(
                inside,
                Word::from_code(target.entry),
                |arguments, inside, entry| {
                    // SAFETY: it is the same target, which now has the quick look-up.
                    let target = unsafe { Address::<A, R, AtSite>::new(entry.code(), None) };
                    Call { target, arguments }.run_or_defer(inside)
                },
            );
        }
        // The quick look-up failed: search the whole table, or else call the entry.
        arguments.cold(inside, Word::from_code(target.entry), |arguments, inside, entry| {
            // SAFETY: it is the target's entry.
            let entry = unsafe { entry.code() };
            #[cfg(feature = "std")]
            if let Some(twin) = table::twin_of(entry) {
                // SAFETY: it is the target's twin.
                return Call { target: unsafe { Twin::<A, R>::new(twin) }, arguments }
                    .run_or_defer(inside);
            }
            // SAFETY: it is the same target.
            let target = unsafe { Address::<A, R, AtSite>::new(entry, None) };
            // The ordinary call may last until the chain ends, so it starts from an unwound stack.
            inside.defer(Call { target, arguments })
        })
    }
}

/// Another copy of a zero-sized value.
///
/// # Safety
/// `T` must be zero-sized, and a value of it must have been made.
#[inline(always)]
pub unsafe fn conjure<T: Copy>() -> T {
    // SAFETY: the caller's promise; reading no bytes needs only an aligned pointer.
    unsafe { core::ptr::dangling::<T>().read() }
}

/// The twin of a trait's method: continues at the impl's method, which may not be annotated.
///
/// # Safety
/// The requirements of `entry` must hold, and the arguments must outlive the frame.
#[inline(always)]
pub unsafe fn forward<A: Arguments, R>(
    arguments: A,
    entry: A::Entry<R>,
    inside: Inside,
) -> Done<R> {
    // SAFETY: the caller's promise.
    let target = unsafe { Address::<A, R>::new(A::entry_code(entry), None) };
    Call { target, arguments }.run_or_defer(inside)
}
