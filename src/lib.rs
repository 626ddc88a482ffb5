//! Ends stack overflows, on stable Rust.
//!
//! Write [`#[tco(grow)]`](macro@tco) above a recursive function, and its stack grows when it runs low:
//!
//! ```
//! use tco::tco;
//!
//! #[tco(grow)]
//! fn depth(text: &str) -> usize {
//!     text.strip_prefix('(').map_or(0, |rest| depth(rest) + 1)
//! }
//!
//! assert_eq!(depth(&"(".repeat(1_000_000)), 1_000_000);
//! ```
//!
//! | When | Use | Read |
//! |---|---|---|
//! | A function recurses too deeply | [`#[tco(grow)]`](macro@tco), or [`grow`] in a closure | [Make a parser safe](manual::parser) |
//! | A derive, or the drop of a tree, does | [`#[tco(grow)]`](macro@tco) on the type, or [`Nested`] | [Deep trees](manual::types) |
//! | Deep input should be an error | [`with_stack`], [`remaining_stack`] | [The stack that grows](manual::growing_stack) |
//! | Tail calls should take no memory | [`#[tco]`](macro@tco), [`tail!`] | [Tail calls](manual::tail_calls) |
//! | An `async fn` recurses | [`#[tco(grow)]`](macro@tco), [`#[tco]`](macro@tco) | [Async functions](manual::asynchronous) |
//! | An interpreter jumps through a table | [`Handler`] | [Write a fast interpreter](manual::interpreter) |
//! | The target is wasm or `no_std` | [`#[tco(deep)]`](macro@tco), [`Trampoline`] | [Any depth, on any target](manual::deep) |
//!
//! The [`manual`] has the rest, with [the Cargo features](manual::platforms#features).
#![no_std]
#![warn(missing_docs)]

#[cfg(doc)]
pub mod manual;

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

