//! The stack that grows: the check at a function's entry, and what users can ask of it.

mod check;
mod future;
mod grower;
mod level;
mod nested;
mod nested_iter;

use core::fmt;

pub use self::check::{checked, has_room, needs_segment, with_reserve, with_room};
pub use self::future::{Checked, boxed};
#[cfg(feature = "alloc")]
pub use self::grower::RUNAWAY_LIMIT;
pub use self::grower::{Grower, Limit};
pub use self::level::Level;
pub use self::nested::{Nested, drop_with_room};
pub use self::nested_iter::NestedIter;

/// Defines `platform`, and a macro that tells other crates which one it is.
macro_rules! platform {
    ($grows:meta) => {
        #[cfg($grows)]
        #[path = "growing/mod.rs"]
        pub(crate) mod platform;

        #[cfg(not($grows))]
        #[path = "fixed.rs"]
        pub(crate) mod platform;
    };
}

// `Cargo.toml` has the same targets. The first systems left out cannot map memory with a guard page.
// `corosensei` does not assemble for Cygwin, and Fuchsia has a shadow call stack, which does not grow.
platform!(all(
    feature = "std",
    not(any(miri, tco_portable)),
    not(any(target_os = "espidf", target_os = "horizon", target_os = "nuttx", target_os = "vita")),
    not(any(target_os = "cygwin", target_os = "fuchsia")),
    any(
        all(any(unix, windows), any(target_arch = "x86_64", target_arch = "x86")),
        all(
            unix,
            any(
                target_arch = "aarch64",
                target_arch = "riscv64",
                target_arch = "riscv32",
                target_arch = "loongarch64",
                all(target_arch = "arm", not(target_vendor = "apple"))
            )
        )
    )
));

/// Whether the stack can grow in this build.
///
/// It cannot without the feature `std`, on wasm, under Miri, with `--cfg tco_portable`, or on a
/// target that `corosensei` lacks. Everything still compiles there, but the checks do nothing.
///
/// ```
/// let deepest_input = if tco::STACK_GROWS { usize::MAX } else { 128 };
/// assert!(deepest_input >= 128);
/// ```
pub const STACK_GROWS: bool = platform::GROWS;

/// Runs `body`, on more stack if little is left. It is `#[tco(grow)]` for closures.
///
/// ```
/// struct Recursive<'a>(&'a dyn Fn(&Recursive, u64) -> u64);
///
/// let sum = Recursive(&|sum, n| tco::grow(|| if n == 0 { 0 } else { n + (sum.0)(sum, n - 1) }));
/// # if tco::STACK_GROWS {
/// assert_eq!((sum.0)(&sum, 1_000_000), 500_000_500_000);
/// # }
/// ```
///
/// # Panics
///
/// If the stack has grown by 1 GiB, or no memory is left. Inside [`with_stack`] it unwinds to there.
#[inline(always)]
#[track_caller]
pub fn grow<R>(body: impl FnOnce() -> R) -> R {
    checked(&Grower { name: "tco::grow", limit: Limit::Any }, body)
}

/// Runs `body` on a stack of `bytes`, which does not grow.
///
/// A small one bounds hostile input: when an annotated function, [`grow`] or [`Nested`] finds it
/// used up, the stack unwinds to here. Destructors run and nothing is printed. Like any unwind it
/// poisons a lock that is held, and under `panic = "abort"` it aborts; [`remaining_stack`] does
/// neither. A drop is never stopped: it gets more stack.
///
/// ```
/// #[tco::tco(grow)]
/// fn depth(text: &str) -> usize {
///     text.strip_prefix('(').map_or(0, |rest| std::hint::black_box(depth(rest)) + 1)
/// }
///
/// assert_eq!(tco::with_stack(256 << 10, || depth("(((")), Ok(3));
/// # if tco::STACK_GROWS {
/// let hostile = "(".repeat(1_000_000);
/// assert_eq!(tco::with_stack(256 << 10, || depth(&hostile)), Err(tco::StackExhausted));
/// # }
/// ```
///
/// A large one protects code that cannot be annotated, since pages cost memory only once they are
/// touched. Where the stack [cannot grow](STACK_GROWS), `body` runs on the current stack.
///
/// # Errors
///
/// If the stack is used up, even if a `catch_unwind` in `body` stopped the unwind, or if that much address space cannot be mapped.
pub fn with_stack<R>(bytes: usize, body: impl FnOnce() -> R) -> Result<R, StackExhausted> {
    let (mut body, mut result) = (Some(body), None);
    let was_enough = platform::with_stack(bytes, &mut || result = body.take().map(|body| body()));
    result.filter(|_| was_enough).ok_or(StackExhausted)
}

/// The bytes that the caller may still use: what is left of this stack, or before the limit of
/// [`with_stack`] or on runaway recursion if that is less.
///
/// With it an interpreter raises its own error in place, with no unwind and no attribute. In an annotated
/// function it stays large until a limit is near. It is `None` on a stack that another library has switched to,
/// and where the stack [cannot grow](STACK_GROWS), except on wasm without threads.
///
/// There it is a cautious estimate, in which each annotated call counts for a part of the engine's own
/// stack. So test it in an annotated function.
///
/// ```
/// #[tco::tco(grow)]
/// fn call_for_ever() -> Result<(), &'static str> {
///     if tco::remaining_stack().is_none_or(|bytes| bytes < 32 << 10) {
///         return Err("too much recursion");
///     }
///     std::hint::black_box(call_for_ever())
/// }
///
/// assert_eq!(tco::with_stack(1 << 20, call_for_ever), Ok(Err("too much recursion")));
/// ```
#[inline]
pub fn remaining_stack() -> Option<usize> {
    platform::remaining()
}

/// The error of [`with_stack`]: its stack was used up, or could not be mapped.
///
/// ```
/// assert_eq!(tco::StackExhausted.to_string(), "the stack is exhausted");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StackExhausted;

impl fmt::Display for StackExhausted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the stack is exhausted")
    }
}

impl core::error::Error for StackExhausted {}
