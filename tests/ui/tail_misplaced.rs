use tco::{tail, tco};

fn unannotated(step: fn() -> u32) -> u32 {
    tail!(step())
}

#[tco]
fn not_last(step: fn() -> u32) -> u32 {
    tail!(step()) + 1
}

#[tco]
fn in_a_closure(step: Option<fn() -> u32>) -> Option<u32> {
    step.map(|step| tail!(step()))
}

#[tco]
fn no_call(n: u32) -> u32 {
    tail!(n + 1)
}

#[tco]
fn around_a_block(step: unsafe fn() -> u32) -> u32 {
    tail!(unsafe { step() })
}

#[tco(local)]
fn only_loops(step: fn() -> u32) -> u32 {
    tail!(step())
}

#[tco]
async fn is_async(step: fn() -> u32) -> u32 {
    tail!(step())
}

fn main() {}
