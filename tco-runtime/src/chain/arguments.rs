//! Argument lists as tuples, so that the rest of the runtime is written once for every arity.

use core::marker::PhantomData;
use core::mem::transmute;

use super::frame::{Done, Inside, Sealed, Unsafe};
use super::word::Code;
use crate::types::Invariant;

/// The arguments of a call. Twins take them one by one, which keeps them in registers.
pub trait Arguments: Sized {
    /// A pointer to a safe function of these arguments.
    type Function<R>: Copy;
    /// A pointer to any function of these arguments.
    type Entry<R>: Copy;
    /// A pointer to such a function's twin.
    type Twin<R, Safety>: Copy;

    /// A function that only collects its arguments.
    fn packer<R>() -> Self::Function<Packed<Self, R>>;

    /// Calls `rare` out of line. The arguments stay in their registers on the way there, so the
    /// caller's common path needs no stack frame.
    fn cold<X, Y, R>(self, x: X, y: Y, rare: impl FnOnce(Self, X, Y) -> R) -> R;

    /// # Safety
    /// `entry` must be an `Entry<R>`, whose own requirements hold.
    unsafe fn call_entry<R>(self, entry: Code) -> R;

    /// # Safety
    /// `twin` must be a `Twin<R, _>`, whose own requirements hold. The arguments must outlive the frame.
    unsafe fn call_twin<R>(self, twin: Code, inside: Inside) -> Done<R>;

    fn entry_code<R>(entry: Self::Entry<R>) -> Code;

    fn twin_code<R, Safety>(twin: Self::Twin<R, Safety>) -> Code;
}

/// The arguments of a call to a function that returns `R`.
pub struct Packed<A, R>(pub(crate) A, pub(crate) Invariant<R>);

/// Arguments that begin with a receiver.
pub trait MethodArguments: Arguments {
    type Receiver;
    type Rest;
    fn join(receiver: Self::Receiver, rest: Self::Rest) -> Self;
    fn split(self) -> (Self::Receiver, Self::Rest);
}

/// What a twin does, for one that no named function can be.
pub trait TwinBody<A, R> {
    /// # Safety
    /// As for [`Arguments::call_twin`].
    unsafe fn run(arguments: A, inside: Inside) -> Done<R>;
}

/// Arguments for which there is a twin that runs `Body`.
pub trait HasTwin<Body, R> {
    const TWIN: Code;
}

/// A safe function that takes the arguments `A`.
pub trait Callable<A> {}

/// A number of arguments.
#[derive(Clone, Copy)]
pub struct Arity<const N: usize>;

/// Has one impl for each arity, so that inference gives `A` the shape of a tuple.
pub trait Counts<A> {}

/// An arity's tuple of `()`, which stands for the arguments of a call that is not eliminated.
pub trait Blank {
    type Arguments: Arguments;
}

macro_rules! unit {
    ($T:ident) => {
        ()
    };
}

macro_rules! tuples {
    (@one $($T:ident)*) => {
        impl<$($T),*> Counts<($($T,)*)> for Arity<{ <[()]>::len(&[$(unit!($T)),*]) }> {}

        impl Blank for Arity<{ <[()]>::len(&[$(unit!($T)),*]) }> {
            type Arguments = ($(unit!($T),)*);
        }

        impl<F: FnOnce($($T),*) -> R, R, $($T),*> Callable<($($T,)*)> for F {}

        #[allow(non_snake_case, clippy::too_many_arguments)]
        impl<Body: TwinBody<Self, R>, R, $($T),*> HasTwin<Body, R> for ($($T,)*) {
            const TWIN: Code = {
                unsafe fn twin<Body: TwinBody<($($T,)*), R>, R, $($T),*>(
                    $($T: $T,)* inside: Inside,
                ) -> Done<R> {
                    // SAFETY: the caller's promise.
                    unsafe { Body::run(($($T,)*), inside) }
                }
                let twin: unsafe fn($($T,)* Inside) -> Done<R> = twin::<Body, R, $($T),*>;
                // SAFETY: both are fn pointers.
                unsafe { transmute::<unsafe fn($($T,)* Inside) -> Done<R>, Code>(twin) }
            };
        }

        #[allow(non_snake_case, clippy::too_many_arguments)]
        impl<$($T),*> Arguments for ($($T,)*) {
            type Function<R> = fn($($T),*) -> R;
            type Entry<R> = unsafe fn($($T),*) -> R;
            type Twin<R, Safety> = unsafe fn($($T,)* Sealed<Safety>) -> Done<R>;

            #[inline(always)]
            fn packer<R>() -> Self::Function<Packed<Self, R>> {
                #[inline]
                fn pack<$($T,)* R>($($T: $T),*) -> Packed<($($T,)*), R> {
                    Packed(($($T,)*), PhantomData)
                }
                pack
            }

            #[inline(always)]
            fn entry_code<R>(entry: Self::Entry<R>) -> Code {
                // SAFETY: both are fn pointers.
                unsafe { transmute::<Self::Entry<R>, Code>(entry) }
            }

            #[inline(always)]
            fn twin_code<R, Safety>(twin: Self::Twin<R, Safety>) -> Code {
                // SAFETY: both are fn pointers.
                unsafe { transmute::<Self::Twin<R, Safety>, Code>(twin) }
            }

            #[inline(always)]
            fn cold<X, Y, R>(self, x: X, y: Y, rare: impl FnOnce(Self, X, Y) -> R) -> R {
                #[cold]
                #[inline(never)]
                fn apart<$($T,)* X, Y, R>(
                    $($T: $T,)* x: X, y: Y, rare: impl FnOnce(($($T,)*), X, Y) -> R,
                ) -> R {
                    rare(($($T,)*), x, y)
                }
                let ($($T,)*) = self;
                apart($($T,)* x, y, rare)
            }

            #[inline(always)]
            unsafe fn call_entry<R>(self, entry: Code) -> R {
                let ($($T,)*) = self;
                // SAFETY: the caller's promise.
                unsafe { transmute::<Code, Self::Entry<R>>(entry)($($T),*) }
            }

            #[inline(always)]
            unsafe fn call_twin<R>(self, twin: Code, inside: Inside) -> Done<R> {
                let ($($T,)*) = self;
                // SAFETY: the caller's promise; every `Sealed` is passed as the `Inside` in it is.
                unsafe { transmute::<Code, Self::Twin<R, Unsafe>>(twin)($($T,)* Sealed::new(inside)) }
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

            #[inline(always)]
            fn split(self) -> ($Receiver, Self::Rest) {
                let (receiver, $($T,)*) = self;
                (receiver, ($($T,)*))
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
