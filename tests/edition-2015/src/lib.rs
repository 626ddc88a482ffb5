//! Uses what later editions forbid. Here a path that starts with `::` starts at the crate's root.
#![forbid(unsafe_code)]
#![allow(anonymous_parameters, bare_trait_objects, deprecated)]

extern crate tco;

pub mod temporaries;

use std::num::ParseIntError;
use tco::{tail, tco};

#[tco]
pub fn count(async: u32, dyn: u32) -> u32 {
    let await = dyn + 1;
    if async == 0 {
        dyn
    } else {
        count(async - 1, await)
    }
}

#[tco]
pub fn async(n: u32) -> &'static str {
    if n == 0 {
        "async"
    } else {
        dyn(n - 1)
    }
}

#[tco]
pub fn dyn(n: u32) -> &'static str {
    if n == 0 {
        "dyn"
    } else {
        async(n - 1)
    }
}

#[tco]
pub fn sum(words: &[&str], total: u32) -> Result<u32, ParseIntError> {
    match words.split_first() {
        Some((word, rest)) => sum(rest, total + try!(word.parse::<u32>())),
        None => Ok(total),
    }
}

#[tco]
pub fn even(n: u32) -> bool {
    n == 0 || parity::odd(n - 1)
}

pub mod parity {
    use tco::tco;

    #[tco]
    pub fn odd(n: u32) -> bool {
        n != 0 && ::even(n - 1)
    }
}

pub struct Rally(pub u32);

#[tco]
impl Rally {
    pub fn serve(&mut self, left: u32) -> u32 {
        if left == 0 {
            self.0
        } else {
            self.volley(left)
        }
    }

    fn volley(&mut self, left: u32) -> u32 {
        self.0 += 1;
        self.serve(left - 1)
    }
}

#[tco]
pub trait Step {
    fn step(&self, &[&Step], u32) -> u32;

    fn weight(&self, u32) -> u32 {
        1
    }
}

pub struct Add;

#[tco]
impl Step for Add {
    fn step(&self, rest: &[&Step], total: u32) -> u32 {
        run(rest, total + self.weight(total))
    }
}

#[tco]
pub fn run(steps: &[&Step], total: u32) -> u32 {
    match steps.split_first() {
        Some((first, rest)) => tail!(first.step(rest, total)),
        None => total,
    }
}

#[tco]
pub fn repeat(action: &Fn(u32) -> u32, left: u32, value: u32) -> u32 {
    let again: fn(&dyn Fn(u32) -> u32, u32, u32) -> u32 = repeat;
    if left == 0 {
        value
    } else {
        tail!(again(action, left - 1, action(value)))
    }
}

#[tco(grow)]
pub fn grown_depth(n: u32) -> u32 {
    if n == 0 {
        0
    } else {
        grown_depth(n - 1) + 1
    }
}

#[tco(deep)]
pub fn deep_sum(words: &[&str]) -> Result<u32, ParseIntError> {
    let (async, rest) = match words.split_first() {
        Some(split) => split,
        None => return Ok(0),
    };
    let await = deep_sum(rest);
    Ok(try!(await) + try!(async.parse::<u32>()))
}

#[tco(deep)]
pub mod nesting {
    pub fn list(n: u32) -> u32 {
        if n == 0 {
            0
        } else {
            item(n - 1) + 1
        }
    }

    fn item(n: u32) -> u32 {
        list(n) + 1
    }
}

#[tco]
#[allow(clippy::needless_lifetimes)]
pub fn through_objects<'a>(shared: &'a Fn() -> u32, unique: &mut FnMut() -> u32) -> u32 {
    let raw: *const Fn() -> u32 = shared;
    count(shared() + unique(), raw.is_null() as u32)
}

pub mod inner {
    /// Not a self call: the path starts at the crate's root.
    #[::tco::tco]
    pub fn count(left: u32, total: u32) -> u32 {
        ::count(left, total + 1)
    }
}

macro_rules! scaled {
    ($sum:expr) => {
        #[tco]
        pub fn scaled(async: u32) -> Vec<u32> {
            vec![async * $sum]
        }
    };
}
scaled!(1 + 2);
