//! `Handler`: a fn pointer that carries its twin.

use core::fmt;
use core::ops::Deref;

use super::call::{Address, conjure};
use crate::chain::arguments::{Arguments, HasTwin, TwinBody};
use crate::chain::call::{Call, Twin};
use crate::chain::frame::{Descriptor, Done, Inside};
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
    pub(crate) twin: Option<Code>,
    pointer: F,
}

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

/// What `handler!` does. A constant cannot call `find`, which compares types. So the handler's twin
/// calls it, and the optimiser leaves only the jump to the function's own twin.
///
/// # Safety
/// `pointer` must be the function whose address `find` returns.
#[inline(always)]
pub const unsafe fn new_handler<F, Find, Target>(pointer: F, _find: Find) -> Handler<F>
where
    Find: FnOnce() -> Target + Copy,
    Target: FoundBy<Find>,
{
    Handler { twin: if size_of::<Find>() == 0 { Target::TWIN } else { None }, pointer }
}

/// What `handler!` does with an expression that names no function.
#[inline(always)]
pub const fn handler_without_twin<F>(pointer: F) -> Handler<F> {
    Handler { twin: None, pointer }
}

/// What the closure in `handler!` returns.
pub trait FoundBy<Find> {
    const TWIN: Option<Code>;
}

/// For a function that has no twin by its name.
impl<Find> FoundBy<Find> for () {
    const TWIN: Option<Code> = None;
}

impl<Find, A: HasTwin<Finding<Find>, R>, R> FoundBy<Find> for Address<A, R> {
    const TWIN: Option<Code> = Some(A::TWIN);
}

pub struct Finding<Find>(Find);

impl<Find: FnOnce() -> Address<A, R> + Copy, A: Arguments, R> TwinBody<A, R> for Finding<Find> {
    #[inline(always)]
    unsafe fn run(arguments: A, inside: Inside) -> Done<R> {
        // SAFETY: `new_handler` was given one, and names this twin only if it is zero-sized.
        let target = unsafe { conjure::<Find>() }();
        let Some(twin) = target.twin else {
            return Call { target, arguments }.run_or_defer(inside);
        };
        // SAFETY: it is the target's twin. The call site has checked the headroom.
        Call { target: unsafe { Twin::<A, R>::new(twin) }, arguments }.run(inside)
    }
}
