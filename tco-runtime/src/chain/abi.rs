//! Calling conventions. Every twin has the same one, whichever its function names.

use core::mem::forget;

use super::call::{Call, Descriptor};
use super::cx::{Cx, Done};
use super::word::Code;
use crate::address::indirect::Pointer;

/// `Self` is `extern "ABI" fn()`, and stands for that convention. With no impl, a handler finds its twin by address.
pub trait Abi<A> {
    /// A pointer to any function that takes the arguments `A`.
    type Function<R>: Copy;

    fn pointer<R>(function: Self::Function<R>) -> Pointer<A, R>;
}

macro_rules! conventions {
    ([$($abi:literal)*] $arguments:tt) => { $(conventions!(@one $abi $arguments);)* };
    (@one $abi:literal [$($A:ident)*]) => {
        #[allow(non_snake_case)]
        impl<$($A),*> Abi<($($A,)*)> for extern $abi fn() {
            type Function<R> = unsafe extern $abi fn($($A),*) -> R;

            #[inline(always)]
            fn pointer<R>(function: Self::Function<R>) -> Pointer<($($A,)*), R> {
                // SAFETY: whoever calls the pointer promises that the function's requirements hold.
                Pointer::new(function, function as Code, |entry, ($($A,)*)| unsafe { entry.get()($($A),*) })
            }
        }
    };
}
pub(super) use conventions;

/// No convention has registers for more arguments, and each impl adds to everyone's build.
macro_rules! foreign_conventions {
    ($($first:ident $($rest:ident)*)?) => {
        conventions!(["C" "C-unwind" "system" "system-unwind"] [$($first $($rest)*)?]);
        #[cfg(target_arch = "x86_64")]
        conventions!(["sysv64" "sysv64-unwind" "win64" "win64-unwind"] [$($first $($rest)*)?]);
        $(foreign_conventions!($($rest)*);)?
    };
}

foreign_conventions!(A0 A1 A2 A3 A4 A5 A6 A7 A8 A9 A10 A11);

/// The `Cx` of a function whose ABI forbids unwinding. A panic in its body aborts, as it would in its entry.
pub struct Aborting<'id, 'env, R>(Cx<'id, 'env, R>, Abort);

struct Abort;

impl Drop for Abort {
    #[cold]
    fn drop(&mut self) {
        // A panic in a destructor, during a panic, aborts.
        panic!("panic in a function that cannot unwind");
    }
}

impl<'id, 'env, R> Cx<'id, 'env, R> {
    #[inline(always)]
    pub fn aborting(self) -> Aborting<'id, 'env, R> {
        Aborting(self, Abort)
    }
}

impl<'id, 'env, R> Aborting<'id, 'env, R> {
    #[inline(always)]
    pub fn finish(self, value: R) -> Done<'id> {
        forget(self.1);
        self.0.finish(value)
    }

    #[inline(always)]
    pub fn go<const RANK: u8, D: Descriptor + 'env>(self, call: Call<D, R>) -> Done<'id> {
        forget(self.1);
        self.0.go::<RANK, D>(call)
    }
}

/// Gives a closure the convention of twins. That is Rust's own, except on Windows x64, where it has
/// registers for only four arguments.
#[cfg(not(all(target_arch = "x86_64", any(windows, target_os = "uefi"))))]
#[doc(hidden)]
#[macro_export]
macro_rules! __as_twin {
    ($twin:ident $($A:ident)*) => {
        $twin
    };
}

// One shim for all twins would count towards the `recursion_limit` in a long cycle.
#[cfg(all(target_arch = "x86_64", any(windows, target_os = "uefi")))]
#[doc(hidden)]
#[macro_export]
macro_rules! __as_twin {
    ($twin:ident $($A:ident)*) => {{
        use $crate::__private::{Cx, Done, FnOnce};
        fn shim<'env, F, R, Extra, $($A),*>(
            _: F, _captures_nothing: for<'id> fn($($A,)* Cx<'id, 'env, R, Extra>) -> Done<'id>,
        ) -> for<'id> extern "sysv64-unwind" fn($($A,)* Cx<'id, 'env, R, Extra>) -> Done<'id>
        where
            F: for<'id> FnOnce($($A,)* Cx<'id, 'env, R, Extra>) -> Done<'id>,
        {
            #[inline]
            extern "sysv64-unwind" fn run<'id, 'env, F, R, Extra, $($A),*>(
                $($A: $A,)* __tco_cx: Cx<'id, 'env, R, Extra>,
            ) -> Done<'id>
            where
                F: for<'any> FnOnce($($A,)* Cx<'any, 'env, R, Extra>) -> Done<'any>,
            {
                // SAFETY: `F` coerces to a fn pointer and has no bytes, so it captures nothing.
                (unsafe { $crate::__private::Witness::<F>::NEW.capturing(()) })($($A,)* __tco_cx)
            }
            run::<F, R, Extra, $($A),*>
        }
        shim($twin, $twin)
    }};
}
