//! Argument lists as tuples, so that the rest of the runtime is written once for every arity.

use crate::frame::{Cx, Done};
use crate::site::Packed;

/// The arguments of a call. Twins take them one by one, which keeps them in registers.
pub trait Arguments: Sized {
    /// A pointer to the function as its callers know it.
    type Entry<R>: Copy;
    /// A pointer to the function's twin.
    type Twin<R, Safety>: Copy;
    /// A function with the callee's parameters that only collects its arguments.
    type Pack<R>;
    /// The same types as nested pairs, which a call site can step through.
    type List;

    fn pack<R>() -> Self::Pack<R>;
    fn entry_address<R>(entry: Self::Entry<R>) -> *mut ();
    fn twin_address<R, Safety>(twin: Self::Twin<R, Safety>) -> *mut ();

    /// Calls `rare` out of line. The arguments stay in their registers on the way there, so the
    /// caller's common path needs no stack frame.
    fn cold<X, Y, R>(self, x: X, y: Y, rare: impl FnOnce(Self, X, Y) -> R) -> R;

    /// # Safety
    /// The callee's own requirements must hold.
    unsafe fn call_entry<R>(self, entry: Self::Entry<R>) -> R;

    /// # Safety
    /// The callee's own requirements must hold, and the arguments must outlive the frame of `cx`.
    unsafe fn call_twin<R, S>(self, twin: Self::Twin<R, S>, cx: Cx<S>) -> Done<R>;
}

/// Arguments that begin with a receiver.
pub trait MethodArguments: Arguments {
    type Receiver;
    type Rest;
    fn join(receiver: Self::Receiver, rest: Self::Rest) -> Self;
}

/// A safe function that takes the arguments `A`.
pub trait Callable<A> {}

/// A number of arguments.
pub struct Arity<const N: usize>;

/// Has one impl for each arity, so that inference gives `A` the shape of a tuple.
pub trait Counts<A> {}

macro_rules! list {
    () => { () };
    ($first:ident $($rest:ident)*) => { ($first, list!($($rest)*)) };
}

macro_rules! tuples {
    (@one $($T:ident)*) => {
        impl<$($T),*> Counts<($($T,)*)> for Arity<{ <[&str]>::len(&[$(stringify!($T)),*]) }> {}

        impl<F: FnOnce($($T),*) -> R, R, $($T),*> Callable<($($T,)*)> for F {}

        #[allow(non_snake_case)]
        impl<$($T),*> Arguments for ($($T,)*) {
            type Entry<R> = unsafe fn($($T),*) -> R;
            type Twin<R, Safety> = unsafe fn($($T,)* Cx<Safety>) -> Done<R>;
            type Pack<R> = fn($($T),*) -> Packed<Self, R>;
            type List = list!($($T)*);

            #[inline(always)]
            fn pack<R>() -> Self::Pack<R> {
                |$($T),*| Packed::new(($($T,)*))
            }

            #[inline(always)]
            fn entry_address<R>(entry: Self::Entry<R>) -> *mut () {
                entry as *mut ()
            }

            #[inline(always)]
            fn twin_address<R, Safety>(twin: Self::Twin<R, Safety>) -> *mut () {
                twin as *mut ()
            }

            #[inline(always)]
            fn cold<X, Y, R>(self, x: X, y: Y, rare: impl FnOnce(Self, X, Y) -> R) -> R {
                #[cold]
                #[inline(never)]
                #[allow(clippy::too_many_arguments)]
                fn apart<$($T,)* X, Y, R>(
                    $($T: $T,)* x: X, y: Y, rare: impl FnOnce(($($T,)*), X, Y) -> R,
                ) -> R {
                    rare(($($T,)*), x, y)
                }
                let ($($T,)*) = self;
                apart($($T,)* x, y, rare)
            }

            #[inline(always)]
            unsafe fn call_entry<R>(self, entry: Self::Entry<R>) -> R {
                let ($($T,)*) = self;
                // SAFETY: the caller's promise.
                unsafe { entry($($T),*) }
            }

            #[inline(always)]
            unsafe fn call_twin<R, S>(self, twin: Self::Twin<R, S>, cx: Cx<S>) -> Done<R> {
                let ($($T,)*) = self;
                // SAFETY: the caller's promise.
                unsafe { twin($($T,)* cx) }
            }
        }
    };
    () => { tuples!(@one); };
    ($Receiver:ident $($T:ident)*) => {
        tuples!(@one $Receiver $($T)*);

        #[allow(non_snake_case)]
        impl<$Receiver, $($T),*> MethodArguments for ($Receiver, $($T,)*) {
            type Receiver = $Receiver;
            type Rest = ($($T,)*);

            #[inline(always)]
            fn join(receiver: $Receiver, ($($T,)*): Self::Rest) -> Self {
                (receiver, $($T,)*)
            }
        }

        tuples!($($T)*);
    };
}

// As many as `MAX_ARGUMENTS` in `tco-macros`.
tuples!(
    A0 A1 A2 A3 A4 A5 A6 A7 A8 A9 A10 A11 A12 A13 A14 A15
    A16 A17 A18 A19 A20 A21 A22 A23 A24 A25 A26 A27 A28 A29 A30 A31
);
