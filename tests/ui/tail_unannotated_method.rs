use tco::{tail, tco};

trait Step {
    fn step(&self) -> u32;
}

#[tco]
fn run(machine: &dyn Step) -> u32 {
    tail!(machine.step())
}

fn main() {}
