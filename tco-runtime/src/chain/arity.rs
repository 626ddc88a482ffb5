//! All that depends on the number of arguments, in a module for each: `n0` to `n32`. Twins take
//! their arguments one by one, which keeps them in registers.

use core::marker::PhantomData;
use core::mem::transmute;

use super::abi::{Abi, conventions};
use super::call::{Call, Direct, Made, Packed};
use super::cx::{Cx, Done};
use super::frame::Link;
use super::word::Code;
use crate::address::indirect::Pointer;
use crate::site::witness::Witness;

/// A tuple of arguments.
pub trait Arguments: Sized {
    type SafeFunction<R>;

    /// # Safety
    /// `twin` must be a twin that takes these arguments. All else is as for `Descriptor::run`.
    unsafe fn call_twin(self, twin: Code, link: Link);

    /// Calls `rare` out of line. The arguments stay in their registers on the way there, so the
    /// caller's common path needs no stack frame.
    fn cold<X, Y, R>(self, x: X, y: Y, rare: impl FnOnce(Self, X, Y) -> R) -> R;
}

/// A safe function that takes the arguments `A`.
pub trait Callable<A> {
    type Pointer;
}

/// A function that packs the arguments `A` into a call.
pub trait Maker<A>: Copy {
    type Packed: Packed;
    type Output;
    type Safety;

    fn make(self, arguments: A) -> Call<Self::Packed, Self::Output, Self::Safety>;
}

/// What a twin does, for one that is written once for every arity.
pub trait TwinBody<A> {
    /// # Safety
    /// As for `Descriptor::run`.
    unsafe fn run(arguments: A, link: Link);
}

/// Arguments for which there is a twin that runs `Body`.
pub trait HasTwin<Body> {
    const TWIN: Code;
}

macro_rules! arities {
    ($abi:literal [] []) => {};
    ($abi:literal [$module:ident $($modules:ident)*] [$($A:ident)*]) => {
        #[allow(non_snake_case, clippy::too_many_arguments, clippy::unused_unit)]
        #[allow(improper_ctypes_definitions, reason = "both sides are Rust")]
        pub mod $module {
            use super::*;

            impl<$($A),*> Arguments for ($($A,)*) {
                type SafeFunction<R> = fn($($A),*) -> R;

                #[inline(always)]
                unsafe fn call_twin(self, twin: Code, link: Link) {
                    let ($($A,)*) = self;
                    // SAFETY: the caller's promise; a `Cx` is passed as a `Link`, and a `Done` as `()`.
                    unsafe { transmute::<Code, unsafe extern $abi fn($($A,)* Link)>(twin)($($A,)* link) }
                }

                #[inline(always)]
                fn cold<X, Y, R>(self, x: X, y: Y, rare: impl FnOnce(Self, X, Y) -> R) -> R {
                    #[cold]
                    #[inline(never)]
                    extern $abi fn apart<$($A,)* X, Y, R>(
                        $($A: $A,)* x: X, y: Y, rare: impl FnOnce(($($A,)*), X, Y) -> R,
                    ) -> R {
                        rare(($($A,)*), x, y)
                    }
                    let ($($A,)*) = self;
                    apart($($A,)* x, y, rare)
                }
            }

            conventions!(["Rust"] [$($A)*]);

            impl<F: ?Sized + FnOnce($($A),*) -> R, R, $($A),*> Callable<($($A,)*)> for F {
                type Pointer = fn($($A),*) -> R;
            }

            impl<M, D: Packed, R, Safety, $($A),*> Maker<($($A,)*)> for M
            where
                M: FnOnce($($A),*) -> Call<D, R, Safety> + Copy,
            {
                type Packed = D;
                type Output = R;
                type Safety = Safety;

                #[inline(always)]
                fn make(self, ($($A,)*): ($($A,)*)) -> Call<D, R, Safety> {
                    self($($A),*)
                }
            }

            impl<Body: TwinBody<Self>, $($A),*> HasTwin<Body> for ($($A,)*) {
                const TWIN: Code = {
                    unsafe extern $abi fn twin<Body: TwinBody<($($A,)*)>, $($A),*>($($A: $A,)* link: Link) {
                        // SAFETY: the caller's promise.
                        unsafe { Body::run(($($A,)*), link) }
                    }
                    twin::<Body, $($A),*> as Code
                };
            }

            /// Evaluates arguments as a call does: with coercions, inference and two-phase borrows.
            #[inline(always)]
            pub const fn arguments<$($A),*>(_: Witness<($($A,)*)>, $($A: $A),*) -> ($($A,)*) {
                ($($A,)*)
            }

            /// Gives a closure the signature of a twin. As an `FnOnce` it has an address of its own.
            /// A shim's would hinder inlining, and count towards the `recursion_limit`.
            #[inline(always)]
            pub fn twin<'env, R, Extra, $($A,)* F>(
                _: Witness<(R, Extra)>, $(_: &$A,)* twin: F,
            ) -> F
            where
                F: for<'id> FnOnce($($A,)* Cx<'id, 'env, R, Extra>) -> Done<'id>,
            {
                twin
            }

            /// A call to a twin that stands for no function.
            #[inline(always)]
            pub fn call<'env, R, Extra, $($A),*>(
                twin: for<'id> extern $abi fn($($A,)* Cx<'id, 'env, R, Extra>) -> Done<'id>, $($A: $A),*
            ) -> Call<Direct<($($A,)*)>, R> {
                // SAFETY: the twin takes these arguments, and fills a frame for `R`.
                unsafe { Call::new(Direct { twin: twin as Code, arguments: ($($A,)*) }) }
            }

            /// What a maker does.
            ///
            /// # Safety
            /// The twin must do what `function` does, for every choice of lifetimes that its
            /// signature allows. `entry` must be its address, or null, and the `Kind` must be true.
            #[inline(always)]
            pub unsafe fn make<'env, Function, Kind, R, Extra, $($A),*>(
                _: Function, entry: Code, _: Kind, $($A: $A,)*
                twin: for<'id> extern $abi fn($($A,)* Cx<'id, 'env, R, Extra>) -> Done<'id>,
            ) -> Call<Made<($($A,)*), Function, Kind>, R> {
                let call = Direct { twin: twin as Code, arguments: ($($A,)*) };
                // SAFETY: the twin takes these arguments, and fills a frame for `R`.
                unsafe { Call::new(Made { call, entry, function: PhantomData }) }
            }
        }
        arities!(@fewer $abi [$($modules)*] [$($A)*]);
    };
    (@fewer $abi:literal $modules:tt [$($first:ident $($rest:ident)*)?]) => {
        arities!($abi $modules [$($($rest)*)?]);
    };
}

macro_rules! with_twins_of {
    ($abi:literal) => {
        // As many as `MAX_ARGUMENTS` in `tco-macros`.
        arities!(
            $abi
            [n32 n31 n30 n29 n28 n27 n26 n25 n24 n23 n22 n21 n20 n19 n18 n17 n16
             n15 n14 n13 n12 n11 n10 n9 n8 n7 n6 n5 n4 n3 n2 n1 n0]
            [A0 A1 A2 A3 A4 A5 A6 A7 A8 A9 A10 A11 A12 A13 A14 A15
             A16 A17 A18 A19 A20 A21 A22 A23 A24 A25 A26 A27 A28 A29 A30 A31]
        );
    };
}

// `as_twin!` has the same two.
#[cfg(all(target_arch = "x86_64", any(windows, target_os = "uefi")))]
with_twins_of!("sysv64-unwind");
#[cfg(not(all(target_arch = "x86_64", any(windows, target_os = "uefi"))))]
with_twins_of!("Rust");
