//! Every form of the macro, under strict lints of the compiler and of Clippy.
#![forbid(unsafe_code, missing_docs, non_snake_case, non_camel_case_types)]
#![deny(warnings, unused, unused_qualifications, unused_results, unreachable_pub)]
#![deny(trivial_casts, unused_lifetimes, missing_debug_implementations, let_underscore_drop)]
#![deny(clippy::all, clippy::pedantic, clippy::nursery)]

use tco::{tail, tco};

/// A self call in a `const fn`.
#[tco]
#[must_use]
pub const fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// Calls by name, with `?`. See [`gcd`].
#[tco]
#[must_use]
#[inline]
pub fn skip_spaces(text: &str) -> Option<&str> {
    if text.starts_with(' ') { skip_one(text.get(..)?, 1) } else { Some(text) }
}

#[tco]
fn skip_one(text: &str, count: usize) -> Option<&str> {
    skip_spaces(&text[count..])
}

/// A trait with a provided method.
#[tco]
pub trait Step {
    /// Required.
    fn step(&self, left: u32) -> u32;

    /// Provided.
    fn again(&self, left: u32) -> u32 {
        if left == 0 { 0 } else { self.step(left - 1) }
    }
}

/// A list.
#[derive(Debug)]
pub struct Node(Option<Box<Self>>);

#[tco]
impl Step for Node {
    fn step(&self, left: u32) -> u32 {
        match &self.0 {
            Some(next) if left > 1 => tail!(Self::again(next, left)),
            _ => self.again(left),
        }
    }
}

#[tco]
impl Node {
    /// The same method on another `Self`, and a sibling.
    #[must_use]
    pub fn length(&self, so_far: u32) -> u32 {
        let Some(next) = &self.0 else { return self.finish(so_far, |n| n + 1) };
        next.length(so_far + 1)
    }

    #[tco(drop_early)]
    fn finish(&self, so_far: u32, then: impl Fn(u32) -> u32) -> u32 {
        if so_far == 0 { self.length(1) } else { then(so_far) }
    }

    /// Not in tail position.
    #[tco(deep)]
    #[must_use]
    pub fn height(&self) -> u32 {
        let Some(next) = &self.0 else { return 0 };
        next.height() + 1
    }
}

/// A pointer.
#[tco]
pub fn through(step: fn(u32) -> u32, n: u32) -> u32 {
    tail!(step(n))
}

#[tco(drop_early)]
#[tracing::instrument(skip(total))]
fn traced_inside(n: u32, total: u32) -> u32 {
    if n == 0 { total } else { traced_outside(n - 1, total + 1) }
}

#[tracing::instrument]
#[tco(drop_early)]
fn traced_outside(n: u32, total: u32) -> u32 {
    if n % 2 == 1 { traced_outside(n - 1, total + 1) } else { traced_inside(n, total) }
}

#[test]
fn every_form_runs() {
    let list = Node(Some(Box::new(Node(None))));
    assert_eq!((gcd(12, 18), skip_spaces("  a")), (6, Some("a")));
    assert_eq!([list.step(3), list.length(0), list.height(), through(|n| n + 1, 1)], [0, 2, 1, 2]);
}

#[test]
fn it_stacks_with_instrument_in_either_order() {
    let thread = std::thread::Builder::new().stack_size(256 * 1024);
    assert_eq!(thread.spawn(|| traced_inside(200_000, 0)).unwrap().join().unwrap(), 200_000);
}

/// No branch gives a value, as far as the compiler can see.
#[tco]
#[must_use]
#[allow(clippy::needless_return, clippy::missing_panics_doc)]
pub fn marked_or_panicking(n: u32) -> u32 {
    return if n > 0 { tail!(u32::isqrt(n)) } else { panic!("zero") };
}

/// Its method has no use for `self`.
#[derive(Debug)]
pub struct Stateless;

#[tco]
impl Stateless {
    /// Goes on to a free function.
    #[must_use]
    #[allow(clippy::unused_self)]
    pub fn root(&self, n: u32) -> u32 {
        marked_or_panicking(n)
    }
}

/// It never returns.
#[tco]
pub fn for_ever(step: fn(u32) -> !, n: u32) -> ! {
    tail!(step(n))
}

/// Its method has as many parameters as Clippy allows, and a lifetime that bounds `Self`.
#[tco]
pub trait Wide<'a> {
    /// Required.
    fn run(&'a self, one: u8, two: u8, three: u8, four: u8, five: u8, six: u8) -> u8;
}

/// A body on one line, which cannot move into a closure.
#[tco(grow)]
#[rustfmt::skip]
pub mod combinators {
    /// The length of its input.
    pub fn length() -> impl Fn(&str) -> usize { str::len }
}
