use tco::{tail, tco};

macro_rules! next {
    ($call:expr) => {
        return tail!($call)
    };
}

#[tco]
fn two_signatures(step: fn(u8) -> u32, finish: Option<fn() -> u32>) -> u32 {
    if let Some(finish) = finish {
        next!(finish());
    }
    next!(step(0))
}

#[tco]
const fn cannot_leave(step: fn() -> u32) -> u32 {
    next!(step())
}

#[tco]
fn no_call(n: u32) -> u32 {
    next!(n + 1)
}

fn main() {}
