//! `Handler`: a fn pointer that knows its twin.

use core::cmp::Ordering;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::ops::Deref;
use core::ptr::NonNull;

use super::callee::Callee;
use super::indirect::KnownTwin;
use crate::chain::word::Code;

/// A fn pointer `F` through which `tail!` needs no look-up, and no `std`. `handler!` makes one.
///
/// It is for the dispatch tables of interpreters. Without `tail!`, it is called as `F` is. It takes one
/// word, in an `Option` too, and compares and hashes as `F` does.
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
#[repr(transparent)]
pub struct Handler<F>(NonNull<Record<F>>);

/// The constant that a handler points to.
#[repr(C)]
pub struct Record<F> {
    /// Null, or the twin of `pointer`.
    twin: Code,
    pointer: F,
}

// SAFETY: it is a shared borrow of an `F` and of the address of a function.
unsafe impl<F: Sync> Send for Handler<F> {}
// SAFETY: as above.
unsafe impl<F: Sync> Sync for Handler<F> {}

impl<F> Handler<F> {
    #[inline(always)]
    fn record(&self) -> &Record<F> {
        // SAFETY: the promise given to `IsConstant`.
        unsafe { self.0.as_ref() }
    }
}

impl<F> Deref for Handler<F> {
    type Target = F;

    #[inline(always)]
    fn deref(&self) -> &F {
        &self.record().pointer
    }
}

impl<F: fmt::Debug> fmt::Debug for Handler<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Handler").field(&**self).finish()
    }
}

impl<F: PartialEq> PartialEq for Handler<F> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<F: Eq> Eq for Handler<F> {}

impl<F: PartialOrd> PartialOrd for Handler<F> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        F::partial_cmp(self, other)
    }
}

impl<F: Ord> Ord for Handler<F> {
    fn cmp(&self, other: &Self) -> Ordering {
        F::cmp(self, other)
    }
}

impl<F: Hash> Hash for Handler<F> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        F::hash(self, state);
    }
}

pub const fn record<F>(pointer: F, twin: KnownTwin) -> Record<F> {
    Record { twin: twin.code, pointer }
}

/// An argument, so that the user's tokens need not stand in an `unsafe` block.
pub struct IsConstant(());

impl IsConstant {
    /// # Safety
    /// It must go with a record that is a constant's, and whose twin belongs to its pointer.
    pub const unsafe fn new() -> Self {
        IsConstant(())
    }
}

/// What `handler!` does.
#[inline(always)]
pub const fn new_handler<F>(_: IsConstant, record: &Record<F>) -> Handler<F> {
    // SAFETY: a reference is not null.
    Handler(unsafe { NonNull::new_unchecked(core::ptr::from_ref(record).cast_mut()) })
}

impl<F: Copy> Handler<F> {
    #[doc(hidden)]
    #[inline(always)]
    pub fn __tco_callee(&self) -> Callee<F, true> {
        Callee(self.record().pointer, self.record().twin)
    }
}
