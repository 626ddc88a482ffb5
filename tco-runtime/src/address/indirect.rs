//! A call by address. It tries the twin that it carries, then the table, and at last calls the
//! entry with the flag raised.

use core::marker::PhantomData;
use core::mem::{transmute, transmute_copy};

#[cfg(feature = "std")]
use super::flag::{self, METHODS, table};
use crate::chain::arity::Arguments;
use crate::chain::call::{Call, Descriptor, Direct, is_large};
use crate::chain::frame::Link;
use crate::chain::word::{Code, Word};
use crate::site::gate::{Cast, Gate};
use crate::site::witness::{Returns, Witness};

/// How to reach a function, whatever its signature.
#[derive(Clone, Copy)]
struct Route {
    entry: Code,
    /// A `Plain` closure, which makes the ordinary call in whatever convention the function has.
    plain: Code,
    /// Null if it must be looked up.
    twin: Code,
    /// Whether there is almost always a twin, so that a look-up need not be inline.
    #[cfg_attr(not(feature = "std"), expect(dead_code))]
    expects_twin: bool,
    /// Whether the entry is only what `Self::m` finds, for a call in method syntax.
    is_method: bool,
}

impl Route {
    #[inline(always)]
    fn unknown(entry: Code, plain: Code, is_method: bool) -> Self {
        Route { entry, plain, twin: core::ptr::null(), expects_twin: false, is_method }
    }

    /// The twin, if it is found at the first try and there is headroom.
    #[inline(always)]
    fn at_once(self, link: Link) -> Option<Code> {
        #[cfg(feature = "std")]
        if !self.expects_twin && self.twin.is_null() {
            return if link.has_headroom() {
                table(self.is_method).twin_in_first_place(self.entry)
            } else {
                None
            };
        }
        link.can_jump_to(self.twin).then_some(self.twin)
    }
}

/// A function's address, which only the runtime can give to a closure.
#[repr(transparent)]
pub struct Entry<F>(Code, PhantomData<F>);

impl<F: Copy> Entry<F> {
    #[inline(always)]
    pub fn get(self) -> F {
        // SAFETY: by the promise given to `Pointer::call`, `F` has no bytes, or is this address.
        unsafe { transmute_copy(&self.0) }
    }
}

type Plain<F, A, R> = fn(Entry<F>, A) -> R;

/// A function from `A` to `R`.
pub struct Pointer<A, R>(Route, PhantomData<fn(A) -> (A, R)>);

impl<A, R> Pointer<A, R> {
    /// `plain` must infer the signature, since no type can name a function of any convention.
    #[inline(always)]
    pub fn new<F>(_: F, entry: Code, plain: Plain<F, A, R>) -> Self {
        Pointer(Route::unknown(entry, plain as Code, false), PhantomData)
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
    pub fn or_else(self, plain: Plain<(), A, R>) -> Self {
        Pointer(Route { plain: plain as Code, ..self.0 }, PhantomData)
    }

    /// The same for `self.m(..)`, where this is `Self::m`. That is the callee only if it is a method,
    /// so all calls go to `plain` until it has said so. At an open gate, the signatures are the same.
    #[inline(always)]
    pub fn for_method<G, B, S>(self, _: Gate<G>, _: Witness<(B, S)>, plain: Plain<(), B, S>) -> Self
    where
        G: Cast<(B, S), (A, R)>,
    {
        Pointer(Route::unknown(self.0.entry, plain as Code, true), PhantomData)
    }

    /// # Safety
    /// It must have been made of a function item or a fn pointer, its address, and its exact signature. The
    /// requirements of that function must hold, and `twin` must belong to it.
    #[inline(always)]
    pub unsafe fn call(self, twin: KnownTwin, arguments: A) -> Call<Indirect<A>, R> {
        let route = Route { twin: twin.code, expects_twin: twin.is_expected, ..self.0 };
        // SAFETY: the caller's promise, and the function's signature.
        unsafe { Call::new(Indirect { route, arguments }) }
    }
}

impl<R> Returns<R> {
    /// The pointer must come from a variable. Made here, it would coerce its result to `R`.
    #[inline(always)]
    pub fn exactly<A>(self, pointer: Pointer<A, R>) -> Pointer<A, R> {
        pointer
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
        let route = Route { twin, expects_twin: true, ..Route::unknown(twin, twin, false) };
        // SAFETY: with a twin, the rest of the route is not used.
        unsafe { Call::new(Indirect { route, arguments }) }
    }
}

impl<A: Arguments> Descriptor for Indirect<A> {
    #[inline(always)]
    unsafe fn run<R>(self, link: Link) {
        let Indirect { route: Route { entry, plain, twin, is_method, .. }, arguments } = self;
        if !twin.is_null() {
            // SAFETY: the caller's promise, and that of `Pointer::call`.
            return unsafe { Direct { twin, arguments }.run::<R>(link) };
        }
        // SAFETY: as above; every `Entry` is passed as an address is.
        let plain = unsafe { transmute::<Code, fn(Code, A) -> R>(plain) };
        let result = while_raised(
            entry,
            is_method,
            #[inline(always)]
            || plain(entry, arguments),
        );
        // SAFETY: the caller's promise.
        unsafe { link.finish(result) }
    }