/// Eliminates a call that [`#[tco]`](macro@tco) would not find by itself: one through a fn pointer or
/// a [`Handler`], on a `dyn` value, or to another type's method.
///
/// It stands in tail position in a `#[tco]` function, or in [a macro that is used there](manual::interpreter).
/// The call is eliminated, or the build fails. The caller's values are dropped before the callee runs.
/// Fn pointers and traits need the feature `std`.
///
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
pub use tco_macros::tail;
#[cfg(feature = "alloc")]
pub use tco_runtime::Trampoline;
pub use tco_runtime::{
    Handler, Nested, NestedIter, STACK_GROWS, StackExhausted, grow, remaining_stack, with_stack,
};
/// Makes recursion safe in a function, or in every function of an `impl`, a `trait` or an inline `mod`;
/// and, with `grow`, in the derives and the drop of a struct or an enum.
///
/// | Write | Tail calls | Other recursive calls |
/// |---|---|---|
/// | [`#[tco(grow)]`](#grow) | as in plain Rust | the stack grows |
/// | [`#[tco]`](#no-option) | take no memory | an error |
/// | [`#[tco(mixed)]`](#mixed) | take no memory | the stack grows |
/// | [`#[tco(deep)]`](#deep) | take no memory | safe at any depth, on any target |
///
/// # `grow`
///
/// Gives the function [more stack](manual::growing_stack) when it runs low, and changes nothing else.
/// One annotated function protects every cycle that it is on. Needs the feature `std`.
///
/// ```
/// # use tco::tco;
/// #[tco(grow)]
/// fn height(children: &[Vec<usize>], node: usize) -> u32 {
///     1 + children[node].iter().map(|&child| height(children, child)).max().unwrap_or(0)
/// }
///
/// let mut children: Vec<_> = (1..100_000).map(|next| vec![next]).collect();
/// children.push(vec![]);
/// assert_eq!(height(&children, 0), 100_000);
/// ```
///
/// On [a type](manual::types), it stands above the derives. It adds a `Drop` impl, unless you write
/// `#[tco(grow, no_drop)]`.
///
/// ```
/// # use tco::tco;
/// #[tco(grow)]
/// #[derive(Clone, PartialEq)]
/// struct Node(Vec<Node>);
///
/// let deep = (0..100_000).fold(Node(vec![]), |inner, _| Node(vec![inner]));
/// assert!(deep.clone() == deep);
/// ```
///
/// # No option
///
/// A call in tail position is [eliminated](manual::tail_calls) if it goes to the function itself, to
/// another `#[tco]` function, or through `self` or `Self` to a `#[tco]` method. The callee takes
/// the caller's place. If a value with a destructor may still be alive then, the build fails.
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
/// # `mixed`
///
/// Also allows recursive calls that are not in tail position.
///
/// ```
/// # use tco::tco;
/// #[tco(mixed)]
/// fn leaves(depth: u32, so_far: u64) -> u64 {
///     if depth == 0 { so_far + 1 } else { leaves(depth - 1, leaves(depth - 1, so_far)) }
/// }
///
/// assert_eq!(leaves(10, 0), 1024);
/// ```
///
/// # `deep`
///
/// As `mixed`, but with no limit on depth, and [on wasm and without `std` too](manual::deep). Needs the
/// feature `alloc`.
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
///
/// # `drop_early`
///
/// Lets every eliminated call drop the caller's values first, as [`tail!`] does for one. It goes with any
/// mode that eliminates.
///
/// ```
/// # use tco::tco;
/// #[tco(drop_early)]
/// fn halvings(text: String, count: u32) -> u32 {
///     if text.len() < 2 { count } else { halvings(text[text.len() / 2..].to_owned(), count + 1) }
/// }
///
/// assert_eq!(halvings("abcd".to_owned(), 0), 2);
/// ```
///
/// # `send`
///
/// Declares that the future of [an `async fn`](manual::asynchronous) is `Send`, so that it may spawn itself.
///
/// # `skip`
///
/// Leaves one function of an annotated `impl`, `trait` or `mod` untouched.
///
/// ```
/// # use tco::tco;
/// #[tco]
/// mod numbers {
///     #[tco(skip)]
///     pub fn digits(n: u64) -> u32 {
///         if n < 10 { 1 } else { 1 + digits(n / 10) }
///     }
/// }
///
/// assert_eq!(numbers::digits(2024), 4);
/// ```
///
/// # `local`
///
/// Eliminates self calls only. It does not check the stack, and emits no hidden item that could clash
/// with a module of the function's name.
///
/// ```
/// # use tco::tco;
/// mod gcd {}
///
/// #[tco(local)]
/// fn gcd(a: u64, b: u64) -> u64 {
///     if b == 0 { a } else { gcd(b, a % b) }
/// }
///
/// assert_eq!(gcd(12, 18), 6);
/// ```
///
/// # `crate = path`
///
/// Says where `tco` is, if it is renamed or re-exported.
///
/// ```
/// use tco as recursion;
///
/// #[recursion::tco(grow, crate = recursion)]
/// fn triangle(n: u64) -> u64 {
///     if n == 0 { 0 } else { n + triangle(n - 1) }
/// }
///
/// assert_eq!(triangle(4), 10);
/// ```
#[doc(inline)]
pub use variant::tco;

#[doc(hidden)]
pub mod __private {
    pub use tco_macros::{Checks, handler, tail_in_macro};
    pub use tco_runtime::__private::*;
}

/// Makes a [`Handler`] from the path of a function, in a `const` or `static` too.
///
/// The function may be generic, `unsafe`, `extern`, a method, or not annotated. Write a trait's method as
/// `<Type as Trait>::method`.
///
/// ```
/// use tco::{Handler, handler};
///
/// fn add<const N: u32>(total: u32) -> u32 {
///     total + N
/// }
///
/// const STEPS: [Handler<fn(u32) -> u32>; 2] = [handler!(add::<2>), handler!(u32::isqrt)];
/// assert_eq!(STEPS[1](STEPS[0](7)), 3);
/// ```
#[macro_export]
macro_rules! handler {
    ($($function:tt)*) => {
        $crate::__private::handler!($crate::__private, $($function)*)
    };
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeExamples;
