use tco::{tail, tco};

trait Unannotated {
    fn step(&self) -> u32;
}

#[tco]
fn run(state: &dyn Unannotated) -> u32 {
    tail!(Unannotated::step(state))
}

fn main() {}
