//! A call by address. It tries the twin that it carries, then the table, and at last calls the
//! entry with the flag raised.

use core::marker::PhantomData;

#[cfg(feature = "std")]
use super::flag::{self, TWINS, UNHIDDEN};
use crate::chain::arity::Arguments;
use crate::chain::call::{Call, Descriptor, Direct};
use crate::chain::frame::Link;
use crate::chain::word::{Code, Word};
use crate::site::witness::Witness;

/// How to reach a function, whatever its signature.
#[derive(Clone, Copy)]
struct Route {
    entry: Code,
    /// What an ordinary call goes to: the entry, or a closure that calls it from the site.
    plain: Code,
    /// Null if it must be looked up.
    twin: Code,
    /// Whether there is almost always a twin, so that a look-up need not be inline.
    expects_twin: bool,
}

/// A function from `A` to `R`.
pub struct Pointer<A, R>(Route, PhantomData<fn(A) -> (A, R)>);

impl<A: Arguments, R> Pointer<A, R> {
    #[inline(always)]
    pub(crate) fn new(function: A::Function<R>) -> Self {
        let entry = A::code(function);
        let route = Route { entry, plain: entry, twin: core::ptr::null(), expects_twin: false };
        Pointer(route, PhantomData)
    }

    #[inline(always)]
    pub fn types(&self) -> Witness<A> {
        Witness::NEW
    }

    #[inline(always)]
    pub fn signature(&self) -> Witness<(A, R)> {
        Witness::NEW
    }

    /// With no twin, the call goes to `plain`, in which a `#[track_caller]` function sees the site.
    #[inline(always)]
    pub fn or_else(self, plain: A::Function<R>) -> Self {
        Pointer(Route { plain: A::code(plain), ..self.0 }, PhantomData)
    }

    /// # Safety
    /// The requirements of the function must hold, and `twin` must belong to it.
    #[inline(always)]
    pub unsafe fn call(self, twin: KnownTwin, arguments: A) -> Call<Indirect<A>, R> {
        let route = Route { twin: twin.code, expects_twin: twin.is_expected, ..self.0 };
        // SAFETY: the caller's promise, and the function's signature.
        unsafe { Call::new(Indirect { route, arguments }) }
    }
}

/// The twin of a function, if that is known without a look-up.
pub struct KnownTwin {
    pub(crate) code: Code,
    pub(crate) is_expected: bool,
}

impl KnownTwin {
    #[inline(always)]
    pub fn or(self, other: KnownTwin) -> Self {
        if other.code.is_null() { self } else { other }
    }
}

pub const NO_TWIN: KnownTwin = KnownTwin { code: core::ptr::null(), is_expected: false };

/// For a handler that cannot be given its twin.
#[inline(always)]
pub const fn twin_by_address<F>(_: &F) -> KnownTwin {
    const {
        assert!(
            cfg!(feature = "std"),
            "this handler needs the feature `std` of `tco`; or name a free function or an inherent method"
        )
    };
    NO_TWIN
}

pub struct Indirect<A> {
    route: Route,
    arguments: A,
}

impl<A: Arguments, R> Call<Direct<A>, R> {
    /// The same call, in the one type that every `tail!` in a macro has.
    #[inline(always)]
    pub fn indirect(self) -> Call<Indirect<A>, R> {
        let Direct { twin, arguments } = self.0;
        let route = Route { entry: twin, plain: twin, twin, expects_twin: true };
        // SAFETY: with a twin, the rest of the route is not used.
        unsafe { Call::new(Indirect { route, arguments }) }
    }
}

impl<A: Arguments> Descriptor for Indirect<A> {
    #[inline(always)]
    unsafe fn run<R>(self, link: Link) {
        let Indirect { route: Route { entry, plain, twin, .. }, arguments } = self;
        if !twin.is_null() {
            // SAFETY: the caller's promise, and that of `Pointer::call`.
            return unsafe { arguments.call_twin(twin, link) };
        }
        // SAFETY: as above.
        let result: R = while_raised(entry, true, || unsafe { arguments.call(plain) });
        // SAFETY: the caller's promise.
        unsafe { link.finish(result) }
    }

    #[inline(always)]
    unsafe fn run_or_defer<R>(self, link: Link) {
        let Indirect { route, arguments } = self;
        let known = Some(route.twin).filter(|twin| !twin.is_null());
        #[cfg(feature = "std")]
        let known = match known {
            None if !route.expects_twin => TWINS.twin_in_first_place(route.entry),
            known => known,
        };
        if let Some(twin) = known {
            // SAFETY: the caller's promise; it is the function's twin.
            return unsafe { Direct { twin, arguments }.run_or_defer::<R>(link) };
        }
        let codes = (Word::new(route.entry), Word::new(route.plain));
        arguments.cold(link, codes, |arguments, link, (entry, plain)| {
            let (entry, plain) = (entry.get(), plain.get());
            #[cfg(feature = "std")]
            if let Some(twin) = TWINS.twin_of(entry) {
                // SAFETY: as above.
                return unsafe { Direct { twin, arguments }.run_or_defer::<R>(link) };
            }
            let route = Route { entry, plain, twin: core::ptr::null(), expects_twin: false };
            // The ordinary call may last until the chain ends, so it starts from an unwound stack.
            // SAFETY: it is the same call.
            unsafe { link.defer::<R, _>(Indirect { route, arguments }) }
        })
    }
}

/// The address of a trait's method, or null.
pub struct MethodAddress(pub Code);

impl MethodAddress {
    pub const NONE: Self = MethodAddress(core::ptr::null());

    /// Whether the method has said that no inherent one hides it.
    #[inline(always)]
    pub fn is_unhidden(&self) -> bool {
        #[cfg(feature = "std")]
        return !self.0.is_null()
            && UNHIDDEN.twin_in_first_place(self.0).or_else(|| UNHIDDEN.twin_of(self.0)).is_some();
        #[cfg(not(feature = "std"))]
        false
    }

    /// Makes an ordinary `call`, in which the method can say so.
    #[inline(always)]
    pub fn ask<R>(self, call: impl FnOnce() -> R) -> R {
        if self.0.is_null() { call() } else { while_raised(self.0, false, call) }
    }
}

#[cfg(feature = "std")]
use flag::while_raised;

#[cfg(not(feature = "std"))]
fn while_raised<R>(_: Code, _: bool, call: impl FnOnce() -> R) -> R {
    call()
}
