//! Guaranteed tail calls on stable Rust.
//!
//! Write [`#[tco]`](macro@tco) above recursive functions and methods, and they run in bounded stack,
//! in debug builds too:
//!
//! ```
//! use tco::tco;
//!
//! #[tco]
//! fn even(n: u64) -> bool {
//!     n == 0 || odd(n - 1)
//! }
//!
//! #[tco]
//! fn odd(n: u64) -> bool {
//!     n != 0 && even(n - 1)
//! }
//!
//! assert!(even(1_000_000));
//! ```
//!
//! [`tail!`] marks a call whose callee has no name, such as a fn pointer. `#[tco(deep)]` and
//! `Trampoline` cover recursion that is not in tail position. The manual is in the package's `docs`
//! directory.
//!
//! # Features
//!
//! - `std` (default): calls that find their callee at run time. Implies `alloc`.
//! - `alloc`: `deep` and `Trampoline`.
#![no_std]
#![warn(missing_docs)]

// Only the runtime knows what this build can do, so it picks the attribute's variant.
mod variant {
    tco_runtime::__private::if_stack_grows! {
        { pub use tco_macros::tco; } else {
            #[cfg(feature = "alloc")]
            pub use tco_macros::tco_with_heap_frames as tco;
            #[cfg(not(feature = "alloc"))]
            pub use tco_macros::tco_without_alloc as tco;
        }
    }
}

/// ```
/// use tco::{tail, tco};
///
/// static STEPS: [fn(u64, u32) -> u32; 2] = [halve, triple];
///
/// #[tco]
/// fn halve(n: u64, count: u32) -> u32 {
///     if n == 2 { count + 1 } else { tail!(STEPS[(n / 2 % 2) as usize](n / 2, count + 1)) }
/// }
///
/// #[tco]
/// fn triple(n: u64, count: u32) -> u32 {
///     halve(3 * n + 1, count + 1)
/// }
///
/// assert_eq!(triple(27, 0), 111);
/// ```
///
pub use tco_macros::tail;
#[cfg(feature = "alloc")]
pub use tco_runtime::Trampoline;
pub use tco_runtime::{
    Handler, Nested, STACK_GROWS, StackExhausted, grow, remaining_stack, with_stack,
};
/// Eliminates the tail calls of a function, or of every function in an `impl`, a `trait` or an
/// inline `mod`.
///
/// A call in tail position is eliminated if it goes to the function itself, to another `#[tco]`
/// function, or through `self` or `Self` to a `#[tco]` method. Its arguments are evaluated, the
/// caller's locals are dropped, and then the callee runs. Every other call keeps its meaning.
///
/// ```
/// # use tco::tco;
/// struct Scanner<'a>(std::str::Chars<'a>);
///
/// #[tco]
/// impl Scanner<'_> {
///     fn outside(&mut self, strings: u32) -> Option<u32> {
///         match self.0.next() {
///             None => Some(strings),
///             Some('"') => self.inside(strings + 1),
///             Some(_) => self.outside(strings),
///         }
///     }
///
///     fn inside(&mut self, strings: u32) -> Option<u32> {
///         if self.0.next()? == '"' { self.outside(strings) } else { self.inside(strings) }
///     }
/// }
///
/// assert_eq!(Scanner("\"a\" ".repeat(100_000).chars()).outside(0), Some(100_000));
/// ```
///
/// # Options
///
/// A recursive call that is not in tail position is a compile error, unless an option allows it.
///
/// | Option | Meaning |
/// |---|---|
/// | `mixed` | Such calls use the stack as usual. |
/// | `deep` | Such calls are stack-safe too. |
/// | `skip` | Leaves a member of a group untouched. |
/// | `local` | Eliminates self calls only, and emits no item beside the function. |
/// | `crate = path` | Says where `tco` is, if it is renamed or re-exported. |
///
/// ```
/// # use tco::tco;
/// #[tco(deep)]
/// fn sum(items: &[u64]) -> u64 {
///     match items {
///         [] => 0,
///         [first, rest @ ..] => first + sum(rest),
///     }
/// }
///
/// assert_eq!(sum(&vec![1; 1_000_000]), 1_000_000);
/// ```
#[doc(inline)]
pub use variant::tco;

#[doc(hidden)]
pub mod __private {
    pub use tco_macros::{handler, tail_in_macro};
    pub use tco_runtime::__private::*;
}

/// Makes a [`Handler`].
#[macro_export]
macro_rules! handler {
    ($($function:tt)*) => {
        $crate::__private::handler!($crate::__private, $($function)*)
    };
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/tail-calls.md")]
#[doc = include_str!("../docs/deep.md")]
struct ManualExamples;
