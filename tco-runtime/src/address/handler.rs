//! `Handler`: a fn pointer that carries its twin.

use core::fmt;
use core::ops::Deref;

use super::indirect::KnownTwin;
use crate::chain::word::Code;

/// A fn pointer `F` through which `tail!` needs no look-up, and no `std`. `handler!` makes one.
///
/// It is for the dispatch tables of interpreters. Without `tail!`, it is called as `F` is.
///
/// ```
/// use tco::{Handler, handler, tail, tco};
///
/// static OPS: [Handler<fn(&[u8], u64) -> u64>; 2] = [handler!(halt), handler!(add::<2>)];
///
/// #[tco]
/// fn add<const N: u64>(code: &[u8], total: u64) -> u64 {
///     tail!(OPS[usize::from(code[0])](&code[1..], total + N))
/// }
///
/// fn halt(_: &[u8], total: u64) -> u64 {
///     total
/// }
///
/// let mut code = vec![1; 999_999];
/// code.push(0);
/// assert_eq!(OPS[1](&code, 0), 2_000_000);
/// ```
#[derive(Clone, Copy)]
pub struct Handler<F> {
    /// Null, or the twin of `pointer`.
    twin: Code,
    pointer: F,
}

// SAFETY: `twin` is the address of a function.
unsafe impl<F: Send> Send for Handler<F> {}
// SAFETY: as above.
unsafe impl<F: Sync> Sync for Handler<F> {}

impl<F> Deref for Handler<F> {
    type Target = F;

    #[inline(always)]
    fn deref(&self) -> &F {
        &self.pointer
    }
}

impl<F: fmt::Debug> fmt::Debug for Handler<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Handler").field(&self.pointer).finish()
    }
}

/// What `handler!` does.
///
/// # Safety
/// `twin` must belong to `pointer`.
#[inline(always)]
pub const unsafe fn new_handler<F>(pointer: F, twin: KnownTwin) -> Handler<F> {
    Handler { twin: twin.code, pointer }
}

/// The value that a `tail!` calls.
pub struct Callee<F, const IS_HANDLER: bool>(F, Code);

impl<F: Copy> Handler<F> {
    #[doc(hidden)]
    #[inline(always)]
    pub fn __tco_callee(&self) -> Callee<F, true> {
        Callee(self.pointer, self.twin)
    }
}

/// Any callee that is not a `Handler`.
pub trait PlainCallee: Copy {
    #[inline(always)]
    fn __tco_callee(&self) -> Callee<Self, false> {
        Callee(*self, core::ptr::null())
    }
}

impl<F: Copy> PlainCallee for F {}

#[inline(always)]
pub fn with_twin<F, const IS_HANDLER: bool>(callee: Callee<F, IS_HANDLER>) -> (F, KnownTwin) {
    const {
        let has_twin = cfg!(feature = "std") || IS_HANDLER || size_of::<F>() == 0;
        assert!(
            has_twin,
            "`tail!` on a fn pointer needs the feature `std` of `tco`, or a `Handler`"
        )
    };
    (callee.0, KnownTwin { code: callee.1, is_expected: IS_HANDLER })
}
