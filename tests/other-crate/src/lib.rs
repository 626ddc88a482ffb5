//! Needs neither `std` nor `alloc`, and is of edition 2018.
#![no_std]
#![forbid(unsafe_code)]

pub mod machine;

use jumps::tco;

macro_rules! go {
    ($callee:ident($argument:expr)) => {
        jumps::tail!($callee($argument))
    };
}

/// A link to an annotated function, [`odd`], must not be ambiguous.
#[tco(crate = jumps)]
pub fn even(n: u32) -> bool {
    n == 0 || odd(n - 1)
}

#[tco(crate = jumps)]
pub fn odd(n: u32) -> bool {
    n != 0 && even(n - 1)
}

/// Runs `probe`, so that a caller can see what is still alive when a call arrives here.
#[tco(crate = jumps)]
pub fn observe<T>(probe: impl FnOnce() -> T, delay: u32) -> T {
    if delay == 0 {
        probe()
    } else {
        observe(probe, delay - 1)
    }
}

/// Hands control back to the crate that implements it.
#[tco(crate = jumps)]
pub trait Visitor {
    fn visit(&mut self, left: u32) -> u32;
}

pub struct Countdown(pub u32);

#[tco(crate = jumps)]
impl Countdown {
    pub fn tick(&mut self, laps: u32) -> Option<u32> {
        self.0 = self.0.checked_sub(1)?;
        self.tock(laps)
    }

    fn tock(&mut self, laps: u32) -> Option<u32> {
        if self.0 == 0 {
            Some(laps)
        } else {
            self.tick(laps + 1)
        }
    }
}

/// `tail!` needs no `std` where the callee has a name or an inherent method.
#[tco(crate = jumps)]
pub fn restart(countdown: &mut Countdown) -> Option<u32> {
    jumps::tail!(countdown.tick(0))
}

/// Nor does it in a macro, where the name might have been a variable's.
#[tco(crate = jumps)]
pub fn restart_in_a_macro(countdown: &mut Countdown) -> Option<u32> {
    go!(restart(countdown))
}

/// Nor does a handler of a method whose type is in angle brackets.
pub const TICK: jumps::Handler<fn(&mut Countdown, u32) -> Option<u32>> =
    jumps::handler!(<Countdown>::tick);

/// What does need `std` or `alloc`. `.ci/steps/no-std` checks that the errors say so.
#[cfg(needs_std)]
pub mod unavailable {
    #[jumps::tco(crate = jumps)]
    pub fn through(step: fn() -> u32) -> u32 {
        jumps::tail!(step())
    }
}

#[cfg(needs_alloc)]
#[tco(deep, crate = jumps)]
pub fn sum(n: u32) -> u32 {
    if n == 0 {
        0
    } else {
        n + sum(n - 1)
    }
}

/// Outside a test build, `trim` is the function that the glob brings.
#[cfg(not(test))]
pub mod removed {
    pub use self::constant::*;

    mod constant {
        pub fn trim(_: &str) -> &'static str {
            "constant"
        }
    }

    #[jumps::tco(crate = jumps)]
    #[core::prelude::v1::test]
    pub fn trim(text: &str) -> &str {
        match text.strip_prefix(' ') {
            Some(rest) => trim(rest),
            None => text,
        }
    }
}

#[tco(crate = jumps)]
mod with_a_test {
    #[test]
    fn is_removed_from_this_build() {
        assert!(super::even(2));
    }
}
