use tco::{tail, tco};

#[tco(grow)]
fn run(step: fn() -> u32) -> u32 {
    tail!(step())
}

#[tco(grow, deep)]
fn both() {}

fn main() {}