    #[inline(always)]
    unsafe fn run_or_defer<R>(self, link: Link) {
        let Indirect { route, arguments } = self;
        let Route { entry, plain, twin, is_method, .. } = route;
        if let Some(twin) = route.at_once(link).filter(|_| !is_large::<A>()) {
            // SAFETY: the caller's promise; it is the function's twin, and there is headroom.
            return unsafe { arguments.call_twin(twin, link) };
        }
        // Every other case takes one way out, so that the common one needs few registers.
        let (codes, twin) = ((Word::new(entry), Word::new(plain)), Word::new(twin));
        // SAFETY: the caller's promise.
        unsafe {
            match is_method {
                true => look_further::<A, R, true>(arguments, link, codes, twin),
                false => look_further::<A, R, false>(arguments, link, codes, twin),
            }
        }
    }
}

/// # Safety
/// As for `Descriptor::run`, with the entry, the plain function and the twin of an `Indirect`.
#[inline(always)]
unsafe fn look_further<A: Arguments, R, const IS_METHOD: bool>(
    arguments: A,
    link: Link,
    codes: (Word, Word),
    twin: Word,
) {
    arguments.cold(link, codes, move |arguments, link, (entry, plain)| {
        let route = Route::unknown(entry.get(), plain.get(), IS_METHOD);
        let known = Some(twin.get()).filter(|twin| !twin.is_null());
        #[cfg(feature = "std")]
        let known = known.or_else(|| table(IS_METHOD).twin_of(route.entry));
        if let Some(twin) = known {
            // SAFETY: the caller's promise; it is the function's twin.
            return unsafe { Direct { twin, arguments }.run_or_defer::<R>(link) };
        }
        // The ordinary call may last until the chain ends, so it starts from an unwound stack.
        // SAFETY: it is the same call.
        unsafe { link.defer::<R, _>(Indirect { route, arguments }) }
    })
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
            && METHODS.twin_in_first_place(self.0).or_else(|| METHODS.twin_of(self.0)).is_some();
        #[cfg(not(feature = "std"))]
        false
    }

    /// Makes an ordinary `call`, in which the method can say so.
    #[inline(always)]
    pub fn ask<R>(self, call: impl FnOnce() -> R) -> R {
        if self.0.is_null() { call() } else { while_raised(self.0, true, call) }
    }
}

#[cfg(feature = "std")]
use flag::while_raised;

#[cfg(not(feature = "std"))]
fn while_raised<R>(_: Code, _: bool, call: impl FnOnce() -> R) -> R {
    call()
}
